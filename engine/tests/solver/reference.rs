//! Seeded positions, solved again with nothing but the rules.

use std::collections::HashSet;

use kado_engine::Budget;
use kado_engine::solver::{Goal, Passing, Solver};
use kado_rules::{Hand, Move, Position, Rules, Side, Start, Variant};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::endgames;

/// The final margin, or `None` if that takes more than `nodes`.
fn minimax(position: &Position, nodes: &mut u32) -> Option<i32> {
    *nodes = nodes.checked_sub(1)?;
    let mut best = None;
    for mv in position.moves() {
        best = best.max(Some(-minimax(&position.after(mv), nodes)?));
    }
    Some(best.unwrap_or_else(|| position.margin()))
}

/// The final margin within `alpha..=beta`, or `None` if that takes more than `nodes`.
fn alpha_beta(
    position: &Position,
    passing: Passing,
    mut alpha: i32,
    beta: i32,
    nodes: &mut u32,
) -> Option<i32> {
    *nodes = nodes.checked_sub(1)?;
    let moves = passing.moves(position);
    if moves.is_empty() {
        return Some(position.margin().clamp(alpha, beta));
    }
    for mv in moves {
        alpha = alpha.max(-alpha_beta(&position.after(mv), passing, -beta, -alpha, nodes)?);
        if alpha == beta {
            break;
        }
    }
    Some(alpha)
}

/// Plays on at random, and returns the positions that a placement was made in, last first.
fn play_out(mut position: Position, rng: &mut ChaCha8Rng) -> Vec<Position> {
    let mut positions = Vec::new();
    while let Some(&mv) = position.moves().choose(rng) {
        if mv != Move::Pass {
            positions.push(position);
        }
        position = position.after(mv);
    }
    positions.reverse();
    positions
}

/// Distinct positions from games that go on for at least `placements`, where the sides have at most
/// `mobility` moves together. They are under all rules, and some follow a pass by choice. Half the
/// games continue the known endgames, since random ones never come near placing all 21 pieces.
fn seeded_positions(
    seed: u64,
    placements: usize,
    mobility: usize,
) -> impl Iterator<Item = Position> {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let known: Vec<Position> = endgames().map(|(position, _)| position).collect();
    let one_game = move || {
        let origins =
            [Position::new(Rules::Gpcc, Start::TopLeft), *known.choose(&mut rng).unwrap()];
        let game = play_out(*origins.choose(&mut rng).unwrap(), &mut rng);
        let stem = game.get(placements + 3).or(game.last()).copied();
        let mut found = Vec::new();
        for stem in stem.into_iter().cycle().take(12) {
            let rules = *Rules::ALL.choose(&mut rng).unwrap();
            let passes = rules.allows_pass_by_choice() && rng.random_ratio(1, 10);
            let ending =
                play_out(stem.with_rules(rules), &mut rng).into_iter().skip(placements - 1);
            found.extend(ending.take(2).map(|it| if passes { it.after(Move::Pass) } else { it }));
        }
        found
    };
    let mut seen = HashSet::new();
    std::iter::repeat_with(one_game).flatten().filter(move |it| {
        let moves: usize = Side::BOTH.iter().map(|&side| it.placements_of(side).len()).sum();
        moves <= mobility && !it.is_finished() && seen.insert(*it)
    })
}

fn check(solver: &mut Solver, position: &Position, passing: Passing, margin: i32) {
    solver.set_passing(passing);
    let budget = Budget::default();
    let proof = solver.solve(position, Goal::Margin, &budget);
    assert_eq!(proof.margin(), Some(margin), "{passing:?} {position:?}");
    let best = proof.best.unwrap();
    assert!(passing.moves(position).contains(&best), "{position:?}");
    assert_eq!(solver.solve_move(position, best, Goal::Margin, &budget).margin(), Some(margin));
}

#[test]
fn ten_thousand_positions_agree_with_plain_minimax() {
    let mut solver = Solver::new(8, 1);
    let solved = seeded_positions(1, 4, 10).filter_map(|it| Some((it, minimax(&it, &mut 1_000)?)));
    let mut near_a_bonus = 0;
    for (position, margin) in solved.take(10_000) {
        check(&mut solver, &position, Passing::Forced, margin);
        near_a_bonus += usize::from(Side::BOTH.iter().any(|&side| position.hand(side).len() <= 2));
    }
    assert!(near_a_bonus > 50, "only {near_a_bonus} positions could end with a bonus");
}

#[test]
fn deeper_positions_agree_with_textbook_alpha_beta() {
    let mut solver = Solver::new(8, 1);
    let solved = seeded_positions(2, 7, 36)
        .filter_map(|it| Some((it, alpha_beta(&it, Passing::Forced, -200, 200, &mut 30_000)?)));
    for (position, margin) in solved.take(200) {
        check(&mut solver, &position, Passing::Forced, margin);
    }
}

const PASSINGS: [Passing; 4] =
    [Passing::Forced, Passing::Either, Passing::Only(Side::First), Passing::Only(Side::Second)];

/// Checks `position` under each way of passing, and returns the margins, if the reference can
/// afford them.
fn check_passings(solver: &mut Solver, position: &Position) -> Option<Vec<i32>> {
    let margin = |passing| {
        let margin = alpha_beta(position, passing, -200, 200, &mut 2_000)?;
        check(solver, position, passing, margin);
        Some(margin)
    };
    PASSINGS.into_iter().map(margin).collect()
}

#[test]
fn passes_by_choice_agree_with_textbook_alpha_beta() {
    let mut solver = Solver::new(8, 1);
    let solved = seeded_positions(3, 5, 16).filter_map(|it| check_passings(&mut solver, &it));
    let changed = solved.take(1000).filter(|margins| margins[0] != margins[1]).count();
    assert!(changed > 10, "passes changed only {changed} margins");
}

#[test]
fn small_boards_agree_with_textbook_alpha_beta() {
    let (mut solver, mut rng) = (Solver::new(8, 1), ChaCha8Rng::seed_from_u64(4));
    let mut whole_games = 0;
    for _ in 0..200 {
        // Few and small pieces, so that a side often places them all.
        let pieces = Hand::from_bits(rng.random_range(1..1 << 9) & rng.random::<u32>() | 2);
        let variant = Variant::new(rng.random_range(3..=6), pieces).unwrap();
        let rules = *Rules::ALL.choose(&mut rng).unwrap();
        let empty = Position::of_variant(variant, rules, Start::TopLeft);
        let game = play_out(empty, &mut rng);
        let checked = game.iter().map_while(|it| check_passings(&mut solver, it)).count();
        whole_games += usize::from(checked == game.len());
    }
    assert!(whole_games > 50, "only {whole_games} games were checked from the empty board");
}

#[test]
fn the_whole_game_on_five_by_five_agrees_with_textbook_alpha_beta() {
    let variant = Variant::new(5, Hand::FULL).unwrap();
    let empty = Position::of_variant(variant, Rules::Gpcc, Start::TopLeft);
    assert_eq!(alpha_beta(&empty, Passing::Forced, 13, 15, &mut 2_000_000), Some(14));
    check(&mut Solver::new(8, 1), &empty, Passing::Forced, 14);
}
