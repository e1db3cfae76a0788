//! `kado book build`.

use std::path::{Path, PathBuf};
use std::thread::{self, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow, bail};
use clap::{ArgGroup, value_parser};
use indicatif::{ProgressBar, ProgressFinish};
use kado_book::{BuildOptions, Builder, Draft, Progress};
use kado_engine::{BookSearcher, Stop};
use kado_rules::{Game, Rules, Shard, record};

use super::file::open_draft;
use super::searcher::SearcherArgs;
use crate::common::destination::{Destination, Kind};
use crate::common::output::note;
use crate::common::{WrongCall, input, output, signals, thinking};

/// How often the clock, the workers and the progress line are looked after.
const TICK: Duration = Duration::from_millis(50);

/// Grow a book where that most changes play
///
/// If the book exists, the run goes on from it. Positions that were searched with fewer nodes or
/// another network are searched again, the most important first.
#[derive(Debug, clap::Args)]
#[command(
    group = ArgGroup::new("budget").required(true).multiple(true),
    after_help = "Examples:\n  \
        kado book build --out my.book --time 20m\n  \
        kado book build --out my.book --learn results/ lost.blksgf\n  \
        kado book build --from my.book --out part-2.book --shard 2/8 --time 1h"
)]
pub struct Build {
    /// The book to write, and to go on from if it exists
    #[arg(long, value_name = "FILE")]
    out: PathBuf,

    /// A book to start from, if --out does not exist yet
    #[arg(long, alias = "book", value_name = "FILE")]
    from: Option<PathBuf>,

    /// Stop after this long, such as 20m
    #[arg(long, group = "budget", value_parser = thinking::time)]
    time: Option<Duration>,

    /// Stop when the book has this many positions
    #[arg(long, group = "budget", value_name = "N")]
    positions: Option<usize>,

    /// First add the lines of these games: result folders or records. With no other budget, stop there
    #[arg(long, group = "budget", value_name = "PATH", num_args = 1..)]
    learn: Vec<PathBuf>,

    /// The nodes of each search
    #[arg(long, value_name = "N", default_value_t = 1_000_000, value_parser = value_parser!(u32).range(1..))]
    nodes: u32,

    /// Add no position that lies deeper than this
    #[arg(long, value_name = "N")]
    plies: Option<usize>,

    /// Do not search positions again for having had fewer nodes or another network
    #[arg(long)]
    keep_stale: bool,

    /// Do only part I of N, from 1, for `kado book merge` to join
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// gpcc, official or icfpt [default: the book's, or gpcc for a new one]
    #[arg(long)]
    rules: Option<Rules>,

    /// The time between saves
    #[arg(long, value_name = "TIME", default_value = "30s", value_parser = thinking::time)]
    save_every: Duration,

    #[command(flatten)]
    searcher: SearcherArgs,
}

/// Why the watch over the workers ended.
#[derive(PartialEq)]
enum End {
    BudgetSpent,
    Interrupted,
}

impl Build {
    pub fn run(self) -> anyhow::Result<()> {
        let destination = Destination::claim(&self.out, Kind::Book)?;
        let draft = self.starting_point()?;
        let rules = draft.rules();
        let stop = Stop::new();
        let (searchers, network) = self.searcher.searchers(&stop)?;
        let builder = Builder::new(draft, self.options(network)?);

        let outcome = self.grow(&builder, searchers, &stop, &destination);
        destination.save(builder.book().as_bytes())?;
        let summary = describe(builder.progress());
        output::line(format_args!("{}: {summary} ({rules} rules)", self.out.display()))?;
        if outcome? == End::Interrupted {
            bail!("interrupted; the book is saved, and the same command goes on from it");
        }
        Ok(())
    }

    fn starting_point(&self) -> anyhow::Result<Draft> {
        let source = if self.out.exists() { Some(&self.out) } else { self.from.as_ref() };
        let Some(path) = source else { return Ok(Draft::new(self.rules.unwrap_or(Rules::Gpcc))) };
        let draft = open_draft(path)?;
        if let Some(rules) = self.rules.filter(|&rules| rules != draft.rules()) {
            let (name, theirs) = (path.display(), draft.rules());
            bail!(WrongCall(format!("--rules {rules}: {name} is searched under {theirs} rules")));
        }
        note(format_args!("going on from {}", path.display()));
        Ok(draft)
    }

    fn options(&self, network: u32) -> anyhow::Result<BuildOptions> {
        let only_learns = self.time.is_none() && self.positions.is_none();
        let mut games = Vec::new();
        for path in &self.learn {
            games.extend(read_games(path)?);
        }
        Ok(BuildOptions {
            effort: self.nodes,
            searcher: network,
            renew: !self.keep_stale && !only_learns,
            positions: self.positions.unwrap_or(if only_learns { 0 } else { usize::MAX }),
            plies: self.plies.unwrap_or(usize::MAX),
            games,
            shard: self.shard,
        })
    }

    /// Runs a worker for each searcher, until they finish or the watch over them ends.
    fn grow(
        &self,
        builder: &Builder,
        searchers: Vec<BookSearcher>,
        stop: &Stop,
        destination: &Destination,
    ) -> anyhow::Result<End> {
        let interrupted = Stop::new();
        let flag = interrupted.clone();
        signals::on_stop(move || flag.stop())?;
        thread::scope(|scope| {
            let spawn = |mut searcher| scope.spawn(move || builder.work(&mut searcher));
            let workers: Vec<_> = searchers.into_iter().map(spawn).collect();
            let finished = || workers.iter().any(ScopedJoinHandle::is_finished);
            let end = self.watch(builder, destination, &interrupted, finished);
            builder.stop();
            stop.stop();
            for worker in workers {
                worker.join().map_err(|_| anyhow!("a search failed"))??;
            }
            end
        })
    }

    /// Shows progress and saves, until the workers are `finished`, the time is up or a signal comes.
    fn watch(
        &self,
        builder: &Builder,
        destination: &Destination,
        interrupted: &Stop,
        finished: impl Fn() -> bool,
    ) -> anyhow::Result<End> {
        let spinner = ProgressBar::new_spinner().with_finish(ProgressFinish::AndClear);
        let began = Instant::now();
        let mut saved = began;
        while !finished() && self.time.is_none_or(|time| began.elapsed() < time) {
            let elapsed =
                humantime::format_duration(Duration::from_secs(began.elapsed().as_secs()));
            let status = format!("{elapsed}: {}", describe(builder.progress()));
            if saved.elapsed() >= self.save_every {
                destination.save(builder.book().as_bytes())?;
                saved = Instant::now();
                if spinner.is_hidden() {
                    note(&status);
                }
            }
            spinner.set_message(status);
            spinner.tick();
            thread::sleep(TICK);
            if interrupted.is_stopped() {
                return Ok(End::Interrupted);
            }
        }
        Ok(End::BudgetSpent)
    }
}

fn describe(Progress { positions, added, revisited, margin }: Progress) -> String {
    let value = margin.map_or_else(String::new, |margin| format!("; empty board {margin:+.2}"));
    format!("{positions} positions, {added} new, {revisited} searched again{value}")
}

/// The games of a record, or of a result folder.
fn read_games(path: &Path) -> anyhow::Result<Vec<Game>> {
    let records = record::read(&input::record_bytes(path)?, None).context(input::name_of(path))?;
    Ok(records.into_iter().map(|record| record.game).collect())
}
