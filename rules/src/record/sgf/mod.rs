//! Pentobi's `.blksgf`.
//!
//! Two private properties, which Pentobi ignores, keep what the format has no place for.

mod read;
mod syntax;
mod write;

pub(super) use read::Games;
pub(super) use syntax::find_start;

/// `KS[aa]` in the root: the game began on `aa`, and is written after a half turn.
const HALF_TURNED: &str = "KS";
/// `KP[n]` in the last node: that many passes follow it.
const TRAILING_PASSES: &str = "KP";
