//! One square of the board.

use std::fmt;

/// A cell of the 14 × 14 board. Columns and rows count from 1, from the top left.
///
/// It displays as Pentobi writes it, with `a1` at the bottom left.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// The number of columns, and of rows.
    pub const SPAN: u8 = 14;

    /// The cell in column `x` and row `y`, if that is on the board.
    pub const fn new(x: u8, y: u8) -> Option<Self> {
        if x >= 1 && x <= Self::SPAN && y >= 1 && y <= Self::SPAN {
            Some(Self(y * 16 + x))
        } else {
            None
        }
    }

    /// The column, 1 to 14.
    #[inline]
    pub const fn x(self) -> u8 {
        self.0 % 16
    }

    /// The row, 1 to 14, growing downward.
    #[inline]
    pub const fn y(self) -> u8 {
        self.0 / 16
    }

    /// The cell `dx` to the right and `dy` down, if that is on the board.
    pub const fn offset(self, dx: i8, dy: i8) -> Option<Self> {
        Self::new(self.x().wrapping_add_signed(dx), self.y().wrapping_add_signed(dy))
    }

    /// `16 y + x`: the cell's place on a 16 × 16 grid whose rim is off the board.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub(crate) const fn from_index(index: u8) -> Self {
        Self(index)
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let column = char::from(b'a' + self.x() - 1);
        write!(f, "{column}{}", Self::SPAN + 1 - self.y())
    }
}

impl fmt::Debug for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
