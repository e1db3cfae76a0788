//! Files of games, read a bounded part at a time.

use std::fs;
use std::path::PathBuf;

use rayon::prelude::*;

use crate::data::files::{TrainError, at};
use crate::data::{Turns, read_games};

/// A game takes up to this many times its size on disk in memory.
const GROWTH: u64 = 5;

/// The games to learn from, dealt out into pools that each fit in memory.
#[derive(Debug)]
pub struct Replay {
    pools: Vec<Pool>,
}

/// Files that are in memory together.
#[derive(Clone, Debug, Default)]
pub struct Pool {
    files: Vec<PathBuf>,
    /// Its share of all the files' bytes.
    pub share: f64,
}

impl Replay {
    /// The games of `files`, of which about `memory` bytes are held at once, or else one file.
    pub fn new(files: Vec<PathBuf>, memory: u64) -> Result<Self, TrainError> {
        let size = |file: &PathBuf| fs::metadata(file).map(|it| it.len()).map_err(at(file));
        let sizes: Vec<u64> = files.iter().map(size).collect::<Result<_, _>>()?;
        let total: u64 = sizes.iter().sum();
        let count = ((GROWTH * total).div_ceil(memory.max(1)) as usize).max(1).min(files.len());
        let mut pools = vec![Pool::default(); count];
        // Dealing in turn gives each pool games of every age.
        for (i, (file, size)) in files.into_iter().zip(sizes).enumerate() {
            pools[i % count].files.push(file);
            pools[i % count].share += size as f64 / total as f64;
        }
        if pools.is_empty() { Err(TrainError::NoGames) } else { Ok(Self { pools }) }
    }

    pub(super) fn pools(&self) -> &[Pool] {
        &self.pools
    }
}

impl Pool {
    /// The games, of which there is at least one.
    pub fn load(&self) -> Result<Vec<Turns>, TrainError> {
        let files: Vec<_> =
            self.files.par_iter().map(|it| read_games(it)).collect::<Result<_, _>>()?;
        let games: Vec<Turns> = files.into_iter().flatten().collect();
        if games.is_empty() { Err(TrainError::NoGames) } else { Ok(games) }
    }
}
