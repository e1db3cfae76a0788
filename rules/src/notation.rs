//! The four-character code (`56t2`), and Pentobi's lists of cells (`e8,d9,e9,f9,e10`).

use std::fmt;
use std::str::FromStr;

use crate::{Cell, CellSet, Move, Piece, Placement, Symmetry};

/// Why a text is not a move. Each variant carries the text, cut short if it is long.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotationError {
    /// Not column, row, piece and orientation.
    #[error("{text:?} is not a move code: {reason}")]
    NotACode {
        /// What was read.
        text: String,
        /// The part that is wrong.
        reason: &'static str,
    },
    /// A sound code whose piece overhangs the edge.
    #[error("{0:?} puts part of the piece off the board")]
    OffBoard(String),
    /// Not a column `a` to `n` and a row 1 to 14.
    #[error("{0:?} is not a cell: cells run from a1 to n14")]
    NotACell(String),
    /// Cells that repeat, or that are not one of the 21 pieces.
    #[error("the cells {0:?} do not form a piece")]
    NotAPiece(String),
}

/// As much of `text` as an error message should quote.
pub(crate) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The four-character code of each move.
pub fn codes(moves: &[Move]) -> Vec<String> {
    moves.iter().map(Move::to_string).collect()
}

impl FromStr for Move {
    type Err = NotationError;

    /// Reads a four-character code in either case. `0000` and `----` are a pass.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        if text == "0000" || text == "----" {
            return Ok(Self::Pass);
        }
        let wrong = |reason| NotationError::NotACode { text: excerpt(text), reason };
        let mut chars = text.chars();
        let [Some(x), Some(y), Some(piece), Some(digit), None] = [(); 5].map(|()| chars.next())
        else {
            return Err(wrong("a code has four characters, as in 56t2"));
        };
        let anchor = x
            .to_digit(16)
            .zip(y.to_digit(16))
            .and_then(|(x, y)| Cell::new(x as u8, y as u8))
            .ok_or_else(|| wrong("column and row run from 1 to e"))?;
        let piece = Piece::from_letter(piece).ok_or_else(|| wrong("pieces run from a to u"))?;
        let digit = digit.to_digit(8).ok_or_else(|| wrong("orientations run from 0 to 7"))?;
        Placement::new(piece, Symmetry::ALL[digit as usize], anchor)
            .map(Self::Place)
            .ok_or_else(|| NotationError::OffBoard(text.to_owned()))
    }
}

impl FromStr for Cell {
    type Err = NotationError;

    /// Reads `a1` to `n14`, in either case.
    fn from_str(text: &str) -> Result<Self, NotationError> {
        let read = || {
            let (column, row) = text.split_at_checked(1)?;
            let x = column.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')? + 1;
            let row: u8 = row.parse().ok().filter(|_| !row.starts_with('+'))?;
            Self::new(x, (Self::SPAN + 1).checked_sub(row)?)
        };
        read().ok_or_else(|| NotationError::NotACell(excerpt(text)))
    }
}

impl Placement {
    /// Reads a list of cells with commas between them, in any order and case.
    ///
    /// ```
    /// # use kado_rules::Placement;
    /// let cross = Placement::from_cell_list("E10,e8,d9,e9,f9")?;
    /// assert_eq!(cross.to_string(), "56u0");
    /// assert_eq!(cross.cell_list(), "e8,d9,e9,f9,e10");
    /// # Ok::<(), kado_rules::NotationError>(())
    /// ```
    pub fn from_cell_list(text: &str) -> Result<Self, NotationError> {
        let cells: CellSet =
            text.split(',').map(|cell| cell.trim().parse()).collect::<Result<_, _>>()?;
        Self::from_cells(cells)
            .filter(|_| cells.len() == text.split(',').count())
            .ok_or_else(|| NotationError::NotAPiece(excerpt(text)))
    }

    /// The cells as Pentobi writes them, in the order a1, b1, …, a2.
    pub fn cell_list(self) -> String {
        let mut cells: Vec<Cell> = self.cells().iter().collect();
        cells.sort_by_key(|cell| (Cell::SPAN - cell.y(), cell.x()));
        cells.iter().map(Cell::to_string).collect::<Vec<_>>().join(",")
    }
}

impl fmt::Display for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (anchor, digit) = (self.anchor(), self.orientation().number());
        f.pad(&format!("{:x}{:x}{}{digit}", anchor.x(), anchor.y(), self.piece()))
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Pass => f.pad("0000"),
            Self::Place(placement) => placement.fmt(f),
        }
    }
}

impl fmt::Debug for Placement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl fmt::Debug for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
