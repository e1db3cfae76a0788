//! Who plays, and how the referee reaches them.

mod build;
mod file;
mod script;

use std::collections::{BTreeMap, HashSet};
use std::fmt;
use std::path::{Path, PathBuf};

use kado_protocol::Address;
use kado_protocol::gpcc::Dialect;

pub use build::checksum;
pub(crate) use build::{Build, RESIDUE};
pub use file::read_entrants;

use crate::clock::TimeControl;
use crate::{Error, sys, text};

/// A program in a tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entrant {
    /// What results call it. [`name_apart`] makes the names of a list distinct.
    pub name: String,
    /// What it speaks.
    pub protocol: Protocol,
    /// Its own time control, in place of the tournament's.
    pub clock: Option<TimeControl>,
    pub(crate) source: Source,
    /// Where its command runs; empty for the referee's own folder.
    pub(crate) folder: PathBuf,
    /// Files that count as part of its build, besides those that its command shows.
    pub(crate) files: Vec<PathBuf>,
}

/// The language between the referee and an entrant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    /// GTP, as Pentobi speaks it.
    Gtp,
    /// The match protocol.
    Gpcc(Dialect),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// A child process; never an empty list of words.
    Command(Vec<String>),
    /// This very program, as `kado gtp`.
    Kado,
    /// A program that listens there.
    Connect(Address),
    /// A program that connects to the referee there.
    Listen(Address),
}

impl Entrant {
    /// Reads an `ENGINE` argument: a command line, `tcp:HOST:PORT` or `listen:ADDR`, after `gpcc:`
    /// if it speaks the match protocol, which it then does in `dialect`.
    pub fn parse(text: &str, dialect: Dialect) -> Result<Self, Error> {
        let (protocol, rest) = split_protocol(text, dialect);
        let source = Source::parse(rest)
            .map_err(|why| Error::BadEntrant(format!("engine {text:?}: {why}")))?;
        Ok(Self::new(source, protocol))
    }

    /// This program itself, for self-play.
    pub fn kado(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::new(Source::Kado, Protocol::Gtp) }
    }

    fn new(source: Source, protocol: Protocol) -> Self {
        let name = source.short_name();
        Self { name, protocol, clock: None, source, folder: PathBuf::new(), files: Vec::new() }
    }

    /// Whether it is a program at an address, and not a child process.
    pub(crate) fn is_remote(&self) -> bool {
        matches!(self.source, Source::Connect(_) | Source::Listen(_))
    }

    /// All that must stay the same for its games to belong together, apart from its build.
    pub(crate) fn settings(&self) -> BTreeMap<String, String> {
        let mut settings = BTreeMap::from([
            ("command".to_owned(), self.source.to_string()),
            ("protocol".to_owned(), self.protocol.to_string()),
        ]);
        settings.extend(self.clock.map(|clock| ("clock".to_owned(), clock.to_string())));
        settings
    }
}

/// Numbers the second and later entrants of one name: `kado`, `kado #2`.
pub fn name_apart(entrants: &mut [Entrant]) {
    let mut taken = HashSet::new();
    for entrant in entrants {
        entrant.name = free_name(&entrant.name, |name| taken.contains(name));
        taken.insert(entrant.name.clone());
    }
}

/// `wanted`, with the lowest number after it that makes it free.
pub(crate) fn free_name(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (mut name, mut number) = (wanted.to_owned(), 1);
    while is_taken(&name) {
        number += 1;
        name = format!("{wanted} #{number}");
    }
    name
}

fn split_protocol(text: &str, dialect: Dialect) -> (Protocol, &str) {
    let text = text.trim();
    match text.strip_prefix("gpcc:") {
        Some(rest) => (Protocol::Gpcc(dialect), rest),
        None => (Protocol::Gtp, text.strip_prefix("gtp:").unwrap_or(text)),
    }
}

impl Source {
    fn parse(text: &str) -> Result<Self, String> {
        let address = |text: &str| {
            text.trim_start_matches("//").parse::<Address>().map_err(|why| why.to_string())
        };
        if let Some(rest) = text.strip_prefix("tcp:") {
            address(rest).map(Self::Connect)
        } else if let Some(rest) = text.strip_prefix("listen:") {
            address(rest).map(Self::Listen)
        } else if let Ok(address) = text.parse() {
            Ok(Self::Connect(address))
        } else {
            Self::command(sys::split_command(text).ok_or("a quote is not closed")?)
        }
    }

    fn command(words: Vec<String>) -> Result<Self, String> {
        if words.is_empty() { Err("the command is empty".into()) } else { Ok(Self::Command(words)) }
    }

    /// The command without the folders of its paths.
    fn short_name(&self) -> String {
        let Self::Command(words) = self else { return self.to_string() };
        let short = |word: &String| match Path::new(word).file_name() {
            Some(name) if !word.contains(' ') => text::printable(&name.to_string_lossy()),
            _ => text::printable(word),
        };
        words.iter().map(short).collect::<Vec<_>>().join(" ")
    }
}

/// Its name, safe for a terminal.
impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&text::printable(&self.name))
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Command(words) => {
                let quoted = shlex::try_join(words.iter().map(String::as_str));
                f.write_str(&quoted.unwrap_or_else(|_| words.join(" ")))
            }
            Self::Kado => f.write_str("kado gtp"),
            Self::Connect(address) => write!(f, "tcp:{address}"),
            Self::Listen(address) => write!(f, "listen:{address}"),
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gtp => f.write_str("GTP"),
            Self::Gpcc(dialect) => write!(f, "the match protocol of {dialect}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Entrant, Error> {
        Entrant::parse(text, Dialect::Y2013)
    }

    #[test]
    fn prefixes_choose_the_protocol_and_the_way_in() {
        let read = |text| parse(text).map(|it| (it.protocol, it.source.to_string())).unwrap();
        let gpcc = Protocol::Gpcc(Dialect::Y2013);
        assert_eq!(read("bot 'a b'"), (Protocol::Gtp, "bot 'a b'".into()));
        assert_eq!(read("gpcc:bot --at host:1"), (gpcc, "bot --at host:1".into()));
        assert_eq!(read("gpcc:host:1"), (gpcc, "tcp:host:1".into()));
        assert_eq!(read("tcp://host:1"), (Protocol::Gtp, "tcp:host:1".into()));
        assert_eq!(read("gpcc:listen:9"), (gpcc, "listen:127.0.0.1:9".into()));
        for text in ["", "gpcc:", "bot 'a", "tcp:host"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn names_lose_their_folders_and_stay_distinct() {
        let mut entrants =
            ["/old/kado gtp", "new/kado gtp", "kado gtp"].map(|it| parse(it).unwrap());
        name_apart(&mut entrants);
        assert_eq!(entrants.map(|it| it.name), ["kado gtp", "kado gtp #2", "kado gtp #3"]);
    }
}
