//! A sequence of legal moves.

use crate::{IllegalMove, Move, Placement, Position, Rules, Side, Start};

/// A game so far: where it began, and moves that are all legal. The sides strictly alternate, so
/// passes are listed too. Only [`Game::skip_turn`] adds one that the rules may forbid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    initial: Position,
    moves: Vec<Move>,
    position: Position,
}

impl Game {
    /// A game from the empty board, with the first side to cover `start`.
    pub fn new(rules: Rules, start: Start) -> Self {
        Self::from_position(Position::new(rules, start))
    }

    /// A game that begins at `initial`.
    pub fn from_position(initial: Position) -> Self {
        Self { initial, moves: Vec::new(), position: initial }
    }

    /// Replays `moves` from the empty board, from the start cell that the first one covers.
    /// Forced passes may be left out. An error comes with the index of the move at fault.
    pub fn from_moves(rules: Rules, moves: &[Move]) -> Result<Self, (usize, IllegalMove)> {
        let start = moves.first().and_then(|mv| Start::covered_by(mv.placement()?));
        let mut game = Self::new(rules, start.unwrap_or_default());
        for (index, &mv) in moves.iter().enumerate() {
            game.play_skipping_blocked(mv).map_err(|broken| (index, broken))?;
        }
        Ok(game)
    }

    /// The position before the first move.
    pub const fn initial(&self) -> &Position {
        &self.initial
    }

    /// The position after the last move.
    pub const fn position(&self) -> &Position {
        &self.position
    }

    /// The moves, with passes, but none made after the game was over.
    pub fn moves(&self) -> &[Move] {
        &self.moves
    }

    /// Each move, with the position that it was played in.
    pub fn history(&self) -> impl Iterator<Item = (Position, Move)> {
        self.moves.iter().scan(self.initial, |position, &mv| {
            Some((std::mem::replace(position, position.after(mv)), mv))
        })
    }

    /// The placements in order, each with the side that made it.
    pub fn placements(&self) -> impl Iterator<Item = (Side, Placement)> {
        let first = self.initial.to_move();
        let turns = [first, !first].into_iter().cycle().zip(&self.moves);
        turns.filter_map(|(side, mv)| Some((side, mv.placement()?)))
    }

    /// Plays `mv` for the side to move. A closing pass, made when the game is over, changes nothing.
    pub fn play(&mut self, mv: Move) -> Result<(), IllegalMove> {
        match self.position.check(mv) {
            Ok(()) => {
                self.position = self.position.after(mv);
                self.moves.push(mv);
                Ok(())
            }
            Err(IllegalMove::GameOver) if mv == Move::Pass => Ok(()),
            Err(broken) => Err(broken),
        }
    }

    /// Like [`Game::play`], but a placement on the turn of a blocked side is its opponent's, and
    /// the pass is filled in. On an error the game is as it was.
    pub fn play_skipping_blocked(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if mv != Move::Pass && !self.position.can_place(self.position.to_move()) {
            self.position.after(Move::Pass).check(mv)?;
            self.play(Move::Pass)?;
        }
        self.play(mv)
    }

    /// Passes, even if the rules forbid it, unless the game is over. In GTP and in a `.blksgf` either
    /// side may move at any time, and this is how the other's turn is given up.
    pub fn skip_turn(&mut self) -> Result<(), IllegalMove> {
        if self.position.is_finished() {
            return Err(IllegalMove::GameOver);
        }
        self.position = self.position.after(Move::Pass);
        self.moves.push(Move::Pass);
        Ok(())
    }

    /// Plays a move of another game's [`Game::moves`], where a pass may be a skipped turn.
    pub fn replay(&mut self, mv: Move) -> Result<(), IllegalMove> {
        if mv == Move::Pass { self.skip_turn() } else { self.play(mv) }
    }

    /// Plays `mv` for `side`, skipping the other's turn if need be. On an error the game is as it was.
    pub fn play_as(&mut self, side: Side, mv: Move) -> Result<(), IllegalMove> {
        let plies = self.moves.len();
        if side != self.position.to_move() && !self.position.is_finished() {
            self.skip_turn()?;
        }
        self.play(mv).inspect_err(|_| self.truncate(plies))
    }

    /// Takes back the last move, which may be a pass.
    pub fn undo(&mut self) -> Option<Move> {
        let last = *self.moves.last()?;
        self.truncate(self.moves.len() - 1);
        Some(last)
    }

    /// Keeps the first `plies` moves.
    pub fn truncate(&mut self, plies: usize) {
        self.moves.truncate(plies);
        self.position = self.moves.iter().fold(self.initial, |position, &mv| position.after(mv));
    }
}
