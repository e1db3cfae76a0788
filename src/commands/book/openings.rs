//! `kado book openings`.

use std::path::PathBuf;

use clap::value_parser;
use indicatif::{ProgressBar, ProgressFinish};
use kado_book::{Balance, balanced_openings};
use kado_engine::Stop;
use kado_rules::{Placement, Rules};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use super::searcher::{SearcherArgs, Setup};
use crate::common::destination::{Destination, Kind};
use crate::common::output;

/// Draw plausible openings that Kado's search finds even, for `kado match --openings`
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  kado book openings --count 500 --out openings.txt")]
pub struct Openings {
    /// The file to write [default: standard output]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// How many, all distinct up to transposition and symmetry
    #[arg(long, value_name = "N", default_value_t = 5000, value_parser = value_parser!(u32).range(1..))]
    count: u32,

    /// The length of each
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u8).range(1..=20))]
    plies: u8,

    /// The most squares by which either side may be ahead
    #[arg(long, value_name = "SQUARES", default_value_t = 1.0, value_parser = parse_margin)]
    margin: f32,

    /// The nodes of the search that decides on each
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = value_parser!(u64).range(1..))]
    nodes: u64,

    /// The same seed gives the same openings, on any number of threads
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,

    /// gpcc, official or icfpt
    #[arg(long, default_value_t = Rules::Gpcc)]
    rules: Rules,

    #[command(flatten)]
    searcher: SearcherArgs,
}

fn parse_margin(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|&margin| margin >= 0.0).ok_or("a margin is 0 or more squares")
}

impl Openings {
    pub fn run(self) -> anyhow::Result<()> {
        let Self { count, plies, margin, nodes, seed, rules, .. } = self;
        let destination =
            self.out.as_deref().map(|path| Destination::open(path, Kind::Openings)).transpose()?;
        let Setup { mut searchers, checksum, .. } = self.searcher.searchers(0, &Stop::new())?;
        let balance = Balance { rules, count: count as usize, plies: plies.into(), nodes, margin };
        let bar = ProgressBar::new(count.into()).with_finish(ProgressFinish::AndClear);
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let show = move |found| bar.set_position(found as u64);
        let openings = balanced_openings(balance, &mut searchers, &mut rng, show)?;

        let mut lines = vec![
            format!("# Balanced openings, by the network with checksum {checksum:08x}:"),
            format!(
                "# kado book openings --count {count} --plies {plies} --margin {margin} \
                 --nodes {nodes} --seed {seed} --rules {rules}"
            ),
        ];
        lines.extend(
            openings.iter().map(|opening| {
                opening.iter().map(Placement::to_string).collect::<Vec<_>>().join(" ")
            }),
        );
        let text = lines.join("\n");
        match destination {
            Some(destination) => destination.save((text + "\n").as_bytes()),
            None => output::line(text),
        }
    }
}
