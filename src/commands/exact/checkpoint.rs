//! The files behind `--checkpoint` and `--merge`.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, ensure};
use kado_engine::solver::{Solver, Watch};
use kado_rules::Position;

use crate::common::destination::{Destination, Kind};

/// Far more than a checkpoint takes.
const MOST_BYTES: u64 = 64 << 20;

pub struct Checkpoint {
    destination: Destination,
    position: Position,
    watch: Watch,
}

impl Checkpoint {
    /// Hands `solver` what the file holds, and saves at once, to fail before work is at stake.
    pub fn open(path: &Path, position: &Position, solver: &mut Solver) -> anyhow::Result<Self> {
        let mut resume = || {
            match read(path)?.as_slice() {
                [] => solver.keep_journal(),
                bytes => solver.resume(position, bytes)?,
            }
            anyhow::Ok(())
        };
        resume().with_context(|| format!("cannot use the checkpoint {}", path.display()))?;
        let destination = Destination::claim(path, Kind::Checkpoint)?;
        let checkpoint = Self { destination, position: *position, watch: solver.watch() };
        checkpoint.save()?;
        Ok(checkpoint)
    }

    pub fn save(&self) -> anyhow::Result<()> {
        self.destination.save(self.watch.checkpoint(&self.position))
    }
}

/// Hands `solver` what the file holds. Unlike a checkpoint of this run, it has to exist.
pub fn merge(path: &Path, position: &Position, solver: &mut Solver) -> anyhow::Result<()> {
    let mut merge = || {
        fs::metadata(path)?;
        anyhow::Ok(solver.merge(position, &read(path)?)?)
    };
    merge().with_context(|| format!("cannot merge the checkpoint {}", path.display()))
}

/// Nothing, if there is no file yet.
fn read(path: &Path) -> anyhow::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        metadata => {
            ensure!(metadata?.is_file(), "it is not a regular file");
            File::open(path)?.take(MOST_BYTES).read_to_end(&mut bytes)?;
        }
    }
    Ok(bytes)
}
