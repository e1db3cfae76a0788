//! Writing to a result folder, in such a way that a run can resume after any failure.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{GAMES_FILE, GameRecord, Manifest, Tail, read_games};
use crate::{Error, lock};

/// A result folder that this process alone may write, until it is dropped or the process dies.
#[derive(Debug)]
pub(crate) struct Folder {
    path: PathBuf,
    games: File,
    /// Held while a line is written. It is false after a failed write, which may have left part
    /// of a line that nothing must follow.
    writable: Mutex<bool>,
    unsynced: AtomicBool,
}

impl Folder {
    /// Creates or opens the folder, and hands each finished game to `take`. Also gives the
    /// manifest, unless the folder has no games and so nothing to resume.
    pub fn open(
        path: &Path,
        mut take: impl FnMut(GameRecord),
    ) -> Result<(Self, Option<Manifest>), Error> {
        fs::create_dir_all(path).map_err(Error::file("create", path))?;
        let games_path = path.join(GAMES_FILE);
        let games = File::options().append(true).create(true).open(&games_path);
        let mut games = games.map_err(Error::file("write", &games_path))?;
        match games.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(Error::InUse(path.to_owned())),
            // Some cluster file systems have no locks, which is no reason not to play.
            Err(TryLockError::Error(error)) => {
                tracing::warn!("cannot lock {} against a second run: {error}", path.display());
            }
        }
        let mut has_games = false;
        let tail = read_games(&games_path, |game| {
            has_games = true;
            take(game);
        })?;
        let refuse =
            |reason: &str| Error::CannotResume { folder: path.into(), reason: reason.into() };
        let manifest = Manifest::read(path)?;
        if manifest.is_none() && (has_games || tail != Tail::Clean) {
            return Err(refuse("it has games, but no run.json to say how they were played"));
        }
        let mended = match tail {
            Tail::Clean => Ok(()),
            Tail::Open => games.write_all(b"\n"),
            Tail::Torn(offset) => games.set_len(offset),
            Tail::Utf16 => return Err(refuse("games.jsonl is no longer UTF-8")),
        };
        mended.map_err(Error::file("write", &games_path))?;
        let (path, writable) = (path.to_owned(), Mutex::new(true));
        Ok((Self { path, games, writable, unsynced: false.into() }, manifest.filter(|_| has_games)))
    }

    pub fn refuse(&self, reason: String) -> Error {
        Error::CannotResume { folder: self.path.clone(), reason }
    }

    pub fn describe(&self, manifest: &Manifest) -> Result<(), Error> {
        manifest.write(&self.path)
    }

    /// Appends a game in one unbuffered write, so it survives even if this process is killed.
    pub fn append(&self, game: &GameRecord) -> Result<(), Error> {
        let write = || {
            let line = serde_json::to_string(game)? + "\n";
            let mut writable = lock(&self.writable);
            if !*writable {
                return Err(io::Error::other("an earlier write failed"));
            }
            let length = self.games.metadata()?.len();
            (&self.games).write_all(line.as_bytes()).inspect_err(|_| {
                *writable = false;
                // If this fails too, the next run finds the torn line and drops it.
                let _ = self.games.set_len(length);
            })
        };
        write().map_err(|error| self.failure(error))?;
        self.unsynced.store(true, Ordering::Relaxed);
        Ok(())
    }

    /// Flushes the games to the disk, so that they survive a power cut too.
    pub fn sync(&self) -> Result<(), Error> {
        if self.unsynced.swap(false, Ordering::Relaxed) {
            self.games.sync_data().map_err(|error| self.failure(error))?;
        }
        Ok(())
    }

    fn failure(&self, error: io::Error) -> Error {
        Error::file("write", &self.path.join(GAMES_FILE))(error)
    }
}
