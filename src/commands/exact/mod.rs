//! Exact answers: solving and counting.

mod checkpoint;
mod job;
mod monitor;
mod perft;
mod solution;
mod solve;
mod variant;

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Solve(Box<solve::Args>),
    Perft(perft::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Solve(args) => solve::run(&args),
            Self::Perft(args) => perft::run(&args),
        }
    }
}
