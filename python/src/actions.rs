//! Moves as numbers: the placements in the order of their codes as text, and then the pass.
//! Users' networks depend on this numbering, so it never changes.

use std::sync::LazyLock;

use kado_rules::{Move, Placement, Position};

/// The number of actions.
pub const COUNT: usize = 13_730;
/// The action of a pass.
pub const PASS: usize = COUNT - 1;

/// The move of each action.
pub static MOVES: LazyLock<Vec<Move>> = LazyLock::new(|| {
    let mut moves: Vec<Move> = Placement::all().map(Move::Place).collect();
    moves.sort_by_cached_key(Move::to_string);
    moves.push(Move::Pass);
    moves
});

/// The action of each move, by [`Move::bits`].
static ACTIONS: LazyLock<Vec<u16>> = LazyLock::new(|| {
    let mut actions = vec![0; 1 << 15];
    for (action, mv) in (0..).zip(MOVES.iter()) {
        actions[usize::from(mv.bits())] = action;
    }
    actions
});

/// A number that is no move's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not an action: actions run from 0 to {PASS}")]
pub struct NotAnAction(pub i64);

/// The action of `mv`.
pub fn of(mv: Move) -> usize {
    ACTIONS[usize::from(mv.bits())].into()
}

/// The move of `action`.
pub fn to_move(action: i64) -> Result<Move, NotAnAction> {
    let mv = usize::try_from(action).ok().and_then(|index| MOVES.get(index));
    mv.copied().ok_or(NotAnAction(action))
}

/// Visits the actions of [`Position::moves`], without making a list.
fn for_each_legal(position: &Position, mut visit: impl FnMut(usize)) {
    let (placements, actions) = (position.placements(), ACTIONS.as_slice());
    placements.iter().for_each(|placement| {
        visit(actions[usize::from(Move::Place(placement).bits())].into());
    });
    if placements.is_empty() && !position.is_finished() {
        visit(PASS);
    }
}

/// The legal actions, in rising order. The pass is among them only if the side is blocked.
pub fn legal(position: &Position) -> Vec<usize> {
    // A bit set sorts them several times faster than comparisons do.
    let (mut words, mut count) = ([0u64; COUNT.div_ceil(64)], 0);
    for_each_legal(position, |action| {
        words[action / 64] |= 1 << (action % 64);
        count += 1;
    });
    let mut actions = Vec::with_capacity(count);
    for (index, mut word) in words.into_iter().enumerate() {
        while word != 0 {
            actions.push(64 * index + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
    actions
}

/// Overwrites `mask`, of [`COUNT`] entries, with whether each action is [`legal`].
pub fn write_mask(position: &Position, mask: &mut [bool]) {
    mask.fill(false);
    for_each_legal(position, |action| mask[action] = true);
}

#[cfg(test)]
mod tests {
    use kado_rules::{Rules, Start};

    use super::*;

    #[test]
    fn every_move_has_one_action() {
        assert_eq!(MOVES.len(), COUNT);
        for action in 0..COUNT {
            assert_eq!(to_move(action as i64).map(of), Ok(action));
        }
        assert_eq!((MOVES[0].to_string(), MOVES[PASS]), ("11a0".into(), Move::Pass));
        assert_eq!(to_move(-1), Err(NotAnAction(-1)));
    }

    #[test]
    fn the_list_and_the_mask_hold_the_moves_of_every_position_of_a_game() {
        let (mut position, mut mask) = (Position::new(Rules::Gpcc, Start::TopLeft), [true; COUNT]);
        loop {
            let mut expected: Vec<usize> = position.moves().into_iter().map(of).collect();
            expected.sort_unstable();
            assert_eq!(legal(&position), expected);
            write_mask(&position, &mut mask);
            assert!((0..COUNT).filter(|&action| mask[action]).eq(expected.iter().copied()));
            let Some(&action) = expected.first() else { break };
            position = position.after(MOVES[action]);
        }
    }
}
