//! The SCOI 2005 knights puzzle, the classic benchmark for IDA*.

mod board;
mod search;

use std::io::{self, Read, Write};
use std::process::ExitCode;

use anyhow::{Context, ensure};
use clap::Parser;

/// Enough for half a million boards.
const MOST_BYTES: u64 = 16 << 20;

/// Print the fewest moves from each board to 11111 01111 00*11 00001 00000, or -1 above 15
///
/// Standard input is a count and then the boards, five lines each: 0 is a white knight, 1 a black
/// one and * the gap.
#[derive(Parser)]
#[command(
    name = "knights",
    after_help = "Example:\n  echo '1 10110 01*11 10111 01001 00000' | knights"
)]
struct Args {
    /// Search breadth-first from both ends, instead of by IDA*
    #[arg(long)]
    bidirectional: bool,
}

fn main() -> ExitCode {
    let Err(error) = run(&Args::parse()) else { return ExitCode::SUCCESS };
    let _ = writeln!(io::stderr(), "knights: {error:#}");
    ExitCode::FAILURE
}

fn run(args: &Args) -> anyhow::Result<()> {
    let mut bytes = Vec::new();
    io::stdin().take(MOST_BYTES + 1).read_to_end(&mut bytes).context("cannot read the input")?;
    ensure!(bytes.len() as u64 <= MOST_BYTES, "the input is over {} MiB", MOST_BYTES >> 20);
    let text =
        kado_rules::record::decode(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes));
    let fewest_moves = if args.bidirectional { search::bidirectional } else { search::deepening };
    for board in board::read(&text)? {
        let answer = fewest_moves(board).map_or(-1, i64::from);
        writeln!(io::stdout(), "{answer}").context("cannot write to standard output")?;
    }
    Ok(())
}
