//! Smaller games, which are within a solver's reach.

use std::fmt;
use std::ops::RangeInclusive;

use crate::{Cell, CellSet, Hand, Piece, Start};

/// A square board at the top left of the real one, and the pieces that each side starts with.
///
/// Moves, scores and the solver follow it. Records, the book and drawings know only the real game,
/// and [`Symmetry::DIAGONAL`](crate::Symmetry::DIAGONAL) alone maps a smaller board to itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    span: u8,
    pieces: Hand,
}

impl Variant {
    /// The real game.
    pub const DUO: Self = Self { span: Cell::SPAN, pieces: Hand::FULL };
    /// The sizes of board that have two start cells.
    pub const SPANS: RangeInclusive<u8> = 2..=Cell::SPAN;

    /// The game on `span` × `span` cells, if that is one of [`Variant::SPANS`] and there is a
    /// piece.
    pub fn new(span: u8, pieces: Hand) -> Option<Self> {
        (Self::SPANS.contains(&span) && !pieces.is_empty()).then_some(Self { span, pieces })
    }

    /// The number of columns, and of rows.
    pub const fn span(self) -> u8 {
        self.span
    }

    /// The pieces that each side starts with.
    #[inline(always)]
    pub const fn pieces(self) -> Hand {
        self.pieces
    }

    /// The cells of the board.
    pub const fn cells(self) -> CellSet {
        let (row, mut words, mut y) = ((2 << self.span) - 2, [0; 4], 1);
        while y <= self.span as usize {
            words[y / 4] |= row << (y % 4 * 16);
            y += 1;
        }
        CellSet(words)
    }

    /// Where `start` lies: on the diagonal, a third of the way in from its corner.
    pub const fn start_cell(self, start: Start) -> Cell {
        let inset = (self.span - 1) / 3;
        let place = match start {
            Start::TopLeft => 1 + inset,
            Start::BottomRight => self.span - inset,
        };
        Cell::from_index(place * 0x11)
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{0} × {0}", self.span)?;
        if self.pieces != Hand::FULL {
            write!(f, " with {}", self.pieces.iter().map(Piece::letter).collect::<String>())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{IllegalMove, Position, Rules, Side};

    fn mini() -> Variant {
        Variant::new(8, Hand::from_bits(0x1ff)).unwrap()
    }

    #[test]
    fn the_real_game_and_mini_have_their_cells_and_starts() {
        let starts = |variant: Variant| Start::BOTH.map(|start| variant.start_cell(start).index());
        assert_eq!((Variant::DUO.cells(), starts(Variant::DUO)), (CellSet::BOARD, [0x55, 0xaa]));
        let inside = CellSet::BOARD.iter().filter(|cell| cell.x().max(cell.y()) <= 8);
        assert_eq!((mini().cells(), starts(mini())), (inside.collect(), [0x33, 0x66]));
    }

    #[test]
    fn a_smaller_game_scores_and_refuses_by_its_own_board_and_pieces() {
        let empty = Position::of_variant(mini(), Rules::Gpcc, Start::TopLeft);
        let check = |position: &Position, code: &str| position.check(code.parse().unwrap());
        assert_eq!(check(&empty, "0000"), Err(IllegalMove::PassOnFirstMove));
        assert!(matches!(check(&empty, "33u0"), Err(IllegalMove::PieceLeftOut(_))));
        let next = empty.after("33h0".parse().unwrap());
        assert_eq!((next.score(Side::First), next.pieces_placed()), (4, 1));
        assert_eq!(check(&next, "67e0"), Err(IllegalMove::OffBoard));
        let start = mini().start_cell(Start::BottomRight);
        assert_eq!(check(&next, "88a0"), Err(IllegalMove::MissesStart(start)));
    }
}
