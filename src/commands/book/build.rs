//! `kado book build`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use clap::{ArgGroup, value_parser};
use kado_base::Shard;
use kado_book::{BuildOptions, Builder, Draft, Renew};
use kado_engine::{SparringPartner, Stop};
use kado_rules::{Game, Rules, record};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::file::open_draft;
use super::searcher::{SearcherArgs, Setup, open_network};
use super::tally::{Series, Tally};
use super::workers::{BuildThread, End, Run, describe};
use crate::common::destination::{Destination, Kind};
use crate::common::output::note;
use crate::common::{WrongCall, input, output, thinking};

/// Grow a book where that most changes play
///
/// If the book exists, the run goes on from it. Positions that were searched with fewer nodes or
/// another network are searched again, the most important first.
#[derive(Debug, clap::Args)]
#[command(
    group = ArgGroup::new("budget").required(true).multiple(true),
    after_help = "Examples:\n  \
        kado book build --out my.book --time 20m\n  \
        kado book build --out my.book --games 5000 --nodes 150000\n  \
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

    /// First play N games against Kado's own varied opponents, and search the lines that come up. With no other budget, stop there
    #[arg(long, group = "budget", value_name = "N")]
    games: Option<u64>,

    /// More networks for those opponents
    #[arg(long, value_name = "FILE", num_args = 1.., requires = "games")]
    opponent_net: Vec<PathBuf>,

    /// The source of those games' random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// Then add the lines of these games: result folders or records. With no other budget, stop there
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

impl Build {
    pub fn run(self) -> anyhow::Result<()> {
        let destination = Destination::claim(&self.out, Kind::Book)?;
        let draft = self.starting_point()?;
        let rules = draft.rules();
        let stop = Stop::new();
        let tally = self.tally()?;
        let (earlier, left) = tally.as_ref().map_or((0, 0), |tally| (tally.earlier, tally.left()));
        let (workers, network) = self.workers(earlier, &stop)?;
        let builder = Builder::new(draft, self.options(network, left)?);

        let Self { time, save_every, .. } = self;
        let (destination, tally) = (&destination, tally.as_ref());
        let run = Run { builder: &builder, destination, tally, stop: &stop, time, save_every };
        let outcome = run.with(workers);
        run.save()?;
        let summary = describe(builder.progress());
        output::line(format_args!("{}: {summary} ({rules} rules)", self.out.display()))?;
        if outcome? == End::Interrupted {
            bail!("interrupted; the book is saved, and the same command goes on from it");
        }
        tally.filter(|_| builder.progress().games >= left).map_or(Ok(()), Tally::remove)
    }

    fn tally(&self) -> anyhow::Result<Option<Tally>> {
        let Some(games) = self.games else { return Ok(None) };
        let series = Series { games, seed: self.seed, shard: self.shard.unwrap_or(Shard::WHOLE) };
        let tally = Tally::open(&self.out, series)?;
        if tally.earlier > 0 {
            note(format_args!("{} of the {games} games are played already", tally.earlier));
        }
        Ok(Some(tally))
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

    fn options(&self, network: u32, sparring_games: u64) -> anyhow::Result<BuildOptions> {
        let only_learns = self.time.is_none() && self.positions.is_none();
        let mut games = Vec::new();
        for path in &self.learn {
            games.extend(read_games(path)?);
        }
        Ok(BuildOptions {
            effort: self.nodes,
            searcher: network,
            renew: match (self.keep_stale, only_learns) {
                (true, _) => Renew::Nothing,
                (false, true) => Renew::Played,
                (false, false) => Renew::Everything,
            },
            positions: self.positions.unwrap_or(if only_learns { 0 } else { usize::MAX }),
            plies: self.plies.unwrap_or(usize::MAX),
            sparring_games,
            games,
            shard: self.shard,
        })
    }

    /// A worker for each thread, and the checksum of the network that they search with. After
    /// `earlier` games they draw other random numbers, so that those games do not recur.
    fn workers(&self, earlier: u64, stop: &Stop) -> anyhow::Result<(Vec<BuildThread>, u32)> {
        let others = self.opponent_net.iter().map(|path| Ok(open_network(path)?.0));
        let others: Vec<_> = others.collect::<anyhow::Result<_>>()?;
        let partners = self.games.map_or(0, |_| 1 + others.len());
        let Setup { searchers, network, checksum } = self.searcher.searchers(partners, stop)?;
        let mut seeds = ChaCha8Rng::seed_from_u64(self.seed);
        seeds.set_stream(self.shard.map_or(0, Shard::index));
        seeds.set_word_pos(u128::from(earlier) << 16);
        let worker = |searcher| {
            let partner = self.games.map(|_| SparringPartner::new(&network, &others, stop));
            BuildThread { searcher, sparring: partner.zip(Some(ChaCha8Rng::from_rng(&mut seeds))) }
        };
        Ok((searchers.into_iter().map(worker).collect(), checksum))
    }
}

/// The games of a record, or of a result folder.
fn read_games(path: &Path) -> anyhow::Result<Vec<Game>> {
    let records = record::read(&input::record_bytes(path)?, None).context(input::name_of(path))?;
    Ok(records.into_iter().map(|record| record.game).collect())
}
