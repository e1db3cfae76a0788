//! Times the solver on a table of positions, beside a peer or on more threads.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, ensure};
use clap::Parser;
use kado_engine::Budget;
use kado_engine::solver::{Goal, Solver};
use kado_rules::{Position, Rules, record};

/// Time the solver on each position of a table, starting from empty tables
#[derive(Parser)]
#[command(
    name = "frontier",
    after_help = "Example:\n  frontier engine/tests/solver/vectors/frontier.tsv --plies 18 --outcome"
)]
struct Args {
    /// A position to a line, with its moves in the last tab-separated column
    table: PathBuf,

    /// Only the positions after this many plies
    #[arg(long)]
    plies: usize,

    /// Prove only win, draw or loss
    #[arg(long)]
    outcome: bool,

    #[arg(long, default_value = "gpcc")]
    rules: Rules,

    #[arg(long, value_name = "MIB", default_value_t = 128)]
    hash: usize,

    /// Give up on a position after this much CPU time, or a little more
    #[arg(long, value_name = "TIME", default_value = "60s", value_parser = humantime::parse_duration)]
    limit: Duration,

    /// Also time this command, which gets the moves as its last argument, and compare CPU time
    #[arg(long, value_name = "COMMAND")]
    peer: Option<String>,

    /// Also solve on this many threads what takes one over a second, and compare wall time
    #[arg(long, value_name = "N", conflicts_with = "peer")]
    threads: Option<usize>,
}

struct Timing {
    summary: String,
    is_solved: bool,
    cpu: f64,
    wall: f64,
}

fn main() -> anyhow::Result<()> {
    let args = Args::parse();
    let table = fs::read_to_string(&args.table)
        .with_context(|| format!("cannot read {}", args.table.display()))?;
    let rows = table
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.rsplit('\t').next());
    let (mut times, mut ratios, mut out) = (Vec::new(), Vec::new(), io::stdout());
    for moves in rows.filter(|moves| moves.split_whitespace().count() == args.plies) {
        let position = *record::read_moves(moves, args.rules)?.position();
        let alone = solve(&args, &position, 1)?;
        times.push(if alone.is_solved { alone.cpu } else { f64::INFINITY });
        write!(out, "{}  {:7.3} s", alone.summary, alone.cpu)?;
        if let Some(peer) = &args.peer {
            let (answer, cpu) = run_peer(peer, moves, args.limit)?;
            ratios.push(cpu / alone.cpu);
            write!(out, "  peer: {answer:>10} {cpu:7.3} s")?;
        } else if let Some(threads) = args.threads.filter(|_| alone.is_solved && alone.wall > 1.0) {
            let together = solve(&args, &position, threads)?;
            ratios.push(alone.wall / together.wall);
            write!(
                out,
                "  {threads} threads: {}  {:7.3} s of wall time",
                together.summary, together.wall
            )?;
        }
        writeln!(out)?;
    }
    ensure!(!times.is_empty(), "the table has no position after {} plies", args.plies);
    let [median, most] = [50, 80].map(|percent| percentile(&mut times, percent));
    writeln!(
        out,
        "{} positions: half within {median:.3} s of CPU time, 80% within {most:.3} s",
        times.len()
    )?;
    if !ratios.is_empty() {
        writeln!(
            out,
            "median speed-up over {} positions: {:.2}",
            ratios.len(),
            percentile(&mut ratios, 50)
        )?;
    }
    Ok(())
}

fn percentile(values: &mut [f64], percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent).div_ceil(100) - 1]
}

#[derive(Clone, Copy)]
enum Whose {
    Own,
    Children,
}

#[cfg(unix)]
fn cpu_seconds(whose: Whose) -> anyhow::Result<f64> {
    use nix::sys::resource::{UsageWho, getrusage};
    use nix::sys::time::TimeValLike;

    let usage = getrusage(match whose {
        Whose::Own => UsageWho::RUSAGE_SELF,
        Whose::Children => UsageWho::RUSAGE_CHILDREN,
    })?;
    Ok((usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6)
}

#[cfg(not(unix))]
fn cpu_seconds(_: Whose) -> anyhow::Result<f64> {
    anyhow::bail!("CPU times are measured only on Unix")
}

fn solve(args: &Args, position: &Position, threads: usize) -> anyhow::Result<Timing> {
    let goal = if args.outcome { Goal::Outcome } else { Goal::Margin };
    let (started, before) = (Instant::now(), cpu_seconds(Whose::Own)?);
    let mut solver = Solver::new(args.hash, threads);
    let (mut cpu, mut nodes) = (0.0, 0);
    // On a busy machine the deadline comes before the CPU time is used, and the solve goes on.
    loop {
        let left = args.limit.saturating_sub(Duration::from_secs_f64(cpu)).max(args.limit / 20);
        let proof = solver.solve(
            position,
            goal,
            &Budget { deadline: Some(Instant::now() + left), ..Budget::default() },
        );
        (cpu, nodes) = (cpu_seconds(Whose::Own)? - before, nodes + proof.nodes);
        let is_solved = proof.settles(goal);
        if is_solved || cpu >= args.limit.as_secs_f64() {
            let summary = format!("{:+4} to {:+4} {nodes:11} nodes", proof.lower, proof.upper);
            return Ok(Timing { summary, is_solved, cpu, wall: started.elapsed().as_secs_f64() });
        }
    }
}

/// What the peer printed, and its CPU time. If that is cut off, it understates the speed-up.
fn run_peer(peer: &str, moves: &str, limit: Duration) -> anyhow::Result<(String, f64)> {
    let script = format!("ulimit -t {}; exec {peer} \"$0\"", limit.as_secs().max(1));
    let before = cpu_seconds(Whose::Children)?;
    let output =
        Command::new("sh").args(["-c", &script, moves]).stderr(Stdio::inherit()).output()?;
    let answer = match output.status.code() {
        Some(0) => String::from_utf8_lossy(&output.stdout).trim().to_owned(),
        Some(status) => anyhow::bail!("the peer failed with status {status}"),
        None => "cut off".to_owned(),
    };
    Ok((answer, cpu_seconds(Whose::Children)? - before))
}
