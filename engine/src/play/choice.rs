//! Choosing a move: book, then search, then solver.

use std::fmt;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use kado_rules::{Move, Position};

use crate::play::mirror;
use crate::search::Root;
use crate::solver::{self, Goal};
use crate::time::effort::Effort;
use crate::{Budget, Engine, Level, Limits, Stop};

/// The part of the engine that decided a move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stage {
    /// The opening book.
    Book,
    /// Alpha-beta on the evaluation.
    Search,
    /// The exact solver.
    Solver,
    /// Nothing: the side can only pass.
    Forced,
}

impl fmt::Display for Stage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Book => "book",
            Self::Search => "search",
            Self::Solver => "solver",
            Self::Forced => "forced",
        })
    }
}

/// A move, and what stands behind it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Choice {
    /// A legal move, or a pass if the game is over.
    pub mv: Move,
    /// What decided it.
    pub stage: Stage,
    /// The plies that the search, or the book's line, looked ahead.
    pub depth: u32,
    /// The expected final margin for the mover, in squares.
    pub margin: f32,
    /// Whether the margin is exact.
    pub proven: bool,
    /// The nodes of search and solver together.
    pub nodes: u64,
    /// The time since the move was asked for.
    pub time: Duration,
}

impl Choice {
    const fn new(mv: Move, stage: Stage, margin: f32) -> Self {
        Self { mv, stage, depth: 0, margin, proven: false, nodes: 0, time: Duration::ZERO }
    }
}

impl Engine {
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
        let effort = Effort::new(position, &limits.at_level(self.level), asked_at, stop);
        let choice = self.decide(position, &effort, &mut report);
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
        effort: &Effort,
        report: &mut dyn FnMut(Move),
    ) -> Choice {
        if !position.can_place(position.to_move()) {
            return self.pass(position);
        }
        let unhandicapped = self.is_unhandicapped();
        if unhandicapped && let Some(choice) = self.look_up(position, effort) {
            return choice;
        }
        let cost = solver::estimated_nodes(position, Goal::Outcome);
        if !(unhandicapped && effort.affords(cost)) {
            return self.think(position, effort, &effort.for_search(), report);
        }
        let searched = self.think(position, effort, &effort.for_search_before_proof(cost), report);
        self.prove(position, effort, searched, report)
    }

    fn is_unhandicapped(&self) -> bool {
        self.level.is_none_or(Level::sees_all)
    }

    fn pass(&mut self, position: &Position) -> Choice {
        if position.after(Move::Pass).is_finished() {
            Choice {
                proven: true,
                ..Choice::new(Move::Pass, Stage::Forced, position.margin() as f32)
            }
        } else {
            Choice::new(Move::Pass, Stage::Forced, self.search.evaluate(position).margin(position))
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

    fn think(
        &mut self,
        position: &Position,
        effort: &Effort,
        budget: &Budget,
        report: &mut dyn FnMut(Move),
    ) -> Choice {
        let root = self.moves_to_consider(position);
        report(root.placements().next().into());
        let found = self.search.run(&root, budget, |progress| {
            report(progress.best[0].mv);
            if effort.is_past_target() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let best = &found.best[0];
        report(best.mv);
        let choice = Choice::new(best.mv, Stage::Search, best.score.margin(position));
        Choice { depth: found.depth, nodes: found.nodes, ..choice }
    }

    fn moves_to_consider(&mut self, position: &Position) -> Root {
        let mut root = self.search.root(position);
        if self.is_unhandicapped() && mirror::is_mirrored(position) {
            root = mirror::ways_out(&mut self.search, position, root);
        }
        match self.level {
            Some(level) => level.glance(root, &mut self.rng),
            // A little noise decides between moves that score alike, so that seeds give different games.
            None => root.shuffled(0.05, &mut self.rng),
        }
    }

    /// Proves the outcome and then the margin. The searched move stands unless a proof betters it;
    /// in a lost game it is the best hope until the least loss is known.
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
    /// is thrown or nothing is left to learn, and what it found speeds up the next choice.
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
