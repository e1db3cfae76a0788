//! The game as GTP sees it: either side may move at any time, and every move can be undone.

use kado_rules::{Game, IllegalMove, Move, Position, Rules, Side, Start};

#[derive(Clone, Debug)]
pub(super) struct Board {
    position: Position,
    /// The position before each move.
    earlier: Vec<Position>,
}

/// No game has this many moves. Only endless passes reach it, and those are not kept.
const MAX_HISTORY: usize = 1000;

impl Board {
    pub fn new(rules: Rules) -> Self {
        Self { position: Position::new(rules, Start::TopLeft), earlier: Vec::new() }
    }

    /// The board of a record, before the placement with the given number or else at its end. As in
    /// Pentobi, passes are not counted, and not undone.
    pub fn of_record(game: &Game, before_move: Option<usize>) -> Self {
        let placements = game.history().filter(|&(_, mv)| mv != Move::Pass);
        let mut earlier: Vec<Position> = placements.map(|(position, _)| position).collect();
        let played = before_move.map_or(earlier.len(), |number| number.saturating_sub(1));
        let position = earlier.get(played).copied().unwrap_or(*game.position());
        earlier.truncate(played);
        Self { position, earlier }
    }

    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The position with `side` to move, or by default the side whose turn it is, a blocked one
    /// being skipped.
    pub fn turn(&self, side: Option<Side>) -> Position {
        let next = self.position.to_move();
        let skipped = !self.position.can_place(next) && self.position.can_place(!next);
        let side = side.unwrap_or(if skipped { !next } else { next });
        // `with_to_move` resets the count of passes, which would revive a game that two have ended.
        if side == next {
            self.position
        } else if self.position.passes() == 2 {
            self.position.after(Move::Pass)
        } else {
            self.position.with_to_move(side)
        }
    }

    /// Plays `mv` for `side`. A pass is welcome once the game is over.
    pub fn play(&mut self, side: Option<Side>, mv: Move) -> Result<(), IllegalMove> {
        let turn = self.turn(side);
        if mv != Move::Pass || !turn.is_finished() {
            turn.check(mv)?;
        }
        if mv != Move::Pass || self.earlier.len() < MAX_HISTORY {
            self.earlier.push(self.position);
        }
        self.position = turn.after(mv);
        Ok(())
    }

    /// Takes back the last move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.earlier.pop().map(|earlier| self.position = earlier).is_some()
    }

    pub fn set_rules(&mut self, rules: Rules) {
        for position in self.earlier.iter_mut().chain([&mut self.position]) {
            *position = position.with_rules(rules);
        }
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
}
