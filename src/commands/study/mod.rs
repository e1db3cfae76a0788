//! Looking at positions and games, and playing by hand.

mod convert;
mod show;
mod terminal;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Show(show::Args),
    Convert(convert::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Show(args) => args.run(),
            Self::Convert(args) => args.run(),
        }
    }
}
