//! Which move to try first. Nothing here can change a result, only its cost.

use kado_rules::shape::Shape;
use kado_rules::simd::{Kernel, Plane};
use kado_rules::{BySide, CellSet, Move, Placement, Side};

use super::node::Node;

/// A move in a list.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub placement: Placement,
    /// The greater, the sooner it is tried.
    pub promise: i16,
}

/// How each placement has fared lately, from `-SURE` to `SURE`. The same few hundred placements
/// recur all through an endgame, so this soon knows the position better than any static rule.
pub(super) struct History(Box<BySide<[i16; Shape::COUNT << 8]>>);

impl History {
    const SURE: i16 = 1024;

    pub fn new() -> Self {
        Self(Box::new(BySide([[0; Shape::COUNT << 8]; 2])))
    }

    pub fn clear(&mut self) {
        self.0.0.as_flattened_mut().fill(0);
    }

    #[inline(always)]
    fn of(&self, side: Side, placement: Placement) -> i32 {
        self.0[side][usize::from(Move::from(placement).bits())].into()
    }

    /// Learns that the last of `tried` reached a target that the others missed.
    #[inline(always)]
    pub fn learn(&mut self, side: Side, tried: &[Candidate]) {
        for (age, candidate) in tried.iter().rev().enumerate() {
            let merit = &mut self.0[side][usize::from(Move::from(candidate.placement).bits())];
            *merit += (if age == 0 { Self::SURE } else { -1024 } - *merit) / 8;
        }
    }
}

/// Rates `moves` by a few counts of cells. `hint` did well in a node much like this one.
#[inline(always)]
pub(super) fn rate<K: Kernel>(
    kernel: K,
    node: &Node,
    history: &History,
    hint: Option<Placement>,
    moves: &mut [Candidate],
) {
    let (room, corners) = (kernel.load(node.us.room), kernel.load(node.us.corners));
    let count = |cells: K::Plane, among: CellSet| (cells & kernel.load(among)).store().len() as i32;
    for Candidate { placement, promise } in moves {
        let cells = kernel.load(placement.cells());
        let lost = (cells.beside() - cells) & room;
        let opened = cells.diagonal() - lost - cells - corners;
        let total = 16 * i32::from(placement.piece().size())
            + 24 * count(cells, node.them.corners)
            + 12 * count(cells, node.them.room)
            + 8 * count(opened, node.us.room)
            - 4 * count(lost, node.us.corners)
            + 40 * i32::from(hint == Some(*placement))
            + history.of(node.side, *placement) * 120 / 1024;
        *promise = total as i16;
    }
}

/// Swaps the most promising move to the front.
#[inline(always)]
pub(super) fn bring_best_forward(moves: &mut [Candidate]) {
    let best = (0..moves.len()).min_by_key(|&index| -moves[index].promise);
    moves.swap(0, best.unwrap_or(0));
}
