//! `kado tune`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use indicatif::ProgressBar;
use kado_engine::Network;
use kado_train::{Contestant, Spsa, duel};

use super::threads_or_all_cores;
use crate::common::output;
use crate::common::thinking::load;

/// The share of its step size that a constant moves for one more win, at the start of the run.
const FIRST_RATE: f64 = 0.025;

/// Tune the search's constants by SPSA, then match them against the built-in ones
///
/// The constants so far are printed after each tenth of the games. They are for
/// engine/src/search/tuning.rs.
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  kado tune --games 20000 --nodes 5000")]
pub struct Args {
    /// The games to tune on
    #[arg(long, default_value_t = 20_000)]
    games: usize,
    /// The games of the closing match
    #[arg(long, default_value_t = 2000)]
    check_games: usize,
    /// The nodes a move
    #[arg(long, default_value_t = 5000, value_parser = clap::value_parser!(u64).range(1..1 << 32))]
    nodes: u64,
    /// The network to search with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Games at once [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// The source of every random choice
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let threads = threads_or_all_cores(self.threads);
        let network = match &self.net {
            Some(path) => load("network", path, Network::from_bytes)?,
            None => Network::builtin(),
        };
        let mut spsa = Spsa::new(Arc::clone(&network), self.seed);
        let bar = ProgressBar::new(self.games as u64);
        let mut played = 0;
        for tenth in 1..=10 {
            while played < self.games / 10 * tenth {
                let rate = FIRST_RATE * (1.0 - 0.8 * played as f64 / self.games as f64);
                played += spsa.step(self.nodes, rate, threads);
                bar.set_position(played as u64);
            }
            let constants: Vec<String> = spsa
                .tuning()
                .constants()
                .iter()
                .map(|(name, value, _)| format!("{name}={value}"))
                .collect();
            bar.suspend(|| {
                output::line(format_args!("after {played} games: {}", constants.join(" ")))
            })?;
        }
        bar.finish_and_clear();

        let built_in = Contestant::new(network);
        let tuned = Contestant { tuning: spsa.tuning(), ..built_in.clone() };
        let pairs = duel(
            [&tuned, &built_in],
            self.nodes,
            self.check_games.div_ceil(2),
            !self.seed,
            threads,
        );
        output::line(format_args!(
            "against the built-in constants, in {} games: {pairs}",
            2 * pairs.count()
        ))
    }
}
