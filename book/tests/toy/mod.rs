//! A searcher that looks one move ahead, and the ways to grow a book with it.
#![allow(dead_code, reason = "each test file uses its own part")]

use kado_book::{Book, BuildOptions, Builder, Merger, Renew, SearchResult, Searcher};
use kado_rules::{Game, Move, Placement, Position, Rules, Start};

pub const RULES: Rules = Rules::Gpcc;
/// The empty board, and the position after each first move, up to symmetry.
pub const FIRST_ANSWERS: usize = 213;

/// Half of what a good move gains, which the reply will take back.
const TEMPO: f32 = 3.5;

/// Counts squares and corners.
#[derive(Clone, Debug, Default)]
pub struct Toy {
    /// Added to every margin, to play the part of another network.
    pub bias: f32,
    /// It claims a proof from this many plies on.
    pub solves_from: Option<usize>,
    /// It is interrupted after this many searches.
    pub stamina: Option<usize>,
    /// The positions that it has searched.
    pub searched: Vec<Position>,
}

impl Toy {
    pub fn ranked(&self, position: &Position) -> Vec<(Placement, f32)> {
        let us = position.to_move();
        let worth = |placement: Placement| {
            let next = position.after(placement.into());
            let corners = next.corners(us).len() as f32 - next.corners(!us).len() as f32;
            let room = next.reach(us).len() as f32 - next.reach(!us).len() as f32;
            (placement, -next.margin() as f32 + corners / 4.0 + room / 32.0 - TEMPO + self.bias)
        };
        let mut moves: Vec<_> = position.placements().iter().map(worth).collect();
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
        moves
    }
}

impl Searcher for Toy {
    fn search(
        &mut self,
        position: &Position,
        excluded: &[Placement],
        top: usize,
        _nodes: u64,
    ) -> Option<SearchResult> {
        if self.stamina == Some(self.searched.len()) {
            return None;
        }
        self.searched.push(*position);
        let mut moves = self.ranked(position);
        if self.solves_from.is_some_and(|plies| position.pieces_placed() >= plies) {
            return Some(SearchResult::Solved(moves[0].0, moves[0].1 as i32));
        }
        moves.retain(|(placement, _)| !excluded.contains(placement));
        moves.truncate(top);
        Some(SearchResult::Estimated(moves))
    }

    /// The first few in the order of move generation, which the search has no liking for.
    fn policy(&mut self, position: &Position) -> Vec<(Placement, f32)> {
        position.placements().iter().zip([0.8, 0.1, 0.04, 0.02, 0.02, 0.02]).collect()
    }
}

pub fn options(positions: usize) -> BuildOptions {
    BuildOptions {
        effort: 1000,
        searcher: 1,
        renew: Renew::Everything,
        sparring_games: 0,
        positions,
        plies: 40,
        games: vec![],
        shard: None,
    }
}

/// `book` after a run of `toy`, which must leave it sound.
pub fn grow_with(book: &Book, options: BuildOptions, toy: &mut Toy) -> Book {
    let builder = Builder::new(book.to_draft().unwrap(), options);
    builder.work(toy).unwrap();
    let book = builder.book();
    book.verify().unwrap();
    assert_eq!(builder.progress().positions, book.len());
    book
}

pub fn grow(book: &Book, options: BuildOptions) -> Book {
    grow_with(book, options, &mut Toy::default())
}

pub fn merged(books: &[&Book]) -> Book {
    let mut merger = Merger::new(RULES);
    for book in books {
        merger.add(book.to_draft().unwrap()).unwrap();
    }
    Book::from_draft(&merger.finish())
}

/// A book of nothing but `games`.
pub fn book_of(games: &[&Game], toy: &mut Toy) -> Book {
    let games = games.iter().copied().cloned().collect();
    grow_with(&Book::empty(RULES), BuildOptions { games, ..options(0) }, toy)
}

pub fn game(codes: &str) -> Game {
    let moves: Vec<Move> = codes.split_whitespace().map(|code| code.parse().unwrap()).collect();
    Game::from_moves(RULES, &moves).unwrap()
}

/// The game of up to `plies` in which both sides make the toy's `rank`th choice.
pub fn toy_game(rank: usize, plies: usize) -> Game {
    let mut game = Game::new(RULES, Start::TopLeft);
    while game.moves().len() < plies && !game.position().is_finished() {
        let moves = Toy::default().ranked(game.position());
        game.play(moves.get(rank).or(moves.last()).map(|choice| choice.0).into()).unwrap();
    }
    game
}

pub fn empty_board() -> Position {
    Position::new(RULES, Start::TopLeft)
}

/// Calls `visit` with every position that explored moves reach, in each image that they reach.
pub fn visit_all(book: &Book, mut visit: impl FnMut(&Position)) {
    let mut seen = std::collections::HashSet::new();
    let mut waiting = vec![empty_board()];
    while let Some(position) = waiting.pop() {
        visit(&position);
        let explored = book.moves(&position).into_iter().filter(|known| known.explored);
        waiting.extend(explored.map(|known| position.after(known.mv)).filter(|p| seen.insert(*p)));
    }
}
