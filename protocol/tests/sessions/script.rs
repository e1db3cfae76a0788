//! Games whose messages can be written beforehand.

use kado_protocol::gpcc::{Code, Dialect, Message};
use kado_rules::{Move, Position, Side, Start};

/// Always the same move in a position.
pub fn first_fit(position: &Position) -> Move {
    position.placements().iter().next().into()
}

/// The match protocol's prompt for each move that `seat` makes among `moves`.
pub fn prompts(dialect: Dialect, start: Start, seat: Side, moves: &[Move]) -> Vec<String> {
    let codes: Vec<Code> = moves.iter().map(|&mv| mv.into()).collect();
    let turns = (usize::from(seat == Side::Second)..codes.len()).step_by(2);
    turns.map(|ply| Message::prompt(dialect, start, &codes[..ply]).to_string()).collect()
}
