//! How a review spends its pool: on proofs from the end of the game backward, and then on searches
//! of the positions where an error would matter most.

use std::ops::ControlFlow;

use kado_rules::Move;
use kado_search::Method;

use super::course::{Alternative, Course, Turn};
use super::pool::Pool;
use super::turning_point::Trials;
use crate::play::analysis::logistic;
use crate::play::prover::{Prover, passing_under};
use crate::solver::{self, Goal, Proof};
use crate::{Analysis, Engine, Limits, Line, Stop};

/// The shares of the pool that may go to exact margins, and then to the outcomes before those.
const PROOF_SHARES: [(Goal, f32); 2] = [(Goal::Margin, 0.15), (Goal::Outcome, 0.2)];
/// A position's first search has this fraction of an average position's nodes. Each later one
/// doubles the nodes that it has had.
const FIRST_SEARCH: u64 = 12;
/// By so many squares the search must prefer its move to one that is proven to win.
const CLEARLY_BETTER: f32 = 2.0;
/// The weight of a position whose alternatives all look worse than the move played. A search may
/// have missed a good one altogether.
const LEAST_WEIGHT: f32 = 0.3;
/// The weight that is added, at most, to a position on which the turning point depends.
const TURNING_WEIGHT: f32 = 8.0;
/// The trials by which those positions are found.
const TRIALS: usize = 48;

impl Engine {
    /// Fills in `course`, unless it is stopped. `progress` hears the share that is done.
    pub(super) fn study(
        &mut self,
        course: &mut Course,
        limits: &Limits,
        stop: &Stop,
        progress: &mut dyn FnMut(f32),
    ) {
        self.fit_tables(&Limits::default());
        let mut pool = Pool::new(course, &self.limits_at_level(limits), stop);
        for (goal, share) in PROOF_SHARES {
            self.prove_backward(course, goal, &mut pool, share);
            progress(pool.used());
        }
        // Under a time limit, a fast machine searches more nodes than were expected.
        self.search.reserve(pool.nodes_in_all.saturating_mul(2));
        for turn in course.turns.iter_mut().rev().filter(|turn| !turn.is_exhausted) {
            self.search_others(turn, &mut pool);
            progress(pool.used());
        }
        let trials = Trials::new(course, TRIALS);
        while !pool.is_empty()
            && let Some(ply) = most_in_doubt(course, &trials)
        {
            self.search_others(&mut course.turns[ply], &mut pool);
            progress(pool.used());
        }
    }

    /// Settles `goal` for one position after another from the end, as far as this share of the
    /// pool goes. Each proof finds that of the move played in the solver's tables.
    fn prove_backward(&mut self, course: &mut Course, goal: Goal, pool: &mut Pool, share: f32) {
        let initial = &course.turns[0].position;
        let effort = pool.effort(initial, share);
        let mut prover = Prover::new(&mut self.solver, passing_under(initial.rules()), &effort, 0);
        // Once a proof is out of reach, those of earlier positions are too.
        let mut is_in_reach = true;
        for ply in (0..course.turns.len()).rev() {
            let (earlier, later) = course.turns.split_at_mut(ply + 1);
            let turn = &mut earlier[ply];
            let next = later.first_mut().filter(|_| turn.counts_played);
            turn.take_evident_bounds(next.as_deref());
            if !is_in_reach || turn.settles(goal) {
                continue;
            }
            let is_affordable = effort.affords(solver::estimated_nodes(&turn.position, goal));
            if is_affordable {
                let proof = prover.solve(&turn.position, goal);
                turn.take_proof(&proof, next, &mut prover);
            }
            is_in_reach = turn.settles(goal);
        }
        pool.charge(prover.nodes());
    }

    /// Finds the best of the moves that were not played, with as many nodes again as it has had.
    fn search_others(&mut self, turn: &mut Turn, pool: &mut Pool) {
        let position = &{ turn.position };
        let known = self.known_lines(position, &turn.others);
        let evidence = self.book.as_ref().and_then(|book| book.evidence(position));
        let root = self.search.root(position);
        let is_wanted = |placement| turn.others.contains(&Move::Place(placement));
        let can_search =
            root.placements().any(is_wanted) || !position.can_place(position.to_move());
        if !can_search || known.iter().any(|line| line.from_book) {
            turn.take_line(known.into_iter().max_by(|a, b| a.margin.total_cmp(&b.margin)));
            (turn.nodes, turn.is_exhausted) = (evidence.map_or(u64::MAX, |it| it.effort), true);
            return;
        }
        let root = root.preferring(is_wanted).with_ties_broken(&mut self.rng);
        let wanted = turn.nodes.max(pool.nodes_each / FIRST_SEARCH).max(1);
        // A loss is a difference between two positions' margins, so one search should give both. The
        // graph search is also the one that takes up its earlier work without repeating any.
        let method = self.forced_method.unwrap_or(Method::Graph);
        let budget = pool.budget(wanted);
        let found = self.search.run(&root, method, &budget, &mut |_| ControlFlow::Continue(()));
        pool.charge(found.nodes);
        // A search that ends early has reached the end of the game, or of the pool. In the second
        // case it may know less than the one before.
        turn.is_exhausted = found.nodes <= wanted / 2;
        if turn.alternative.is_none() || !(turn.is_exhausted && pool.is_empty()) {
            turn.take_line(Analysis::new(position, &found, &known, 1).lines.pop());
        }
        turn.nodes += found.nodes;
    }
}

impl Turn {
    fn settles(&self, goal: Goal) -> bool {
        if goal == Goal::Margin { self.is_exact() } else { self.outcome().is_some() }
    }

    /// Takes the bounds that need no search: those of the move played, which leads to `next`, and
    /// of a pass that ends the game.
    fn take_evident_bounds(&mut self, next: Option<&Self>) {
        if let Some(next) = next {
            self.lower = self.lower.max(-next.upper);
            if self.others.is_empty() {
                self.upper = self.upper.min(-next.lower);
            }
        }
        if let Some(closing) = Line::closing_pass(&self.position) {
            self.lower = self.lower.max(closing.margin as i32);
        }
    }

    /// Takes in `proof`. The move played leads to `next`, if it counts.
    fn take_proof(&mut self, proof: &Proof, next: Option<&mut Self>, prover: &mut Prover<'_>) {
        let known = self.lower;
        (self.lower, self.upper) = (known.max(proof.lower), self.upper.min(proof.upper));
        let played = next.map(|next| {
            next.lower = next.lower.max(-self.upper);
            -next.upper
        });
        let beats_played = played.is_none_or(|least| proof.lower > least);
        let better = proof.best.filter(|&best| beats_played && Some(best) != self.played);
        if self.is_exact() && (better.is_some() || played == Some(self.lower)) {
            let line = better.map(|_| prover.best_line(&self.position, proof));
            self.alternative = line.map(|line| Alternative { margin: proof.lower as f32, line });
            self.is_exhausted = true;
        } else if known <= 0 && proof.lower > 0 {
            self.winning = better;
        }
    }

    /// Takes the search's best line as the alternative. A move that is proven to win gives way only
    /// to one that the search clearly prefers.
    fn take_line(&mut self, best: Option<Line>) {
        let least = self.lower as f32;
        let is_trusted =
            |mv| best.as_ref().is_some_and(|it| it.mv == mv || it.margin >= least + CLEARLY_BETTER);
        self.alternative = match self.winning {
            Some(mv) if !is_trusted(mv) => Some(Alternative { margin: least, line: vec![mv] }),
            _ => best.map(|Line { margin, line, .. }| Alternative { margin, line }),
        };
    }
}

/// The position whose next search is expected to remove the most error for its nodes.
fn most_in_doubt(course: &Course, trials: &Trials) -> Option<usize> {
    let margins = course.margins();
    let mut weights: Vec<f32> =
        (0..margins.len()).map(|ply| weight(course, ply, &margins)).collect();
    // No search removes a doubt that only a further proof would.
    for (ply, share) in trials.shares(course, 0).into_iter().enumerate().skip(1) {
        // A move's loss rests on its alternative, and on the one that gives the next position its
        // value.
        let source = (ply..margins.len()).find(|&later| !course.is_played_best(later, &margins));
        for decisive in [ply - 1, source.unwrap_or(ply)] {
            weights[decisive] += TURNING_WEIGHT * 4.0 * share * (1.0 - share);
        }
    }
    let open = course.turns.iter().enumerate().filter(|(_, turn)| !turn.is_exhausted);
    let gains =
        open.map(|(ply, turn)| (ply, weights[ply] * turn.error().powi(2) / turn.nodes as f32));
    gains.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(ply, _)| ply)
}

/// About the chance that the alternative at `ply` is better than the move played, and so counts.
fn weight(course: &Course, ply: usize, margins: &[f32]) -> f32 {
    let turn = &course.turns[ply];
    match &turn.alternative {
        Some(other) if turn.counts_played && !turn.is_exact() => {
            logistic((other.margin + margins[ply + 1]) / turn.error()).max(LEAST_WEIGHT)
        }
        _ => 1.0,
    }
}
