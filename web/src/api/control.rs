//! Who controls which cells.

use kado_rules::{BySide, CellSet, Position, Side};

/// The empty cells that each side gets to before the other: a Voronoi partition. Each side
/// flood-fills its reach, a step at a time, from the cells that it can cover on its next move.
pub fn control(position: &Position) -> BySide<CellSet> {
    let mut reached = BySide::from_fn(|side| position.placements_of(side).cover());
    let mut owned = BySide::<CellSet>::default();
    loop {
        owned = BySide::from_fn(|side| owned[side] | (reached[side] - reached[!side]));
        let further = BySide::from_fn(|side: Side| {
            let open = position.reach(side) - owned[!side];
            reached[side] | (reached[side].edge_neighbours() & open)
        });
        if further == reached {
            return owned;
        }
        reached = further;
    }
}

#[cfg(test)]
mod tests {
    use kado_rules::{Rules, Start, Symmetry};

    use super::*;

    #[test]
    fn each_side_begins_with_its_own_half() {
        let BySide([first, second]) = control(&Position::new(Rules::Gpcc, Start::TopLeft));
        assert_eq!(Symmetry::HALF_TURN.cells(first), second);
        assert!(first.contains("a14".parse().unwrap()));
        assert!(!(first | second).contains("a1".parse().unwrap()));
        assert!((first & second).is_empty());
    }
}
