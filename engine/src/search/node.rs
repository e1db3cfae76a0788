//! One node of principal-variation search, with fractional depth.

use arrayvec::ArrayVec;
use kado_rules::simd::Kernel;
use kado_rules::{Move, Placement, Position};

use super::table::{Bound, Entry, Table};
use super::tuning::{PLY, Tuning};
use crate::appraiser::{Appraisal, Appraiser};
use crate::key::Key;
use crate::network::ranking::LEADERS;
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

/// A move, and how promising it looks, as a logit.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub placement: Placement,
    pub promise: i32,
}

/// No node below the root looks at more moves than this.
const MAX_WIDTH: usize = 96;
/// The clock is read once in this many visits: every few tens of microseconds.
const VISITS_PER_POLL: u32 = 16;

/// One thread's search.
pub struct Searcher<'a, K> {
    pub kernel: K,
    pub table: &'a Table,
    pub tuning: &'a Tuning,
    pub appraiser: &'a mut Appraiser,
    budget: &'a Budget,
    /// The calls of the network: to evaluate a position, or to rank its moves.
    pub nodes: u64,
    visits: u32,
    /// By the number of pieces on the board, the last two moves that refuted something.
    killers: [[Option<Placement>; 2]; 43],
}

impl<'a, K: Kernel> Searcher<'a, K> {
    pub fn new(
        kernel: K,
        table: &'a Table,
        tuning: &'a Tuning,
        appraiser: &'a mut Appraiser,
        budget: &'a Budget,
    ) -> Self {
        Self {
            kernel,
            table,
            tuning,
            appraiser,
            budget,
            nodes: 0,
            visits: 0,
            killers: [[None; 2]; 43],
        }
    }

    /// The score of `position`, or a bound on it if that lies outside the window.
    fn search(&mut self, position: &Position, depth: i32, window: Window) -> Result<Score, Spent> {
        self.kernel.outlined(
            #[inline(always)]
            || {
                let key = Key::of(position);
                let known = self.recall(position, key)?;
                if known.depth == Entry::FINISHED || depth <= 0 {
                    return Ok(known.estimate());
                }
                if window.is_open() {
                    return self.expand(position, key, known, depth, window);
                }
                if known.depth >= depth
                    && (known.is_at_least(window.beta) || known.is_at_most(window.alpha))
                {
                    return Ok(known.score);
                }
                let estimate = known.estimate();
                if estimate >= window.beta + self.tuning.margin_above(depth) {
                    return Ok(estimate - (estimate.0 - window.beta.0) * self.tuning.doubt / 64);
                }
                if estimate <= window.alpha - self.tuning.margin_below(depth) {
                    return Ok(estimate);
                }
                self.expand(position, key, known, depth, window)
            },
        )
    }

    /// What the table knows of `position`, after evaluating it if that is nothing.
    #[inline(always)]
    fn recall(&mut self, position: &Position, key: Key) -> Result<Entry, Spent> {
        self.visits = self.visits.wrapping_add(1);
        if self.visits.is_multiple_of(VISITS_PER_POLL) && self.budget.is_spent(self.nodes) {
            return Err(Spent);
        }
        if let Some(entry) = self.table.get(key) {
            return Ok(entry);
        }
        if self.budget.nodes.is_some_and(|limit| self.nodes >= limit) {
            return Err(Spent);
        }
        self.nodes += 1;
        let (score, bound, depth) = match self.appraiser.evaluate(self.kernel, position) {
            Appraisal::Finished(score) => (score, Bound::Exact, Entry::FINISHED),
            Appraisal::Estimate(score) => (score + self.tuning.tempo, Bound::None, 0),
        };
        let entry = Entry { evaluation: score, score, bound, depth, best: None };
        self.table.put(key, entry);
        Ok(entry)
    }

    /// Searches the remembered move and then the candidates, until one reaches beta.
    #[inline(always)]
    fn expand(
        &mut self,
        position: &Position,
        key: Key,
        known: Entry,
        depth: i32,
        window: Window,
    ) -> Result<Score, Spent> {
        let remembered =
            known.best.filter(|&placement| position.check_placement(placement).is_ok());
        let (mut score, mut best) = (-Score::INFINITY, remembered);
        if let Some(placement) = remembered {
            score = self.search_move(position, placement.into(), depth, window)?;
        }
        if score < window.beta {
            let candidates = self.candidates(position, key, depth, remembered)?;
            let most_promise = candidates.first().map_or(0, |first| first.promise);
            for (rank, candidate) in (usize::from(remembered.is_some())..).zip(&candidates) {
                let window = Window { alpha: window.alpha.max(score), ..window };
                let found = if rank == 0 {
                    self.search_move(position, candidate.placement.into(), depth, window)?
                } else {
                    let gap = most_promise - candidate.promise;
                    let reduction = self.tuning.reduction(depth, rank, gap, window.is_open());
                    if reduction > depth + self.tuning.hopeless_reduction {
                        break;
                    }
                    self.search_late_move(position, candidate.placement, depth, reduction, window)?
                };
                score = score.max(found);
                if found > window.alpha {
                    best = Some(candidate.placement);
                }
                if score >= window.beta {
                    self.remember_killer(position, candidate.placement);
                    break;
                }
            }
            if remembered.is_none() && candidates.is_empty() {
                score = self.search_move(position, Move::Pass, depth + PLY, window)?;
            }
        }
        let bound = match score {
            _ if score >= window.beta => Bound::Lower,
            _ if score <= window.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        self.table.put(key, Entry { score, bound, depth, best, ..known });
        Ok(score)
    }

    /// The mover's score after `mv`, which takes up one ply of `depth`.
    #[inline(always)]
    pub fn search_move(
        &mut self,
        position: &Position,
        mv: Move,
        depth: i32,
        window: Window,
    ) -> Result<Score, Spent> {
        Ok(-self.search(&position.after_on(self.kernel, mv), depth - PLY, window.for_opponent())?)
    }

    /// Like [`Searcher::search_move`], for a move that is expected not to beat alpha: it gets the
    /// full depth and window only as it shows otherwise.
    #[inline(always)]
    pub fn search_late_move(
        &mut self,
        position: &Position,
        placement: Placement,
        depth: i32,
        reduction: i32,
        window: Window,
    ) -> Result<Score, Spent> {
        let child = position.after_on(self.kernel, placement.into());
        let probe = Window::above(window.alpha).for_opponent();
        let mut score = -self.search(&child, depth - PLY - reduction, probe)?;
        let halfway = depth - PLY - reduction / 2;
        if score > window.alpha && reduction > self.tuning.halved_reduction && halfway > 0 {
            score = -self.search(&child, halfway, probe)?;
        }
        if score > window.alpha && reduction > 0 && depth > PLY {
            score = -self.search(&child, depth - PLY, probe)?;
        }
        if score > window.alpha && score < window.beta && depth > PLY {
            score = -self.search(&child, depth - PLY, window.for_opponent())?;
        }
        Ok(score)
    }

    /// The moves worth a look at this depth, other than `searched`, the most promising first.
    #[inline(always)]
    fn candidates(
        &mut self,
        position: &Position,
        key: Key,
        depth: i32,
        searched: Option<Placement>,
    ) -> Result<ArrayVec<Candidate, MAX_WIDTH>, Spent> {
        self.nodes += 1;
        let killers = self.killers[position.pieces_placed()];
        let mut candidates = ArrayVec::<Candidate, MAX_WIDTH>::new();
        let width = self.tuning.width(depth).min(MAX_WIDTH - killers.len());
        let mut ranking = if width <= LEADERS {
            self.appraiser.leaders(self.kernel, position, key).iter()
        } else {
            self.appraiser.rank(self.kernel, position).best_first()
        };
        let (mut least, mut last) = (i32::MIN, 0);
        for _ in 0..width {
            let Some((placement, logit)) = ranking.next().filter(|&(_, logit)| logit >= least)
            else {
                break;
            };
            last = logit;
            least = least.max(logit - self.tuning.widest_gap(depth));
            if Some(placement) != searched {
                let bonus =
                    if killers.contains(&Some(placement)) { self.tuning.killer_bonus } else { 0 };
                self.kernel.prefetch(
                    &self.table.bucket(Key::of(&position.after_on(self.kernel, placement.into())))
                        [0],
                );
                candidates.push(Candidate { placement, promise: logit + bonus });
            }
        }
        for placement in killers.into_iter().flatten() {
            let listed = Some(placement) == searched
                || candidates.iter().any(|candidate| candidate.placement == placement);
            if !listed && position.check_placement(placement).is_ok() {
                candidates.push(Candidate { placement, promise: last + self.tuning.killer_bonus });
            }
        }
        if depth > self.tuning.reorder_depth {
            for candidate in &mut candidates {
                candidate.promise += self.promise_of_result(position, candidate.placement)?;
            }
        }
        candidates.sort_unstable_by_key(|candidate| (-candidate.promise, candidate.placement));
        Ok(candidates)
    }

    /// What is known of the position after `placement`, as a logit.
    #[inline(always)]
    pub fn promise_of_result(
        &mut self,
        position: &Position,
        placement: Placement,
    ) -> Result<i32, Spent> {
        let score = self.search_move(position, placement.into(), 0, Window::above(Score(0)))?;
        Ok(score.0 * self.tuning.logit_per_square / Score::SQUARE.0)
    }

    #[inline(always)]
    fn remember_killer(&mut self, position: &Position, placement: Placement) {
        let killers = &mut self.killers[position.pieces_placed()];
        if killers[0] != Some(placement) {
            *killers = [Some(placement), killers[0]];
        }
    }
}
