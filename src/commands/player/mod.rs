//! Playing by a protocol.

mod engine_player;
mod gpcc;
mod gtp;
mod link;

use kado_protocol::{Endpoint, TimeControl};
use kado_rules::Rules;

use self::engine_player::EnginePlayer;
use self::link::LinkArgs;
use crate::common::thinking::ThinkingArgs;
use crate::common::{logging, signals};

#[derive(Debug, clap::Subcommand)]
pub enum Command {
    Gpcc(gpcc::Args),
    Gtp(gtp::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<()> {
        match self {
            Self::Gpcc(args) => args.run(),
            Self::Gtp(args) => args.run(),
        }
    }
}

/// Gets ready to play. Standard input is opened first, so that a request that is already waiting
/// is timed from now, and TCP last, so that no host waits for the engine.
fn prepare(
    link: &LinkArgs,
    thinking: &ThinkingArgs,
    rules: Rules,
) -> anyhow::Result<(EnginePlayer, Endpoint)> {
    let endpoint = link.endpoint()?;
    signals::watch()?;
    logging::queue_panics();
    let options = thinking.options()?;
    tracing::info!(
        "Kado {}: {rules} rules, seed {}, {} MiB of tables",
        env!("CARGO_PKG_VERSION"),
        options.seed,
        options.hash_mib
    );
    Ok((EnginePlayer::new(options, thinking), endpoint))
}

fn time_control(thinking: &ThinkingArgs) -> TimeControl {
    TimeControl {
        move_time: thinking.move_time,
        game_time: thinking.game_time,
        increment: thinking.increment.unwrap_or_default(),
        overhead: thinking.overhead,
        default_move_time: thinking.default_move_time(),
    }
}
