//! Lists of four-character codes, as people keep them.

mod read;
mod tokens;
mod words;
mod write;

pub(super) use read::Games;
pub use write::{SetupInCodes, write_codes};
