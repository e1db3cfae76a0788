//! From the value of each position to a judgement of each move, and of the game.

use std::cmp::Ordering;

use kado_rules::record::Mark;
use kado_rules::{Game, Move, Position, Side};

/// The least loss, in squares, that earns each mark.
const MARKS: [(f32, Mark); 3] = [(8.0, Mark::VeryBad), (4.0, Mark::Bad), (2.0, Mark::Doubtful)];
/// The lead, in squares, that counts as about three quarters of the way to a sure win.
const CLEAR_LEAD: f32 = 8.0;

/// What a position is worth to the side to move.
#[derive(Clone, Debug)]
pub struct Appraisal {
    pub margin: f32,
    /// Whether the margin is exact.
    pub proven: bool,
    /// The sign of the exact margin, if that is proven.
    pub outcome: Option<Ordering>,
    /// The best play.
    pub line: Vec<Move>,
}

impl Appraisal {
    pub fn new(margin: f32, proven: bool, line: Vec<Move>) -> Self {
        Self { margin, proven, outcome: margin.partial_cmp(&0.0).filter(|_| proven), line }
    }

    /// What `mv`, which led to this position, is worth to the side that made it.
    pub fn before(&self, mv: Move) -> Self {
        Self {
            margin: -self.margin,
            proven: self.proven,
            outcome: self.outcome.map(Ordering::reverse),
            line: std::iter::once(mv).chain(self.line.iter().copied()).collect(),
        }
    }

    /// The margin for the first side, if this is the appraisal for `side`.
    pub fn for_first(&self, side: Side) -> f32 {
        if side == Side::First { self.margin } else { -self.margin }
    }
}

/// One move, beside the best.
#[derive(Clone, Debug)]
pub struct Judged {
    /// From 1, with passes.
    pub ply: usize,
    pub side: Side,
    pub mv: Move,
    pub is_forced: bool,
    pub played: Appraisal,
    pub best: Appraisal,
}

impl Judged {
    pub fn best_move(&self) -> Move {
        self.best.line.first().copied().unwrap_or(self.mv)
    }

    pub fn loss(&self) -> f32 {
        self.best.margin - self.played.margin
    }

    pub const fn is_loss_proven(&self) -> bool {
        self.best.proven && self.played.proven
    }

    /// By how many steps from win to draw to loss the move is proven to be worse than the best.
    fn steps_thrown(&self) -> Option<i8> {
        Some(self.best.outcome? as i8 - self.played.outcome? as i8)
    }

    pub fn mark(&self) -> Option<Mark> {
        if self.steps_thrown() > Some(0) {
            return Some(Mark::VeryBad);
        }
        MARKS.iter().find(|(least, _)| self.loss() >= *least).map(|&(_, mark)| mark)
    }

    /// How much of its prospects the side gave up, where 2 is from a sure win to a sure loss.
    fn damage(&self) -> f32 {
        let prospects = |value: &Appraisal| (value.margin / CLEAR_LEAD).tanh();
        self.steps_thrown().map_or(prospects(&self.best) - prospects(&self.played), f32::from)
    }
}

#[derive(Debug)]
pub struct Review {
    pub moves: Vec<Judged>,
    /// The first side's margin after each number of moves, and whether it is exact.
    pub course: Vec<(f32, bool)>,
    /// The ply that did the most harm to a side that did not win.
    pub turning_point: Option<usize>,
    /// The number of moves after which every position is proven to have the game's result.
    pub certain_from: Option<usize>,
    /// Who wins from the last position, as far as is known.
    pub winner: Option<Side>,
}

impl Review {
    /// `values` has one appraisal for each position of `game`.
    pub fn new(game: &Game, values: &[Appraisal]) -> Self {
        let to_move = |ply: usize| {
            let opener = game.initial().to_move();
            if ply.is_multiple_of(2) { opener } else { !opener }
        };
        let judge = |(i, (position, mv)): (usize, (Position, Move))| {
            let played = values[i + 1].before(mv);
            let is_best = values[i].line.first() == Some(&mv) || played.margin >= values[i].margin;
            let best = if is_best { played.clone() } else { values[i].clone() };
            let is_forced = mv == Move::Pass && !position.can_place(position.to_move());
            Judged { ply: i + 1, side: to_move(i), mv, is_forced, played, best }
        };
        let moves: Vec<Judged> = game.history().enumerate().map(judge).collect();
        let course: Vec<(f32, bool)> = (0..)
            .zip(values)
            .map(|(ply, value)| (value.for_first(to_move(ply)), value.proven))
            .collect();

        let leader = |ply: usize| match course[ply].0.partial_cmp(&0.0) {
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
        Self { moves, course, turning_point, certain_from, winner }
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
            Appraisal::new(own, ply + proven >= 5, vec![Move::Pass])
        };
        Review::new(&game, &margins.into_iter().enumerate().map(value).collect::<Vec<_>>())
    }

    #[test]
    fn a_proven_change_of_result_outweighs_a_larger_loss() {
        let review = review([20.0, 1.0, 1.0, -1.0, -1.0], 3);
        let losses: Vec<f32> = review.moves.iter().map(Judged::loss).collect();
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
