//! The eight ways to turn and flip a piece, or the whole board.

use crate::{Cell, CellSet, Move, Placement};

/// A rotation or reflection, numbered as the orientations of the four-character code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Symmetry(u8);

impl Symmetry {
    /// Changes nothing.
    pub const IDENTITY: Self = Self(0);
    /// The mirror in the diagonal through both start cells, which keeps each in place.
    pub const DIAGONAL: Self = Self(3);
    /// The half turn, which swaps the start cells.
    pub const HALF_TURN: Self = Self(4);
    /// The mirror in the other diagonal, which swaps the start cells.
    pub const ANTIDIAGONAL: Self = Self(7);
    /// All eight, in the order of their numbers.
    pub const ALL: [Self; 8] =
        [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5), Self(6), Self(7)];

    /// The orientation digit, 0 to 7.
    pub const fn number(self) -> u8 {
        self.0
    }

    /// The image of an offset, with y growing downward.
    pub const fn offset(self, (x, y): (i8, i8)) -> (i8, i8) {
        match self.0 {
            0 => (x, y),
            1 => (-x, y),
            2 => (-y, x),
            3 => (y, x),
            4 => (-x, -y),
            5 => (x, -y),
            6 => (y, -x),
            _ => (-y, -x),
        }
    }

    /// The image of a cell, about the centre of the board.
    pub const fn cell(self, cell: Cell) -> Cell {
        // Doubled coordinates put the centre at a whole number.
        let (x, y) = self.offset((2 * cell.x() as i8 - 15, 2 * cell.y() as i8 - 15));
        Cell::from_index(y.midpoint(15) as u8 * 16 + x.midpoint(15) as u8)
    }

    /// The image of a set of cells.
    pub fn cells(self, cells: CellSet) -> CellSet {
        cells.iter().map(|cell| self.cell(cell)).collect()
    }

    /// The image of a placement.
    pub fn placement(self, placement: Placement) -> Placement {
        let (shape, (dx, dy)) = placement.shape().turned(self);
        let anchor =
            self.cell(placement.anchor()).index() as i16 + 16 * i16::from(dy) + i16::from(dx);
        Placement::on_board(shape, Cell::from_index(anchor as u8))
    }

    /// The image of a move; a pass stays a pass.
    pub fn apply(self, mv: Move) -> Move {
        mv.placement().map(|placement| self.placement(placement)).into()
    }

    /// The symmetry that undoes this one.
    #[must_use]
    pub const fn inverse(self) -> Self {
        match self.0 {
            2 => Self(6),
            6 => Self(2),
            _ => self,
        }
    }
}
