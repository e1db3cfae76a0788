//! What a picture of a position shows.

use kado_rules::{BySide, Cell, CellSet, Game, Hand, Placement, Position, Side};

/// A position to draw. It displays as text: the board, the hands and the score.
#[derive(Clone, Copy, Debug)]
pub struct Diagram<'a> {
    pub(crate) position: &'a Position,
    pub(crate) last: CellSet,
    pub(crate) names: BySide<Option<&'a str>>,
    pub(crate) colour: bool,
}

impl<'a> Diagram<'a> {
    /// A diagram with no move marked, no names and no colour.
    pub fn new(position: &'a Position) -> Self {
        Self { position, last: CellSet::EMPTY, names: BySide::default(), colour: false }
    }

    /// The position that `game` has reached, with its last placement marked.
    pub fn of(game: &'a Game) -> Self {
        let last = game.placements().last().map(|(_, placement)| placement);
        Self { last: last.map_or(CellSet::EMPTY, Placement::cells), ..Self::new(game.position()) }
    }

    /// Names the players.
    #[must_use]
    pub const fn names(self, names: BySide<Option<&'a str>>) -> Self {
        Self { names, ..self }
    }

    /// Whether the text uses a terminal's colour codes.
    #[must_use]
    pub const fn colour(self, colour: bool) -> Self {
        Self { colour, ..self }
    }

    /// One sentence: who is to move, or who won.
    pub fn status(&self) -> String {
        let (position, side) = (self.position, self.position.to_move());
        match position.leader() {
            _ if position.can_place(side) => format!("{side} to move"),
            _ if !position.is_finished() => format!("{side} is blocked and must pass"),
            Some(winner) => format!("{winner} wins by {}", position.margin().abs()),
            None => "a draw".into(),
        }
    }

    /// The start cells of the sides that have yet to place.
    pub(crate) fn open_starts(&self) -> impl Iterator<Item = (Side, Cell)> {
        let waiting = Side::BOTH.into_iter().filter(|&side| self.position.hand(side) == Hand::FULL);
        waiting.map(|side| (side, self.position.start(side).cell()))
    }
}
