//! Writing files. Every command does it through a [`Destination`].

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use atomic_write_file::AtomicWriteFile;

use super::output;

/// A place for a command's output. Open it before the work, so that a bad one is refused early.
pub struct Destination {
    /// As the user gave it.
    name: PathBuf,
    /// With links followed, so that their target is replaced and they stay.
    path: PathBuf,
    _lock: Option<Lock>,
}

impl Destination {
    /// A file, a device, a pipe, or `-` for standard output.
    pub fn open(name: &Path) -> anyhow::Result<Self> {
        if name.parent().is_some_and(|folder| folder != "" && !folder.is_dir()) {
            bail!("cannot write {}: there is no such folder", name.display());
        }
        let path = name.canonicalize().unwrap_or_else(|_| name.to_owned());
        Ok(Self { name: name.to_owned(), path, _lock: None })
    }

    /// A plain file that is saved again and again, and that no other run may claim meanwhile.
    pub fn claim(name: &Path) -> anyhow::Result<Self> {
        let open = Self::open(name)?;
        if name == "-" || open.is_special() {
            bail!("cannot write {}: it is not a plain file", name.display());
        }
        let lock = Lock::beside(&open.path).with_context(|| open.failure())?;
        let lock = lock.with_context(|| format!("another run is writing {}", name.display()))?;
        Ok(Self { _lock: Some(lock), ..open })
    }

    /// Replaces a plain file in one step, so that a kill leaves the old one or the new.
    pub fn save(&self, bytes: impl AsRef<[u8]>) -> anyhow::Result<()> {
        let bytes = bytes.as_ref();
        if self.name == Path::new("-") {
            return output::bytes(bytes);
        }
        let written =
            if self.is_special() { fs::write(&self.path, bytes) } else { self.replace(bytes) };
        written.with_context(|| self.failure())
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        let mut file = AtomicWriteFile::open(&self.path)?;
        file.write_all(bytes)?;
        file.commit()
    }

    fn is_special(&self) -> bool {
        self.path.metadata().is_ok_and(|found| !found.is_file())
    }

    fn failure(&self) -> String {
        format!("cannot write {}", self.name.display())
    }
}

/// Saving replaces a file, so its lock is held on another file beside it.
struct Lock {
    path: PathBuf,
    _file: File,
}

impl Lock {
    /// `None` if another run holds it.
    fn beside(guarded: &Path) -> io::Result<Option<Self>> {
        let path = guarded.with_added_extension("lock");
        let file = File::options().create(true).append(true).open(&path)?;
        // Some network file systems have no locks, and are used all the same.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then(|| Self { path, _file: file }))
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A lock file that stays behind does no harm: only a live run holds its lock.
        let _ = fs::remove_file(&self.path);
    }
}
