//! Finding the game trees of a file.

use super::replay::{Located, Replay};
use super::syntax::Walker;
use crate::record::text::LineCounter;
use crate::record::{Fault, Record, RecordError};
use crate::{Position, Rules};

pub(in crate::record) struct Games<'a> {
    text: &'a str,
    offset: usize,
    lines: LineCounter<'a>,
    rules: Option<Rules>,
    /// How many more games are only checked for their grammar, and left blank.
    unwanted: u64,
}

impl<'a> Games<'a> {
    pub(in crate::record) const fn new(text: &'a str, start: usize, rules: Option<Rules>) -> Self {
        Self { text, offset: start, lines: LineCounter::new(text), rules, unwanted: 0 }
    }

    pub(in crate::record) const fn skimming(self, unwanted: u64) -> Self {
        Self { unwanted, ..self }
    }

    /// The next game, up to any setup that comes after more than `placements` placements, and the
    /// number of placements that earlier setups have absorbed.
    pub(in crate::record) fn next_up_to(
        &mut self,
        placements: usize,
        is_lenient: bool,
    ) -> Option<Result<(Record, usize), RecordError>> {
        let mut replay = Replay::new(self.rules, placements, is_lenient);
        replay.has_ended = self.unwanted > 0;
        self.unwanted = self.unwanted.saturating_sub(1);
        let replay = self.read_game(replay);
        let replay = replay.map_err(|(at, fault)| fault.at(self.lines.line_at(at)));
        Some(replay.transpose()?.map(Replay::finish))
    }

    /// Reads the next tree. Nothing after a fault of grammar can be trusted, so that ends the file.
    fn read_game(&mut self, replay: Replay) -> Result<Option<Replay>, Located> {
        let from = std::mem::replace(&mut self.offset, self.text.len());
        let rest = &self.text[from..];
        let start = super::find_start(rest);
        // Prose may stand between games. A move there means that a stray ) closed its game early.
        let between = &rest[..start.unwrap_or(rest.len())];
        if let Some(at) = [";B[", ";W["].iter().filter_map(|node| between.find(node)).min() {
            return Err((from + at, Fault::unexpected("( before a move", &rest[at..])));
        }
        let Some(start) = start else { return Ok(None) };
        let mut walker = Walker::new(self.text, from + start);
        let replay = walk(&mut walker, replay)?;
        self.offset = walker.offset;
        replay.map(Some)
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.next_up_to(usize::MAX, false)?.map(|(record, _)| record))
    }
}

/// Replays a side line that a record has kept, as a game that begins at `position`.
pub(in crate::record) fn read_side_line(position: Position, tree: &str) -> Result<Record, Fault> {
    let replay = walk(&mut Walker::new(tree, 0), Replay::side_line(position)).flatten();
    let (record, _) = replay.map_err(|(_, fault)| Fault::Variation(fault.to_string()))?.finish();
    if *record.game.initial() == position {
        Ok(record)
    } else {
        Err(Fault::Variation("it has a setup, or another start cell".into()))
    }
}

/// Walks a tree to its end. The outer error is one of grammar, and the inner one a bad move.
fn walk(walker: &mut Walker, replay: Replay) -> Result<Result<Replay, Located>, Located> {
    let mut replay = Ok(replay);
    loop {
        let before = walker.clone();
        let Some(event) = walker.next().map_err(|fault| (walker.offset, fault))? else {
            return Ok(replay);
        };
        let Ok(game) = &mut replay else { continue };
        let had_ended = game.has_ended;
        if let Err(fault) = game.take(event) {
            replay = Err(fault);
        } else if game.has_ended && !had_ended {
            game.keep_rest(&before.rest_of_tree()?);
        }
    }
}
