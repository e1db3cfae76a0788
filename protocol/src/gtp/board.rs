//! The game as GTP sees it: either side may move at any time, and every move can be undone.

use kado_rules::record::Record;
use kado_rules::{Game, IllegalMove, Move, Position, Rules, Side, Start, Symmetry};

#[derive(Clone, Debug)]
pub(super) struct Board {
    position: Position,
    steps: Vec<Step>,
    /// What was loaded, less what has been undone. It has the setup, the names and the comments.
    loaded: Record,
}

/// A move that can be undone.
#[derive(Clone, Copy, Debug)]
struct Step {
    before: Position,
    side: Side,
    mv: Move,
    /// Its place in the loaded record, if it comes from there.
    loaded_ply: Option<usize>,
}

/// No game has this many moves. Only endless passes reach it, and those are not kept.
const MAX_HISTORY: usize = 1000;

impl Board {
    pub fn new(rules: Rules) -> Self {
        Self::of_record(Record::new(Game::new(rules, Start::TopLeft)))
    }

    /// The board at the end of a record. As in Pentobi, its passes are not undone.
    pub fn of_record(loaded: Record) -> Self {
        let game = loaded.game_from_top_left();
        let placements = game.history().enumerate().filter(|&(_, (_, mv))| mv != Move::Pass);
        let steps = placements.map(|(ply, (before, mv))| Step {
            before,
            side: before.to_move(),
            mv,
            loaded_ply: Some(ply),
        });
        Self { position: *game.position(), steps: steps.collect(), loaded }
    }

    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The position with `side` to move, or by default the side whose turn it is, a blocked one
    /// being skipped.
    pub fn turn(&self, side: Option<Side>) -> Position {
        let (position, next) = (self.position, self.position.to_move());
        let skipped = !position.can_place(next) && position.can_place(!next);
        if side.unwrap_or(if skipped { !next } else { next }) == next {
            return position;
        }
        // Controllers do not relay a pass. Where the answer may be a pass that ends the game, a
        // skipped turn must count as one. Nor may a game that two have ended come back to life.
        let counts = match position.passes() {
            0 => position.rules().allows_pass_by_choice() && position.check(Move::Pass).is_ok(),
            passes => passes == 2,
        };
        if counts { position.after(Move::Pass) } else { position.with_to_move(!next) }
    }

    /// Plays `mv` for `side`. A pass is welcome once the game is over.
    pub fn play(&mut self, side: Option<Side>, mv: Move) -> Result<(), IllegalMove> {
        let turn = self.turn(side);
        if mv != Move::Pass || !turn.is_finished() {
            turn.check(mv)?;
        }
        if mv != Move::Pass || self.steps.len() < MAX_HISTORY {
            let (before, side) = (self.position, turn.to_move());
            self.steps.push(Step { before, side, mv, loaded_ply: None });
        }
        self.position = turn.after(mv);
        Ok(())
    }

    /// Takes back the last move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        let Some(step) = self.steps.pop() else { return false };
        self.position = step.before;
        step.loaded_ply.inspect(|&ply| self.loaded.truncate(ply));
        true
    }

    pub fn set_rules(&mut self, rules: Rules) {
        let earlier = self.steps.iter_mut().map(|step| &mut step.before);
        for position in earlier.chain([&mut self.position]) {
            *position = position.with_rules(rules);
        }
    }

    /// The game so far. It fails only if a change of rules has made one of its moves illegal.
    pub fn record(&self) -> Result<Record, IllegalMove> {
        let (mut record, initial) = (self.loaded.clone(), self.loaded.game.initial());
        record.names_rules = true;
        record.game = Game::from_position(initial.with_rules(self.position.rules()));
        self.loaded.game.moves().iter().try_for_each(|&mv| record.game.replay(mv))?;
        let turn = match initial.start(Side::First) {
            Start::TopLeft => Symmetry::IDENTITY,
            Start::BottomRight => Symmetry::HALF_TURN,
        };
        let mut played = self.steps.iter().filter(|step| step.loaded_ply.is_none());
        while let Some(step) = played.next() {
            record.clear_result();
            // A pass that more moves follow is implied by their colours.
            if step.mv != Move::Pass || played.clone().all(|step| step.mv == Move::Pass) {
                record.game.play_as(step.side, turn.apply(step.mv))?;
            }
        }
        Ok(record)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn play(board: &mut Board, side: Side, code: &str) -> Result<(), IllegalMove> {
        board.play(Some(side), code.parse().unwrap())
    }

    fn opened(rules: Rules) -> Board {
        let mut board = Board::new(rules);
        play(&mut board, Side::Second, "aau0").unwrap();
        play(&mut board, Side::First, "55u0").unwrap();
        board
    }

    #[test]
    fn a_side_may_move_twice_and_a_refused_move_changes_nothing() {
        let mut board = opened(Rules::Official);
        let before = *board.position();
        assert_eq!(play(&mut board, Side::First, "11a0"), Err(IllegalMove::NoCorner));
        assert_eq!(play(&mut board, Side::First, "0000"), Err(IllegalMove::PassByChoice));
        play(&mut board, Side::First, "76a0").unwrap();
        assert!(board.undo());
        assert_eq!(*board.position(), before);
        assert!(board.undo() && board.undo() && !board.undo());
    }

    #[test]
    fn two_passes_by_choice_end_the_game_for_both() {
        let mut board = opened(Rules::Gpcc);
        play(&mut board, Side::Second, "0000").unwrap();
        play(&mut board, Side::First, "0000").unwrap();
        for side in Side::BOTH {
            let turn = board.turn(Some(side));
            assert!(turn.is_finished() && turn.to_move() == side);
        }
        assert_eq!(play(&mut board, Side::First, "76a0"), Err(IllegalMove::GameOver));
    }

    #[test]
    fn a_pass_that_is_not_relayed_still_counts() {
        let mut board = opened(Rules::Icfpt);
        assert_eq!(board.turn(Some(Side::First)).passes(), 1);
        play(&mut board, Side::First, "0000").unwrap();
        assert!(board.position().is_finished());
        assert!(board.record().unwrap().game.position().is_finished());
    }
}
