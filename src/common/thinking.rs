//! The options of every command in which Kado thinks.

mod memory;

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{env, fmt};

use anyhow::{Context, bail, ensure};
use clap::builder::{BoolishValueParser, RangedU64ValueParser};
use clap::value_parser;
use kado_engine::{Book, Clock, Engine, Level, Limits, Network, Options};

use super::WrongCall;

const DEFAULT_MOVE_TIME: Duration = Duration::from_secs(1);
/// Far more than any book or network needs. It stops a device that never ends from being read.
const MAX_FILE_BYTES: u64 = 1 << 30;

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

    /// Threads for search and solver [default: 1]
    #[arg(long, value_name = "N", env = variable("KADO_THREADS"), value_parser = count(256))]
    pub threads: Option<usize>,

    /// Memory for the tables [default: 128, or a quarter of the memory limit if that is less]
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

    /// A network to use instead of the built-in one
    #[arg(long, value_name = "FILE", env = variable("KADO_NET"))]
    pub net: Option<PathBuf>,
}

impl ThinkingArgs {
    /// The engine that these options ask for.
    pub fn engine(&self) -> anyhow::Result<Engine> {
        self.options().map(Engine::new)
    }

    /// Reads the book and the network, and draws a seed if none was given.
    pub fn options(&self) -> anyhow::Result<Options> {
        let mut options = Options::default();
        options.threads = self.threads.unwrap_or(1);
        options.hash_mib = hash_mib(self.hash, options.hash_mib, memory::limit_mib())?;
        options.seed = self.seed.unwrap_or_else(rand::random);
        options.level = self.level;
        let book = self.book.as_deref();
        match one_of(("book", book), ("no-book", self.no_book.then_some(())))? {
            (Some(path), _) => options.book = Some(load("book", path, Book::from_bytes)?),
            (_, Some(())) => options.book = None,
            (None, None) => {}
        }
        if let Some(path) = &self.net {
            options.network = load("network", path, Network::from_bytes)?;
        }
        Ok(options)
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

fn level(text: &str) -> anyhow::Result<Level> {
    text.parse().ok().and_then(Level::new).context("levels run from 1 to 9")
}

fn count(most: u64) -> RangedU64ValueParser<usize> {
    (1..=most).into()
}

/// Tables fill slowly, so one that is too large would get the process killed in mid-game.
fn hash_mib(given: Option<usize>, default: usize, limit: Option<usize>) -> anyhow::Result<usize> {
    match (given, limit.unwrap_or(usize::MAX)) {
        (None, limit) => Ok(default.min(limit / 4).max(1)),
        (Some(given), limit) if given < limit => Ok(given),
        (Some(given), limit) => bail!(WrongCall(format!(
            "--hash {given} does not fit in the {limit} MiB of memory that Kado may use here"
        ))),
    }
}

/// Reads and parses a book or a network, up to a limit on size.
pub fn load<T, E: std::error::Error + Send + Sync + 'static>(
    kind: &str,
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> anyhow::Result<Arc<T>> {
    let read = || {
        let mut bytes = Vec::new();
        File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
        ensure!(bytes.len() as u64 <= MAX_FILE_BYTES, "it is larger than 1 GiB");
        Ok(Arc::new(parse(&bytes)?))
    };
    read().with_context(|| format!("cannot use the {kind} {}", path.display()))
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
                     --level 3 --threads 2 --hash 8 --seed 7 --ponder --book b --no-book --net n";
        let (names, values): (Vec<_>, Vec<_>) = parse(words).variables().into_iter().unzip();
        let call = Call::command();
        assert_eq!(names, call.get_arguments().filter_map(Arg::get_env).collect::<Vec<_>>());
        assert_eq!(values.join(" ".as_ref()), "50ms 15m 1s 0s 9 3 2 8 7 1 b 1 n");
        assert_eq!(parse("").variables(), []);
    }

    #[test]
    fn the_tables_fit_the_memory_limit() {
        assert_eq!(hash_mib(None, 128, None).unwrap(), 128);
        assert_eq!(hash_mib(None, 128, Some(64)).unwrap(), 16);
        assert_eq!(hash_mib(None, 128, Some(2)).unwrap(), 1);
        assert_eq!(hash_mib(Some(40), 128, Some(64)).unwrap(), 40);
        assert!(hash_mib(Some(64), 128, Some(64)).is_err());
    }
}
