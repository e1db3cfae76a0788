//! Exact answers: solving and counting.

mod perft;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Perft(perft::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Perft(args) => perft::run(&args),
        }
    }
}
