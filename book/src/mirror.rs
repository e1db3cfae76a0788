//! The mirror strategy: answering each move with its half-turn image.
//!
//! That forces a draw, unless the opponent places a piece across the centre so that it overlaps its
//! own image: a *break*. Under `icfpt` it could also win by placing all 21 pieces first, which is
//! left to the solver, since both sides together would have to cover 173 of the 196 cells.

use std::sync::LazyLock;

use kado_rules::{Placement, Position, Symmetry};

static BREAKS: LazyLock<Vec<Placement>> =
    LazyLock::new(|| Placement::all().filter(|&placement| is_break(placement)).collect());

/// Whether each side's pieces are the image of the other's, as on the empty board.
pub fn is_mirrored(position: &Position) -> bool {
    let us = position.to_move();
    Symmetry::HALF_TURN.cells(position.squares(us)) == position.squares(!us)
}

/// Whether `placement` overlaps its own image, so that it cannot be copied.
pub fn is_break(placement: Placement) -> bool {
    !(placement.cells() & Symmetry::HALF_TURN.placement(placement).cells()).is_empty()
}

/// Whether the side to move has a legal break.
pub fn can_break_now(position: &Position) -> bool {
    BREAKS.iter().any(|&placement| position.check_placement(placement).is_ok())
}

/// Whether a break still fits the hand and the reach of the side to move. Both only shrink, so
/// once this is false it stays false.
fn may_break_later(position: &Position) -> bool {
    let us = position.to_move();
    let (hand, reach) = (position.hand(us), position.reach(us));
    BREAKS.iter().any(|way| hand.contains(way.piece()) && (way.cells() - reach).is_empty())
}

/// The position after `placement`, which is no break, and its image. `position` is mirrored.
pub fn after_copying(position: &Position, placement: Placement) -> Position {
    position.after(placement.into()).after(Symmetry::HALF_TURN.placement(placement).into())
}

/// Whether the opponent can force a draw by mirroring from `placement` on.
pub fn concedes_draw(position: &Position, placement: Placement) -> bool {
    is_mirrored(position)
        && !is_break(placement)
        && !may_break_later(&after_copying(position, placement))
}

/// The legal placement after which the board is mirrored, if there is one.
pub fn copying_move(position: &Position) -> Option<Placement> {
    let us = position.to_move();
    let (ours, image) = (position.squares(us), Symmetry::HALF_TURN.cells(position.squares(!us)));
    let missing = (ours - image).is_empty().then(|| Placement::from_cells(image - ours))??;
    position.check(missing.into()).is_ok().then_some(missing)
}

/// The [`copying_move`], if the mirror can never be broken after it, so that it forces a draw.
pub fn drawing_move(position: &Position) -> Option<Placement> {
    copying_move(position).filter(|&copy| !may_break_later(&position.after(copy.into())))
}

/// Whether the draw is on offer, and no worse than the `best` margin that play is expected to give.
pub(crate) fn settles_for_draw(position: &Position, best: f32) -> bool {
    best <= 0.0 && drawing_move(position).is_some()
}

#[cfg(test)]
mod tests {
    use kado_rules::{Move, Rules, Start};
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;
    use rand_chacha::ChaCha8Rng;

    use super::*;

    #[test]
    fn a_draw_that_is_on_offer_holds_against_any_play() {
        let empty = Position::new(Rules::Official, Start::TopLeft);
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut offers = 0;
        for first in empty.placements().iter() {
            let mut position = empty.after(first.into());
            assert_eq!(drawing_move(&position).is_some(), concedes_draw(&empty, first));
            if drawing_move(&position).is_none() {
                continue;
            }
            offers += 1;
            while let Some(copy) = drawing_move(&position) {
                position = position.after(copy.into());
                position =
                    position.after(*position.moves().choose(&mut rng).unwrap_or(&Move::Pass));
            }
            assert!(position.is_finished() && position.margin() == 0, "after {first}");
        }
        assert!(offers > 0);
    }
}
