//! Passes by choice, and play in a game that is lost.

use kado_engine::solver::{Goal, Passing, Solver};
use kado_engine::{Budget, Engine, Level, Options, Stage};
use kado_rules::{Game, Move, Position, Rules, Start, record};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{bookless, nodes};

/// The first side leads by 3, and the second has just passed by choice. Every placement loses.
const PASS_BEATS_PROOF: &str = "56t3 a9t1 87u0 a5o1 8as0 ack3 6cp0 64j2 26r0 42r1 ael3 dau0 a8a0 \
                                edm0 b5o0 7ba0 49i3 a2s1 d3h0 d7l1 3bm1 69p4 19k4 0000";

fn position(codes: &str, rules: Rules) -> Position {
    *record::read_moves(codes, rules).unwrap().position()
}

fn small(seed: u64) -> Engine {
    Engine::new(Options { hash_mib: 1, seed, ..bookless() })
}

/// Unfinished positions after `plies` of varied play.
fn endgames(rules: Rules, plies: usize) -> impl Iterator<Item = Position> {
    let mut engine = Engine::new(Options { level: Level::new(7), ..bookless() });
    let positions = std::iter::repeat_with(move || {
        (0..plies).fold(Position::new(rules, Start::TopLeft), |position, _| {
            position.after(engine.best_move(&position, &nodes(1)).mv)
        })
    });
    positions.filter(|position| !position.is_finished())
}

#[test]
fn a_lead_is_taken_home_by_a_pass_under_icfpt_whatever_the_strength() {
    for codes in [PASS_BEATS_PROOF, "65u0 a9u0 97l2 0000"] {
        let position = position(codes, Rules::Icfpt);
        for (level, limit) in [(None, 0), (None, 50_000), (Level::new(1), 1)] {
            let mut engine = Engine::new(Options { level, ..bookless() });
            let choice = engine.best_move(&position, &nodes(limit));
            assert_eq!((choice.mv, choice.margin as i32), (Move::Pass, position.margin()));
            assert!(choice.proven && position.margin() > 0);
        }
    }
    let under_gpcc = position(PASS_BEATS_PROOF, Rules::Gpcc);
    assert_ne!(small(0).best_move(&under_gpcc, &nodes(50_000)).mv, Move::Pass);
}

#[test]
fn under_icfpt_a_win_is_played_to_its_value_with_passes() {
    let (mut engine, mut solver) = (Engine::new(bookless()), Solver::new(4, 1));
    let mut passes = 0;
    solver.set_passing(Passing::Either);
    for line in include_str!("../solver/vectors/passes.tsv").lines().skip(1) {
        let mut position = position(line.rsplit('\t').next().unwrap(), Rules::Icfpt);
        let value: i32 = line.split('\t').nth(1).unwrap().parse().unwrap();
        let (mover, winner) =
            (position.to_move(), if value > 0 { position.to_move() } else { !position.to_move() });
        while !position.is_finished() {
            let mv = if position.to_move() == winner {
                engine.best_move(&position, &nodes(10_000_000)).mv
            } else {
                solver.solve(&position, Goal::Margin, &Budget::default()).best.unwrap()
            };
            passes += usize::from(
                mv == Move::Pass && position.to_move() == winner && position.can_place(winner),
            );
            position = position.after(mv);
        }
        assert_eq!(position.with_to_move(mover).margin(), value, "{line}");
    }
    assert!(passes > 0);
}

/// Plays `games` endgames against Kado that also passes at random, and counts those called won.
fn called_wins_against_random_passes(rules: Rules, games: usize) -> usize {
    let (mut kado, mut opponent) = (small(1), small(2));
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut called = 0;
    for start in endgames(rules, 24).take(games) {
        let us = if rng.random() { start.to_move() } else { !start.to_move() };
        let (mut game, mut promised) = (Game::from_position(start), i32::MIN);
        kado.new_game();
        while !game.position().is_finished() {
            let position = *game.position();
            let mv = if position.to_move() == us {
                let choice = kado.best_move(&position, &nodes(5000));
                if choice.stage == Stage::Solver && choice.margin > 0.0 {
                    promised = 1;
                }
                let is_by_choice = choice.mv == Move::Pass && position.can_place(us);
                assert!(!is_by_choice || rules == Rules::Icfpt, "{game:?}");
                choice.mv
            } else if rng.random_bool(0.25) {
                Move::Pass
            } else {
                opponent.best_move(&position, &nodes(1000)).mv
            };
            game.play(mv).unwrap();
        }
        assert!(game.position().with_to_move(us).margin() >= promised, "{game:?}");
        called += usize::from(promised > 0);
    }
    called
}

#[test]
fn no_game_that_was_called_won_is_lost_to_a_pass() {
    assert!(called_wins_against_random_passes(Rules::Icfpt, 1000) > 300);
    assert!(called_wins_against_random_passes(Rules::Gpcc, 200) > 60);
}

#[test]
fn a_lost_game_is_played_for_a_mistake_and_a_drawn_one_is_never_lost() {
    let (mut engine, mut solver) = (small(0), Solver::new(4, 1));
    let (mut traps, mut draws) = (0, 0);
    // Only one position in some hundreds has a trap that is worth squares.
    for (seen, position) in endgames(Rules::Official, 24).take(4000).enumerate() {
        if seen >= 400 && traps > 0 {
            break;
        }
        let best = solver.solve(&position, Goal::Margin, &Budget::default()).lower;
        if !(-6..=0).contains(&best) || !position.can_place(position.to_move()) {
            continue;
        }
        let choice = engine.best_move(&position, &nodes(10_000_000));
        let margin =
            solver.solve_move(&position, choice.mv, Goal::Margin, &Budget::default()).lower;
        assert!(!choice.proven || choice.margin as i32 == margin, "{position:?}");
        if best == 0 {
            assert_eq!(margin, 0, "{position:?}");
            draws += 1;
        } else if margin < best {
            let next = position.after(choice.mv);
            let mut replies = next.moves().into_iter();
            let throws = |reply| {
                solver.solve_move(&next, reply, Goal::Outcome, &Budget::default()).upper <= 0
            };
            assert!(replies.any(throws), "squares were given up for nothing in {position:?}");
            traps += 1;
        }
    }
    assert!(traps > 0 && draws > 0, "{traps} traps and {draws} draws");
}
