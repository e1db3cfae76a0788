//! `kado train`.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use indicatif::{ProgressBar, ProgressStyle};
use kado_engine::network::file::Tensors;
use kado_rules::Shard;
use kado_train::{Event, Plan, RoundReport, Training};

use super::threads_or_all_cores;
use crate::common::thinking::load;
use crate::common::{WrongCall, output};

/// Train a network by self-play, from random weights or from another network
///
/// Each round plays games, and fits the network to all but the earliest games. The network that
/// last won a gating match is DIR/best.net. The same command goes on after a kill.
#[derive(Debug, clap::Args)]
#[command(
    after_help = "Example:\n  kado train --out training --rounds 10\n  kado gtp --net training/best.net"
)]
pub struct Args {
    /// The folder for games, networks and the learning curve
    #[arg(long, value_name = "DIR", default_value = "training")]
    out: PathBuf,
    /// The rounds in all; the last one fits for longer
    #[arg(long, default_value_t = 40, value_parser = clap::value_parser!(u32).range(1..1 << 20))]
    rounds: u32,
    /// The games of a round, over all shards
    #[arg(long, default_value_t = 4000, value_parser = clap::value_parser!(u32).range(1..))]
    games: u32,
    /// About how many evaluations a move of self-play takes
    #[arg(long, default_value_t = 90, value_parser = clap::value_parser!(u64).range(1..1 << 32))]
    nodes: u64,
    /// The positions fitted in a round, for each new game
    #[arg(long, value_name = "N", default_value_t = 120)]
    samples: u16,
    /// The rounds from one gating match to the next
    #[arg(long, value_name = "ROUNDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    gate_every: u32,
    /// The games of a gating match
    #[arg(long, value_name = "GAMES", default_value_t = 400, value_parser = clap::value_parser!(u32).range(1..))]
    gate_games: u32,
    /// The network to start from [default: random weights]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// Play only this part of each round; the shards share DIR, and the first one fits
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
    /// Games at once [default: one for each core]
    #[arg(long)]
    threads: Option<NonZeroUsize>,
    /// The source of every random choice
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!(
            self.shard.count() <= self.games.into(),
            WrongCall("there are more shards than --games".into())
        );
        let start = self.net.as_deref().map(|path| load("network", path, Tensors::from_bytes));
        let plan = Plan {
            rounds: self.rounds,
            games: self.games as usize,
            nodes: self.nodes,
            samples_per_game: self.samples.into(),
            gate_every: self.gate_every,
            gate_games: self.gate_games as usize,
            seed: self.seed,
            start: start.transpose()?.map(Arc::unwrap_or_clone),
        };
        let mut training =
            Training::open(&self.out, plan, self.shard, threads_or_all_cores(self.threads))?;
        let bar = ProgressBar::new(0)
            .with_style(ProgressStyle::with_template("{prefix} {bar:30} {pos}/{len} {msg}")?);
        output::line("round    games  value loss  policy loss  seconds  gate")?;
        let curve = training.run(&|event| match event {
            Event::Playing { round, games } => {
                bar.reset();
                bar.set_length(games as u64);
                bar.set_prefix(format!("round {round}/{}", self.rounds));
                bar.set_message("playing");
            }
            Event::GamePlayed => bar.inc(1),
            Event::Waiting => bar.set_message("waiting for another shard"),
            Event::Fitting => bar.set_message("fitting"),
            Event::Gating => bar.set_message("gating"),
            // The curve is in the folder too, so a closed output is no reason to stop.
            Event::Finished(report) => drop(bar.suspend(|| output::line(row(report)))),
        })?;
        bar.finish_and_clear();
        match curve.last().filter(|_| self.shard.index() == 1) {
            Some(last) => output::line(format_args!(
                "The best network, of round {}, is {}",
                last.best_round,
                training.best_path().display()
            )),
            None => output::line("This shard's games are all played."),
        }
    }
}

fn row(report: &RoundReport) -> String {
    let RoundReport { round, games, value_loss, policy_loss, seconds, .. } = report;
    let verdict = if report.best_round == *round { "the new best" } else { "not kept" };
    let gate = report.gate_score.map(|score| format!("  {:.1}%, {verdict}", 100.0 * score));
    format!(
        "{round:5} {games:8} {value_loss:11.5} {policy_loss:12.3} {seconds:8.1}{}",
        gate.unwrap_or_default()
    )
}
