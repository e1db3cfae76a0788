//! Keeping a way out against an opponent that answers each move with its half-turn image.
//!
//! That forces a draw, unless a piece is placed across the centre so that it overlaps its own
//! image. A search that is sure of its lead can wall off the last such placement unawares.

use kado_rules::{Placement, Position, Symmetry};

/// Whether the side to move is being mirrored, and can still put an end to it.
pub fn can_be_broken(position: &Position) -> bool {
    let us = position.to_move();
    !position.squares(us).is_empty()
        && Symmetry::HALF_TURN.cells(position.squares(us)) == position.squares(!us)
        && position.placements().iter().any(breaks)
}

/// Whether `placement`, in a mirrored position, ends the mirroring or leaves a way to.
pub fn keeps_a_way_out(position: &Position, placement: Placement) -> bool {
    let image = Symmetry::HALF_TURN.placement(placement);
    breaks(placement)
        || position.after(placement.into()).after(image.into()).placements().iter().any(breaks)
}

fn breaks(placement: Placement) -> bool {
    !(placement.cells() & Symmetry::HALF_TURN.placement(placement).cells()).is_empty()
}
