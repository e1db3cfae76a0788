//! The board, and reading it from text.

use std::fmt;

const SIDE: usize = 5;
const BLACK_KNIGHTS: u32 = 12;

/// Twelve white knights, twelve black ones and a gap. Cells are numbered row by row from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    /// A bit for each cell with a black knight.
    black: u32,
    gap: u8,
}

/// For each cell, a bit for each cell that is a knight's jump away.
const JUMPS: [u32; SIDE * SIDE] = {
    let mut jumps = [0; SIDE * SIDE];
    let mut pair = 0;
    while pair < jumps.len() * jumps.len() {
        let (from, to) = (pair / jumps.len(), pair % jumps.len());
        if (from / SIDE).abs_diff(to / SIDE) * (from % SIDE).abs_diff(to % SIDE) == 2 {
            jumps[from] |= 1 << to;
        }
        pair += 1;
    }
    jumps
};

impl Board {
    /// `11111 01111 00*11 00001 00000`. The bits read from the last cell to the first.
    #[allow(clippy::unusual_byte_groupings, reason = "a group is a row")]
    pub const GOAL: Self = Self { black: 0b00000_10000_11000_11110_11111, gap: 12 };

    /// The boards after each jump into the gap.
    pub fn successors(self) -> impl Iterator<Item = Self> {
        let mut knights = JUMPS[usize::from(self.gap)];
        std::iter::from_fn(move || {
            let from = (knights != 0).then(|| knights.trailing_zeros())?;
            knights &= knights - 1;
            let black = self.black & !(1 << from) | (self.black >> from & 1) << self.gap;
            Some(Self { black, gap: from as u8 })
        })
    }

    /// The knights that stand where the goal has none of their colour. Each needs a move.
    pub const fn misplaced(self) -> u32 {
        (self.black & !Self::GOAL.black | self.white() & !Self::GOAL.white()).count_ones()
    }

    const fn white(self) -> u32 {
        ((1 << JUMPS.len()) - 1) & !self.black & !(1 << self.gap)
    }
}

/// What is wrong with the input, and on which line.
#[derive(Debug)]
pub struct Malformed {
    line: usize,
    fault: String,
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.fault)
    }
}

impl std::error::Error for Malformed {}

/// A word of the input, after the number of its line.
type Word<'a> = (usize, &'a str);

fn malformed<T>(line: usize, fault: impl Into<String>) -> Result<T, Malformed> {
    Err(Malformed { line, fault: fault.into() })
}

/// Reads a count, and that many boards of five rows. Any white space separates the rows.
pub fn read(text: &str) -> Result<Vec<Board>, Malformed> {
    let text = text.replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']));
    let mut words = lines.flat_map(|(at, line)| line.split_whitespace().map(move |row| (at, row)));
    let (mut last_line, count) = words.next().unwrap_or((1, ""));
    let Ok(count) = count.parse::<usize>() else {
        return malformed(
            last_line,
            format!("expected the number of boards, found \"{count:.20}\""),
        );
    };
    let mut boards = Vec::new();
    for number in 1..=count {
        let rows: Vec<Word<'_>> = words.by_ref().take(SIDE).collect();
        last_line = rows.last().map_or(last_line, |&(line, _)| line);
        rows.iter().try_for_each(check_row)?;
        if rows.len() < SIDE {
            let fault = format!("the input ends before board {number} of {count} is complete");
            return malformed(last_line + 1, fault);
        }
        boards.push(board_of(&rows)?);
    }
    match words.next() {
        Some((line, _)) => malformed(line, format!("more boards than the count of {count}")),
        None => Ok(boards),
    }
}

fn check_row(&(line, row): &Word<'_>) -> Result<(), Malformed> {
    if row.len() == SIDE && row.chars().all(|mark| matches!(mark, '0' | '1' | '*')) {
        return Ok(());
    }
    malformed(line, format!("expected a row of five of 0, 1 and *, found \"{row:.20}\""))
}

fn board_of(rows: &[Word<'_>]) -> Result<Board, Malformed> {
    let marks = rows.iter().flat_map(|&(line, row)| row.chars().map(move |mark| (line, mark)));
    let (mut black, mut gap) = (0u32, None);
    for (cell, (line, mark)) in (0..).zip(marks) {
        black |= u32::from(mark == '1') << cell;
        if mark == '*' && gap.replace(cell).is_some() {
            return malformed(line, "the board has a second gap");
        }
    }
    let first_line = rows[0].0;
    match (gap, black.count_ones()) {
        (Some(gap), BLACK_KNIGHTS) => Ok(Board { black, gap }),
        (None, _) => malformed(first_line, "the board that starts here has no gap"),
        (_, count) => malformed(
            first_line,
            format!("the board that starts here has {count} black knights, not {BLACK_KNIGHTS}"),
        ),
    }
}
