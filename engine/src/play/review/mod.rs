//! Reviewing a game: what each move lost and why, the turning point, and when the result was
//! certain.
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
//! println!("{}", monomino.explanation().join(" "));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod annotation;
mod cost;
mod course;
mod pool;
mod study;
mod turning_point;
mod words;

use std::cmp::Ordering;

use kado_rules::record::{Mark, Record};
use kado_rules::{Game, Move, Side};

pub use self::cost::Cost;
use self::course::Course;
use self::turning_point::Trials;
use crate::{Chances, Engine, Limits, Stop};

/// The least loss, in squares, that earns each mark.
const MARKS: [(f32, Mark); 3] = [(8.0, Mark::VeryBad), (4.0, Mark::Bad), (2.0, Mark::Doubtful)];
/// How often the turning point is found anew, with other errors in the estimates, to tell how sure
/// it is.
const TRIALS: usize = 400;
/// A far longer review proves the outcome up to so many plies earlier, so the trials suppose that too.
const FURTHER_PROOFS: usize = 4;
/// The turning point is sure if it is the same in this share of the trials.
const SURE_SHARE: f32 = 0.85;
/// Another move is named beside it if that is the turning point in this share.
const RIVAL_SHARE: f32 = 0.1;

impl Engine {
    /// Reviews `game`. `limits` are the average for each of its first 20 positions, since later
    /// ones are soon solved; the review spends the total where its values are most in doubt.
    ///
    /// `progress` hears how far it is, on a scale up to one more than there are moves. There is no
    /// review if `stop` is set before the end.
    pub fn review(
        &mut self,
        game: &Game,
        limits: &Limits,
        stop: &Stop,
        mut progress: impl FnMut(usize),
    ) -> Option<Review> {
        self.review_course(Course::new(game, None), limits, stop, &mut progress)
    }

    /// [`Engine::review`] for a game that may have been decided off the board, as by resignation.
    /// The turning point is never a move of the recorded winner's.
    pub fn review_record(
        &mut self,
        record: &Record,
        limits: &Limits,
        stop: &Stop,
        mut progress: impl FnMut(usize),
    ) -> Option<Review> {
        let winner = record.outcome().and_then(|outcome| outcome.winner);
        self.review_course(Course::new(&record.game, winner), limits, stop, &mut progress)
    }

    fn review_course(
        &mut self,
        mut course: Course,
        limits: &Limits,
        stop: &Stop,
        progress: &mut dyn FnMut(usize),
    ) -> Option<Review> {
        let positions = course.turns.len();
        let mut report = |share: f32| progress((share * positions as f32) as usize);
        self.study(&mut course, limits, stop, &mut report);
        if stop.is_stopped() {
            return None;
        }
        let mut review = Review::new(&course);
        for (reviewed, turn) in review.moves.iter_mut().zip(&course.turns) {
            if reviewed.mark().is_some() || review.turning_point == Some(reviewed.ply) {
                reviewed.cost = Some(self.cost(&turn.position, reviewed));
            }
        }
        progress(positions);
        Some(review)
    }
}

/// What a position, or a move, is worth to the side to move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Assessment {
    /// The expected final margin, in squares.
    pub margin: f32,
    /// Whether the margin is exact under the game's rules: see [`crate::passing_under`].
    pub proven: bool,
    /// The sign of the exact margin, if that is proven.
    pub outcome: Option<Ordering>,
    /// How the game is likely to end.
    pub chances: Chances,
    /// The best play.
    pub line: Vec<Move>,
}

impl Assessment {
    /// The margin for the first side, if this is the assessment for `side`.
    pub fn for_first(&self, side: Side) -> f32 {
        if side == Side::First { self.margin } else { -self.margin }
    }

    /// What `mv`, which led to this position, is worth to the side that made it.
    fn before(&self, mv: Move) -> Self {
        Self {
            margin: -self.margin,
            proven: self.proven,
            outcome: self.outcome.map(Ordering::reverse),
            chances: self.chances.reversed(),
            line: std::iter::once(mv).chain(self.line.iter().copied()).collect(),
        }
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
    /// What it costs on the board, if it has a mark or is the turning point.
    pub cost: Option<Cost>,
}

impl ReviewedMove {
    /// The best move, which may be the one played.
    pub fn best_move(&self) -> Move {
        self.best.line.first().copied().unwrap_or(self.mv)
    }

    /// The best play after the move, beginning with the opponent's answer.
    pub fn refutation(&self) -> &[Move] {
        self.played.line.get(1..).unwrap_or_default()
    }

    /// The squares by which the move is worse than the best.
    pub fn loss(&self) -> f32 {
        self.best.margin - self.played.margin
    }

    /// Whether the loss is exact.
    pub const fn is_loss_proven(&self) -> bool {
        self.best.proven && self.played.proven
    }

    /// The annotation that the loss earns. A move that provably worsens the result gets the worst.
    pub fn mark(&self) -> Option<Mark> {
        if self.best.outcome.zip(self.played.outcome).is_some_and(|(best, played)| played < best) {
            return Some(Mark::VeryBad);
        }
        MARKS.iter().find(|(least, _)| self.loss() >= *least).map(|&(_, mark)| mark)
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
    /// The first side's chances after each number of moves.
    pub chances: Vec<Chances>,
    /// The ply that did the most harm to a side that did not win.
    pub turning_point: Option<usize>,
    /// Whether the likely errors of the search would leave the turning point, or the lack of one,
    /// as it is.
    pub is_turning_point_sure: bool,
    /// If it is not sure, the other plies that may be the turning point, the likeliest first.
    pub other_turning_points: Vec<usize>,
    /// The number of moves after which every position is proven to have the game's result.
    pub certain_from: Option<usize>,
    /// Who wins from the last position on the board, as far as is known.
    pub winner: Option<Side>,
}

impl Review {
    fn new(course: &Course) -> Self {
        let values = course.assessments();
        let judge = |(i, turn): (usize, &course::Turn)| {
            let (mv, side) = (turn.played?, turn.position.to_move());
            let played = values[i + 1].before(mv);
            let is_best = values[i].line.first() == Some(&mv) || played.margin >= values[i].margin;
            let best = if is_best { played.clone() } else { values[i].clone() };
            let is_forced = mv == Move::Pass && !turn.position.can_place(side);
            Some(ReviewedMove { ply: i + 1, side, mv, is_forced, played, best, cost: None })
        };
        let moves: Vec<ReviewedMove> = course.turns.iter().enumerate().filter_map(judge).collect();
        let for_first = |(turn, value): (&course::Turn, &Assessment)| match turn.position.to_move()
        {
            Side::First => ((value.margin, value.proven), value.chances),
            Side::Second => ((-value.margin, value.proven), value.chances.reversed()),
        };
        let (margins, chances) = course.turns.iter().zip(&values).map(for_first).unzip();

        let leader = |ply: usize| course.turns[ply].leader(values[ply].margin);
        let winner = leader(moves.len());
        let is_settled = |&ply: &usize| values[ply].outcome.is_some() && leader(ply) == winner;
        let certain_from = (0..values.len()).rev().take_while(is_settled).last();

        let turning_point = course.turning_point(&course.margins());
        let shares = Trials::new(course, TRIALS).shares(course, FURTHER_PROOFS);
        let is_turning_point_sure = shares[turning_point.unwrap_or(0)] >= SURE_SHARE;
        let is_other = |&ply: &usize| {
            !is_turning_point_sure && Some(ply) != turning_point && shares[ply] >= RIVAL_SHARE
        };
        let mut other_turning_points: Vec<usize> = (1..shares.len()).filter(is_other).collect();
        other_turning_points.sort_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        Self {
            moves,
            margins,
            chances,
            turning_point,
            is_turning_point_sure,
            other_turning_points,
            certain_from,
            winner,
        }
    }
}

#[cfg(test)]
mod tests {
    use kado_rules::{Rules, record};

    use super::course::Alternative;
    use super::*;

    /// The margins are the first side's, by the best move that was not played. The last `proven`
    /// of them are exact, and the others were searched with `nodes`.
    fn review(margins: [i8; 5], proven: usize, nodes: u64, winner: Option<Side>) -> Review {
        let game = record::read_moves("65u0 a9u0 78t4 86t7", Rules::Gpcc).unwrap();
        let mut course = Course::new(&game, winner);
        for (ply, (turn, margin)) in course.turns.iter_mut().zip(margins).enumerate() {
            let own = if ply % 2 == 0 { margin } else { -margin };
            turn.alternative = Some(Alternative { margin: own.into(), line: vec![Move::Pass] });
            turn.nodes = nodes;
            if ply + proven >= 5 {
                (turn.lower, turn.upper) = (own.into(), own.into());
            }
        }
        Review::new(&course)
    }

    #[test]
    fn a_proven_change_of_result_outweighs_a_larger_loss() {
        let review = review([20, 1, 1, -1, -1], 3, 1000, None);
        let losses: Vec<f32> = review.moves.iter().map(ReviewedMove::loss).collect();
        assert_eq!(losses, [19.0, 0.0, 2.0, 0.0]);
        assert_eq!(review.moves[2].mark(), Some(Mark::VeryBad));
        assert_eq!((review.turning_point, review.certain_from), (Some(3), Some(3)));
        assert_eq!((review.winner, review.is_turning_point_sure), (Some(Side::Second), true));
    }

    #[test]
    fn a_proof_overrules_a_search_that_prefers_the_move_played() {
        let game = record::read_moves("65u0", Rules::Gpcc).unwrap();
        let mut course = Course::new(&game, None);
        for (turn, margin) in course.turns.iter_mut().zip([-3.0, 1.0]) {
            turn.alternative = Some(Alternative { margin, line: vec![Move::Pass] });
            turn.lower = 1;
        }
        let reviewed = &Review::new(&course).moves[0];
        assert_eq!((reviewed.best_move(), reviewed.mark()), (Move::Pass, Some(Mark::VeryBad)));
    }

    #[test]
    fn a_turning_point_that_a_further_proof_would_move_is_not_sure() {
        let [short, long] = [2, 3].map(|proven| review([30, 2, 2, -2, -2], proven, 1 << 40, None));
        assert_eq!([short.turning_point, long.turning_point], [Some(1), Some(3)]);
        assert_eq!((short.is_turning_point_sure, short.other_turning_points), (false, vec![3]));
    }

    #[test]
    fn the_winners_mistakes_are_no_turning_point() {
        let review = review([12, 3, 3, 3, 3], 0, 1000, None);
        assert_eq!((review.turning_point, review.certain_from), (None, None));
    }

    #[test]
    fn nor_are_those_of_a_side_that_won_off_the_board() {
        let turning_point = |winner| review([0, 0, 9, 9, 9], 0, 1000, winner).turning_point;
        assert_eq!([Some(Side::First), Some(Side::Second)].map(turning_point), [Some(2), None]);
    }

    #[test]
    fn what_is_found_later_in_the_game_changes_the_earlier_values() {
        let review = review([1, 5, 5, 5, 5], 0, 1000, None);
        assert_eq!((review.moves[0].best_move(), review.margins[0].0), (review.moves[0].mv, 5.0));
    }

    #[test]
    fn of_two_like_mistakes_neither_is_surely_the_turning_point() {
        let close = review([-5, -5, 0, 0, 5], 0, 1000, None);
        let mut named = [close.turning_point.unwrap(), close.other_turning_points[0]];
        named.sort_unstable();
        assert_eq!((close.is_turning_point_sure, named), (false, [2, 4]));
        let clear = review([-9, -9, 9, 9, 11], 0, 1000, None);
        assert_eq!((clear.is_turning_point_sure, clear.turning_point), (true, Some(2)));
    }
}
