//! Counts of distinct positions.

use std::collections::HashSet;

use kado_engine::solver::unique_positions;
use kado_rules::{Move, Position, Rules, Side, Start, Symmetry};

use crate::{endgames, position};

/// The same count from whole boards in one set.
fn count_plainly(position: &Position, depth: u32) -> u64 {
    let mut level = HashSet::from([*position]);
    for _ in 0..depth {
        let moves = |it: &Position| if it.is_finished() { vec![Move::Pass] } else { it.moves() };
        let children = |it: Position| moves(&it).into_iter().map(move |mv| it.after(mv));
        level = level.into_iter().flat_map(children).collect();
    }
    let board = |it: &Position| Side::BOTH.map(|side| it.squares(side));
    let canonical = |it| board(it).min(board(&it.transformed(Symmetry::DIAGONAL)));
    level.iter().map(canonical).collect::<HashSet<_>>().len() as u64
}

#[test]
fn the_opening_has_the_known_counts() {
    for start in Start::BOTH {
        let counts =
            [0, 1, 2].map(|depth| unique_positions(&Position::new(Rules::Gpcc, start), depth));
        assert_eq!(counts, [Ok(1), Ok(212), Ok(85_748)]);
    }
}

#[test]
fn transpositions_passes_and_finished_games_count_as_whole_boards_do() {
    let few_moves =
        |it: &Position| Side::BOTH.iter().all(|&side| it.placements_of(side).len() < 12);
    let late: Vec<Position> = endgames().map(|(it, _)| it).filter(few_moves).take(8).collect();
    assert!(!late.is_empty());
    for position in &late {
        for depth in [3, 4, 20] {
            assert_eq!(unique_positions(position, depth), Ok(count_plainly(position, depth)));
        }
    }
    let symmetric = position(Rules::Gpcc, "55u0 aau0");
    assert_eq!(unique_positions(&symmetric, 1), Ok(count_plainly(&symmetric, 1)));
}
