//! Making and measuring the engine itself, and setting up a shell for it.

mod baseline;
mod bench;
mod completions;
mod train;
mod tune;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Train(train::Args),
    Tune(tune::Args),
    Bench(bench::Args),
    Baseline(baseline::Args),
    Completions(completions::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Train(args) => args.run(),
            Self::Tune(args) => args.run(),
            Self::Bench(args) => args.run(),
            Self::Baseline(args) => args.run(),
            Self::Completions(args) => args.run(),
        }
    }
}
