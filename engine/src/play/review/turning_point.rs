//! The turning point of a game, and how sure it is.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::course::{Course, Turn};
use crate::play::analysis::{contested_cells, logistic};

/// A side's prospects are a logistic function of its lead, with a scale of so many squares for each
/// contested cell. That is about three times the scale of Kado's own chances, since people make
/// more mistakes than it does, and their leads are less safe.
const SCALE_PER_CELL: f32 = 0.03;
/// The scale is never smaller than this.
const LEAST_SCALE: f32 = 0.6;
/// A move that loses less, in squares, turns no game.
const LEAST_LOSS: f32 = 1.0;
/// The scale of the logistic distribution whose standard deviation is 1.
const UNIT_SCALE: f32 = 0.551;

impl Course {
    /// The ply that did the most harm to a side that did not win, given these margins.
    pub fn turning_point(&self, margins: &[f32]) -> Option<usize> {
        self.turning_point_if_proven(None, margins)
    }

    /// The turning point if the margins from the position `proven_from` on had their signs proven.
    fn turning_point_if_proven(
        &self,
        proven_from: Option<usize>,
        margins: &[f32],
    ) -> Option<usize> {
        let last = self.turns.len() - 1;
        let winners = [self.turns[last].leader(margins[last]), self.recorded_winner];
        let is_mistake = |&ply: &usize| {
            !winners.contains(&Some(self.turns[ply - 1].position.to_move()))
                && margins[ply - 1] + margins[ply] >= LEAST_LOSS
        };
        let harms =
            (1..=last).filter(is_mistake).map(|ply| (ply, self.harm(ply, proven_from, margins)));
        harms.filter(|&(_, harm)| harm > 0.0).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(ply, _)| ply)
    }

    /// By how much the move `ply` lowers its side's prospects, where a sure win is 1.
    fn harm(&self, ply: usize, proven_from: Option<usize>, margins: &[f32]) -> f32 {
        let outcome = |ply: usize| {
            let is_supposed = proven_from.is_some_and(|from| ply >= from);
            let supposed = || is_supposed.then(|| (margins[ply].round() as i32).cmp(&0));
            self.turns[ply].outcome().or_else(supposed)
        };
        if let Some((best, reply)) = outcome(ply - 1).zip(outcome(ply)) {
            return f32::from(best as i8 - reply.reverse() as i8) / 2.0;
        }
        let scale =
            (SCALE_PER_CELL * contested_cells(&self.turns[ply - 1].position)).max(LEAST_SCALE);
        logistic(margins[ply - 1] / scale) - logistic(-margins[ply] / scale)
    }
}

/// Ways in which the search may have erred: for each trial and position, a multiple of the
/// position's typical error. They are logistic, since large errors are commoner than normal ones.
pub struct Trials(Vec<Vec<f32>>);

impl Trials {
    pub fn new(course: &Course, count: usize) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut draw = || {
            let uniform: f32 = rng.random_range(f32::EPSILON..1.0);
            UNIT_SCALE * libm::logf(uniform / (1.0 - uniform))
        };
        Self((0..count).map(|_| course.turns.iter().map(|_| draw()).collect()).collect())
    }

    /// For each ply, the share of the trials in which it is the turning point. The share of those
    /// that have none stands at 0. A proven change of result weighs more than a likely one, so the
    /// trials also suppose that the proofs reach from 0 to `further_proofs` plies further back.
    pub fn shares(&self, course: &Course, further_proofs: usize) -> Vec<f32> {
        let errors: Vec<f32> = course.turns.iter().map(Turn::error).collect();
        let mut shares = vec![0.0; course.turns.len()];
        let is_proven = |turn: &Turn| turn.outcome().is_some();
        let frontier = course.turns.iter().position(is_proven);
        for (trial, further) in self.0.iter().zip((0..=further_proofs).cycle()) {
            let margins = course.margins_with(|ply| trial[ply] * errors[ply]);
            let from = frontier.filter(|_| further > 0).map(|it| it.saturating_sub(further));
            shares[course.turning_point_if_proven(from, &margins).unwrap_or(0)] +=
                1.0 / self.0.len() as f32;
        }
        shares
    }
}
