//! The game and the position that a request is about.

use kado_rules::record::{self, Fault, Record};
use kado_rules::{Game, IllegalMove, Move};
use serde::Deserialize;

use super::Refusal;

/// A point in a game: by default the end of the record's main line.
#[derive(Deserialize)]
pub struct Point {
    record: String,
    /// Moves from the record's first position, in place of its main line.
    line: Option<Vec<String>>,
    ply: Option<usize>,
}

impl Point {
    /// The record, cut at the point's ply.
    pub fn record(&self) -> Result<Record, Refusal> {
        let mut record = read(&self.record)?;
        record.truncate(self.ply.unwrap_or(usize::MAX));
        Ok(record)
    }

    /// The moves that lead to the point.
    pub fn game(&self) -> Result<Game, Refusal> {
        self.game_in(&read(&self.record)?)
    }

    /// The same, given [`Point::record`].
    pub fn game_in(&self, record: &Record) -> Result<Game, Refusal> {
        let mut game = match &self.line {
            Some(line) => replay(&record.game, line)?,
            None => record.game.clone(),
        };
        game.truncate(self.ply.unwrap_or(usize::MAX));
        Ok(game)
    }
}

/// The first game of `text`.
pub fn read(text: &str) -> Result<Record, Refusal> {
    let text = record::normalize(text).map_err(Refusal::bad)?;
    let first = record::games(&text, None).next();
    first.ok_or_else(|| Refusal::bad(Fault::NoGame))?.map_err(Refusal::bad)
}

/// The game that `codes` make from the first position of `game`.
pub fn replay(game: &Game, codes: &[String]) -> Result<Game, Refusal> {
    let mut line = Game::from_position(*game.initial());
    // A line of a `.blksgf` may hold a pass that the rules forbid.
    codes.iter().try_for_each(|code| play(code, |mv| line.replay(mv)))?;
    Ok(line)
}

/// Reads a move and hands it to `make`.
pub fn play(code: &str, make: impl FnOnce(Move) -> Result<(), IllegalMove>) -> Result<(), Refusal> {
    let mv = record::read_move(code).map_err(Refusal::bad)?;
    make(mv).map_err(|rule| Refusal::bad(format!("{mv} is illegal: {rule}")))
}

/// Plays the pass of a blocked side, so that nobody has to.
pub fn pass_if_blocked(game: &mut Game) {
    if game.position().moves() == [Move::Pass] {
        let passed = game.play(Move::Pass);
        debug_assert!(passed.is_ok());
    }
}
