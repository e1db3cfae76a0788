//! Which game is played, and the file that keeps it. No other game is ever overwritten.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use kado_rules::record::{self, Record};

use super::game::TimedGame;
use crate::common::destination::{self, Destination};
use crate::common::position::PositionArgs;
use crate::common::{WrongCall, input};

/// The file of one game, which no other run can write meanwhile.
pub struct SaveFile {
    pub path: PathBuf,
    destination: Destination,
}

impl SaveFile {
    /// Takes an unused name in the current folder, for a form that can hold `record`.
    pub fn create(record: &Record) -> anyhow::Result<Self> {
        let has_setup = record::write_codes(std::slice::from_ref(record)).is_err();
        let extension = if has_setup || record.has_variations() { "blksgf" } else { "txt" };
        let mut number = 1;
        loop {
            let path = PathBuf::from(format!("kado-game-{number}.{extension}"));
            match File::create_new(&path) {
                Ok(_) => return Self::claim(&path),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
                Err(error) => {
                    bail!("cannot save the game in this folder: {error}; use --save FILE")
                }
            }
        }
    }

    fn claim(path: &Path) -> anyhow::Result<Self> {
        Ok(Self { path: path.into(), destination: Destination::claim_any(path)? })
    }

    pub fn write(&self, record: &Record) -> anyhow::Result<()> {
        self.destination.save(text(&self.path, record)?)
    }
}

/// The record to play on from, and its file, unless it needs a new one.
pub fn open(
    position: &PositionArgs,
    save: Option<&Path>,
) -> anyhow::Result<(Record, Option<SaveFile>)> {
    let record = position.record()?;
    let own = position.path().filter(|&path| holds_exactly(path, &record));
    let Some(path) = save.or(own) else { return Ok((record, None)) };
    if path == "-" {
        bail!(WrongCall("--save needs a file".into()));
    }
    let file = SaveFile::claim(path)?;
    if own == Some(path) || !path.metadata().is_ok_and(|found| found.len() > 0) {
        return Ok((record, Some(file)));
    }
    let name = path.display();
    let is_position = position.path().is_some_and(|given| destination::is_same(given, path));
    if position.is_given() && !is_position {
        bail!(WrongCall(format!(
            "{name} exists: --save a new file, or give no position to resume it"
        )));
    }
    let bytes = input::bytes(path)?;
    let saved = record::read(&bytes, position.rules()).context(name.to_string())?;
    if bytes.trim_ascii_start().starts_with(b"{") {
        bail!(WrongCall(format!("{name} holds a tournament's results: --save a new file")));
    }
    match <[Record; 1]>::try_from(saved) {
        Ok([saved]) => Ok((if is_position { record } else { saved }, Some(file))),
        Err(all) => {
            bail!(WrongCall(format!("{name} holds {} games: --save a new file", all.len())))
        }
    }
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
        && TimedGame::kado_in(record).is_some()
        && text(path, record)
            .is_ok_and(|text| input::bytes(path).is_ok_and(|bytes| bytes == text.as_bytes()))
}
