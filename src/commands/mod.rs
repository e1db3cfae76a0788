//! The commands, a file each, in groups.

mod book;
mod dev;
mod exact;
mod player;
mod study;
mod tournament;

use anyhow::bail;
use clap::{Parser, Subcommand};
use kado_rules::simd::Simd;
use tracing::level_filters::LevelFilter;

pub use self::player::arguments;
use crate::common::logging::LogArgs;
use crate::common::thinking::{count, variable};
use crate::common::{WrongCall, memory, signals};

/// Kado, a Blokus Duo engine
#[derive(Debug, Parser)]
#[command(name = "kado", version)]
pub struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    log: LogArgs,
    /// The memory for all threads and child processes [default: what the system allows]
    #[arg(long, global = true, value_name = "MIB", env = variable("KADO_MEMORY_LIMIT"), value_parser = count(1 << 30), display_order = 901)]
    memory_limit: Option<usize>,
}

#[derive(Debug, Subcommand)]
enum Command {
    #[command(flatten)]
    Player(player::Command),
    #[command(flatten)]
    Tournament(tournament::Command),
    #[command(flatten)]
    Study(study::Command),
    #[command(flatten)]
    Exact(exact::Command),
    #[command(flatten)]
    Book(book::Command),
    #[command(flatten)]
    Dev(dev::Command),
}

impl Cli {
    pub fn run(self) -> anyhow::Result<()> {
        memory::init(self.memory_limit);
        // Any other process is ended by a signal that it does not catch.
        if std::process::id() == 1 {
            signals::watch()?;
        }
        let _log = self.log.init(match &self.command {
            Command::Player(command) => command.log_level(),
            _ => LevelFilter::WARN,
        });
        select_kernel()?;
        match self.command {
            Command::Player(command) => command.run(),
            Command::Tournament(command) => command.run(),
            Command::Study(command) => command.run(),
            Command::Exact(command) => command.run(),
            Command::Book(command) => command.run(),
            Command::Dev(command) => command.run(),
        }
    }
}

/// Honours `KADO_SIMD`.
fn select_kernel() -> anyhow::Result<()> {
    let Some(wanted) = std::env::var_os("KADO_SIMD").filter(|name| !name.is_empty()) else {
        return Ok(());
    };
    let available = Simd::available();
    let Some(kernel) = available.iter().find(|kernel| wanted.eq_ignore_ascii_case(kernel.name()))
    else {
        let names: Vec<&str> = available.iter().map(|kernel| kernel.name()).collect();
        bail!(WrongCall(format!(
            "KADO_SIMD is \"{}\", but this CPU runs only: {}",
            wanted.display(),
            names.join(", ")
        )));
    };
    kernel.select();
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    /// clap lets a command's option hide a global one, and then panics if their types differ.
    #[test]
    fn no_option_hides_a_global_one() {
        let cli = Cli::command();
        let mut commands: Vec<_> = cli.get_subcommands().collect();
        while let Some(command) = commands.pop() {
            for option in command.get_arguments() {
                let hides = cli.get_arguments().any(|global| global.get_id() == option.get_id());
                assert!(!hides, "{} {}", command.get_name(), option.get_id());
            }
            commands.extend(command.get_subcommands());
        }
    }
}
