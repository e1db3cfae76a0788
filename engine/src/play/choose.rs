//! Choosing a move: book, then search, then solver.

use std::ops::ControlFlow;
use std::time::Duration;

use kado_rules::{Move, Position};
use web_time::Instant;

use super::{Choice, Level, Request, Stage, mirror};
use crate::search::Root;
use crate::solver::{self, Goal};
use crate::time::Effort;
use crate::{Budget, Engine, Limits, Stop};

impl Engine {
    /// The move for the side to move, within `limits` as counted from now.
    pub fn best_move(&mut self, position: &Position, limits: &Limits) -> Choice {
        self.choose_with(position, &Request::new(*limits))
    }

    /// [`Engine::best_move`] for a [`Request`]. One that names a depth or moves is answered by the
    /// search alone.
    pub fn choose_with(&mut self, position: &Position, request: &Request) -> Choice {
        self.choose_and_log(position, request, Instant::now(), &mut |_| {})
    }

    /// The move for the side to move, within `limits` as counted from `asked_at`.
    pub fn choose(
        &mut self,
        position: &Position,
        limits: &Limits,
        asked_at: Instant,
        stop: &Stop,
    ) -> Choice {
        self.choose_reporting(position, limits, asked_at, stop, |_| {})
    }

    /// Like [`Engine::choose`], and tells `report` the best move so far as it goes, for a caller
    /// that must answer on time even if this thread is held up.
    pub fn choose_reporting(
        &mut self,
        position: &Position,
        limits: &Limits,
        asked_at: Instant,
        stop: &Stop,
        mut report: impl FnMut(Move),
    ) -> Choice {
        self.choose_and_log(position, &Request::new(*limits).stop(stop), asked_at, &mut report)
    }

    fn choose_and_log(
        &mut self,
        position: &Position,
        request: &Request,
        asked_at: Instant,
        report: &mut dyn FnMut(Move),
    ) -> Choice {
        let limits = self.limits_at_level(&request.limits);
        let effort = Effort::new(position, &limits, asked_at, &request.stop);
        let choice = self.decide(position, request, &effort, report);
        let Choice { mv, stage, depth, margin, proven, nodes, .. } = choice;
        let time = asked_at.elapsed();
        tracing::info!(
            "move={mv} stage={stage} depth={depth} margin={margin:+.1}{} nodes={nodes} time={:.3}s",
            if proven { " (proven)" } else { "" },
            time.as_secs_f64()
        );
        Choice { time, ..choice }
    }

    fn decide(
        &mut self,
        position: &Position,
        request: &Request,
        effort: &Effort,
        report: &mut dyn FnMut(Move),
    ) -> Choice {
        if !position.can_place(position.to_move()) {
            return self.pass(position);
        }
        let search_only =
            !self.is_unhandicapped() || request.depth.is_some() || request.moves.is_some();
        if !search_only && let Some(choice) = self.look_up(position, effort) {
            return choice;
        }
        let cost = solver::estimated_nodes(position, Goal::Outcome);
        if search_only || !effort.affords(cost) {
            return self.search_move(position, request, effort, &effort.for_search(), report);
        }
        let searched = self.search_move(
            position,
            request,
            effort,
            &effort.for_search_before_proof(cost),
            report,
        );
        self.prove(position, effort, searched, report)
    }

    fn is_unhandicapped(&self) -> bool {
        self.level.is_none_or(Level::considers_all_moves)
    }

    fn pass(&mut self, position: &Position) -> Choice {
        if position.after(Move::Pass).is_finished() {
            Choice {
                proven: true,
                ..Choice::new(Move::Pass, Stage::Forced, position.margin() as f32)
            }
        } else {
            Choice::new(Move::Pass, Stage::Forced, self.evaluate(position))
        }
    }

    fn look_up(&mut self, position: &Position, effort: &Effort) -> Option<Choice> {
        let book = self.book.as_ref()?;
        let found = book.choose_at_worth(position, effort.in_nodes(), &mut self.rng, |known| {
            mirror::worth(&mut self.search, book, position, known)
        })?;
        let choice = Choice::new(found.mv, Stage::Book, found.margin);
        Some(Choice { depth: found.line.len() as u32, proven: found.proven, ..choice })
    }

    fn search_move(
        &mut self,
        position: &Position,
        request: &Request,
        effort: &Effort,
        budget: &Budget,
        report: &mut dyn FnMut(Move),
    ) -> Choice {
        let root = self.root_moves(position, request);
        report(root.placements().next().into());
        let found = self.search.run(&root, budget, |progress| {
            report(progress.best[0].mv);
            if effort.is_past_soft_limit() || request.is_met_at(progress.depth) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let best = &found.best[0];
        report(best.mv);
        let choice = Choice::new(best.mv, Stage::Search, best.score.margin(position));
        Choice { depth: found.depth, nodes: found.nodes, ..choice }
    }

    fn root_moves(&mut self, position: &Position, request: &Request) -> Root {
        let mut root = request.restrict(self.search.root(position));
        if self.is_unhandicapped() && mirror::is_mirrored(position) {
            root = mirror::keep_breakable(&mut self.search, position, root);
        }
        match self.level {
            Some(level) => level.sample(root, &mut self.rng),
            // A little noise decides between moves that score alike, so that seeds give different games.
            None => root.shuffled(0.05, &mut self.rng),
        }
    }

    /// Proves the outcome and then the margin. The solver's move replaces the search's once it is
    /// proven to win, or its margin is exact.
    fn prove(
        &mut self,
        position: &Position,
        effort: &Effort,
        searched: Choice,
        report: &mut dyn FnMut(Move),
    ) -> Choice {
        let mut choice = searched;
        for goal in [Goal::Outcome, Goal::Margin] {
            let budget = effort.for_solver(searched.nodes, choice.nodes - searched.nodes);
            let proof = self.solver.solve(position, goal, &budget);
            choice.nodes += proof.nodes;
            choice.margin = choice.margin.clamp(proof.lower as f32, proof.upper as f32);
            choice.proven = proof.lower == proof.upper;
            if let Some(mv) = proof.best.filter(|_| choice.proven || proof.lower > 0) {
                (choice.mv, choice.stage) = (mv, Stage::Solver);
                report(mv);
            }
            if choice.proven || !proof.settles(goal) {
                break;
            }
        }
        choice
    }

    /// Thinks on the opponent's time: `position` has the opponent to move. It returns when `stop`
    /// is set or nothing is left to learn, and what it found speeds up the next choice.
    pub fn ponder(&mut self, position: &Position, stop: &Stop) {
        if position.is_finished() || self.level.is_some() {
            return;
        }
        let budget = Budget { stop: stop.clone(), ..Budget::default() };
        let limits = Limits { move_time: Some(PONDER_PROOF), ..Limits::default() };
        let effort = Effort::new(position, &limits, Instant::now(), stop);
        if effort.affords(solver::estimated_nodes(position, Goal::Outcome)) {
            self.solver.solve(position, Goal::Outcome, &budget);
            self.solver.solve(position, Goal::Margin, &budget);
        } else {
            let root = self.search.root(position);
            self.search.run(&root, &budget, |_| ControlFlow::Continue(()));
        }
    }
}

/// Pondering goes to the solver if a proof should take no longer than this.
const PONDER_PROOF: Duration = Duration::from_secs(1);
