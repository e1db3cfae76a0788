//! The options of every command in which Kado thinks.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt};

use anyhow::{Context, ensure};
use clap::builder::{BoolishValueParser, RangedU64ValueParser};
use clap::value_parser;
use kado_engine::{Book, Clock, Engine, Level, Limits, Method, Network, Options, Tower};
use kado_search::UnknownMethod;

use super::memory::{Demand, Grant};
use super::{WrongCall, cores, input};

pub const MOST_THREADS: usize = 256;
const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Thinking")]
pub struct ThinkingArgs {
    /// A hard limit on each answer, such as 500ms [default: 1s, if nothing else limits it]
    #[arg(long, value_name = "TIME", env = variable("KADO_MOVE_TIME"), value_parser = time_limit)]
    pub move_time: Option<Duration>,

    /// Each side's time for the whole game, such as 15m
    #[arg(long, value_name = "TIME", env = variable("KADO_GAME_TIME"), value_parser = time_limit)]
    pub game_time: Option<Duration>,

    /// What each move adds to the game time
    #[arg(long, value_name = "TIME", env = variable("KADO_INCREMENT"), value_parser = time)]
    pub increment: Option<Duration>,

    /// Time kept in reserve for the network [default: a tenth of the limit, at most 100ms]
    #[arg(long, value_name = "TIME", env = variable("KADO_OVERHEAD"), value_parser = time)]
    pub overhead: Option<Duration>,

    /// A limit on the nodes of each move
    #[arg(long, value_name = "N", env = variable("KADO_NODES"), value_parser = value_parser!(u64).range(1..))]
    pub nodes: Option<u64>,

    /// Strength, from 1 (a beginner's opponent) to 9
    #[arg(long, value_name = "N", env = variable("KADO_LEVEL"), value_parser = level)]
    pub level: Option<Level>,

    /// Threads for search and solver, or auto for one on each core [default: 1]
    #[arg(long, value_name = "N", env = variable("KADO_THREADS"), value_parser = threads)]
    pub threads: Option<usize>,

    /// Memory for each engine's tables [default: 128, or less to fit the memory limit]
    #[arg(long, value_name = "MIB", env = variable("KADO_HASH"), value_parser = count(1 << 24))]
    pub hash: Option<usize>,

    /// The source of every random choice [default: a new one each run]
    #[arg(long, value_name = "N", env = variable("KADO_SEED"))]
    pub seed: Option<u64>,

    /// Think on the opponent's time
    #[arg(long, env = variable("KADO_PONDER"), value_parser = BoolishValueParser::new())]
    pub ponder: bool,

    /// An opening book to use instead of the built-in one
    #[arg(long, value_name = "FILE", env = variable("KADO_BOOK"))]
    pub book: Option<PathBuf>,

    /// Use no opening book
    #[arg(long, env = variable("KADO_NO_BOOK"), value_parser = BoolishValueParser::new())]
    pub no_book: bool,

    /// A fast network to use instead of the built-in one
    #[arg(long, value_name = "FILE", env = variable("KADO_NET"))]
    pub net: Option<PathBuf>,

    /// A convolutional network for the graph search
    #[arg(long, value_name = "FILE", env = variable("KADO_TOWER"))]
    pub tower: Option<PathBuf>,

    /// Use no convolutional network, even if the environment names one
    #[arg(long, env = variable("KADO_NO_TOWER"), value_parser = BoolishValueParser::new())]
    pub no_tower: bool,

    /// The search: graph, alpha-beta, or auto to choose by the phase of the game and the time [default: auto]
    #[arg(long, value_name = "NAME", env = variable("KADO_SEARCH"))]
    pub search: Option<SearchName>,
}

/// The value of `--search`: a method, or none for `auto`.
#[derive(Clone, Copy, Debug)]
pub struct SearchName(pub Option<Method>);

impl FromStr for SearchName {
    type Err = UnknownMethod;

    fn from_str(name: &str) -> Result<Self, UnknownMethod> {
        Method::named(name).map(Self)
    }
}

impl fmt::Display for SearchName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Some(method) => method.fmt(f),
            None => f.write_str("auto"),
        }
    }
}

impl ThinkingArgs {
    /// The engine that these options ask for.
    pub fn engine(&self) -> anyhow::Result<Engine> {
        let grant = self.grant(1)?;
        Ok(grant.engine(self.options_within(&grant)?))
    }

    /// The memory for so many engines at once, each with `--threads` and `--hash`.
    pub fn grant(&self, engines: usize) -> Result<Grant, WrongCall> {
        self.grant_for(Demand { workers: engines, ..Demand::ONE })
    }

    /// [`ThinkingArgs::options_within`] the memory for one engine.
    pub fn options(&self) -> anyhow::Result<Options> {
        self.options_for(1)
    }

    /// [`ThinkingArgs::options`] for each of several engines that this process runs at once.
    pub fn options_for(&self, engines: usize) -> anyhow::Result<Options> {
        self.options_within(&self.grant(engines)?)
    }

    /// Reads the book and the networks, and draws a seed if none was given.
    pub fn options_within(&self, grant: &Grant) -> anyhow::Result<Options> {
        let mut options = Options {
            seed: self.seed.unwrap_or_else(rand::random),
            level: self.level,
            method: self.search.and_then(|name| name.0),
            ..Options::default()
        };
        if !self.uses_book()? {
            options.book = None;
        } else if let Some(path) = &self.book {
            options.book = Some(load("book", path, Book::from_bytes)?);
        }
        if let Some(path) = &self.net {
            options.network = load("network", path, Network::from_bytes)?;
        }
        let no_tower = self.no_tower.then_some(());
        if let (Some(path), _) = one_of(("tower", self.tower.as_ref()), ("no-tower", no_tower))? {
            options.tower = Some(load("tower", path, Tower::from_bytes)?);
        }
        Ok(grant.bound(options))
    }

    /// Whether a book is used, once `--book` and `--no-book` are weighed against each other.
    pub fn uses_book(&self) -> Result<bool, WrongCall> {
        let no_book = self.no_book.then_some(());
        Ok(one_of(("book", self.book.as_ref()), ("no-book", no_book))?.1.is_none())
    }

    /// The `KADO_HASH` with which so many child processes fit in memory, or `None` if they do as
    /// they are.
    pub fn hash_for_children(&self, processes: usize) -> anyhow::Result<Option<usize>> {
        let hash = self.grant_for(Demand { processes, ..Demand::ONE })?.hash_mib();
        Ok((self.hash.is_none() && hash < Options::default().hash_mib).then_some(hash))
    }

    fn grant_for(&self, demand: Demand) -> Result<Grant, WrongCall> {
        let demand = Demand { threads: self.threads.unwrap_or(1), ..demand };
        demand.grant_tables(self.hash, Options::default().hash_mib)
    }

    /// The limits on a first move, which are 1 s if none was given.
    pub fn limits(&self) -> Limits {
        Limits { move_time: self.move_time.or(self.default_move_time()), ..self.given_limits() }
    }

    /// The limits on a first move that the user gave.
    pub fn given_limits(&self) -> Limits {
        let increment = self.increment.unwrap_or_default();
        let clock =
            self.game_time.map(|remaining| Clock { remaining, increment, moves_to_go: None });
        Limits { move_time: self.move_time, clock, nodes: self.nodes, overhead: self.overhead }
    }

    /// 1 s, unless a limit of time, nodes or level was given.
    pub fn default_move_time(&self) -> Option<Duration> {
        let is_timed = self.move_time.is_some() || self.game_time.is_some();
        (!is_timed && self.nodes.is_none() && self.level.is_none()).then_some(DEFAULT_MOVE_TIME)
    }

    /// The options that were given, as variables for another Kado.
    pub fn variables(&self) -> Vec<(&'static str, OsString)> {
        fn text(value: Option<impl fmt::Display>) -> Option<OsString> {
            value.map(|value| value.to_string().into())
        }
        let time = |time: Option<Duration>| text(time.map(humantime::format_duration));
        let all = [
            ("KADO_MOVE_TIME", time(self.move_time)),
            ("KADO_GAME_TIME", time(self.game_time)),
            ("KADO_INCREMENT", time(self.increment)),
            ("KADO_OVERHEAD", time(self.overhead)),
            ("KADO_NODES", text(self.nodes)),
            ("KADO_LEVEL", text(self.level.map(Level::number))),
            ("KADO_THREADS", text(self.threads)),
            ("KADO_HASH", text(self.hash)),
            ("KADO_SEED", text(self.seed)),
            ("KADO_PONDER", text(self.ponder.then_some(1))),
            ("KADO_BOOK", self.book.clone().map(Into::into)),
            ("KADO_NO_BOOK", text(self.no_book.then_some(1))),
            ("KADO_NET", self.net.clone().map(Into::into)),
            ("KADO_TOWER", self.tower.clone().map(Into::into)),
            ("KADO_NO_TOWER", text(self.no_tower.then_some(1))),
            ("KADO_SEARCH", text(self.search)),
        ];
        all.into_iter().filter_map(|(name, value)| Some((name, value?))).collect()
    }
}

/// The variable that stands in for an option. One that is empty, as Compose leaves those that it
/// has no value for, counts as not set.
pub fn variable(name: &'static str) -> Option<&'static str> {
    env::var_os(name).is_none_or(|value| !value.is_empty()).then_some(name)
}

/// Of two options that exclude each other, keeps at most one: a flag wins over the other's
/// variable.
pub fn one_of<A, B>(
    (a_name, a): (&str, Option<A>),
    (b_name, b): (&str, Option<B>),
) -> Result<(Option<A>, Option<B>), WrongCall> {
    let is_flag = |name: &str| {
        let flag = format!("--{name}");
        env::args_os().any(|word| word.to_string_lossy().split('=').next() == Some(&flag))
    };
    match (is_flag(a_name), is_flag(b_name)) {
        _ if a.is_none() || b.is_none() => Ok((a, b)),
        (true, false) => Ok((a, None)),
        (false, true) => Ok((None, b)),
        _ => Err(WrongCall(format!("--{a_name} and --{b_name} cannot be used together"))),
    }
}

/// Reads a length of time, such as `1.5s` or `2m 30s`.
pub fn time(text: &str) -> anyhow::Result<Duration> {
    let time = humantime::parse_duration(text)?;
    // Anything longer could overflow the clock that it is added to.
    ensure!(time.as_secs() < 1 << 32, "that is more than a century");
    Ok(time)
}

/// Reads a length of time that is not zero.
pub fn time_limit(text: &str) -> anyhow::Result<Duration> {
    Some(time(text)?).filter(|time| !time.is_zero()).context("a limit must be more than zero")
}

fn threads(text: &str) -> anyhow::Result<usize> {
    let threads = if text == "auto" { Some(cores().min(MOST_THREADS)) } else { text.parse().ok() };
    let threads = threads.filter(|threads| (1..=MOST_THREADS).contains(threads));
    threads.with_context(|| format!("give auto, or a number from 1 to {MOST_THREADS}"))
}

fn level(text: &str) -> anyhow::Result<Level> {
    text.parse().ok().and_then(Level::new).context("levels run from 1 to 9")
}

/// Reads a number from 1 to `most`.
pub fn count(most: u64) -> RangedU64ValueParser<usize> {
    (1..=most).into()
}

/// Reads and parses a book or a network, up to a limit on size.
pub fn load<T, E: std::error::Error + Send + Sync + 'static>(
    kind: &str,
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> anyhow::Result<Arc<T>> {
    let parsed = parse(&input::bytes(path)?);
    parsed.map(Arc::new).with_context(|| format!("cannot use the {kind} {}", path.display()))
}

#[cfg(test)]
mod tests {
    use clap::{Arg, CommandFactory, Parser};

    use super::*;

    #[derive(Parser)]
    struct Call {
        #[command(flatten)]
        thinking: ThinkingArgs,
    }

    fn parse(words: &str) -> ThinkingArgs {
        Call::parse_from(["kado"].into_iter().chain(words.split_whitespace())).thinking
    }

    #[test]
    fn any_limit_replaces_the_default_second() {
        assert_eq!(parse("--hash 1").limits().move_time, Some(Duration::from_secs(1)));
        for limit in ["--nodes 5", "--level 2", "--game-time 15m"] {
            assert_eq!(parse(limit).limits().move_time, None, "{limit}");
        }
    }

    #[test]
    fn each_option_turns_into_its_variable() {
        let words = "--move-time 50ms --game-time 15m --increment 1s --overhead 0s --nodes 9 \
                     --level 3 --threads 2 --hash 8 --seed 7 --ponder --book b --no-book --net n \
                     --tower t --no-tower --search alpha-beta";
        let (names, values): (Vec<_>, Vec<_>) = parse(words).variables().into_iter().unzip();
        let call = Call::command();
        assert_eq!(names, call.get_arguments().filter_map(Arg::get_env).collect::<Vec<_>>());
        assert_eq!(values.join(" ".as_ref()), "50ms 15m 1s 0s 9 3 2 8 7 1 b 1 n t 1 alpha-beta");
        assert_eq!(parse("").variables(), []);
    }
}
