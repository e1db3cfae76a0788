//! Principal-variation search below the root, with fractional depth.

use kado_rules::Move;
use kado_rules::simd::Kernel;

use super::history::Experience;
use super::history_keys::{PositionCues, position_cues};
use super::node::Node;
use super::table::{Bound, Entry, Table};
use super::tuning::{PLY, Tuning};
use crate::network::evaluator::{Evaluation, Evaluator};
use crate::{Budget, Score};

/// The budget ran out, and the score of the node is unknown.
#[derive(Debug)]
pub struct Spent;

/// The scores that matter to a node's parent lie strictly between these two.
#[derive(Clone, Copy, Debug)]
pub struct Window {
    pub alpha: Score,
    pub beta: Score,
}

impl Window {
    /// The window that only asks whether a score beats `alpha`.
    pub fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// Whether an exact score is wanted, as on the principal variation.
    pub fn is_open(self) -> bool {
        self.beta > self.alpha + 1
    }

    fn for_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// The clock is read once in this many visits: every few tens of microseconds.
const VISITS_PER_POLL: u32 = 16;

/// What a thread keeps from one search to the next.
pub struct Worker {
    pub evaluator: Evaluator,
    pub experience: Experience,
}

impl Worker {
    pub fn new(evaluator: Evaluator) -> Self {
        Self { evaluator, experience: Experience::new() }
    }
}

/// One thread's search.
pub struct Searcher<'a, K> {
    pub kernel: K,
    pub table: &'a Table,
    pub tuning: &'a Tuning,
    pub evaluator: &'a mut Evaluator,
    pub experience: &'a mut Experience,
    budget: &'a Budget,
    /// The calls of the network: to evaluate a position, or to rank its moves.
    pub nodes: u64,
    visits: u32,
}

impl<'a, K: Kernel> Searcher<'a, K> {
    pub fn new(
        kernel: K,
        table: &'a Table,
        tuning: &'a Tuning,
        Worker { evaluator, experience }: &'a mut Worker,
        budget: &'a Budget,
    ) -> Self {
        Self { kernel, table, tuning, evaluator, experience, budget, nodes: 0, visits: 0 }
    }

    /// The score of `node`, or a bound on it if that lies outside the window.
    fn search(&mut self, node: &Node, depth: i32, window: Window) -> Result<Score, Spent> {
        self.kernel.outlined(
            #[inline(always)]
            || {
                let known = self.recall(node)?;
                if known.depth == Entry::FINISHED {
                    return Ok(known.score);
                }
                let cues = position_cues(node);
                let correction = self.experience.positions.forecast(cues) * self.tuning.trust / 64;
                let estimate =
                    Entry { evaluation: known.evaluation + correction, ..known }.estimate();
                if depth <= 0 {
                    return Ok(estimate);
                }
                if !window.is_open() {
                    if known.depth >= depth
                        && (known.is_at_least(window.beta) || known.is_at_most(window.alpha))
                    {
                        return Ok(known.score);
                    }
                    if estimate >= window.beta + self.tuning.margin_above(depth) {
                        return Ok(estimate - (estimate.0 - window.beta.0) * self.tuning.doubt / 64);
                    }
                    if estimate <= window.alpha - self.tuning.margin_below(depth) {
                        return Ok(estimate);
                    }
                }
                let found = self.expand(node, known, depth, window)?;
                self.table.put(node.key, found);
                self.learn_from_search(cues, found);
                Ok(found.score)
            },
        )
    }

    /// What the table knows of `node`, after evaluating it if that is nothing.
    #[inline(always)]
    fn recall(&mut self, node: &Node) -> Result<Entry, Spent> {
        self.visits = self.visits.wrapping_add(1);
        if self.visits.is_multiple_of(VISITS_PER_POLL) && self.budget.is_spent(self.nodes) {
            return Err(Spent);
        }
        match self.table.get(node.key) {
            Some(entry) => Ok(entry),
            None => self.evaluate(node),
        }
    }

    /// Evaluates `node`, and puts it in the table.
    #[inline(always)]
    pub fn evaluate(&mut self, node: &Node) -> Result<Entry, Spent> {
        if self.budget.nodes.is_some_and(|limit| self.nodes >= limit) {
            return Err(Spent);
        }
        self.nodes += 1;
        let (score, bound, depth) = match self.evaluator.evaluate(self.kernel, &node.position) {
            Evaluation::Finished(score) => (score, Bound::Exact, Entry::FINISHED),
            Evaluation::Estimate(score) => (score + self.tuning.tempo, Bound::None, 0),
        };
        let entry = Entry { evaluation: score, score, bound, depth, best: None };
        self.table.put(node.key, entry);
        Ok(entry)
    }

    /// Learns how far the evaluation was from the score that was `found`, if that shows it.
    #[inline(always)]
    fn learn_from_search(&mut self, cues: PositionCues, found: Entry) {
        let forecaster = &mut self.experience.positions;
        let expected = found.evaluation + forecaster.forecast(cues);
        if found.is_at_least(expected) || found.is_at_most(expected) {
            let Tuning { position_rate, position_decay, .. } = *self.tuning;
            forecaster.learn(cues, found.score.0 - expected.0, position_rate, position_decay);
        }
    }

    /// Searches the remembered move and then the prospects, until one reaches beta.
    #[inline(always)]
    fn expand(
        &mut self,
        node: &Node,
        known: Entry,
        depth: i32,
        window: Window,
    ) -> Result<Entry, Spent> {
        let remembered =
            known.best.filter(|&placement| node.position.check_placement(placement).is_ok());
        let (mut score, mut best) = (-Score::INFINITY, remembered);
        if let Some(placement) = remembered {
            score = self.search_move(&node.after(self.kernel, placement.into()), depth, window)?;
        }
        if score < window.beta {
            let prospects = self.prospects(node, known.evaluation, depth, remembered)?;
            let most_promise = prospects.first().map_or(0, |first| first.promise);
            for (rank, prospect) in (usize::from(remembered.is_some())..).zip(&prospects) {
                let window = Window { alpha: window.alpha.max(score), ..window };
                let gap = most_promise - prospect.promise;
                let reduction = self.tuning.reduction(depth, rank, gap, window.is_open());
                if reduction > depth + self.tuning.hopeless_reduction {
                    break;
                }
                let child = self.child(node, known.evaluation, prospect)?;
                let found = if rank == 0 {
                    self.search_move(&child, depth, window)?
                } else {
                    self.search_late_move(&child, depth, reduction, window)?
                };
                score = score.max(found);
                if found > window.alpha {
                    best = Some(prospect.placement);
                }
                if score >= window.beta {
                    break;
                }
            }
            if remembered.is_none() && prospects.is_empty() {
                score =
                    self.search_move(&node.after(self.kernel, Move::Pass), depth + PLY, window)?;
            }
        }
        let bound = match score {
            _ if score >= window.beta => Bound::Lower,
            _ if score <= window.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        Ok(Entry { score, bound, depth, best, ..known })
    }

    /// The score of the move to `child`, which takes up one ply of `depth`.
    #[inline(always)]
    pub fn search_move(
        &mut self,
        child: &Node,
        depth: i32,
        window: Window,
    ) -> Result<Score, Spent> {
        Ok(-self.search(child, depth - PLY, window.for_opponent())?)
    }

    /// Like [`Searcher::search_move`], for a move that is expected not to beat alpha: it gets the
    /// full depth and window only as it shows otherwise.
    #[inline(always)]
    pub fn search_late_move(
        &mut self,
        child: &Node,
        depth: i32,
        reduction: i32,
        window: Window,
    ) -> Result<Score, Spent> {
        let probe = Window::above(window.alpha);
        let mut score = self.search_move(child, depth - reduction, probe)?;
        let halfway = depth - reduction / 2;
        if score > window.alpha && reduction > self.tuning.halved_reduction && halfway > PLY {
            score = self.search_move(child, halfway, probe)?;
        }
        if score > window.alpha && reduction > 0 && depth > PLY {
            score = self.search_move(child, depth, probe)?;
        }
        if score > window.alpha && score < window.beta && depth > PLY {
            score = self.search_move(child, depth, window)?;
        }
        Ok(score)
    }
}
