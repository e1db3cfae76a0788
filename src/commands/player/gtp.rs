//! `kado gtp`.

use kado_protocol::gtp::{self, Settings};
use kado_rules::Rules;

use super::{LinkArgs, prepare, time_control};
use crate::common::thinking::{ThinkingArgs, variable};

const EXAMPLES: &str = "\
Examples:
  echo 'genmove b' | kado gtp --move-time 200ms
  kado gtp --listen 5000 --level 5";

/// Play by the Go Text Protocol, as Pentobi speaks it
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The rules, until the controller changes them: gpcc, official or icfpt
    #[arg(long, env = variable("KADO_RULES"), default_value_t = Rules::Official)]
    rules: Rules,

    #[command(flatten)]
    link: LinkArgs,

    #[command(flatten)]
    thinking: ThinkingArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let (player, endpoint) = prepare(&self.link, &self.thinking, self.rules)?;
        let mut settings = Settings::new("Kado", env!("CARGO_PKG_VERSION"));
        settings.rules = self.rules;
        settings.time = time_control(&self.thinking);
        settings.ponder = self.thinking.ponder;
        Ok(gtp::play(player, endpoint, &settings)?)
    }
}
