//! Reviewing a game: what each move lost, the turning point, and when the result was certain.
//!
//! ```
//! use kado_engine::{Engine, Limits, Options, Stop};
//! use kado_rules::{Rules, record};
//!
//! let game = record::read_moves("65u0 aaa0", Rules::Gpcc)?;
//! let limits = Limits { nodes: Some(1000), ..Limits::default() };
//! let mut engine = Engine::new(Options::default());
//! let review = engine.review(&game, &limits, &Stop::new(), |_| {}).expect("it was not stopped");
//! let monomino = &review.moves[1];
//! assert!(monomino.loss() > 0.0 && monomino.best_move() != monomino.mv);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assess;

use std::cmp::Ordering;

use kado_rules::record::Mark;
use kado_rules::{Game, Move, Position, Side};

pub use self::assess::Assessment;
use crate::{Engine, Limits, Stop};

/// The least loss, in squares, that earns each mark.
const MARKS: [(f32, Mark); 3] = [(8.0, Mark::VeryBad), (4.0, Mark::Bad), (2.0, Mark::Doubtful)];
/// The lead, in squares, that counts as about three quarters of the way to a sure win.
const CLEAR_LEAD: f32 = 8.0;

impl Engine {
    /// Reviews `game`, with `limits` for each position and up to four times that for a proof of its
    /// outcome. `progress` hears how many positions are done, of one more than there are moves.
    /// There is no review if `stop` is set before the end.
    pub fn review(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        mut progress: impl FnMut(usize),
    ) -> Option<Review> {
        Some(Review::new(game, &self.assess_game(game, limits, stop, &mut progress)?))
    }
}

/// One move of a game, beside the best.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ReviewedMove {
    /// Its number, from 1, with passes.
    pub ply: usize,
    /// The side that made it.
    pub side: Side,
    /// The move.
    pub mv: Move,
    /// Whether it is the pass of a blocked side.
    pub is_forced: bool,
    /// What it is worth.
    pub played: Assessment,
    /// What the best move is worth.
    pub best: Assessment,
}

impl ReviewedMove {
    /// The best move, which may be the one played.
    pub fn best_move(&self) -> Move {
        self.best.line.first().copied().unwrap_or(self.mv)
    }

    /// The squares by which the move is worse than the best.
    pub fn loss(&self) -> f32 {
        self.best.margin - self.played.margin
    }

    /// Whether the loss is exact.
    pub const fn is_loss_proven(&self) -> bool {
        self.best.proven && self.played.proven
    }

    /// By how many steps from win to draw to loss the move is proven to be worse than the best.
    fn outcomes_lost(&self) -> Option<i8> {
        Some(self.best.outcome? as i8 - self.played.outcome? as i8)
    }

    /// The annotation that the loss earns. A move that provably worsens the result gets the worst.
    pub fn mark(&self) -> Option<Mark> {
        if self.outcomes_lost() > Some(0) {
            return Some(Mark::VeryBad);
        }
        MARKS.iter().find(|(least, _)| self.loss() >= *least).map(|&(_, mark)| mark)
    }

    /// The fall in the expected result, on a scale from 1 for a sure win to −1 for a sure loss.
    fn damage(&self) -> f32 {
        let utility = |value: &Assessment| (value.margin / CLEAR_LEAD).tanh();
        self.outcomes_lost().map_or(utility(&self.best) - utility(&self.played), f32::from)
    }
}

/// A whole game, move by move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Review {
    /// The moves, with passes.
    pub moves: Vec<ReviewedMove>,
    /// The first side's margin after each number of moves, and whether it is exact.
    pub margins: Vec<(f32, bool)>,
    /// The ply that did the most harm to a side that did not win.
    pub turning_point: Option<usize>,
    /// The number of moves after which every position is proven to have the game's result.
    pub certain_from: Option<usize>,
    /// Who wins from the last position, as far as is known.
    pub winner: Option<Side>,
}

impl Review {
    /// `values` has one assessment for each position of `game`.
    fn new(game: &Game, values: &[Assessment]) -> Self {
        let to_move = |ply: usize| {
            let opener = game.initial().to_move();
            if ply.is_multiple_of(2) { opener } else { !opener }
        };
        let judge = |(i, (position, mv)): (usize, (Position, Move))| {
            let played = values[i + 1].before(mv);
            let is_best = values[i].line.first() == Some(&mv) || played.margin >= values[i].margin;
            let best = if is_best { played.clone() } else { values[i].clone() };
            let is_forced = mv == Move::Pass && !position.can_place(position.to_move());
            ReviewedMove { ply: i + 1, side: to_move(i), mv, is_forced, played, best }
        };
        let moves: Vec<ReviewedMove> = game.history().enumerate().map(judge).collect();
        let margins: Vec<(f32, bool)> = (0..)
            .zip(values)
            .map(|(ply, value)| (value.for_first(to_move(ply)), value.proven))
            .collect();

        let leader = |ply: usize| match margins[ply].0.partial_cmp(&0.0) {
            Some(Ordering::Greater) => Some(Side::First),
            Some(Ordering::Less) => Some(Side::Second),
            _ => None,
        };
        let winner = leader(moves.len());
        let is_settled = |&ply: &usize| values[ply].outcome.is_some() && leader(ply) == winner;
        let certain_from = (0..values.len()).rev().take_while(is_settled).last();
        let harmful = moves.iter().filter(|mv| Some(mv.side) != winner && mv.damage() > 0.0);
        let turning_point =
            harmful.max_by(|a, b| a.damage().total_cmp(&b.damage())).map(|mv| mv.ply);
        Self { moves, margins, turning_point, certain_from, winner }
    }
}

#[cfg(test)]
mod tests {
    use kado_rules::{Rules, record};

    use super::*;

    /// The margins are the first side's, and the last `proven` of them are exact.
    fn review(margins: [f32; 5], proven: usize) -> Review {
        let game = record::read_moves("65u0 a9u0 78t4 86t7", Rules::Gpcc).unwrap();
        let value = |(ply, margin): (usize, f32)| {
            let own = if ply % 2 == 0 { margin } else { -margin };
            Assessment::new(own, ply + proven >= 5, vec![Move::Pass])
        };
        Review::new(&game, &margins.into_iter().enumerate().map(value).collect::<Vec<_>>())
    }

    #[test]
    fn a_proven_change_of_result_outweighs_a_larger_loss() {
        let review = review([20.0, 1.0, 1.0, -1.0, -1.0], 3);
        let losses: Vec<f32> = review.moves.iter().map(ReviewedMove::loss).collect();
        assert_eq!(losses, [19.0, 0.0, 2.0, 0.0]);
        assert_eq!(review.moves[2].mark(), Some(Mark::VeryBad));
        assert_eq!((review.turning_point, review.certain_from), (Some(3), Some(3)));
        assert_eq!(review.winner, Some(Side::Second));
    }

    #[test]
    fn the_winners_mistakes_are_no_turning_point() {
        let review = review([12.0, 3.0, 3.0, 3.0, 3.0], 0);
        assert_eq!((review.turning_point, review.certain_from), (None, None));
    }

    #[test]
    fn a_move_that_beats_the_searchs_choice_is_the_best() {
        let review = review([1.0, 5.0, 5.0, 5.0, 5.0], 0);
        assert_eq!(review.moves[0].best_move(), review.moves[0].mv);
    }
}
