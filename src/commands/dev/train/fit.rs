//! `kado train fit`.

use std::path::PathBuf;

use anyhow::ensure;
use indicatif::ProgressBar;
use kado_train::data::game_files;
use kado_train::fit::{Losses, Model, Replay, Schedule};
use kado_train::stream;

use super::options::{Common, Fitting, network};
use crate::common::destination::{Destination, Kind};
use crate::common::{WrongCall, output};

/// Fit a network to games
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  kado train fit training --net old.net --out new.net")]
pub struct Args {
    /// Training folders, or files of their games
    #[arg(required = true)]
    games: Vec<PathBuf>,
    /// Where to write the network
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The network to start from [default: random weights]
    #[arg(long, value_name = "FILE")]
    net: Option<PathBuf>,
    /// The positions to learn from; about 100 for each game is enough
    #[arg(long, value_name = "N", default_value_t = 10_000_000)]
    positions: u64,
    /// The highest learning rates, as a share of those that suit random weights
    #[arg(long, default_value_t = 1.0)]
    pace: f32,
    /// Other games, on which to measure the losses before and after
    #[arg(long, value_name = "GAMES")]
    test: Vec<PathBuf>,
    #[command(flatten)]
    fitting: Fitting,
    #[command(flatten)]
    common: Common,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        ensure!((0.0..=10.0).contains(&self.pace), WrongCall("--pace runs from 0 to 10".into()));
        let (parent, seed) = (network(self.net.as_deref())?, self.common.seed);
        let out = Destination::open(&self.out, Kind::Network)?.apart_from(self.net.as_deref())?;
        let replay = self.replay(&self.games)?;
        let test = (!self.test.is_empty()).then(|| self.replay(&self.test)).transpose()?;
        self.common.start_threads()?;

        let rng = &mut stream(seed, 0);
        let mut model = Model::new(parent.as_ref(), self.fitting.widths(parent.as_ref()), rng);
        let measure = |model: &Model, when: &str| {
            let Some(test) = &test else { return Ok(()) };
            let Losses { value, policy, .. } = model.losses(test, &mut stream(0, 1))?;
            output::line(format_args!("{when:6}  value loss {value:.5}  policy loss {policy:.4}"))
        };
        measure(&model, "before")?;
        let bar = ProgressBar::new(self.positions);
        let schedule = Schedule { positions: self.positions, pace: self.pace };
        model.fit(&replay, schedule, rng, &mut |done| {
            bar.set_position((done * self.positions as f32) as u64);
        })?;
        bar.finish_and_clear();
        out.save(model.tensors().to_bytes())?;
        measure(&model, "after")
    }

    fn replay(&self, paths: &[PathBuf]) -> anyhow::Result<Replay> {
        let files = paths.iter().map(|path| game_files(path)).collect::<Result<Vec<_>, _>>()?;
        Ok(Replay::new(files.concat(), self.fitting.memory_bytes())?)
    }
}
