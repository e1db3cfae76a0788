//! Games and records for positions that come without their moves.
//!
//! Pieces of one side never share an edge, so a board tells which placements were made.

use std::iter;

use kado_rules::record::{self, Record};
use kado_rules::{CellSet, Game, Move, Placement, Position, Side, Start, Symmetry};

/// A game that ends in `position`. It continues `earlier` if it can, and otherwise begins on the
/// empty board, with the moves in some legal order. If there is none, it begins at `position`.
pub fn game_to(position: &Position, earlier: Option<Game>) -> Game {
    let empty = Game::new(position.rules(), position.start(Side::First));
    let found = earlier.into_iter().chain([empty]).find_map(|game| extend(game, position));
    found.unwrap_or_else(|| Game::from_position(*position))
}

fn extend(mut game: Game, goal: &Position) -> Option<Game> {
    // A controller may leave passes out, so their count is not compared.
    let board = |position: &Position| position.with_to_move(position.to_move());
    while board(game.position()) != board(goal) {
        let now = *game.position();
        let missing = goal.squares(now.to_move()) - now.squares(now.to_move());
        let next = Move::from(pieces(missing).find(|&piece| now.check(piece.into()).is_ok()));
        now.check(next).and_then(|()| game.play(next)).ok()?;
    }
    Some(game).filter(|game| game.position().is_finished() == goal.is_finished())
}

/// The placements that make up one side's `squares`.
fn pieces(mut squares: CellSet) -> impl Iterator<Item = Placement> {
    iter::from_fn(move || {
        let seed = CellSet::from_iter([squares.iter().next()?]);
        // No square of a piece is more than four steps from another.
        let piece = (0..4).fold(seed, |part, _| part | (part.edge_neighbours() & squares));
        squares = squares - piece;
        Placement::from_cells(piece)
    })
}

/// A record of `game`, with a setup for any pieces that it began with.
pub fn record_of(game: Game) -> Record {
    let initial = game.initial();
    if initial.pieces_placed() == 0 {
        return Record::new(game);
    }
    // Only the reader of `.blksgf` makes a setup.
    let (start, turn) = match initial.start(Side::First) {
        Start::TopLeft => ("", Symmetry::IDENTITY),
        Start::BottomRight => ("KS[aa]", Symmetry::HALF_TURN),
    };
    let mut sgf = format!("(;GM[Blokus Duo]{start}");
    for (side, property) in [(Side::First, ";AB["), (Side::Second, ";AW[")] {
        for piece in pieces(initial.squares(side)) {
            sgf.extend([property, &turn.placement(piece).cell_list(), "]"]);
        }
    }
    sgf.push(')');
    let set_up = record::games(&sgf, Some(initial.rules())).find_map(Result::ok);
    let mut record = set_up.unwrap_or_else(|| Record::new(game.clone()));
    record.game = game;
    record
}

#[cfg(test)]
mod tests {
    use kado_rules::Rules;

    use super::*;

    const MOVES: &str = "aaa0 55a0 bbb0 66b0 89c2";

    fn game(moves: &str) -> Game {
        record::read_moves(moves, Rules::Official).unwrap()
    }

    #[test]
    fn a_game_is_followed_move_for_move() {
        let (whole, mut followed) = (game(MOVES), None);
        for (position, _) in whole.history().step_by(2) {
            followed = Some(game_to(&position, followed));
        }
        assert_eq!(game_to(whole.position(), followed), whole);
    }

    #[test]
    fn another_game_is_rebuilt_from_the_empty_board() {
        let rebuilt = game_to(game(MOVES).position(), Some(game("55a0 aaa0")));
        assert_eq!((rebuilt.position(), rebuilt.moves().len()), (game(MOVES).position(), 5));
    }

    #[test]
    fn a_position_that_no_game_reaches_is_recorded_as_a_setup() {
        let position = game(MOVES).position().with_to_move(Side::First);
        let sgf = record_of(game_to(&position, None)).to_sgf();
        let read = record::read(sgf.as_bytes(), None).unwrap();
        assert_eq!(read[0].game, Game::from_position(position));
    }
}
