//! Learning from games against an opponent, with toys on both sides.

mod toy;

use kado_book::{Book, BuildOptions, Builder, Draft, Opponent, Renew};
use kado_rules::{Placement, Position};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::toy::{RULES, Toy, book_of, empty_board, game, options};

/// Always plays the move that the toy likes least, which no search would bring into the book.
#[derive(Default)]
struct Contrarian {
    /// The positions that its moves have led to.
    reached: Vec<Position>,
}

impl Opponent for Contrarian {
    fn new_game(&mut self, _: &mut impl Rng) {}

    fn reply(&mut self, position: &Position) -> Option<Placement> {
        let worst = Toy::default().ranked(position).last()?.0;
        self.reached.push(position.after(worst.into()));
        Some(worst)
    }
}

fn spar(book: &Book, options: BuildOptions, threads: u64) -> Book {
    let games = options.sparring_games;
    let builder = Builder::new(book.to_draft().unwrap(), options);
    std::thread::scope(|scope| {
        for seed in 0..threads {
            let (builder, mut rng) = (&builder, ChaCha8Rng::seed_from_u64(seed));
            scope.spawn(move || {
                builder.spar(&mut Toy::default(), &mut Contrarian::default(), &mut rng).unwrap();
                builder.work(&mut Toy::default()).unwrap();
            });
        }
    });
    assert_eq!(builder.progress().games, games);
    builder.book().verify().unwrap();
    builder.book()
}

fn games(sparring_games: u64) -> BuildOptions {
    BuildOptions { sparring_games, renew: Renew::Played, ..options(0) }
}

#[test]
fn the_lines_that_get_played_are_followed_deep_and_searched_harder() {
    let builder = Builder::new(Draft::new(RULES), games(200));
    let (mut opponent, mut rng) = (Contrarian::default(), ChaCha8Rng::seed_from_u64(0));
    builder.spar(&mut Toy::default(), &mut opponent, &mut rng).unwrap();
    let book = builder.book();
    let effort = |position: &Position| book.evidence(position).unwrap().effort;
    assert_eq!((effort(&empty_board()), book.verify().unwrap().least_effort), (4000, 1000));

    let reached = opponent.reached;
    assert!(reached.iter().all(|position| book.evidence(position).is_some()));
    assert!(reached.iter().any(|position| position.pieces_placed() >= 5));
    assert!(effort(reached.iter().find(|it| it.pieces_placed() == 1).unwrap()) >= 2000);
}

#[test]
fn only_the_stale_positions_that_come_up_are_renewed() {
    let unplayed = game("55b0 aaa0");
    let old = book_of(&[&unplayed], &mut Toy::default());
    let book = spar(&old, BuildOptions { effort: 3000, plies: 1, ..games(5) }, 1);
    let effort = |position: &Position| book.evidence(position).unwrap().effort;
    assert_eq!((effort(&empty_board()), effort(unplayed.position())), (3000, 1000));
}

#[test]
fn the_nodes_of_an_earlier_searcher_count_for_a_third() {
    let unplayed = game("55b0 aaa0");
    let old = book_of(&[&unplayed], &mut Toy::default());
    let book = spar(&old, BuildOptions { searcher: 77, plies: 1, ..games(5) }, 1);
    let behind = |book: &Book| book.evidence(unplayed.position()).unwrap().total_effort;
    assert_eq!((behind(&old), behind(&book)), (1000, 333));
}

#[test]
fn a_renewal_is_worth_no_less_than_the_search_that_it_replaces() {
    let old = spar(&Book::empty(RULES), BuildOptions { effort: 9000, ..games(1) }, 1);
    let book = spar(&old, BuildOptions { searcher: 77, ..games(1) }, 1);
    assert_eq!(book.evidence(&empty_board()).unwrap().effort, 3000);
}

#[test]
fn opponents_open_with_lesser_moves_though_one_is_far_the_best() {
    let old = book_of(&[&game("55b0")], &mut Toy { bias: -10.0, ..Toy::default() });
    let book = spar(&old, BuildOptions { renew: Renew::Nothing, plies: 1, ..games(200) }, 1);
    let first_moves = book.moves(&empty_board());
    assert!(first_moves[0].margin > first_moves[2].margin + 5.0);
    assert!(book.len() > 10, "{book:?}");
}

#[test]
fn threads_share_the_games_of_a_new_book() {
    assert!(spar(&Book::empty(RULES), games(40), 4).len() > 30);
}
