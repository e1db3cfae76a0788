//! Reading books, and writing files so that they are never seen half written.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use kado_book::{Book, Draft};

use crate::common::output;
use crate::common::position::read_file;

/// The book at `path`, or else the built-in one.
pub fn open(path: Option<&Path>) -> anyhow::Result<Book> {
    let Some(path) = path else { return Ok(Book::builtin()) };
    Book::from_bytes(&read_file(path)?).with_context(|| path.display().to_string())
}

/// The book at `path`, ready to be changed.
pub fn open_draft(path: &Path) -> anyhow::Result<Draft> {
    open(Some(path))?.to_draft().with_context(|| format!("{} is unsound", path.display()))
}

/// A file that only this run writes, for as long as this value lives.
pub struct Destination {
    path: PathBuf,
    /// Saving replaces the file, so the lock is held on another beside it.
    lock_path: PathBuf,
    _lock: File,
}

impl Destination {
    /// Fails at once, not after the work, if the file cannot be written or another run has it.
    pub fn claim(path: &Path) -> anyhow::Result<Self> {
        let name = path.display();
        // A link is followed, so that it is its target that is locked and replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if path == Path::new("-") || path.exists() && !path.is_file() {
            bail!("cannot write {name}: it is not a plain file");
        }
        let lock_path = path.with_added_extension("lock");
        let lock = File::options().create(true).append(true).open(&lock_path);
        let lock = lock.with_context(|| format!("cannot write {name}"))?;
        // Some network file systems have no locks, and are used all the same.
        if matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            bail!("another run is writing {name}");
        }
        Ok(Self { path, lock_path, _lock: lock })
    }

    /// Replaces the file's contents in one step.
    pub fn save(&self, bytes: &[u8]) -> anyhow::Result<()> {
        output::replace(&self.path, bytes)
            .with_context(|| format!("cannot write {}", self.path.display()))
    }
}

impl Drop for Destination {
    fn drop(&mut self) {
        // A lock file that stays behind does no harm: only a live run holds its lock.
        let _ = fs::remove_file(&self.lock_path);
    }
}
