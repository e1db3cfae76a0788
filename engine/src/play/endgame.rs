//! Playing by proofs, which hold against a pass by choice wherever the rules allow one.

use kado_rules::{Move, Position, Rules, Side};

use super::prover::Prover;
use super::{Choice, Stage, swindle};
use crate::Engine;
use crate::solver::{Goal, Passing, Proof};
use crate::time::Effort;

/// Who may pass by choice when Kado plays `us`. It does so itself only under `icfpt`: GPCC has
/// ruled it a forfeit. Nothing is gained by passing against a side that is blocked for good.
pub fn passing(position: &Position, us: Side) -> Passing {
    match position.rules() {
        _ if !position.can_place(!us) => Passing::Forced,
        Rules::Icfpt => Passing::Either,
        _ => Passing::Only(!us),
    }
}

/// The pass that answers the opponent's and so ends the game, if Kado may make it and is not behind.
pub fn closing_pass(position: &Position) -> Option<Choice> {
    let may_close = position.passes() > 0 && passing(position, position.to_move()).allows(position);
    let choice = Choice::new(Move::Pass, Stage::Solver, position.margin() as f32);
    (may_close && position.margin() >= 0).then_some(Choice { proven: true, ..choice })
}

impl Choice {
    /// Takes in `proof`. Its move replaces the search's once it wins, or its margin is exact.
    fn with_proof(self, proof: &Proof) -> Self {
        if proof.lower > 0 || proof.margin().is_some() {
            self.with_solvers_move(proof)
        } else {
            Self { margin: self.margin.clamp(proof.lower as f32, proof.upper as f32), ..self }
        }
    }

    fn with_solvers_move(self, proof: &Proof) -> Self {
        Self {
            mv: proof.best.unwrap_or(self.mv),
            stage: Stage::Solver,
            margin: self.margin.clamp(proof.lower as f32, proof.upper as f32),
            proven: proof.margin().is_some(),
            ..self
        }
    }
}

impl Engine {
    /// Whether an earlier position of the same game was solved. The tables then hold most of the
    /// proof for `position`, whatever the estimate of its cost, and a proven win must not be left
    /// to the search.
    pub(super) fn follows_proof(&self, position: &Position) -> bool {
        self.last_solved.is_some_and(|earlier| {
            Side::BOTH
                .into_iter()
                .all(|side| (earlier.squares(side) - position.squares(side)).is_empty())
        })
    }

    /// Proves the outcome. A win is then made as large as can be proven. Short of a win, Kado plays
    /// for a mistake if there is one to hope for, and otherwise for the best margin.
    pub(super) fn prove(
        &mut self,
        position: &Position,
        effort: &Effort,
        searched: Choice,
        report: &mut dyn FnMut(Move),
    ) -> Choice {
        let passing = passing(position, position.to_move());
        let mut prover = Prover::new(&mut self.solver, passing, effort, searched.nodes);
        let outcome = prover.solve(position, Goal::Outcome);
        let mut choice = searched.with_proof(&outcome);
        report(choice.mv);
        if outcome.settles(Goal::Outcome) {
            self.last_solved = Some(*position);
            let trap = (outcome.upper <= 0)
                .then(|| swindle::best_trap(&mut self.search, &mut prover, position));
            choice = match trap.flatten() {
                Some(trap) => choice.with_solvers_move(&trap),
                None if choice.proven => choice,
                None => choice.with_proof(&prover.solve(position, Goal::Margin)),
            };
            report(choice.mv);
        }
        Choice { nodes: prover.nodes(), ..choice }
    }
}
