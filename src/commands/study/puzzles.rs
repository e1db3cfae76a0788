//! `kado puzzles`.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Context;
use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish};
use kado_engine::puzzle::{Aim, Puzzle};
use kado_engine::{Engine, Options, Stop};
use kado_rules::record::{self, Record};
use kado_rules::{Game, Rules, codes};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::common::memory::Grant;
use crate::common::output::{self, note};
use crate::common::thinking::{ThinkingArgs, count};
use crate::common::{input, signals};

/// Each thread's tables, in MiB. The size is fixed, since it decides which proofs fit their nodes.
const HASH_MIB: usize = 16;
/// How many games or puzzles each thread takes before their puzzles are counted.
const BATCH: usize = 16;

/// Find positions in which one or two moves win and the natural ones do not, all proven
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kado puzzles --count 5
  kado puzzles my-games.blksgf --json > puzzles.json    # Open in kado web plays them")]
pub struct Args {
    /// Records or result folders to look through, or - for standard input [default: Kado's own games]
    #[arg(value_name = "RECORD")]
    records: Vec<PathBuf>,

    /// How many. Records may hold fewer
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = count(1 << 20))]
    count: usize,

    /// The same seed gives the same puzzles, on any number of threads [default: a new one each run]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// gpcc, official or icfpt [default: each record's; official for Kado's own games]
    #[arg(long)]
    rules: Option<Rules>,

    /// The solver's nodes for all the moves of a record's position. More reach earlier into a game
    #[arg(long, value_name = "N", default_value_t = 500_000, requires = "records", value_parser = value_parser!(u64).range(1..))]
    nodes: u64,

    /// How many games are searched at once
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = count(256))]
    threads: usize,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let games = self.games()?;
        let thinking = ThinkingArgs { hash: Some(HASH_MIB), seed: self.seed, ..Default::default() };
        let grant = thinking.grant(self.threads)?;
        let options = thinking.options_within(&grant)?;
        let puzzles = if self.records.is_empty() {
            self.collect(&grant, &options, self.count, |engine, job| {
                let aim = &Aim::GRADES[job % Aim::GRADES.len()];
                vec![engine.make_puzzle(self.rules.unwrap_or(Rules::Official), aim)]
            })?
        } else {
            let aim = Aim::any(self.nodes);
            let find = |engine: &mut Engine, job| engine.puzzles_in(&games[job], &aim).collect();
            self.collect(&grant, &options, games.len(), find)?
        };
        if puzzles.len() < self.count {
            note(format_args!("found {} of the {} puzzles wanted", puzzles.len(), self.count));
        }
        if self.json {
            let puzzles: Vec<Value> = puzzles.iter().map(describe).collect();
            output::json(&json!({ "version": 1, "seed": options.seed, "puzzles": puzzles }))
        } else {
            (1..).zip(&puzzles).try_for_each(|(number, puzzle)| output::line(text(number, puzzle)))
        }
    }

    /// The records' games, but for those that a list of moves cannot express.
    fn games(&self) -> anyhow::Result<Vec<Game>> {
        let mut games = Vec::new();
        for path in &self.records {
            let name = input::name_of(path);
            let records = record::read(&input::record_bytes(path)?, self.rules);
            let (plain, others): (Vec<Record>, _) = records
                .context(name.clone())?
                .into_iter()
                .partition(|record| record::write_codes(std::slice::from_ref(record)).is_ok());
            if !others.is_empty() {
                let count = others.len();
                note(format_args!("{name}: left out {count} with a setup or a move out of turn"));
            }
            games.extend(plain.into_iter().map(|record| record.game));
        }
        Ok(games)
    }

    /// The first distinct puzzles of so many `jobs`. Each job has a fresh engine with a seed of its
    /// own, so it does not matter which thread takes it. Ctrl-C gives those found so far.
    fn collect(
        &self,
        grant: &Grant,
        options: &Options,
        jobs: usize,
        find: impl Fn(&mut Engine, usize) -> Vec<Puzzle> + Sync,
    ) -> anyhow::Result<Vec<Puzzle>> {
        let bar = ProgressBar::new(self.count as u64).with_finish(ProgressFinish::AndClear);
        let stop = Stop::new();
        let switch = stop.clone();
        signals::on_stop(move || switch.stop())?;
        let work = |job: usize| {
            if stop.is_stopped() {
                return Vec::new();
            }
            let mut rng = ChaCha8Rng::seed_from_u64(options.seed);
            rng.set_stream(job as u64);
            let found =
                find(&mut grant.engine(Options { seed: rng.random(), ..options.clone() }), job);
            bar.inc(found.len() as u64);
            found
        };
        let (mut puzzles, mut seen, pool) = (Vec::new(), HashSet::new(), grant.pool()?);
        let batch = BATCH * self.threads;
        for first in (0..jobs).step_by(batch) {
            let jobs = (first..jobs.min(first + batch)).into_par_iter();
            let mut found: Vec<Puzzle> = pool.install(|| jobs.flat_map_iter(work).collect());
            found.retain(|puzzle| seen.insert(*puzzle.game.position()));
            puzzles.extend(found);
            if puzzles.len() >= self.count || stop.is_stopped() {
                break;
            }
        }
        puzzles.truncate(self.count);
        Ok(puzzles)
    }
}

fn describe(puzzle: &Puzzle) -> Value {
    json!({
        "moves": codes(puzzle.game.moves()),
        "rules": puzzle.game.position().rules().name(),
        "answers": codes(&puzzle.answers),
        "rating": puzzle.difficulty.rating(),
        "found": puzzle.difficulty.found.map(|share| (100.0 * share).round() as u8),
    })
}

/// A game of a code list, so that the other commands read the text too.
fn text(number: usize, puzzle: &Puzzle) -> String {
    let position = puzzle.game.position();
    let side = position.to_move();
    format!(
        "#game {number}\n#rules {}\n{}\n# Rated {}: {side} to move wins by {}.",
        position.rules(),
        codes(puzzle.game.moves()).join(" "),
        puzzle.difficulty.rating(),
        codes(&puzzle.answers).join(" or "),
    )
}
