//! Reading a record for `loadsgf`.

use std::fs;
use std::io;
use std::path::Path;

use kado_rules::Game;
use kado_rules::record::{self, RecordError};

#[derive(Debug, thiserror::Error)]
pub(super) enum LoadError {
    #[error("only a controller on this machine may read its files")]
    Remote,
    #[error("it is not a plain file")]
    NotAFile,
    #[error("it is larger than {} MiB", record::MAX_BYTES >> 20)]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Record(#[from] RecordError),
}

/// The first game of a file, with the first side on `e10`.
pub(super) fn first_game(path: &Path) -> Result<Game, LoadError> {
    // A pipe or a device might never end, or be the controller's own line.
    let facts = fs::metadata(path)?;
    if !facts.is_file() {
        return Err(LoadError::NotAFile);
    }
    if facts.len() > record::MAX_BYTES as u64 {
        return Err(LoadError::TooLarge);
    }
    let bytes = fs::read(path)?;
    let text = record::decode(&bytes)?;
    let first = record::games(&text, None).next();
    Ok(first.unwrap_or(Err(record::Fault::NoGame.into()))?.game_from_top_left())
}
