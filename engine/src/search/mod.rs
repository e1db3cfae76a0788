//! Selective alpha-beta search on the network's evaluation.

pub mod bench;
mod depth;
mod history;
mod history_keys;
mod move_picker;
mod node;
mod root;
mod searcher;
mod table;
mod tuning;
mod window;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread;

use kado_rules::simd::{Kernel, Simd};
use kado_rules::{Move, Placement, Position, with_kernel};
use rand::{Rng, RngExt};
use web_time::Instant;

use depth::Depth;
use searcher::{Searcher, Worker};
use table::Table;
pub use tuning::Tuning;

use crate::network::evaluator::Evaluator;
use crate::network::logit::Logit;
use crate::{Budget, Network, Score, Stop};

/// A move with its searched score.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rated {
    /// The move.
    pub mv: Move,
    /// For the side that makes it.
    pub score: Score,
    /// The expected play, beginning with the move.
    pub line: Vec<Move>,
}

impl Rated {
    fn new(mv: Move, score: Score) -> Self {
        Self { mv, score, line: vec![mv] }
    }
}

/// What a search has found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Progress {
    /// The best moves, best first.
    pub best: Vec<Rated>,
    /// The last depth finished, in plies.
    pub depth: u32,
    /// The calls of the network: to evaluate a position, or to rank its moves.
    pub nodes: u64,
}

/// A move of the root, with its ordering score.
#[derive(Clone, Copy, Debug)]
struct Candidate {
    placement: Placement,
    ordering_score: Logit,
}

/// A position to search, and the moves to choose among.
#[derive(Clone, Debug)]
pub struct Root {
    position: Position,
    /// In the policy's order. There is none if the side is blocked.
    candidates: Vec<Candidate>,
    lines: usize,
}

impl Root {
    /// `MultiPV`: asks for the exact scores of the best `lines` moves, not just of one.
    #[must_use]
    pub fn with_lines(self, lines: usize) -> Self {
        Self { lines: lines.clamp(1, self.candidates.len().max(1)), ..self }
    }

    /// Keeps only the placements that are `wanted`, unless none is.
    #[must_use]
    pub fn preferring(mut self, mut wanted: impl FnMut(Placement) -> bool) -> Self {
        if self.placements().any(&mut wanted) {
            self.candidates.retain(|candidate| wanted(candidate.placement));
        }
        self
    }

    /// Puts `moves` first, in their order, each with the best ordering score.
    #[must_use]
    pub fn promoting(mut self, moves: &[Placement]) -> Self {
        let most = self.candidates.first().map_or(Logit(0), |first| first.ordering_score);
        let rank = |it: &Candidate| moves.iter().position(|&promoted| promoted == it.placement);
        self.candidates.sort_by_key(|candidate| rank(candidate).unwrap_or(moves.len()));
        for candidate in self.candidates.iter_mut().take_while(|it| rank(it).is_some()) {
            candidate.ordering_score = most;
        }
        self
    }

    /// Keeps only the first `moves` placements.
    #[must_use]
    pub fn truncated(mut self, moves: usize) -> Self {
        self.candidates.truncate(moves.max(1));
        self
    }

    /// Reorders the moves as if drawn from the policy one by one, at this temperature.
    #[must_use]
    pub fn shuffled(mut self, temperature: f32, rng: &mut impl Rng) -> Self {
        for candidate in &mut self.candidates {
            let gumbel = -libm::logf(-libm::logf(rng.random_range(f32::MIN_POSITIVE..1.0)));
            candidate.ordering_score += Logit::from_nats(gumbel * temperature);
        }
        self.candidates.sort_by_key(|candidate| candidate.ordering_score.best_first());
        self
    }

    /// The placements, the most promising first.
    pub fn placements(&self) -> impl ExactSizeIterator<Item = Placement> {
        self.candidates.iter().map(|candidate| candidate.placement)
    }

    /// The placements with the policy's probabilities, the likeliest first.
    pub fn probabilities(&self) -> Vec<(Placement, f32)> {
        let most = self.candidates.first().map_or(Logit(0), |first| first.ordering_score);
        let odds = |candidate: &Candidate| libm::expf((candidate.ordering_score - most).nats());
        let total: f32 = self.candidates.iter().map(odds).sum();
        self.candidates
            .iter()
            .map(|candidate| (candidate.placement, odds(candidate) / total))
            .collect()
    }
}

/// The search, with the memory that it keeps from move to move.
pub struct Search {
    /// The constants in use.
    pub tuning: Tuning,
    /// The kernel in use.
    pub simd: Simd,
    table: Table,
    worker: Worker,
    /// One for each further thread.
    helpers: Vec<Worker>,
}

impl Search {
    /// A search on `threads` threads, with a table of `table_bytes`.
    pub fn new(network: &Arc<Network>, table_bytes: usize, threads: usize) -> Self {
        let evaluator = Evaluator::new(Arc::clone(network));
        Self {
            tuning: Tuning::of(network),
            simd: Simd::selected(),
            table: Table::new(table_bytes),
            helpers: (1..threads).map(|_| Worker::new(evaluator.for_another_thread())).collect(),
            worker: Worker::new(evaluator),
        }
    }

    /// Forgets every earlier search.
    pub fn clear(&mut self) {
        self.table.clear();
        for worker in self.helpers.iter_mut().chain([&mut self.worker]) {
            worker.histories.clear();
        }
    }

    /// The worth of `position` to the side to move, without search.
    pub fn evaluate(&mut self, position: &Position) -> Score {
        with_kernel!(self.simd, |kernel| self.worker.evaluator.evaluate(kernel, position)).score()
    }

    /// The root for choosing the best of all the moves of `position`, which must be unfinished.
    pub fn root(&mut self, position: &Position) -> Root {
        let ranking =
            with_kernel!(self.simd, |kernel| self.worker.evaluator.rank(kernel, position));
        let candidates = ranking
            .sorted()
            .map(|(placement, ordering_score)| Candidate { placement, ordering_score });
        Root { position: *position, candidates: candidates.collect(), lines: 1 }
    }

    /// Searches ever deeper until the budget is spent or `report`, which hears of each finished
    /// depth, says to stop. The result has at least one move, whatever the budget.
    pub fn run(
        &mut self,
        root: &Root,
        budget: &Budget,
        mut report: impl FnMut(&Progress) -> ControlFlow<()>,
    ) -> Progress {
        self.table.begin_search(self.most_nodes(budget));
        let mut progress =
            with_kernel!(self.simd, |kernel| self.run_threads(kernel, root, budget, &mut report));
        if progress.best.is_empty() {
            let mv = Move::from(root.placements().next());
            progress.best.push(Rated::new(mv, -self.evaluate(&root.position.after(mv))));
        }
        progress
    }

    /// About the most nodes that `budget` allows, on a fast machine.
    fn most_nodes(&self, budget: &Budget) -> u64 {
        const NODES_PER_MILLISECOND: u64 = 300;
        let rate = NODES_PER_MILLISECOND * (1 + self.helpers.len() as u64);
        let time = budget.deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let timed = time.map(|time| rate.saturating_mul(time.as_millis() as u64));
        timed.into_iter().chain(budget.nodes).min().unwrap_or(u64::MAX)
    }

    /// Lazy SMP: helpers search the same root, out of step, and help only through the table and
    /// the policy cache.
    fn run_threads<K: Kernel>(
        &mut self,
        kernel: K,
        root: &Root,
        budget: &Budget,
        report: &mut dyn FnMut(&Progress) -> ControlFlow<()>,
    ) -> Progress {
        let Self { table, tuning, worker, helpers, .. } = self;
        let (table, tuning, threads) = (&*table, &*tuning, helpers.len() + 1);
        let budget =
            &Budget { nodes: budget.nodes.map(|nodes| nodes / threads as u64), ..budget.clone() };
        let helper_budget = &Budget { stop: Stop::new(), ..budget.clone() };
        thread::scope(|scope| {
            let helpers = helpers.iter_mut().enumerate().filter_map(|(i, worker)| {
                let first_depth = Depth::PLY + Depth::plies(i as i32 + 1) / threads as i32;
                let help = move || {
                    let mut searcher = Searcher::new(kernel, table, tuning, worker, helper_budget);
                    searcher.deepen(root, first_depth, &mut |_| ControlFlow::Continue(())).nodes
                };
                // A thread that the system refuses costs only its help.
                thread::Builder::new().spawn_scoped(scope, help).ok()
            });
            let helpers: Vec<_> = helpers.collect();
            let mut progress = Searcher::new(kernel, table, tuning, worker, budget).deepen(
                root,
                Depth::PLY,
                report,
            );
            helper_budget.stop.stop();
            progress.nodes +=
                helpers.into_iter().filter_map(|helper| helper.join().ok()).sum::<u64>();
            progress
        })
    }
}
