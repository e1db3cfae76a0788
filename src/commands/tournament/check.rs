//! `kado check`.

use std::time::Duration;

use anyhow::bail;
use kado_arena::{Protocol, TimeControl};
use kado_rules::Rules;

use super::conditions::{self, RefereeArgs};
use crate::common::output;
use crate::common::thinking::ThinkingArgs;

/// The contest host's limit.
const GPCC_MOVE_TIME: Duration = Duration::from_secs(1);
/// Most GTP engines have no clock, so this only catches a hang.
const GTP_MOVE_TIME: Duration = Duration::from_secs(20);
/// What a program is told when no clock is given, so that one which listens is soon done.
const HURRY: Duration = Duration::from_millis(50);

/// Find where a program breaks its protocol
///
/// The three time options are the clock that it is held to: by default 1s a move for the match
/// protocol, and 20s for GTP. The exit status is 1 if anything was wrong.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kado check \"gpcc:python3 my_player.py\"
  kado check \"gpcc:./player 127.0.0.1 {port}\" --dialect 2013
  kado check \"./engine --gtp\"")]
pub struct Args {
    /// A command line that speaks GTP, or the match protocol after gpcc: (as for `kado match`)
    engine: String,

    #[command(flatten)]
    referee: RefereeArgs,

    #[command(flatten)]
    thinking: ThinkingArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let entrant = self.referee.entrant(&self.engine)?;
        let (rules, move_time_limit) = match entrant.protocol {
            Protocol::Gtp => (Rules::Official, GTP_MOVE_TIME),
            Protocol::Gpcc(_) => (Rules::Icfpt, GPCC_MOVE_TIME),
        };
        let ThinkingArgs { move_time, game_time, increment, seed, .. } = self.thinking;
        let clock = |default| -> anyhow::Result<TimeControl> {
            conditions::clock(move_time, game_time, increment, Some(default))
        };
        let enforced = clock(move_time_limit)?;
        let (variables, _) = conditions::passed_on(&self.thinking)?;
        let conditions = self.referee.conditions(rules, enforced, variables)?;
        let (name, protocol) = (&entrant.name, entrant.protocol);
        output::line(format_args!("Checking {name} in {protocol}: {conditions}."))?;

        let (mut first_fault, mut printed) = (None, Ok(()));
        kado_arena::check(&entrant, &conditions, clock(HURRY)?, seed.unwrap_or(0), |finding| {
            first_fault = first_fault.take().or_else(|| finding.fault());
            if printed.is_ok() {
                printed = output::line(finding);
            }
        })?;
        printed?;
        match first_fault {
            None => output::line("Nothing was wrong."),
            Some(fault) => bail!("{name} fails at {fault}"),
        }
    }
}
