//! One thread of the solver: its move lists, and its watch on the budget.

use std::sync::atomic::Ordering::Relaxed;

use kado_rules::shape::Shape;
use kado_rules::simd::Kernel;
use kado_rules::{Placement, Placements};

use super::camp::Camp;
use super::key::Key;
use super::order::{Candidate, History};
use super::team::Team;
use crate::Budget;

/// Nodes between looks at the budget: some tens of microseconds.
const POLL_INTERVAL: u64 = 32;
/// Nodes between looks at what the other threads have proven.
const NEWS_INTERVAL: u64 = 4 * POLL_INTERVAL;

/// The search is to unwind: the budget is spent, or another thread has decided an open node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Halt;

pub(super) struct Worker<'a, K> {
    pub kernel: K,
    pub team: &'a Team,
    /// Whether other threads are at work.
    pub has_company: bool,
    pub history: &'a mut History,
    budget: &'a Budget,
    pub nodes: u64,
    /// How many of `nodes` the team knows of.
    reported: u64,
    /// The move lists of all open nodes, end to end.
    pub moves: Vec<Candidate>,
    /// The open nodes that other threads may be searching too, with their targets.
    pub claimed: Vec<(Key, i32)>,
    placements: Placements,
}

impl<'a, K: Kernel> Worker<'a, K> {
    pub fn new(
        kernel: K,
        team: &'a Team,
        has_company: bool,
        history: &'a mut History,
        budget: &'a Budget,
    ) -> Self {
        Self {
            kernel,
            team,
            has_company,
            history,
            budget,
            nodes: 0,
            reported: 0,
            moves: Vec::with_capacity(1024),
            claimed: Vec::new(),
            placements: Placements::default(),
        }
    }

    /// Counts a node, and returns the count before it.
    #[inline(always)]
    pub fn visit(&mut self) -> Result<u64, Halt> {
        if self.nodes.is_multiple_of(POLL_INTERVAL) && (self.must_stop() || self.is_overtaken()) {
            return Err(Halt);
        }
        self.nodes += 1;
        Ok(self.nodes - 1)
    }

    /// Reports the nodes so far, and tells whether the whole solve is over.
    pub fn must_stop(&mut self) -> bool {
        let total = self.team.watch.add_nodes(self.nodes - self.reported);
        self.reported = self.nodes;
        self.team.dismissed.load(Relaxed) || self.budget.is_spent(total)
    }

    fn is_overtaken(&self) -> bool {
        self.nodes.is_multiple_of(NEWS_INTERVAL)
            && self.claimed.iter().any(|&(key, target)| self.team.memory.decides(key, target))
    }

    /// Appends the camp's placements to `moves`, large pieces first, and returns where they begin.
    #[inline(always)]
    pub fn list(&mut self, camp: &Camp) -> usize {
        let first = self.moves.len();
        self.placements.generate(self.kernel, camp.room, camp.corners, camp.hand);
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
}
