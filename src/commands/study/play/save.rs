//! Which game is played, and the file that keeps it. No other game is ever overwritten.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use kado_rules::record::{self, Record};

use crate::commands::study::terminal;
use crate::common::WrongCall;
use crate::common::destination::Destination;
use crate::common::position::{PositionArgs, read_file};

/// The record to play on from, and where to save it unless that takes a [`new_file`].
pub fn open(
    position: &PositionArgs,
    save: Option<&Path>,
) -> anyhow::Result<(Record, Option<PathBuf>)> {
    let record = position.record()?;
    let own = position.path().filter(|&path| holds_exactly(path, &record));
    let Some(path) = save.or(own) else { return Ok((record, None)) };
    if path == "-" {
        bail!(WrongCall("--save needs a file".into()));
    }
    if own == Some(path) || !path.metadata().is_ok_and(|found| found.len() > 0) {
        return Ok((record, Some(path.into())));
    }
    let name = path.display();
    let is_position = position.path().is_some_and(|given| terminal::is_same_file(given, path));
    if position.is_given() && !is_position {
        bail!(WrongCall(format!(
            "{name} exists: --save a new file, or give no position to resume it"
        )));
    }
    let saved = record::read(&read_file(path)?, position.rules()).context(name.to_string())?;
    match <[Record; 1]>::try_from(saved) {
        Ok([saved]) => Ok((if is_position { record } else { saved }, Some(path.into()))),
        Err(all) => {
            bail!(WrongCall(format!("{name} holds {} games: --save a new file", all.len())))
        }
    }
}

pub fn write(path: &Path, record: &Record) -> anyhow::Result<()> {
    Destination::open(path)?.save(text(path, record)?)
}

fn text(path: &Path, record: &Record) -> anyhow::Result<String> {
    if path.extension().is_some_and(|extension| extension == "blksgf" || extension == "sgf") {
        Ok(record.to_sgf())
    } else {
        Ok(record::write_codes(std::slice::from_ref(record))?)
    }
}

/// Whether `kado play` saved the file, so that saving it again loses nothing.
fn holds_exactly(path: &Path, record: &Record) -> bool {
    path.is_file()
        && super::TimedGame::kado_in(record).is_some()
        && text(path, record)
            .is_ok_and(|text| read_file(path).is_ok_and(|bytes| bytes == text.as_bytes()))
}

/// Claims an unused name in the current folder, for a form that can hold `record`.
pub fn new_file(record: &Record) -> anyhow::Result<PathBuf> {
    let has_setup = record::write_codes(std::slice::from_ref(record)).is_err();
    let extension = if has_setup || record.has_variations() { "blksgf" } else { "txt" };
    let mut number = 1;
    loop {
        let path = PathBuf::from(format!("kado-game-{number}.{extension}"));
        match File::create_new(&path) {
            Ok(_) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => bail!("cannot save the game in this folder: {error}; use --save FILE"),
        }
    }
}
