//! `kado gpcc`.

use std::num::NonZeroU64;
use std::path::PathBuf;

use kado_protocol::gpcc::{self, Dialect, Settings, Team};
use kado_rules::Rules;

use super::archive::Archive;
use super::{LinkArgs, prepare, time_control};
use crate::common::signals;
use crate::common::thinking::{ThinkingArgs, variable};

const EXAMPLES: &str = "\
Examples:
  kado gpcc --connect localhost:10000
  kado gpcc --dialect 2013 --team AB --connect host:10001 --games 4 --out contest";

/// Play by the contest host's match protocol
#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The host's dialect: 2014 or 2013
    #[arg(long, env = variable("KADO_DIALECT"), default_value_t)]
    dialect: Dialect,

    /// The two characters that name this player to the host
    #[arg(long, value_name = "ID", env = variable("KADO_TEAM"), default_value_t = Team::KADO)]
    team: Team,

    /// Exit after this many games [default: 1 with --connect, otherwise no limit]
    #[arg(long, value_name = "N", env = variable("KADO_GAMES"))]
    games: Option<NonZeroU64>,

    /// The rules that the host applies: gpcc, official or icfpt
    #[arg(long, env = variable("KADO_RULES"), default_value_t = Rules::Icfpt)]
    rules: Rules,

    /// Keep the games in this result folder, for review and report
    #[arg(long, value_name = "DIR", env = variable("KADO_OUT"))]
    out: Option<PathBuf>,

    #[command(flatten)]
    link: LinkArgs,

    #[command(flatten)]
    thinking: ThinkingArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let endpoint = self.link.endpoint()?;
        let player = prepare(&self.thinking, self.rules)?;
        let mut settings = Settings::default();
        settings.dialect = self.dialect;
        settings.team = self.team;
        settings.rules = self.rules;
        settings.games = self.games;
        settings.time = time_control(&self.thinking);
        settings.ponder = self.thinking.ponder;
        let Some(folder) = &self.out else { return Ok(gpcc::play(player, endpoint, &settings)?) };
        let archive = Archive::open(folder, self.rules, self.team)?;
        let on_signal = archive.clone();
        signals::before_exit(move || drop(on_signal.close()))?;
        let played =
            gpcc::play_and_report(player, endpoint, &settings, |game| archive.update(game));
        let saved = archive.close();
        played?;
        saved
    }
}
