//! The solver, on what is left of one move's effort.

use std::ops::RangeInclusive;

use kado_rules::{Move, Position};

use crate::Budget;
use crate::solver::{Goal, Passing, Proof, Solver};
use crate::time::Effort;

/// Several solves that share a budget, and one rule for passes.
pub struct Prover<'a> {
    solver: &'a mut Solver,
    effort: &'a Effort,
    searched: u64,
    solved: u64,
}

impl<'a> Prover<'a> {
    /// The solver, after a search that took `searched` nodes of `effort`.
    pub fn new(
        solver: &'a mut Solver,
        passing: Passing,
        effort: &'a Effort,
        searched: u64,
    ) -> Self {
        solver.set_passing(passing);
        Self { solver, effort, searched, solved: 0 }
    }

    /// The nodes of search and solver together.
    pub const fn nodes(&self) -> u64 {
        self.searched + self.solved
    }

    pub fn solve(&mut self, position: &Position, goal: Goal) -> Proof {
        let proof = self.solver.solve(position, goal, &self.budget());
        self.solved += proof.nodes;
        proof
    }

    /// See [`Solver::solve_within`].
    pub fn solve_within(&mut self, position: &Position, window: RangeInclusive<i32>) -> Proof {
        let proof = self.solver.solve_within(position, window, &self.budget());
        self.solved += proof.nodes;
        proof
    }

    /// See [`Solver::best_line`].
    pub fn best_line(&mut self, position: &Position, proof: &Proof) -> Vec<Move> {
        let (line, nodes) = self.solver.best_line(position, proof, &self.budget());
        self.solved += nodes;
        line
    }

    fn budget(&self) -> Budget {
        self.effort.for_solver(self.searched, self.solved)
    }
}
