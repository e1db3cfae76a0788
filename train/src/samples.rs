//! From games to the positions and targets that the network is fitted to.

use kado_rules::{Move, Position, Start, Symmetry};
use rand::{Rng, RngExt};

use crate::games::{Turn, Turns, empty_board};

/// The weight of the rest of the game, against the search's score, in a position's target.
const LAMBDA: f32 = 0.7;

/// What a score in squares is worth. It is steep where the result is open, and never flat, so that
/// squares still count in a game that is decided.
pub fn utility(squares: f32) -> f32 {
    0.8 * (squares / 10.0).tanh() + squares / 150.0
}

/// The derivative of [`utility`].
pub fn utility_slope(squares: f32) -> f32 {
    0.08 * (1.0 - (squares / 10.0).tanh().powi(2)) + 1.0 / 150.0
}

/// A position with what the network should say of it.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub position: Position,
    pub best: Move,
    /// As a [`utility`], for the side to move.
    pub target: f32,
}

impl Sample {
    /// Any position of any of `games`, in one of the four symmetries that keep the start cells.
    pub fn draw(games: &[Turns], rng: &mut impl Rng) -> Self {
        let game = &games[rng.random_range(0..games.len())];
        let (before, rest) = game.split_at(rng.random_range(0..game.len()));
        let (symmetry, start) = [
            (Symmetry::IDENTITY, Start::TopLeft),
            (Symmetry::DIAGONAL, Start::TopLeft),
            (Symmetry::HALF_TURN, Start::BottomRight),
            (Symmetry::ANTIDIAGONAL, Start::BottomRight),
        ][rng.random_range(0..4)];
        let mut position = empty_board(start);
        for turn in before {
            position = position.after(symmetry.apply(turn.played));
        }
        Self { position, best: symmetry.apply(rest[0].best), target: lambda_return(rest) }
    }
}

/// The TD(λ) target of the first of `turns`. Later scores count up to the first one that is
/// exact, or that the game did not follow.
fn lambda_return(turns: &[Turn]) -> f32 {
    let last = turns
        .iter()
        .position(|turn| turn.solved || turn.played != turn.best)
        .unwrap_or(turns.len() - 1);
    let worth = |turn: &Turn| utility(turn.score.squares());
    turns[..last]
        .iter()
        .rfold(worth(&turns[last]), |later, turn| (1.0 - LAMBDA) * worth(turn) - LAMBDA * later)
}

#[cfg(test)]
mod tests {
    use kado_engine::Score;

    use super::*;

    #[test]
    fn a_target_looks_ahead_to_a_solved_score_or_an_exploring_move() {
        let turn = |squares: i32| Turn {
            played: Move::Pass,
            best: Move::Pass,
            score: Score(32 * squares),
            solved: false,
        };
        let exploring = Turn { played: "55a0".parse().unwrap(), ..turn(-9) };
        let solved = Turn { solved: true, ..turn(-9) };
        for last in [exploring, solved] {
            let expected = 0.3 * utility(2.0) + 0.7 * utility(9.0);
            assert!((lambda_return(&[turn(2), last, turn(50)]) - expected).abs() < 1e-6);
        }
    }
}
