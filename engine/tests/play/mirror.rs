//! Against an opponent that copies, and copying for a draw.

use kado_engine::{Engine, Level, Limits, Options, Stage};
use kado_rules::{Game, Position, Rules, Side, Start, Symmetry};

use super::{bookless, finish, nodes, position};

/// Whether the opponent can copy every move of `engine` until the game ends.
fn is_copied_to_the_end(engine: &mut Engine, start: Start, limits: &Limits) -> bool {
    let mut position = Position::new(Rules::Official, start);
    engine.new_game();
    while !position.is_finished() {
        let mv = engine.best_move(&position, limits).mv;
        let copy = Symmetry::HALF_TURN.apply(mv);
        if position.after(mv).check(copy).is_err() {
            return false;
        }
        position = position.after(mv).after(copy);
    }
    true
}

#[test]
fn no_level_is_copied_to_the_end_in_100_games() {
    for level in 1..=9 {
        let options = Options { level: Level::new(level), hash_mib: 1, ..Options::default() };
        let mut engine = Engine::new(options.clone());
        for (game, start) in Start::BOTH.into_iter().cycle().take(100).enumerate() {
            engine.set_book(options.book.clone().filter(|_| game % 4 < 2));
            assert!(!is_copied_to_the_end(&mut engine, start, &nodes(1000)), "{level}, {game}");
        }
    }
}

#[test]
fn it_beats_an_opponent_that_mirrors_for_as_long_as_it_can() {
    for (seed, options) in (0..6).zip([bookless(), Options::default()].iter().cycle()) {
        let mut engine = Engine::new(Options { seed, ..options.clone() });
        let game = finish(Game::new(Rules::Official, Start::TopLeft), |game| {
            let position = game.position();
            if position.to_move() == Side::First {
                return engine.best_move(position, &nodes(3000)).mv;
            }
            let image = Symmetry::HALF_TURN.apply(*game.moves().last().unwrap());
            if position.check(image).is_ok() { image } else { position.moves()[0] }
        });
        assert_eq!(game.position().leader(), Some(Side::First), "{:?}", game.moves());
    }
}

#[test]
fn the_second_side_is_never_behind_while_the_draw_is_on_offer() {
    // `66r0` covers a centre cell, after which no piece can cross the centre.
    let (mut position, mut copies) = (position("66r0"), 0);
    let mut engine = Engine::new(bookless());
    while !position.is_finished() {
        let choice = engine.best_move(&position, &nodes(2000));
        assert!(choice.margin >= 0.0);
        position = position.after(choice.mv);
        if choice.stage != Stage::Mirror {
            break;
        }
        copies += 1;
        position = position.after(engine.best_move(&position, &nodes(2000)).mv);
    }
    assert!(copies > 0);

    let ahead = super::position("66r0 99r4 44a0");
    let choice = engine.best_move(&ahead, &nodes(2000));
    assert!(choice.stage == Stage::Search && choice.margin > 0.0, "{choice:?}");
}
