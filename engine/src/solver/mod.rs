//! Perfect play: proofs of the final margin, for sides that place whenever they can.

mod camp;
mod census;
mod node;
mod packing;
mod search;
mod table;

use std::ops::RangeInclusive;

use kado_rules::simd::{Kernel, Simd};
use kado_rules::{Move, Position, Side, with_kernel};

#[doc(hidden)]
pub use self::census::{TooManyPositions, unique_positions};
use self::node::Node;
use self::search::Search;
use self::table::Table;
use crate::Budget;

/// How much to prove.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Goal {
    /// Win, draw or loss.
    Outcome,
    /// The exact final margin.
    Margin,
}

impl Goal {
    fn window(self) -> RangeInclusive<i32> {
        match self {
            Self::Outcome => 0..=0,
            Self::Margin => -table::Entry::LIMIT..=table::Entry::LIMIT,
        }
    }
}

/// What is proven of the final margin for the side to move. It holds even if the budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Proof {
    /// The margin is at least this.
    pub lower: i32,
    /// The margin is at most this.
    pub upper: i32,
    /// A move that achieves `lower`, or `None` if the game is over.
    pub best: Option<Move>,
    /// The nodes searched.
    pub nodes: u64,
}

impl Proof {
    /// Whether the bounds are close enough to answer `goal`.
    pub fn settles(&self, goal: Goal) -> bool {
        self.next_target(&goal.window(), 0).is_none()
    }

    /// The margin nearest to `guess` that it would help to test for, if any.
    fn next_target(&self, window: &RangeInclusive<i32>, guess: i32) -> Option<i32> {
        let least = (self.lower + 1).max(*window.start());
        let most = self.upper.min(window.end().saturating_add(1));
        (least <= most).then(|| guess.clamp(least, most))
    }
}

struct Tables {
    nodes: Table,
    packings: Table,
}

/// The exact solver, with its memory of what it has proven.
pub struct Solver {
    tables: Tables,
}

impl Solver {
    /// A solver with `hash_mib` MiB of tables, which the system hands over as they fill.
    pub fn new(hash_mib: usize, _threads: usize) -> Self {
        let bytes = hash_mib.saturating_mul(1 << 20);
        Self { tables: Tables { nodes: Table::new(bytes / 2), packings: Table::new(bytes / 2) } }
    }

    /// Forgets everything, in no time.
    pub fn clear(&mut self) {
        self.tables.nodes.clear();
        self.tables.packings.clear();
    }

    /// Works on `position` until `goal` is settled or `budget` is spent.
    pub fn solve(&mut self, position: &Position, goal: Goal, budget: &Budget) -> Proof {
        self.solve_within(position, goal.window(), budget)
    }

    /// [`Solver::solve`] for a side that must play `mv`, which is legal.
    pub fn solve_move(
        &mut self,
        position: &Position,
        mv: Move,
        goal: Goal,
        budget: &Budget,
    ) -> Proof {
        let reply = self.solve(&position.after(mv), goal, budget);
        Proof { lower: -reply.upper, upper: -reply.lower, best: Some(mv), nodes: reply.nodes }
    }

    /// Finds the margin if it lies in `window`, and otherwise on which side of it.
    pub fn solve_within(
        &mut self,
        position: &Position,
        window: RangeInclusive<i32>,
        budget: &Budget,
    ) -> Proof {
        with_kernel!(Simd::selected(), |kernel| self.narrow(kernel, position, &window, budget))
    }

    fn narrow<K: Kernel>(
        &self,
        kernel: K,
        position: &Position,
        window: &RangeInclusive<i32>,
        budget: &Budget,
    ) -> Proof {
        let margin = position.margin();
        let best = position.placements().iter().next();
        if best.is_none() && position.after(Move::Pass).is_finished() {
            let best = (!position.is_finished()).then_some(Move::Pass);
            return Proof { lower: margin, upper: margin, best, nodes: 0 };
        }
        let root = Node::new(kernel, position);
        let (lower, upper) = (margin - root.them.ceiling(), margin + root.us.ceiling());
        let mut proof = Proof { lower, upper, best: Some(best.into()), nodes: 0 };
        let mut search = Search::new(kernel, &self.tables, budget);
        while let Some(target) = proof.next_target(window, 1) {
            let Ok((value, mv)) = search.expand(&root, target - margin) else { break };
            if margin + value >= target {
                (proof.lower, proof.best) = (margin + value, Some(mv));
            } else {
                proof.upper = margin + value;
            }
        }
        Proof { nodes: search.nodes, ..proof }
    }
}

/// About how many nodes it takes to settle `goal`, with empty tables.
pub fn estimated_nodes(position: &Position, goal: Goal) -> u64 {
    let [first, second] = Side::BOTH.map(|side| position.placements_of(side).len() as f64);
    let outcome = ((first + second) / 40.0 + 1.0).powi(7);
    (outcome * if goal == Goal::Margin { 4.0 } else { 1.0 }) as u64
}
