//! From null-window tests to a margin, as in MTD(f).

use std::ops::RangeInclusive;
use std::sync::atomic::Ordering::Relaxed;

use kado_rules::simd::Kernel;
use kado_rules::{Move, Position};

use super::node::Node;
use super::passing::Passing;
use super::proof::Proof;
use super::test::{NodeType, Test};
use super::worker::Worker;

/// A position whose margin is wanted, if it lies in `window`.
pub(super) struct Root {
    position: Position,
    node: Node,
    passing: Passing,
    window: RangeInclusive<i32>,
}

impl Root {
    pub fn new<K: Kernel>(
        kernel: K,
        position: &Position,
        passing: Passing,
        window: RangeInclusive<i32>,
    ) -> Self {
        Self { position: *position, node: Node::new(kernel, position, passing), passing, window }
    }

    /// What holds with no search.
    pub fn first_proof(&self) -> Proof {
        let (position, node, margin) = (&self.position, &self.node, self.position.margin());
        let best = position.placements().iter().next();
        if best.is_none() && position.after(Move::Pass).is_finished() {
            let best = (!position.is_finished()).then_some(Move::Pass);
            return Proof { lower: margin, upper: margin, best, nodes: 0 };
        }
        let (lower, upper) = (margin - node.them.ceiling(), margin + node.us.ceiling());
        if position.passes() > 0 && self.passing.allows(position) {
            return Proof { lower: margin, upper, best: Some(Move::Pass), nodes: 0 };
        }
        Proof { lower, upper, best: Some(best.into()), nodes: 0 }
    }

    pub fn next_target(&self, proof: &Proof) -> Option<i32> {
        proof.next_target(&self.window)
    }

    /// Narrows the shared proof, a square at a time from a draw. Tests far from the margin are
    /// cheap, and fill the tables for the two costly ones on either side of it.
    pub fn narrow<K: Kernel>(&self, mut worker: Worker<'_, K>) {
        let (watch, margin) = (&worker.shared.watch, self.position.margin());
        while !worker.must_stop()
            && let Some(target) = self.next_target(&watch.proof())
        {
            let test = Test {
                target: target - margin,
                killer: None,
                node_type: NodeType::Root,
                position: &self.position,
            };

            match worker.test(&self.node, test) {
                Ok(verdict) if verdict.value >= test.target => {
                    watch.raise_lower(margin + verdict.value, verdict.best.into());
                }
                Ok(verdict) => watch.cut_upper(margin + verdict.value),
                Err(_) => {}
            }
        }
        worker.shared.finished.store(true, Relaxed);
    }
}
