//! Learning from games against an opponent, with toys on both sides.

mod toy;

use kado_book::{Book, BuildOptions, Builder, Draft, Opponent, Renew};
use kado_rules::{Placement, Position};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::toy::{RULES, Toy, book_of, empty_board, game, merged, options, visit_all};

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
    assert_eq!((effort(&empty_board()), book.verify().unwrap().least_effort), (16_000, 1000));

    let reached = opponent.reached;
    assert!(reached.iter().all(|position| book.evidence(position).is_some()));
    assert!(reached.iter().any(|position| position.pieces_placed() >= 5));
    assert!(effort(reached.iter().find(|it| it.pieces_placed() == 1).unwrap()) >= 4000);
}

#[test]
fn only_the_stale_positions_that_come_up_are_renewed() {
    let unplayed = game("55b0 aaa0");
    let old = book_of(&[&unplayed], &mut Toy::default());
    let book = spar(&old, BuildOptions { effort: 3000, plies: 1, ..games(5) }, 1);
    let effort = |position: &Position| book.evidence(position).unwrap().effort;
    assert_eq!((effort(&empty_board()), effort(unplayed.position())), (12_000, 1000));
}

#[test]
fn a_searcher_renews_its_own_search_with_no_fewer_nodes() {
    let old = spar(&Book::empty(RULES), BuildOptions { effort: 9000, ..games(1) }, 1);
    let effort = |searcher| {
        let book = spar(&old, BuildOptions { searcher, ..games(10) }, 1);
        book.evidence(&empty_board()).unwrap().effort
    };
    assert_eq!([effort(1), effort(77)], [9000, 4000]);
}

#[test]
fn games_and_replies_add_up_over_runs_and_a_merge_counts_none_twice() {
    let replies = |book: &Book| {
        let mut played = 0;
        visit_all(book, |at| played += book.moves(at).iter().map(|it| it.played).sum::<u32>());
        played
    };
    let run = |book: &Book| spar(book, BuildOptions { plies: 3, ..games(15) }, 1);
    let first = run(&Book::empty(RULES));
    let second = run(&first);
    let effort = |book: &Book| book.evidence(&empty_board()).unwrap().effort;
    assert_eq!([effort(&first), effort(&second)], [4000, 16_000]);
    assert!(0 < replies(&first) && replies(&first) < replies(&second));

    assert_eq!(merged(&[&first, &second]), second);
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
    assert!(spar(&Book::empty(RULES), games(80), 4).len() > 20);
}
