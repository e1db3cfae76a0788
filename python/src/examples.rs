//! Training examples: the positions of a game, with what Kado makes of each.

use kado_engine::{Engine, Limits, Network, Options, Request, Stop};
use kado_rules::{Game, IllegalMove, Move, Position, Start};
use kado_train::data::{Turn, empty_board};
use kado_train::self_play::Player;

use crate::actions;

/// Tables that suit searches of up to about a million nodes, and are quick to clear.
const HASH_MIB: usize = 8;

/// A position in which the side to move can place.
#[derive(Clone, Debug, PartialEq)]
pub struct Example {
    /// The number of moves before it.
    pub ply: usize,
    /// The move that the game went on with.
    pub played: Move,
    /// The search's choice.
    pub best: Move,
    /// The final margin that the search expected, for the side to move.
    pub value: f32,
    /// The game's final margin for that side, if it was played out.
    pub margin: Option<i32>,
    /// The policy's likeliest actions, filled up with the pass. The probabilities sum to 1.
    pub policy: Vec<(u16, f32)>,
}

/// A game and its examples.
pub type Lesson = (Game, Vec<Example>);

/// Makes lessons on one thread. A lesson does not depend on those made before it.
pub struct Teacher {
    engine: Engine,
    /// How many of the policy's actions an example keeps.
    top: usize,
}

impl Teacher {
    /// A teacher with the built-in book and network.
    pub fn new(top: usize) -> Self {
        let options = Options { hash_mib: HASH_MIB, ..Options::default() };
        Self { engine: Engine::new(options), top }
    }

    /// Searches each position of `game` with `nodes`.
    pub fn search(&mut self, game: Game, nodes: u64, stop: &Stop) -> Lesson {
        self.engine.new_game();
        self.engine.set_seed(0);
        let request = Request::new(Limits { nodes: Some(nodes), ..Limits::default() }).stop(stop);
        self.teach(game, |engine, _, position| {
            let choice = engine.choose_with(position, &request);
            (choice.mv, choice.margin)
        })
    }

    /// Takes the best moves and the values from a game of self-play.
    pub fn recall(&mut self, turns: &[Turn]) -> Result<Lesson, IllegalMove> {
        let mut game = Game::from_position(empty_board(Start::TopLeft));
        for turn in turns {
            game.position().check(turn.best)?;
            game.play(turn.played)?;
        }
        Ok(self.teach(game, |_, ply, position| {
            let Turn { best, score, solved, .. } = turns[ply];
            (best, if solved { score.less_bonus(1.0) } else { score.margin(position) })
        }))
    }

    /// Plays game number `index` of those that `seed` gives.
    pub fn self_play(&mut self, nodes: u64, seed: u64, index: u64) -> Result<Lesson, IllegalMove> {
        let mut player = Player::new(&Network::builtin(), nodes);
        self.recall(&player.play(&mut kado_train::stream(seed, index)))
    }

    fn teach(
        &mut self,
        game: Game,
        mut judge: impl FnMut(&mut Engine, usize, &Position) -> (Move, f32),
    ) -> Lesson {
        let end = Some(*game.position()).filter(Position::is_finished);
        let mut examples = Vec::new();
        for (ply, (position, played)) in game.history().enumerate() {
            let side = position.to_move();
            if position.can_place(side) {
                let (best, value) = judge(&mut self.engine, ply, &position);
                let margin = end.map(|end| end.score(side) - end.score(!side));
                let policy = self.policy(&position);
                examples.push(Example { ply, played, best, value, margin, policy });
            }
        }
        (game, examples)
    }

    fn policy(&mut self, position: &Position) -> Vec<(u16, f32)> {
        let mut likeliest = self.engine.policy(position);
        likeliest.truncate(self.top);
        let total: f32 = likeliest.iter().map(|(_, probability)| probability).sum();
        let kept = likeliest.into_iter().map(|(it, share)| (Move::from(it), share / total));
        let filled = kept.chain(std::iter::repeat((Move::Pass, 0.0))).take(self.top);
        filled.map(|(mv, probability)| (actions::of(mv) as u16, probability)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lesson_does_not_depend_on_those_before_it() {
        let (mut teacher, stop) = (Teacher::new(4), Stop::new());
        let [first, other] = [0, 1].map(|index| teacher.self_play(10, 7, index).unwrap());
        let searched = teacher.search(first.0.clone(), 20, &stop);
        teacher.search(other.0.clone(), 20, &stop);
        assert_eq!(teacher.search(first.0.clone(), 20, &stop), searched);
        assert_eq!(teacher.self_play(10, 7, 0).unwrap(), first);
        assert_ne!(first, other);
    }
}
