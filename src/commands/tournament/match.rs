//! `kado match`.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, bail};
use clap::value_parser;
use kado_arena::stats::Sprt;
use kado_arena::{Ending, Entrant, Error, Load, Openings, Protocol, Shard, Tournament};
use kado_rules::{Rules, Side};

use super::conditions::{self, RefereeArgs};
use super::machine;
use super::session::{OutputArgs, Session};
use crate::common::WrongCall;
use crate::common::thinking::ThinkingArgs;

const DEFAULT_GAMES: u64 = 100;
/// Enough for a test between 0 and 2 to end by itself.
const DEFAULT_SPRT_GAMES: u64 = 1_000_000;
/// Keeps the default self-play tournament under a minute on one core.
const SELF_PLAY_MOVE_TIME: Duration = Duration::from_millis(20);

/// Play a tournament; with no engine named, Kado plays itself
///
/// The three time options are the clock that the referee enforces. With none of them, engines are
/// not timed, and self-play has 20ms a move unless --nodes or --level limits it. Every child finds
/// the thinking options in KADO_… variables.
#[derive(Debug, clap::Args)]
#[command(mut_arg(
    "move_time",
    conditions::move_time_help("none; 20ms in self-play with no other limit")
))]
#[command(after_help = "Examples:
  kado match
  kado match \"kado gtp\" \"pentobi-gtp -g duo --nobook --noresign -q --level 5\" --move-time 50ms
  kado match \"new/kado gtp\" \"old/kado gtp\" --nodes 20000 --sprt 0,10 --out results/new
  kado match --engines class.toml --games 4 --move-time 1s --keep-going")]
pub struct Args {
    /// A command line that speaks GTP, or the match protocol after gpcc:
    ///
    /// In place of a command, tcp:HOST:PORT is a program that listens there, and listen:ADDR one
    /// that will connect. A command that holds {port} is told a port to connect to.
    #[arg(value_name = "ENGINE")]
    commands: Vec<String>,

    /// A TOML file of further engines
    #[arg(long, value_name = "FILE")]
    engines: Option<PathBuf>,

    /// A name for the next ENGINE in turn [default: its command, without folders]
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    name: Vec<String>,

    /// The folder for results; a run that it already holds is resumed [default: a new one]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,

    /// Games for each pairing, rounded up to whole pairs [default: 100, or until --sprt decides]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=1 << 40))]
    games: Option<u64>,

    /// Let the first engine meet each of the others, in place of a round robin
    #[arg(long)]
    gauntlet: bool,

    /// Let the first of two engines keep to this side [default: both, in pairs of games]
    #[arg(long, conflicts_with = "sprt")]
    side: Option<FixedSide>,

    /// A file with an opening on each line, a .blksgf tree, or none [default: the built-in balanced openings]
    #[arg(long, value_name = "FILE|none")]
    openings: Option<PathBuf>,

    /// Games at once [default: half the cores, divided by --threads]
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    concurrency: Option<u16>,

    /// Play only this share of the pairs, for `kado report` to merge
    ///
    /// I counts from 1. In a Kubernetes Indexed Job, job/N takes it from the pod's index.
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<Shard>,

    /// Stop when the first engine is shown to lead by ELO1, or by only ELO0 (normalised Elo)
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,

    /// Leave out an engine that cannot start, and go on
    #[arg(long)]
    keep_going: bool,

    #[command(flatten)]
    output: OutputArgs,

    #[command(flatten)]
    referee: RefereeArgs,

    #[command(flatten)]
    thinking: ThinkingArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum FixedSide {
    First,
    Second,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        let mut tournament = self.tournament()?;
        let introduction = self.introduction(&tournament);
        let mut session = Session::new(self.out.as_deref(), &self.output, introduction)?;
        tournament.watch = session.watch();
        let folder = session.folder.clone();
        match tournament.run(&folder, |progress| session.show(&progress)) {
            Ok(()) => session.end(Ending::Finished),
            Err(Error::Interrupted) => {
                // The reason and the way on matter more than a standard output that is gone.
                let _ = session.end(Ending::Interrupted);
                bail!("interrupted; to resume: {}", session.resume)
            }
            Err(error) => Err(session.explain(error)),
        }
    }

    fn is_self_play(&self) -> bool {
        self.commands.is_empty() && self.engines.is_none()
    }

    fn tournament(&self) -> anyhow::Result<Tournament> {
        let entrants = self.entrants()?;
        if self.sprt.is_some() && self.shard.is_some() {
            bail!(WrongCall("shards cannot stop jointly: give --sprt to `kado report`".into()));
        } else if self.sprt.is_some() && entrants.len() != 2 {
            bail!(WrongCall(format!("--sprt compares two engines, not {}", entrants.len())));
        } else if self.side.is_some() && entrants.len() != 2 {
            bail!(WrongCall(format!("--side is for two engines, not {}", entrants.len())));
        }
        let ThinkingArgs { move_time, game_time, increment, seed, .. } = self.thinking;
        let has_no_limit = self.is_self_play() && self.thinking.default_move_time().is_some();
        let default = has_no_limit.then_some(SELF_PLAY_MOVE_TIME);
        let clock = conditions::clock(move_time, game_time, increment, default)?;
        let (variables, settings) = conditions::passed_on(&self.thinking)?;
        let load =
            Load::new(machine::concurrency(self.concurrency, &self.thinking, 2), &entrants, 2);
        let (load, hash_mib) = machine::fit(load, &self.thinking)?;
        machine::warn_of_crowding(load, &self.thinking, clock);
        let conditions =
            self.referee.conditions(self.default_rules(&entrants), clock, variables, hash_mib)?;
        let games = if self.sprt.is_some() { DEFAULT_SPRT_GAMES } else { DEFAULT_GAMES };
        Ok(Tournament {
            gauntlet: self.gauntlet,
            side: self.side.map(|side| Side::BOTH[side as usize]),
            rounds: self.games.unwrap_or(games).div_ceil(if self.side.is_some() { 1 } else { 2 }),
            openings: self.openings(conditions.rules)?,
            seed,
            shard: self.shard,
            sprt: self.sprt,
            concurrency: load.games,
            keep_going: self.keep_going,
            entrants,
            conditions,
            settings,
            watch: None,
        })
    }

    fn entrants(&self) -> anyhow::Result<Vec<Entrant>> {
        let mut entrants = if self.is_self_play() {
            self.thinking.options()?;
            vec![Entrant::kado("Kado A"), Entrant::kado("Kado B")]
        } else {
            self.commands.iter().map(|it| self.referee.entrant(it)).collect::<Result<_, _>>()?
        };
        if self.name.len() > entrants.len() {
            bail!(WrongCall("there are more names than ENGINE arguments".into()));
        }
        for (entrant, name) in entrants.iter_mut().zip(&self.name) {
            entrant.name.clone_from(name);
        }
        if let Some(path) = &self.engines {
            entrants.extend(kado_arena::read_entrants(path, self.referee.dialect)?);
        }
        if entrants.len() < 2 {
            let advice = "name another, such as \"kado gtp\", or none for self-play";
            bail!(WrongCall(format!("one engine has no opponent: {advice}")));
        }
        kado_arena::name_apart(&mut entrants);
        Ok(entrants)
    }

    fn openings(&self, rules: Rules) -> anyhow::Result<Openings> {
        Ok(match self.openings.as_deref() {
            None => {
                let former = self.out.as_deref().and_then(Tournament::former_openings_in);
                former.unwrap_or_else(Openings::builtin)
            }
            Some(path) if path == "none" => Openings::default(),
            Some(path) => Openings::read(path, rules)?,
        })
    }

    /// A late entrant that speaks the match protocol does not change the rules of a run.
    fn default_rules(&self, entrants: &[Entrant]) -> Rules {
        let began_official =
            self.out.as_deref().and_then(Tournament::rules_in) == Some(Rules::Official);
        let all_speak_gtp = entrants.iter().all(|entrant| entrant.protocol == Protocol::Gtp);
        if all_speak_gtp || began_official { Rules::Official } else { Rules::Icfpt }
    }

    fn introduction(&self, tournament: &Tournament) -> Vec<String> {
        let players = match &tournament.entrants[..] {
            [one, other] => {
                let side =
                    tournament.side.map_or(String::new(), |side| format!(", moving {side},"));
                format!("{:?}{side} against {:?}", one.name, other.name)
            }
            all if tournament.gauntlet => format!("A gauntlet of {} engines", all.len()),
            all => format!("A round robin of {} engines", all.len()),
        };
        let mut lines = vec![format!("{players}: {}.", tournament.conditions)];
        let wants_openings = self.openings.as_deref() != Some(Path::new("none"));
        if wants_openings && tournament.entrants.iter().any(|it| it.protocol != Protocol::Gtp) {
            let note = "The match protocol cannot dictate an opening, so its games rotate the four \
                        seatings from the empty board.";
            lines.push(note.to_owned());
        }
        lines
    }
}

/// Kubernetes counts from 0, and an image with no shell cannot add 1.
fn shard(text: &str) -> anyhow::Result<Shard> {
    let Some(count) = text.strip_prefix("job/") else { return Ok(text.parse()?) };
    let index = env::var("JOB_COMPLETION_INDEX").ok().and_then(|index| index.parse::<u32>().ok());
    let index = index.context("job/N needs the JOB_COMPLETION_INDEX of an Indexed Job")?;
    Ok(format!("{}/{count}", u64::from(index) + 1).parse()?)
}
