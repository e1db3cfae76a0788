//! What can be wrong with a book, and where.

use kado_rules::{IllegalMove, Placement};

use crate::key::Line;

/// Something wrong at one position of a book.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}: {problem}", place(line))]
pub struct Fault {
    line: Vec<Placement>,
    problem: Problem,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub(crate) enum Problem {
    #[error("{0:#06x} stands for no move")]
    NotAMove(u16),
    #[error("{0} is illegal: {1}")]
    Illegal(Placement, IllegalMove),
    #[error("{0} is listed twice, or in place of its mirror image")]
    Repeated(Placement),
    #[error("the book links to this position, but does not hold it")]
    Missing,
    #[error("no move is either searched or explored")]
    NoValue,
    #[error("no line leads to {0} of the book's positions")]
    Unreachable(usize),
    #[error("{0} leads to a position of the book, but is not linked to it")]
    Unlinked(Placement),
    #[error("{placement} has the margin {stored}, but {backed_up} backs up to it")]
    WrongMargin { placement: Placement, stored: f32, backed_up: f32 },
    #[error(
        "the proofs, the total effort, the practical values or the order of the moves do not follow from the rest"
    )]
    Inconsistent,
}

impl Problem {
    pub fn at(self, line: &Line) -> Fault {
        Fault { line: line.placements().to_vec(), problem: self }
    }
}

/// Where `line` leads, in words.
pub(crate) fn place(line: &[Placement]) -> String {
    let codes: Vec<String> = line.iter().map(Placement::to_string).collect();
    if line.is_empty() { "on the empty board".into() } else { format!("after {}", codes.join(" ")) }
}
