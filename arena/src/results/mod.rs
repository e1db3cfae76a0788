//! A result folder: `games.jsonl`, with a line for each finished game, `run.json`, which says what
//! run they belong to, and `rulings.jsonl`, which says which of them count.

mod checksums;
mod folder;
mod game_set;
mod ledger;
mod manifest;
mod moment;
mod reader;
mod record;
mod recorder;
mod resume;
mod rulings;
mod runs;
mod stamp;

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

pub(crate) use folder::Folder;
use game_set::GameSet;
pub(crate) use ledger::{Ledger, Status};
pub use manifest::Settings;
use manifest::difference;
pub(crate) use manifest::{Identity, Manifest};
pub(crate) use moment::Moment;
use reader::{Tail, read_games};
pub(crate) use record::{End, GameRecord};
pub use recorder::Recorder;
pub(crate) use rulings::{Decision, Ruling};
pub(crate) use runs::{RunFolders, count_lines, gather, stamps};
pub(crate) use stamp::Stamp;

const GAMES_FILE: &str = "games.jsonl";
const MANIFEST_FILE: &str = "run.json";
const RULINGS_FILE: &str = "rulings.jsonl";
/// Locked in place of the games, which under Windows nobody else could then read.
const LOCK_FILE: &str = "run.lock";
/// Where a damaged last line goes before its file is added to.
const DAMAGED_FILE: &str = "damaged.txt";

/// Whether `path` is one of the files of a result folder, even one that is empty or not yet there.
pub fn is_result_file(path: &Path) -> bool {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    [GAMES_FILE, MANIFEST_FILE, RULINGS_FILE, LOCK_FILE, DAMAGED_FILE]
        .iter()
        .any(|name| path.ends_with(name))
        && path.with_file_name(GAMES_FILE).exists()
}

/// Keeps a damaged line that is about to be taken out of a file of `folder`.
fn keep_damaged(line: &[u8], folder: &Path) -> io::Result<()> {
    let mut file = File::options().append(true).create(true).open(folder.join(DAMAGED_FILE))?;
    file.write_all(&[line.trim_ascii_end(), b"\n"].concat())?;
    file.sync_data()
}

/// Reads a JSON object whose `format` is `latest` or earlier. The error is the reason in words.
fn parse_versioned<T: DeserializeOwned>(json: &str, latest: u32) -> Result<T, String> {
    #[derive(Deserialize)]
    struct Version {
        format: u32,
    }

    let damaged = |why| json_fault(&why);
    let Version { format } = serde_json::from_str(json).map_err(damaged)?;
    if format > latest {
        return Err(format!("format {format} needs a later Kado"));
    }
    serde_json::from_str(json).map_err(damaged)
}

/// What is wrong with some JSON. A line of a file is parsed alone, so "line 1" would mislead.
fn json_fault(error: &serde_json::Error) -> String {
    crate::text::printable(&error.to_string().replace("at line 1 column", "at column"))
}

/// Whether a file with this beginning was saved as UTF-16, so that UTF-8 cannot be added to it.
fn is_utf16(head: &[u8]) -> bool {
    matches!(head, [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}
