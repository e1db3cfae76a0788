//! `rulings.jsonl`: the organiser's decisions, each with its reason, in the order of making.

use std::fmt;
use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::RULINGS_FILE;
use crate::{Error, text};

const FORMAT: u32 = 1;

/// What a ruling decides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "ruling", rename_all = "lowercase")]
pub(crate) enum Decision {
    /// The game is played again, and only the record with this `replay` number counts.
    Replay { game: u64, replay: u32 },
    /// The game does not count, and is not played again.
    Void { game: u64 },
    /// The entrant plays no more, and none of its games count.
    Withdraw { entrant: String },
    /// Undoes a withdrawal.
    Reinstate { entrant: String },
    /// The entrant's build may change once.
    Accept { entrant: String },
}

/// One line of the file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Ruling {
    format: u32,
    #[serde(with = "humantime_serde")]
    pub at: SystemTime,
    #[serde(flatten)]
    pub decision: Decision,
    pub reason: String,
}

/// Changes whenever a ruling is added to a folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Stamp(u64);

impl Stamp {
    pub fn of(folder: &Path) -> Self {
        Self(fs::metadata(folder.join(RULINGS_FILE)).map_or(0, |file| file.len()))
    }
}

impl Ruling {
    pub fn new(decision: Decision, reason: &str) -> Self {
        Self { format: FORMAT, at: SystemTime::now(), decision, reason: reason.to_owned() }
    }

    /// The rulings of a folder. Any damage is an error, since it could change the standings.
    pub fn read_all(folder: &Path) -> Result<Vec<Self>, Error> {
        let path = folder.join(RULINGS_FILE);
        if !path.exists() {
            return Ok(Vec::new());
        }
        let lines = text::read_file(&path)?;
        let lines = (1_u64..).zip(lines.lines()).filter(|(_, line)| !line.trim().is_empty());
        let parse = |(number, line)| {
            super::parse_versioned(line, FORMAT)
                .map_err(|why| Error::bad_file(&path, format!("line {number}: {why}")))
        };
        lines.map(parse).collect()
    }

    /// Adds `rulings` to a folder in one write, so that a run in progress sees all or none.
    pub fn append(rulings: &[Self], folder: &Path) -> Result<(), Error> {
        let path = folder.join(RULINGS_FILE);
        let write = || {
            let mut file = File::options().append(true).create(true).open(&path)?;
            let earlier = fs::read(&path)?;
            if super::is_utf16(&earlier) {
                return Err(std::io::Error::other("it is no longer UTF-8"));
            }
            let length = earlier.len() as u64;
            let is_open = earlier.last().is_some_and(|&last| last != b'\n');
            let mut lines = String::from(if is_open { "\n" } else { "" });
            for ruling in rulings {
                lines += &(serde_json::to_string(ruling)? + "\n");
            }
            file.write_all(lines.as_bytes()).inspect_err(|_| {
                let _ = File::options().write(true).open(&path).and_then(|it| it.set_len(length));
            })?;
            file.sync_data()
        };
        write().map_err(Error::file("write", &path))
    }

    /// The game that it is about, if any.
    pub fn game(&self) -> Option<u64> {
        match self.decision {
            Decision::Replay { game, .. } | Decision::Void { game } => Some(game),
            _ => None,
        }
    }
}

/// One line, with the time and the reason.
impl fmt::Display for Ruling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decision = match &self.decision {
            Decision::Replay { game, .. } => format!("game {game} is replayed"),
            Decision::Void { game } => format!("game {game} is void"),
            Decision::Withdraw { entrant } => format!("{entrant} is withdrawn"),
            Decision::Reinstate { entrant } => format!("{entrant} is reinstated"),
            Decision::Accept { entrant } => format!("a new build of {entrant} is accepted"),
        };
        let at = text::moment(self.at);
        f.write_str(&text::printable(&format!("ruling of {at}: {decision}: {}", self.reason)))
    }
}
