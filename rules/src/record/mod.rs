//! Game records: code lists, Pentobi's `.blksgf` and a tournament's `games.jsonl`.
//!
//! The form and the character set are told apart by content.
//!
//! ```
//! use kado_rules::record;
//!
//! let records = record::read(b"Club final\n1. 65u0 AAu0\n", None)?;
//! assert_eq!(records[0].game.moves().len(), 2);
//! assert!(records[0].to_sgf().contains(";B[f9,e10,f10,g10,f11]"));
//! # Ok::<(), record::RecordError>(())
//! ```

mod codes;
mod error;
mod jsonl;
mod model;
mod moves;
mod sgf;
mod text;

pub use codes::{SetupInCodes, write_codes};
pub use error::{Fault, RecordError};
pub use model::{Mark, Record, Tag};
pub use moves::{read_move, read_moves};
pub use text::{decode, normalize};

use crate::Rules;

/// The size of the largest file that is read.
pub const MAX_BYTES: usize = 512 << 20;
/// The most games that a file may hold.
pub const MAX_GAMES: usize = 2_000_000;
/// The size of the longest line of a code list, and of the largest JSON object.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// How deep the variations of a `.blksgf` may nest.
pub const MAX_NESTING: usize = 10_000;

/// Reads every game of a file: at least one, or else the first fault.
///
/// `rules` overrides the rule set that a record names. One that names none is played under
/// [`Rules::Official`] if it is a `.blksgf`, and otherwise under [`Rules::Gpcc`].
pub fn read(bytes: &[u8], rules: Option<Rules>) -> Result<Vec<Record>, RecordError> {
    games(&decode(bytes)?, rules).collect()
}

/// Reads the games of a [`decode`]d or [`normalize`]d text one at a time. A faulty game is an error in its place,
/// and the rest follow where they can be found. There is always at least one item.
pub fn games(
    text: &str,
    rules: Option<Rules>,
) -> impl Iterator<Item = Result<Record, RecordError>> {
    let games: Box<dyn Iterator<Item = _>> = if jsonl::is_json(text) {
        Box::new(jsonl::Games::new(text, rules))
    } else if let Some(start) = sgf::find_start(text) {
        Box::new(sgf::Games::new(text, start, rules))
    } else {
        Box::new(codes::Games::new(text, rules))
    };
    let mut games = games.peekable();
    let none = games.peek().is_none().then(|| Err(Fault::NoGame.into()));
    let numbered = none.into_iter().chain(games).take(MAX_GAMES + 1).enumerate();
    numbered.map(|(i, game)| if i < MAX_GAMES { game } else { Err(Fault::TooManyGames.into()) })
}
