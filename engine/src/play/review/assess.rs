//! The value of every position of a game, by search and solver.

use std::cmp::Ordering;
use std::time::Duration;

use kado_rules::{Game, Move, Position, Side};
use web_time::Instant;

use crate::play::prover::Prover;
use crate::solver::{Goal, Passing};
use crate::time::Effort;
use crate::{Engine, Limits, Stop};

/// How many times a position's limits a proof of its outcome may take. Each ply back costs several
/// times the last, so few positions use that much.
const PROOF_FACTOR: u32 = 4;
/// The time that this is a multiple of when neither a move time nor nodes limit a position.
const FALLBACK_TIME: Duration = Duration::from_secs(1);

/// What a position, or a move, is worth to the side to move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// The expected final margin, in squares.
    pub margin: f32,
    /// Whether the margin is exact, for sides that place whenever they can.
    pub proven: bool,
    /// The sign of the exact margin, if that is proven.
    pub outcome: Option<Ordering>,
    /// The best play.
    pub line: Vec<Move>,
}

impl Assessment {
    pub(super) fn new(margin: f32, proven: bool, line: Vec<Move>) -> Self {
        Self { margin, proven, outcome: margin.partial_cmp(&0.0).filter(|_| proven), line }
    }

    /// The margin for the first side, if this is the assessment for `side`.
    pub fn for_first(&self, side: Side) -> f32 {
        if side == Side::First { self.margin } else { -self.margin }
    }

    /// What `mv`, which led to this position, is worth to the side that made it.
    pub(super) fn before(&self, mv: Move) -> Self {
        Self {
            margin: -self.margin,
            proven: self.proven,
            outcome: self.outcome.map(Ordering::reverse),
            line: std::iter::once(mv).chain(self.line.iter().copied()).collect(),
        }
    }
}

impl Engine {
    /// One assessment for each position of `game`, the last included, unless it is stopped. It
    /// works backward, so that the tables filled later in the game speed up the searches before.
    pub(super) fn assess_game(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        progress: &mut dyn FnMut(usize),
    ) -> Option<Vec<Assessment>> {
        let turns = game.history().map(|(position, mv)| (position, Some(mv)));
        let turns: Vec<_> = turns.chain([(*game.position(), None)]).collect();
        let proof_limits = proof_limits(&self.limits_at_level(limits));
        let mut values: Vec<Assessment> = Vec::new();
        // Once a proof is out of reach, those of earlier positions are too.
        let mut is_provable = true;
        for (position, played) in turns.iter().rev() {
            let mut value = match values.last() {
                Some(next) if *played == Some(Move::Pass) && position.moves() == [Move::Pass] => {
                    next.before(Move::Pass)
                }
                _ => self.assess(position, limits, stop),
            };
            if is_provable && value.outcome.is_none() {
                let effort = Effort::new(position, &proof_limits, Instant::now(), stop);
                is_provable = self.prove_outcome(position, &effort, &mut value);
            }
            if stop.is_stopped() {
                return None;
            }
            values.push(value);
            progress(values.len());
        }
        values.reverse();
        Some(values)
    }

    fn assess(&mut self, position: &Position, limits: &Limits, stop: &Stop) -> Assessment {
        match self.analyze(position, 1, limits, stop, |_| {}).lines.pop() {
            Some(best) => Assessment::new(best.margin, best.proven, best.line),
            None => Assessment::new(position.margin() as f32, true, Vec::new()),
        }
    }

    /// Whether the outcome was proven. If so, `value` is made to agree with it.
    fn prove_outcome(
        &mut self,
        position: &Position,
        effort: &Effort,
        value: &mut Assessment,
    ) -> bool {
        let proof = Prover::new(&mut self.solver, Passing::Forced, effort, 0)
            .solve(position, Goal::Outcome);
        let Some(outcome) = proof.outcome() else { return false };
        value.outcome = Some(outcome);
        value.margin = value.margin.clamp(proof.lower as f32, proof.upper as f32);
        value.proven = proof.margin().is_some();
        if let Some(best) = proof.best.filter(|_| outcome != Ordering::Less)
            && value.line.first() != Some(&best)
        {
            value.line = vec![best];
        }
        true
    }
}

fn proof_limits(limits: &Limits) -> Limits {
    let time = limits.move_time.or(limits.nodes.is_none().then_some(FALLBACK_TIME));
    Limits {
        move_time: time.map(|time| time.saturating_mul(PROOF_FACTOR)),
        nodes: limits.nodes.map(|nodes| nodes.saturating_mul(PROOF_FACTOR.into())),
        clock: None,
        overhead: Some(Duration::ZERO),
    }
}
