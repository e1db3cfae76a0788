//! `kado rule`.

use std::path::PathBuf;

use anyhow::bail;
use kado_arena::Motion;

use crate::common::{WrongCall, output};

/// Replay or void a game, withdraw an entrant, or accept a new build
///
/// The ruling is added to the result folder with its reason, and every report shows it. No game is
/// erased. A run in progress follows it at once, and one that has ended when it is resumed.
#[derive(Debug, clap::Args)]
#[command(
    subcommand_value_name = "RULING",
    subcommand_help_heading = "Rulings",
    after_help = "Examples:
  kado rule results/class replay 7 8 --reason \"the network was down\"
  kado rule results/class withdraw Ada --reason \"did not come\""
)]
pub struct Args {
    /// A result folder, or the folder of a run's shards
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    #[command(subcommand)]
    ruling: Ruling,

    /// Why, for the report; every ruling needs one
    #[arg(long, value_name = "TEXT", global = true)]
    reason: Option<String>,
}

#[derive(Debug, clap::Subcommand)]
enum Ruling {
    /// Play games again, with the same players, colours and opening
    Replay {
        /// A game's number
        #[arg(value_name = "GAME", required = true)]
        games: Vec<u64>,
    },
    /// Leave games out of the standings
    Void {
        /// A game's number
        #[arg(value_name = "GAME", required = true)]
        games: Vec<u64>,
    },
    /// Take an entrant out: it plays no more, and none of its games count
    Withdraw {
        /// As in the standings
        name: String,
    },
    /// Undo a withdrawal
    Reinstate {
        /// As in the standings
        name: String,
    },
    /// Let an entrant go on with a new build, once; its games so far stand
    Accept {
        /// As in the standings
        name: String,
    },
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let Some(reason) = self.reason.as_deref().map(str::trim).filter(|it| !it.is_empty()) else {
            bail!(WrongCall("a ruling needs a --reason".into()));
        };
        let motion = match self.ruling {
            Ruling::Replay { games } => Motion::Replay(games),
            Ruling::Void { games } => Motion::Void(games),
            Ruling::Withdraw { name } => Motion::Withdraw(name),
            Ruling::Reinstate { name } => Motion::Reinstate(name),
            Ruling::Accept { name } => Motion::Accept(name),
        };
        output::line(kado_arena::rule(&self.folder, &motion, reason)?.join("\n"))?;
        if !matches!(motion, Motion::Void(_) | Motion::Withdraw(_)) {
            output::note("if the run has stopped, resume it to play the games that are left");
        }
        Ok(())
    }
}
