//! The fast rules against a plain reading of the rule book, on seeded random games.

use std::collections::BTreeSet;

use kado_rules::simd::Simd;
use kado_rules::{
    Cell, CellSet, Game, Hand, IllegalMove, Move, Piece, Placement, Placements, Position, Rules,
    Side, Start, Symmetry, with_kernel,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

/// The pieces in orientation 0, with `@` on the cell that a code names.
const PICTURES: [&str; 21] = [
    "@",
    "@/#",
    "#/@/#",
    "#./@#",
    "#/@/#/#",
    ".#/.@/##",
    "#./@#/#.",
    "@#/##",
    "#@./.##",
    "#/#/@/#/#",
    ".#/.#/.@/##",
    ".#/.#/#@/#.",
    ".#/#@/##",
    "##/.@/##",
    "#./@#/#./#.",
    ".#./.@./###",
    "#../#../@##",
    "##./.@#/..#",
    "#../#@#/..#",
    "#../#@#/.#.",
    ".#./#@#/.#.",
];

type Point = (i8, i8);

/// The cells that a code covers, on the board or not.
fn points_of(piece: usize, orientation: u8, (x, y): Point) -> Vec<Point> {
    let rows = (0..).zip(PICTURES[piece].split('/'));
    let marks: Vec<(Point, char)> = rows
        .flat_map(|(y, row)| (0..).zip(row.chars()).map(move |(x, mark)| ((x, y), mark)))
        .collect();
    let (ax, ay) = marks.iter().find(|&&(_, mark)| mark == '@').unwrap().0;
    let squares =
        marks.iter().filter(|&&(_, mark)| mark != '.').map(|&((x, y), _)| (x - ax, y - ay));
    let turn = |(x, y): Point| {
        [(x, y), (-x, y), (-y, x), (y, x), (-x, -y), (x, -y), (y, -x), (-y, -x)]
            [usize::from(orientation)]
    };
    squares.map(turn).map(|(dx, dy)| (x + dx, y + dy)).collect()
}

fn points(cells: CellSet) -> Vec<Point> {
    cells.iter().map(|cell| (cell.x() as i8, cell.y() as i8)).collect()
}

/// A board as a grid of owners, and the pieces that each side has used, in order.
struct Plain {
    owners: [[Option<Side>; 16]; 16],
    used: [Vec<Piece>; 2],
    start: Start,
}

impl Plain {
    fn allows(&self, side: Side, piece: Piece, squares: &[Point]) -> bool {
        let owner = |x: i8, y: i8| self.owners[y as usize][x as usize];
        let touches = |steps: [Point; 4]| {
            squares
                .iter()
                .any(|(x, y)| steps.iter().any(|(dx, dy)| owner(x + dx, y + dy) == Some(side)))
        };
        let used = &self.used[side as usize];
        let start = if (side == Side::First) == (self.start == Start::TopLeft) { 5 } else { 10 };
        !used.contains(&piece)
            && squares.iter().all(|&(x, y)| owner(x, y).is_none())
            && !touches([(1, 0), (-1, 0), (0, 1), (0, -1)])
            && if used.is_empty() {
                squares.contains(&(start, start))
            } else {
                touches([(1, 1), (-1, 1), (1, -1), (-1, -1)])
            }
    }

    fn place(&mut self, side: Side, placement: Placement) {
        for (x, y) in points(placement.cells()) {
            self.owners[y as usize][x as usize] = Some(side);
        }
        self.used[side as usize].push(placement.piece());
    }

    fn squares(&self, side: Side) -> i32 {
        self.owners.iter().flatten().filter(|&&owner| owner == Some(side)).count() as i32
    }
}

fn random_game(rules: Rules, start: Start, seed: u64) -> Game {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut game = Game::new(rules, start);
    while let Some(&mv) = game.position().moves().choose(&mut rng) {
        game.play(mv).unwrap();
    }
    game
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn every_kernel_generates_what_the_rule_book_allows(seed: u64, start in prop::sample::select(&Start::BOTH)) {
        let all: Vec<(Placement, Vec<Point>)> = Placement::all().map(|each| (each, points(each.cells()))).collect();
        let mut plain = Plain { owners: [[None; 16]; 16], used: [vec![], vec![]], start };
        for (position, mv) in random_game(Rules::Official, start, seed).history() {
            let us = position.to_move();
            let allowed = all.iter().filter(|(each, squares)| plain.allows(us, each.piece(), squares));
            let allowed: BTreeSet<Placement> = allowed.map(|&(each, _)| each).collect();
            for simd in Simd::available() {
                let mut found = Placements::default();
                with_kernel!(simd, |kernel| {
                    found.generate(kernel, position.reach(us), position.corners(us), position.hand(us));
                    prop_assert_eq!(position.after_on(kernel, mv), position.after(mv));
                });
                prop_assert_eq!(found.len(), allowed.len());
                prop_assert_eq!(&found.iter().collect::<BTreeSet<_>>(), &allowed);
            }
            let checked = all.iter().map(|&(each, _)| each).filter(|&each| position.check(each.into()).is_ok());
            prop_assert_eq!(&checked.collect::<BTreeSet<_>>(), &allowed);
            prop_assert_eq!(position.score(us), plain.squares(us));
            if let Some(placement) = mv.placement() {
                plain.place(us, placement);
            }
        }
    }

    #[test]
    fn a_game_has_an_image_under_each_symmetry(seed: u64) {
        let game = random_game(Rules::Gpcc, Start::TopLeft, seed);
        for symmetry in Symmetry::ALL {
            for (position, mv) in game.history() {
                prop_assert_eq!(symmetry.inverse().apply(symmetry.apply(mv)), mv);
                let image = position.transformed(symmetry).after(symmetry.apply(mv));
                prop_assert_eq!(image, position.after(mv).transformed(symmetry));
            }
        }
    }

    #[test]
    fn passes_that_are_left_out_are_filled_in(seed: u64, start in prop::sample::select(&Start::BOTH)) {
        let game = random_game(Rules::Gpcc, start, seed);
        let placements: Vec<Move> = game.placements().map(|(_, placement)| placement.into()).collect();
        prop_assert_eq!(Game::from_moves(Rules::Gpcc, &placements), Ok(game));
    }
}

#[test]
fn every_code_names_the_cells_of_its_picture() {
    let mut lowest = std::collections::BTreeMap::new();
    let mut codes = 0;
    for (piece, letter) in ('a'..='u').enumerate() {
        for orientation in 0..8 {
            for (x, y) in points(CellSet::BOARD) {
                let code = format!("{x:x}{y:x}{letter}{orientation}");
                let squares = points_of(piece, orientation, (x, y));
                let cells: Option<CellSet> =
                    squares.iter().map(|&(x, y)| Cell::new(x as u8, y as u8)).collect();
                let read = code.parse::<Move>().ok().and_then(Move::placement);
                assert_eq!(read.map(Placement::cells), cells, "{code}");
                if let Some(placement) = read {
                    codes += 1;
                    lowest.entry(placement).or_insert(code);
                }
            }
        }
    }
    assert_eq!((codes, lowest.len(), Placement::all().count()), (26_008, 13_729, 13_729));
    for (placement, code) in lowest {
        assert_eq!(placement.to_string(), code);
        assert_eq!(code.to_uppercase().parse(), Ok(Move::Place(placement)));
        assert_eq!(Placement::from_cell_list(&placement.cell_list()), Ok(placement));
        assert_eq!(Move::from_bits(Move::Place(placement).bits()), Some(placement.into()));
    }
}

#[test]
fn texts_that_are_not_moves_are_refused() {
    for code in ["", "56t", "56t22", "f6t2", "06t2", "56v2", "56t8", "11u0", "5６t2"] {
        assert!(code.parse::<Move>().unwrap_err().to_string().contains(code));
    }
    for cells in ["", "a1,a1", "a1,c1", "o1", "a0", "a15", "a+1", "é1", "a1,b1,c1,d1,e1,f1"] {
        assert!(Placement::from_cell_list(cells).is_err(), "{cells}");
    }
}

fn replay(rules: Rules, codes: &str) -> Result<Game, IllegalMove> {
    let moves: Vec<Move> = codes.split(' ').map(|code| code.parse().unwrap()).collect();
    Game::from_moves(rules, &moves).map_err(|(_, broken)| broken)
}

#[test]
fn an_illegal_move_names_the_rule_that_it_breaks() {
    for (codes, broken) in [
        ("11a0", IllegalMove::MissesStart(Start::TopLeft.cell())),
        ("aaa0 11a0", IllegalMove::MissesStart(Start::TopLeft.cell())),
        ("55a0 0000", IllegalMove::PassOnFirstMove),
        ("55a0 aaa0 66a0", IllegalMove::PieceUsed(Piece::MONOMINO)),
        ("55a0 aaa0 55b0", IllegalMove::Overlap),
        ("55a0 aaa0 56b0", IllegalMove::SharesEdge),
        ("55a0 aaa0 11b0", IllegalMove::NoCorner),
        ("55a0 aaa0 0000", IllegalMove::PassByChoice),
    ] {
        assert_eq!(replay(Rules::Official, codes), Err(broken), "{codes}");
    }
}

#[test]
fn two_passes_by_choice_end_a_game() {
    for rules in [Rules::Gpcc, Rules::Icfpt] {
        assert!(!replay(rules, "55a0 aaa0 0000 bbb0").unwrap().position().is_finished());
        assert_eq!(replay(rules, "55a0 aaa0 0000 0000 0000").unwrap().moves().len(), 4);
        assert_eq!(replay(rules, "55a0 aaa0 0000 0000 66b0"), Err(IllegalMove::GameOver));
    }
}

#[test]
fn placing_all_pieces_earns_the_bonus_of_the_rule_set() {
    for (rules, scores) in
        [(Rules::Gpcc, [89, 89]), (Rules::Official, [109, 104]), (Rules::Icfpt, [109, 104])]
    {
        let orders = [Hand::FULL.iter().rev().collect::<Vec<_>>(), Hand::FULL.iter().collect()];
        for (order, score) in orders.into_iter().zip(scores) {
            let end =
                order.into_iter().fold(Position::new(rules, Start::TopLeft), |position, piece| {
                    let mut places = Placement::all().filter(|each| each.piece() == piece);
                    places.find_map(|each| position.with_setup(Side::First, each)).unwrap()
                });
            assert_eq!(end.score(Side::First), score);
            assert_eq!(end.is_called_off(), rules == Rules::Icfpt);
        }
    }
}
