//! Which move to try first. Nothing here can change a result, only its cost.
//!
//! The move wanted is not the strongest but the one with the shortest proof: any that is good
//! enough, and leaves the opponent little reach. The weights are tuned on node counts, in units of
//! which one square of evaluation is worth 32.

use std::sync::Arc;

use kado_rules::simd::{Kernel, Plane};
use kado_rules::{CellSet, Placement, Position};

use super::history::History;
use super::node::Node;
use super::shallow_search::ShallowSearch;
use super::test::{NodeType, Test};
use crate::network::logit::Logit;
use crate::{Budget, Network, Score};

/// The least [`breadth`] at which it pays to play out the leading moves.
const LOOK_AHEAD_FROM: usize = 30;
/// The least [`breadth`] at which it pays to ask the network.
const NETWORK_FROM: usize = 56;
/// The least [`breadth`] for each ply that the network looks past a leading move.
const DEEPER_FROM: [usize; 4] = [76, 80, 84, 88];
/// Puts the moves that a stage of the ordering has picked before all that it has not.
const PICKED: i32 = 10_000;

/// A move in a list.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScoredMove {
    pub placement: Placement,
    /// The ordering score: the greater, the sooner the move is tried.
    pub score: i32,
}

/// One thread's move ordering: static scores, the history, and the network.
pub(super) struct MoveOrdering {
    pub history: History,
    shallow_search: ShallowSearch,
}

impl MoveOrdering {
    pub fn new(network: &Arc<Network>) -> Self {
        Self { history: History::new(), shallow_search: ShallowSearch::new(network) }
    }

    /// Rates `moves`, with more care in a broader node, and swaps the best to the front. Returns
    /// how often it asked the network.
    #[inline(always)]
    pub fn rate<K: Kernel>(
        &mut self,
        kernel: K,
        node: &Node,
        test: &Test,
        budget: &Budget,
        moves: &mut [ScoredMove],
    ) -> u64 {
        for ScoredMove { placement, score } in &mut *moves {
            *score = footprint_score(kernel, node, *placement)
                + 75 * i32::from(test.killer == Some(*placement))
                + 150 * self.history.get(node.side, *placement) / History::SURE;
        }
        let breadth = breadth(node);
        let asks_network = breadth >= NETWORK_FROM;
        if asks_network {
            self.add_policy(kernel, test.position, moves);
        }
        let top_moves = if breadth < LOOK_AHEAD_FROM {
            0
        } else {
            (3 + breadth.saturating_sub(40) / 4).min(moves.len())
        };
        let pays = |&&least: &&usize| breadth >= least && test.node_type != NodeType::All;
        let depth = DEEPER_FROM.iter().take_while(pays).count();
        for index in 0..top_moves {
            bring_best_forward(&mut moves[index..]);
            let ScoredMove { placement, score } = &mut moves[index];
            *score += PICKED + child_score(&node.after(kernel, *placement));
            if asks_network {
                let child = test.position.after_on(kernel, (*placement).into());
                let window = (-Score::INFINITY, Score::INFINITY);
                *score += lead_score(
                    test,
                    -self.shallow_search.score(kernel, &child, depth, window, budget),
                );
            }
        }
        bring_best_forward(moves);
        std::mem::take(&mut self.shallow_search.network_calls)
    }

    #[inline(always)]
    fn add_policy<K: Kernel>(&mut self, kernel: K, position: &Position, moves: &mut [ScoredMove]) {
        for (placement, logit) in self.shallow_search.top_moves(kernel, position).iter() {
            if let Some(candidate) = moves.iter_mut().find(|it| it.placement == placement) {
                candidate.score += PICKED + 25 * logit.0 / Logit::NAT.0;
            }
        }
    }
}

/// By how much `score` beats the target. Past four squares, more counts half.
#[inline(always)]
fn lead_score(test: &Test, score: Score) -> i32 {
    let lead = score.0 - Score::of_final(test.position.margin() + test.target).0;
    lead - (lead - 4 * Score::SQUARE.0).max(0) / 2
}

/// A measure of how hard a yes is to prove: the nodes double with about every 7.
#[inline(always)]
fn breadth(node: &Node) -> usize {
    node.them.reach.len() + node.contested().len() / 2
}

/// From the cells that `placement` takes, opens and gives up.
#[inline(always)]
fn footprint_score<K: Kernel>(kernel: K, node: &Node, placement: Placement) -> i32 {
    let cells = kernel.load(placement.cells());
    let lost = cells.beside() - cells;
    let opened = cells.diagonal() - lost - cells - kernel.load(node.us.corners);
    25 * i32::from(placement.piece().size())
        + 25 * count(kernel, cells, node.them.corners)
        + 30 * count(kernel, cells, node.them.reach)
        + 10 * count(kernel, opened, node.us.reach)
        - 5 * count(kernel, lost, node.us.corners)
}

#[inline(always)]
fn count<K: Kernel>(kernel: K, cells: K::Plane, among: CellSet) -> i32 {
    (cells & kernel.load(among)).store().len() as i32
}

/// From what is left to either side in `child`, where the opponent is to move.
#[inline(always)]
fn child_score(child: &Node) -> i32 {
    8 * (child.them.hand.squares() - child.us.hand.squares()) - 16 * child.us.reach.len() as i32
}

#[inline(always)]
fn bring_best_forward(moves: &mut [ScoredMove]) {
    let best = (0..moves.len()).min_by_key(|&index| -moves[index].score);
    moves.swap(0, best.unwrap_or(0));
}
