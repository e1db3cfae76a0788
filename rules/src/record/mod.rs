//! Game records: code lists, diagrams, Pentobi's `.blksgf` and a tournament's `games.jsonl`.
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
mod diagram;
mod error;
mod jsonl;
mod model;
mod moves;
mod outcome;
mod sgf;
mod text;
mod tree;

pub use codes::{SetupInCodes, write_codes};
pub use error::{Fault, RecordError};
pub use model::{Mark, Record, Tag};
pub use moves::{read_move, read_moves};
pub use outcome::Outcome;
pub use text::{decode, normalize};
pub use tree::Node;

use crate::{Game, Move, Rules, Side};

/// The size of the largest file that is read.
pub const MAX_BYTES: usize = 512 << 20;
/// The most games that a file may hold.
pub const MAX_GAMES: usize = 2_000_000;
/// The size of the longest line of a code list, and of the largest JSON object.
pub const MAX_LINE_BYTES: usize = 1 << 20;
/// How deep the variations of a `.blksgf` may nest.
pub const MAX_NESTING: usize = 10_000;

/// How many setups may follow moves in the main line of a `.blksgf`.
pub const MAX_SETUPS: usize = 10_000;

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
    numbered_games(text, rules).map(|(_, game)| game)
}

/// [`games`], each with the number by which [`find`] knows it.
pub fn numbered_games(
    text: &str,
    rules: Option<Rules>,
) -> impl Iterator<Item = (u64, Result<Record, RecordError>)> {
    skim_games(text, rules, 0)
}

/// How many items [`games`] has. For a `.blksgf` that is much quicker than reading them.
pub fn count(text: &str) -> usize {
    skim_games(text, None, u64::MAX).count()
}

/// [`numbered_games`], whose first `unwanted` may be left blank, unless their grammar is at fault.
fn skim_games(
    text: &str,
    rules: Option<Rules>,
    unwanted: u64,
) -> impl Iterator<Item = (u64, Result<Record, RecordError>)> {
    let games: Box<dyn Iterator<Item = _>> = match Form::of(text) {
        Form::Json => Box::new(jsonl::Games::new(text, rules)),
        Form::Sgf { start } => {
            Box::new((1..).zip(sgf::Games::new(text, start, rules).skimming(unwanted)))
        }
        Form::Diagram => Box::new((1..).zip(diagram::Diagrams::new(text, rules, None))),
        Form::Codes => Box::new((1..).zip(codes::Games::new(text, rules))),
    };
    let mut games = games.peekable();
    let none = games.peek().is_none().then(|| (1, Err(Fault::NoGame.into())));
    none.into_iter().chain(games).take(MAX_GAMES + 1).enumerate().map(|(i, (number, game))| {
        (number, if i < MAX_GAMES { game } else { Err(Fault::TooManyGames.into()) })
    })
}

/// [`games`] for a text of diagrams, with `to_move` in place of the side that each names or
/// implies. It is `None` for a text of any other form.
pub fn diagrams(
    text: &str,
    rules: Option<Rules>,
    to_move: Option<Side>,
) -> Option<impl Iterator<Item = Result<Record, RecordError>>> {
    matches!(Form::of(text), Form::Diagram).then(|| diagram::Diagrams::new(text, rules, to_move))
}

/// The game with this number: the one that a `games.jsonl` gives it, or else its place, from 1.
/// Faults in other games do not matter.
pub fn find(text: &str, number: u64, rules: Option<Rules>) -> Result<Record, RecordError> {
    if matches!(Form::of(text), Form::Json) {
        return jsonl::Games::new(text, rules).numbered(number);
    }
    let mut highest = 0;
    for (_, game) in skim_games(text, rules, number.saturating_sub(1)) {
        highest += 1;
        if highest == number || game.as_ref().is_err_and(|error| error.fault.ends_the_file()) {
            return game;
        }
    }
    Err(Fault::NoSuchGame { wanted: number, highest }.into())
}

/// The first game as it stands after `placements` placements and the passes that follow them, with
/// the rest as a side line. They are counted from the root, whatever setups come between.
pub fn first_game_up_to(text: &str, placements: usize) -> Result<Record, RecordError> {
    first_game(text, placements, false)
}

/// [`first_game_up_to`] as Pentobi loads it: a placement in a `.blksgf` that breaks the rules is
/// taken as a setup, unless it covers another piece or its own piece is gone.
pub fn first_game_unchecked(text: &str, placements: usize) -> Result<Record, RecordError> {
    first_game(text, placements, true)
}

fn first_game(text: &str, placements: usize, is_lenient: bool) -> Result<Record, RecordError> {
    let first = match Form::of(text) {
        Form::Sgf { start } => {
            sgf::Games::new(text, start, None).next_up_to(placements, is_lenient)
        }
        _ => games(text, None).next().map(|game| Ok((game?, 0))),
    };
    let (mut record, absorbed) = first.ok_or(Fault::NoGame)??;
    let mut plies = (0..).zip(record.game.moves()).filter(|&(_, &mv)| mv != Move::Pass);
    if let Some((ply, _)) = plies.nth(placements - absorbed) {
        record.rewind(ply);
    }
    Ok(record)
}

/// Every line of every game, from the first move to its end: a `.blksgf` has one for each variation.
pub fn lines(text: &str, rules: Option<Rules>) -> impl Iterator<Item = Result<Game, RecordError>> {
    games(text, rules).flat_map(|game| match game {
        Ok(record) => record.lines().into_iter().map(|line| Ok(line?)).collect(),
        Err(error) => vec![Err(error)],
    })
}

/// Whether the text is read as a `.blksgf`.
pub fn is_sgf(text: &str) -> bool {
    matches!(Form::of(text), Form::Sgf { .. })
}

enum Form {
    Json,
    Sgf { start: usize },
    Diagram,
    Codes,
}

impl Form {
    fn of(text: &str) -> Self {
        if jsonl::is_json(text) {
            return Self::Json;
        }
        match sgf::find_start(text) {
            Some(start) => Self::Sgf { start },
            // A diagram beside a game's moves only illustrates them.
            None if !codes::has_opening(text) && diagram::is_drawn(text) => Self::Diagram,
            None => Self::Codes,
        }
    }
}
