//! The sparring partner in a check. It steers the game into the situation under test.

use kado_protocol::gpcc::{AnswerReader, Code};
use kado_rules::{Move, Piece, Placement, Position, Symmetry};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

/// What the sparring partner plays for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    /// Nothing: it plays large pieces at random.
    Nothing,
    /// To be blocked early.
    BeBlocked,
    /// To block the program early.
    Block,
    /// To pass once although it could place.
    PassByChoice,
}

/// How many pieces the sparring partner places before a pass by choice.
const PIECES_BEFORE_PASS: usize = 3;

/// The sparring partner's move, after `plies` moves of the game.
pub(super) fn choose(position: &Position, plies: usize, aim: Aim, rng: &mut impl Rng) -> Code {
    let partner = position.to_move();
    if position.is_finished() || aim == Aim::PassByChoice && plies / 2 == PIECES_BEFORE_PASS {
        return Move::Pass.into();
    }
    let mut placements: Vec<Placement> = position.placements().iter().collect();
    placements.shuffle(rng);
    let mobility =
        |placement: Placement, side| position.after(placement.into()).placements_of(side).len();
    let best = placements.into_iter().min_by_key(|&placement| match aim {
        Aim::BeBlocked => mobility(placement, partner) as i64,
        Aim::Block => {
            2 * mobility(placement, !partner) as i64 - mobility(placement, partner) as i64
        }
        Aim::Nothing | Aim::PassByChoice => -i64::from(Piece::size(placement.piece())),
    });
    best.map_or_else(|| Move::Pass.into(), |placement| any_spelling(placement, rng))
}

/// A symmetric piece has several codes, and a program must read them all.
fn any_spelling(placement: Placement, rng: &mut impl Rng) -> Code {
    let piece = placement.piece();
    let mut spellings = Vec::new();
    for (anchor, turn) in
        placement.cells().iter().flat_map(|it| Symmetry::ALL.map(|turn| (it, turn)))
    {
        if Placement::new(piece, turn, anchor) == Some(placement) {
            let mut reader = AnswerReader::default();
            reader.push(
                format!("{:x}{:x}{piece}{}", anchor.x(), anchor.y(), turn.number()).as_bytes(),
            );
            spellings.extend(reader.code().and_then(Result::ok));
        }
    }
    spellings.choose(rng).copied().unwrap_or_else(|| Move::Place(placement).into())
}
