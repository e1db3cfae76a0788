//! The manual is all that a client's author has, so its tables and examples must be right.

use kado_rules::{Cell, CellSet, Game, Move, Piece, Rules};

const MANUAL: &str = include_str!("../../docs/contest.md");

fn between(before: &str, after: &str) -> &'static str {
    MANUAL.split_once(before).unwrap().1.split_once(after).unwrap().0
}

#[test]
fn the_offsets_and_orientations_give_the_cells_of_every_code() {
    let pieces: Vec<&str> = between("```text\n", "```").lines().collect();
    let orientations: Vec<&str> = between("| x, y becomes | ", " |\n").split(" | ").collect();
    assert_eq!((pieces.len(), orientations.len()), (Piece::COUNT, 8));
    for (letter, offsets) in pieces.iter().map(|line| line.split_once("  ").unwrap()) {
        for (digit, image) in orientations.iter().enumerate() {
            let cell = |offset: &str| {
                let (x, y) = offset.split_once(',').unwrap();
                let value = |term: &str| {
                    let size: i8 = if term.ends_with('x') { x } else { y }.parse().unwrap();
                    if term.starts_with('−') { -size } else { size }
                };
                let (across, down) = image.split_once(", ").unwrap();
                Cell::new(7, 7).unwrap().offset(value(across), value(down)).unwrap()
            };
            let mv: Move = format!("77{letter}{digit}").parse().unwrap();
            let cells: CellSet = offsets.split(' ').map(cell).collect();
            assert_eq!(cells, mv.placement().unwrap().cells(), "{letter}{digit}");
        }
    }
}

#[test]
fn the_example_game_is_legal() {
    let moves: Vec<Move> = between("The game `", "`").split(' ').flat_map(str::parse).collect();
    assert_eq!(Game::from_moves(Rules::Icfpt, &moves).unwrap().moves().len(), 4);
}
