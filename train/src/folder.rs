//! The folder of a training run. Every file is written whole or not at all.
//!
//! | File | Contents |
//! |---|---|
//! | `nets/N.net` | the network after N rounds |
//! | `games/N.I-of-K.play` | shard I's games of round N |
//! | `best.net` | the last network that won its gating match |
//! | `curve.jsonl` | a line for each finished round |

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use kado_engine::network::file::Tensors;
use kado_rules::Shard;

use crate::games::{self, Turns};
use crate::rounds::RoundReport;

/// Why training cannot go on.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs, reason = "each message says it")]
pub enum TrainError {
    #[error("cannot use {path}")]
    Io { path: PathBuf, source: io::Error },
    #[error("cannot read {path}: {reason}")]
    Damaged { path: PathBuf, reason: String },
    #[error("another `kado train` is running this shard in {0}")]
    Busy(PathBuf),
}

fn at(path: &Path) -> impl FnOnce(io::Error) -> TrainError {
    |source| TrainError::Io { path: path.to_owned(), source }
}

fn read<T, E: ToString>(
    path: &Path,
    parse: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<T, TrainError> {
    let bytes = fs::read(path).map_err(at(path))?;
    parse(&bytes)
        .map_err(|reason| TrainError::Damaged { path: path.to_owned(), reason: reason.to_string() })
}

fn write(path: &Path, bytes: &[u8]) -> Result<(), TrainError> {
    let mut file = AtomicWriteFile::open(path).map_err(at(path))?;
    file.write_all(bytes).and_then(|()| file.commit()).map_err(at(path))
}

#[derive(Debug)]
pub struct Folder {
    root: PathBuf,
    _lock: File,
}

impl Folder {
    /// Opens or makes the folder, and claims `shard`'s part in it.
    pub fn open(root: &Path, shard: Shard) -> Result<Self, TrainError> {
        for inner in ["nets", "games"] {
            fs::create_dir_all(root.join(inner)).map_err(at(root))?;
        }
        let path = root.join(format!(".lock-{}", shard.index()));
        let lock = File::create(&path).map_err(at(&path))?;
        match lock.try_lock() {
            Ok(()) => Ok(Self { root: root.to_owned(), _lock: lock }),
            Err(TryLockError::WouldBlock) => Err(TrainError::Busy(root.to_owned())),
            Err(TryLockError::Error(source)) => Err(TrainError::Io { path, source }),
        }
    }

    fn network_path(&self, rounds: u32) -> PathBuf {
        self.root.join(format!("nets/{rounds:04}.net"))
    }

    pub fn has_network(&self, rounds: u32) -> bool {
        self.network_path(rounds).exists()
    }

    pub fn network(&self, rounds: u32) -> Result<Tensors, TrainError> {
        read(&self.network_path(rounds), Tensors::from_bytes)
    }

    pub fn save_network(&self, rounds: u32, network: &Tensors) -> Result<(), TrainError> {
        write(&self.network_path(rounds), &network.to_bytes())
    }

    pub fn best_path(&self) -> PathBuf {
        self.root.join("best.net")
    }

    pub fn save_best(&self, network: &Tensors) -> Result<(), TrainError> {
        write(&self.best_path(), &network.to_bytes())
    }

    fn games_path(&self, round: u32, shard: Shard) -> PathBuf {
        self.root.join(format!("games/{round:04}.{}-of-{}.play", shard.index(), shard.count()))
    }

    pub fn has_games(&self, round: u32, shard: Shard) -> bool {
        self.games_path(round, shard).exists()
    }

    pub fn save_games(&self, round: u32, shard: Shard, games: &[Turns]) -> Result<(), TrainError> {
        write(&self.games_path(round, shard), &games::to_bytes(games))
    }

    /// The games of `round` in their order, from however many shards played it, if all are here.
    pub fn games(&self, round: u32) -> Result<Option<Vec<Turns>>, TrainError> {
        let folder = self.root.join("games");
        let names = fs::read_dir(&folder)
            .map_err(at(&folder))?
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok());
        let prefix = format!("{round:04}.1-of-");
        let mut counts = names
            .filter_map(|name| name.strip_prefix(&prefix)?.strip_suffix(".play")?.parse().ok());
        let Some(count) =
            counts.find(|&count| Shard::all(count).all(|shard| self.has_games(round, shard)))
        else {
            return Ok(None);
        };
        let mut games = Vec::new();
        for shard in Shard::all(count) {
            games.extend(read(&self.games_path(round, shard), games::from_bytes)?);
        }
        Ok(Some(games))
    }

    /// The reports of the finished rounds.
    pub fn curve(&self) -> Result<Vec<RoundReport>, TrainError> {
        let path = self.root.join("curve.jsonl");
        if !path.exists() {
            return Ok(Vec::new());
        }
        read(&path, |bytes| {
            serde_json::Deserializer::from_slice(bytes).into_iter().collect::<Result<_, _>>()
        })
    }

    pub fn save_curve(&self, curve: &[RoundReport]) -> Result<(), TrainError> {
        let path = self.root.join("curve.jsonl");
        let mut text = String::new();
        for report in curve {
            text += &serde_json::to_string(report).map_err(io::Error::other).map_err(at(&path))?;
            text.push('\n');
        }
        write(&path, text.as_bytes())
    }
}
