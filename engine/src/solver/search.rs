//! The two-player search: null-window alpha-beta.

use kado_rules::shape::Shape;
use kado_rules::simd::{Kernel, Plane};
use kado_rules::{CellSet, Hand, Move, Placement, Placements};

use super::Tables;
use super::camp::Camp;
use super::node::Node;
use super::table::Entry;
use crate::Budget;

/// The budget is spent.
#[derive(Clone, Copy, Debug)]
pub(super) struct Halt;

#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub placement: Placement,
    pub promise: i16,
}

/// One thread's search.
pub(super) struct Search<'a, K> {
    pub kernel: K,
    pub tables: &'a Tables,
    budget: &'a Budget,
    pub nodes: u64,
    /// The move lists of all open nodes, end to end.
    pub moves: Vec<Candidate>,
    placements: Placements,
}

impl<'a, K: Kernel> Search<'a, K> {
    pub fn new(kernel: K, tables: &'a Tables, budget: &'a Budget) -> Self {
        let (moves, placements) = (Vec::with_capacity(1024), Placements::default());
        Self { kernel, tables, budget, nodes: 0, moves, placements }
    }

    /// Counts a node, and returns the count before it.
    #[inline(always)]
    pub fn visit(&mut self) -> Result<u64, Halt> {
        if self.nodes.is_multiple_of(32) && self.budget.is_spent(self.nodes) {
            return Err(Halt);
        }
        self.nodes += 1;
        Ok(self.nodes - 1)
    }

    /// Appends the placements to `moves`, large pieces first, and returns where they begin.
    #[inline(always)]
    pub fn list(&mut self, room: CellSet, corners: CellSet, hand: Hand) -> usize {
        let first = self.moves.len();
        self.placements.generate(self.kernel, room, corners, hand);
        for piece in self.placements.pieces().iter().rev() {
            for shape in Shape::of(piece) {
                for anchor in self.placements.anchors(shape) {
                    let placement = Placement::on_board(shape, anchor);
                    self.moves.push(Candidate { placement, promise: 0 });
                }
            }
        }
        first
    }

    /// Tests whether the value of `node` is at least `target`. The result is a lower bound if it
    /// is at least `target`, and otherwise an upper bound.
    fn test(&mut self, node: &Node, target: i32) -> Result<i32, Halt> {
        self.kernel.outlined(
            #[inline(always)]
            || {
                if node.us.ceiling() < target {
                    return Ok(node.us.ceiling());
                }
                if -node.them.ceiling() >= target {
                    return Ok(-node.them.ceiling());
                }
                let key = node.key();
                self.tables.nodes.prefetch(self.kernel, key);
                let before = self.visit()?;
                if let Some(value) = self.tables.nodes.get(key).decides(target) {
                    return Ok(value);
                }
                let (value, best) = if let Some(cap) =
                    self.cap(&node.us, &node.them, node.race, target)?
                {
                    (cap, Move::Pass)
                } else if let Some(cap) = self.cap(&node.them, &node.us, node.race, 1 - target)? {
                    (-cap, Move::Pass)
                } else {
                    self.expand(node, target)?
                };
                let entry = Entry::tested(target, value, best.bits(), self.nodes - before);
                self.tables.nodes.put(key, entry);
                Ok(value)
            },
        )
    }

    /// A bound below `target` on the points of `side` less those of `rival`, whoever is to move,
    /// if `side` falls short even when it is left alone and `rival` keeps to its private cells.
    #[inline(always)]
    fn cap(
        &mut self,
        side: &Camp,
        rival: &Camp,
        race: bool,
        target: i32,
    ) -> Result<Option<i32>, Halt> {
        if target + rival.hand.squares() <= 0 {
            return Ok(None);
        }
        let private = rival.without(self.kernel, side.room);
        if target + private.hand.squares() <= 0
            || self.pack(side, target + private.hand.squares())? >= target + private.hand.squares()
        {
            return Ok(None);
        }
        let sure = self.most_squares(&private)?;
        let mut needed = target + sure;
        if side.may_finish && (race || needed <= side.ceiling()) {
            needed = needed.min(side.hand.squares());
        }
        let most = self.pack(side, needed)?;
        let bonus = if most >= side.hand.squares() { side.bonus(true) } else { 0 };
        Ok((most < needed).then_some(most + bonus - sure))
    }

    /// [`Search::test`] by trying the moves, with the one that reached the target.
    pub fn expand(&mut self, node: &Node, target: i32) -> Result<(i32, Move), Halt> {
        let kernel = self.kernel;
        kernel.outlined(
            #[inline(always)]
            || {
                let first = self.list(node.us.room, node.us.corners, node.us.hand);
                if first == self.moves.len() {
                    return Ok((-self.test(&node.after_pass(), 1 - target)?, Move::Pass));
                }
                for candidate in &mut self.moves[first..] {
                    let cells = candidate.placement.cells();
                    let plane = kernel.load(cells);
                    let lost = (plane.beside() - plane).store() & node.us.room;
                    let fresh =
                        (plane.diagonal().store() & node.us.room) - lost - cells - node.us.corners;
                    candidate.promise = (4 * cells.len()
                        + 6 * (cells & node.them.corners).len()
                        + 3 * (cells & node.them.room).len()
                        + 2 * fresh.len()) as i16
                        - (lost & node.us.corners).len() as i16;
                }
                self.moves[first..].sort_by_key(|candidate| -candidate.promise);
                let mut best = (-Entry::LIMIT, Move::Pass);
                for index in first..self.moves.len() {
                    let placement = self.moves[index].placement;
                    let gain = node.gain(placement);
                    let value =
                        gain - self.test(&node.after(kernel, placement), gain + 1 - target)?;
                    if value > best.0 {
                        best = (value, placement.into());
                        if value >= target {
                            break;
                        }
                    }
                }
                self.moves.truncate(first);
                Ok(best)
            },
        )
    }
}
