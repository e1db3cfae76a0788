//! Keeping a second run from writing the same file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

/// Saving replaces a file, so its lock is held on another file beside it.
pub(super) struct Lock {
    /// That other file. Where none can be made, the file is written in place, and locked itself.
    pub beside: Option<PathBuf>,
    _file: File,
}

impl Lock {
    /// `None` if another run holds it.
    pub fn take(guarded: &Path) -> io::Result<Option<Self>> {
        let beside = guarded.with_added_extension("lock");
        let opened = File::options().write(true).create(true).truncate(false).open(&beside);
        let (file, beside) = match opened {
            Ok(file) => (file, Some(beside)),
            Err(error) => (File::open(guarded).map_err(|_| error)?, None),
        };
        // Some network file systems have no locks, and are used all the same.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then(|| Self { beside, _file: file }))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that stays behind does no harm: only a live run holds its lock.
        let _ = self.beside.as_ref().map(fs::remove_file);
    }
}
