//! Why a command of the arena failed.

use std::io;
use std::path::{Path, PathBuf};

/// A failure of the run as a whole. A player's fault in a game is a result, not an error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error("cannot {action} {}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
    #[error("{}: {reason}", path.display())]
    BadFile { path: PathBuf, reason: String },
    #[error("{0}")]
    BadEntrant(String),
    #[error("cannot start {name}: {cause}")]
    CannotStart { name: String, cause: String },
    #[error("{name} was rebuilt during the run: {} has changed", path.display())]
    Rebuilt { name: String, path: PathBuf },
    #[error("another run is using {}", .0.display())]
    InUse(PathBuf),
    #[error("cannot resume {}: {reason}; use another folder for a new run", folder.display())]
    CannotResume { folder: PathBuf, reason: String },
    #[error("{} and {} are not shards of one tournament: {reason}", one.display(), other.display())]
    CannotMerge { one: PathBuf, other: PathBuf, reason: String },
    #[error("cannot rule on {}: {reason}", folder.display())]
    CannotRule { folder: PathBuf, reason: String },
    #[error("no game has the number {0}")]
    NoSuchGame(u64),
    #[error("cannot {action}")]
    System { action: &'static str, source: io::Error },
    #[error("interrupted")]
    Interrupted,
}

impl Error {
    /// For `map_err`, on the result of doing `action` to `path`.
    pub(crate) fn file(action: &'static str, path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |source| Self::File { action, path: path.to_owned(), source }
    }

    /// For `map_err`, on the result of a call to the system.
    pub(crate) fn system<E: Into<io::Error>>(action: &'static str) -> impl FnOnce(E) -> Self {
        move |source| Self::System { action, source: source.into() }
    }

    pub(crate) fn bad_file(path: &Path, reason: impl Into<String>) -> Self {
        Self::BadFile { path: path.to_owned(), reason: reason.into() }
    }
}
