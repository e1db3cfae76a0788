//! Moves in either notation, with nothing around them.

use super::Fault;
use crate::notation::excerpt;
use crate::{Cell, Game, Move, NotationError, Placement, Rules, Side, Start};

/// Reads a four-character code, a list of cells, or `pass`.
pub fn read_move(text: &str) -> Result<Move, NotationError> {
    if text.eq_ignore_ascii_case("pass") {
        Ok(Move::Pass)
    } else if text.contains(',') || text.parse::<Cell>().is_ok() {
        Placement::from_cell_list(text).map(Move::Place)
    } else {
        text.parse()
    }
}

/// Reads one game from a list in which every word is a move or a move number such as `12.`.
/// Forced passes may be left out. An empty list is the empty board.
pub fn read_moves(text: &str, rules: Rules) -> Result<Game, Fault> {
    let mut game = Game::new(rules, Start::default());
    let is_number =
        |word: &str| word.strip_suffix(['.', ')']).is_some_and(|n| n.parse::<u8>().is_ok());
    let words = text.split(|c: char| c.is_whitespace() || "/;\"'[]\u{feff}".contains(c));
    for word in words.map(|word| word.trim_matches(',')).filter(|word| !is_number(word)) {
        if word.split(',').next().is_some_and(|first| first.parse::<Cell>().is_ok()) {
            play(&mut game, read_move(word)?, word)?;
        } else {
            for code in word.split(',').filter(|code| !code.is_empty()) {
                play(&mut game, read_move(code)?, code)?;
            }
        }
    }
    Ok(game)
}

/// Plays the next move of a list, written as `text`. The first move chooses the start cell, and a
/// forced pass is filled in.
pub(super) fn play(game: &mut Game, mv: Move, text: &str) -> Result<(), Fault> {
    choose_start(game, mv);
    if game.play(mv).is_ok() {
        return Ok(());
    }
    game.play_skipping_blocked(mv).map_err(|rule| {
        let position = game.position();
        let skipped = !position.is_finished() && !position.can_place(position.to_move());
        Fault::Illegal {
            ply: game.moves().len() + 1 + usize::from(skipped),
            text: excerpt(text),
            side: if skipped { !position.to_move() } else { position.to_move() },
            rule,
        }
    })
}

/// Lets `mv` choose the start cell, if it opens the game for the first side.
pub(super) fn choose_start(game: &mut Game, mv: Move) {
    let position = game.position();
    if position.pieces_placed() == 0
        && position.to_move() == Side::First
        && let Some(start) = mv.placement().and_then(Start::covered_by)
    {
        *game = Game::new(position.rules(), start);
    }
}
