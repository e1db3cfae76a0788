//! Growing and merging, with a toy for a searcher.
#![expect(clippy::float_cmp, reason = "margins are multiples of 1/32, which floats hold exactly")]

mod toy;

use std::sync::LazyLock;

use kado_book::{
    Book, BuildOptions, Builder, Draft, Merger, Renew, SearchResult, Searcher, mirror,
};
use kado_rules::{Game, Placement, Position, Rules, Start, Symmetry};

use crate::toy::{
    FIRST_ANSWERS, RULES, Toy, book_of, empty_board, game, grow, grow_with, merged, options,
    toy_game, visit_all,
};

const SIZE: usize = FIRST_ANSWERS + 150;
static BOOK: LazyLock<Book> = LazyLock::new(|| grow(&Book::empty(RULES), options(SIZE)));

#[test]
fn every_first_move_is_answered_first() {
    let book = grow(&Book::empty(RULES), options(FIRST_ANSWERS));
    for empty in Start::BOTH.map(|start| Position::new(RULES, start)) {
        assert_eq!(book.moves(&empty).len(), 414);
        assert!(empty.moves().iter().all(|&mv| !book.moves(&empty.after(mv)).is_empty()));
    }
}

#[test]
fn growth_stops_at_its_size_and_goes_deep_before_it_goes_broad() {
    assert_eq!(BOOK.len(), SIZE);
    let by_ply = BOOK.verify().unwrap().positions_by_ply;
    assert!(by_ply.len() > 4 && by_ply[2] < FIRST_ANSWERS, "{by_ply:?}");
}

#[test]
fn each_long_search_of_a_small_book_is_chosen_in_the_light_of_the_last() {
    let long = BuildOptions { effort: 1_000_000, renew: Renew::Nothing, ..options(usize::MAX) };
    let after = |book: &Book, searches| {
        grow_with(book, long.clone(), &mut Toy { stamina: Some(searches), ..Toy::default() })
    };
    let one_by_one = (0..12).fold(BOOK.clone(), |book, _| after(&book, 1));
    assert_eq!(after(&BOOK, 12), one_by_one);
}

#[test]
fn values_back_up_and_the_best_unexplored_move_is_known() {
    visit_all(&BOOK, |position| {
        let moves = BOOK.moves(position);
        let mut unexplored = Toy::default().ranked(position);
        unexplored.retain(|&(next, _)| BOOK.evidence(&position.after(next.into())).is_none());
        let kept = moves.iter().find(|known| !known.explored);
        let is_draw_in_sight =
            mirror::is_mirrored(position) || mirror::drawing_move(position).is_some();
        if !is_draw_in_sight {
            assert_eq!(kept.map(|known| known.margin), unexplored.first().map(|best| best.1));
        }
        for known in moves.iter().filter(|known| known.explored) {
            assert_eq!(known.margin, -BOOK.moves(&position.after(known.mv))[0].margin);
        }
        assert!(moves.is_sorted_by(|a, b| a.margin >= b.margin));
    });
}

#[test]
fn a_move_that_only_looks_good_is_covered() {
    let mut covered = 0;
    visit_all(&BOOK, |position| {
        let mut toy = Toy::default();
        let tempting = toy.policy(position)[0].0;
        let disliked = toy.ranked(position).iter().take(30).all(|liked| liked.0 != tempting);
        let answered = BOOK.evidence(&position.after(tempting.into())).is_some();
        covered += usize::from(position.pieces_placed() > 0 && disliked && answered);
    });
    assert!(covered > 0);
}

#[test]
fn no_position_lies_beyond_the_limit_of_plies() {
    let book = grow(&Book::empty(RULES), BuildOptions { plies: 1, ..options(usize::MAX) });
    assert_eq!(book.verify().unwrap().positions_by_ply, [1, FIRST_ANSWERS - 1]);
}

#[test]
fn one_thread_repeats_itself_and_a_finished_run_has_nothing_left_to_do() {
    let mut toy = Toy::default();
    assert_eq!(grow_with(&BOOK, options(SIZE), &mut toy), *BOOK);
    assert!(toy.searched.is_empty());
    assert_eq!(grow(&BOOK, options(SIZE + 20)), grow(&BOOK, options(SIZE + 20)));
}

#[test]
fn threads_share_the_work() {
    let builder = Builder::new(BOOK.to_draft().unwrap(), options(SIZE + 40));
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| builder.work(&mut Toy::default()).unwrap());
        }
    });
    assert_eq!((builder.book().len(), builder.progress().added), (SIZE + 40, 40));
    builder.book().verify().unwrap();
}

#[test]
fn an_interrupted_run_leaves_a_sound_book() {
    for searches in [0, 1, 2, 9] {
        let mut toy = Toy { stamina: Some(searches), ..Toy::default() };
        assert_eq!(grow_with(&Book::empty(RULES), options(SIZE), &mut toy).len(), searches);
    }
}

#[test]
fn more_effort_goes_to_the_main_line_first() {
    let mut toy = Toy { stamina: Some(40), ..Toy::default() };
    let book = grow_with(&BOOK, BuildOptions { effort: 5000, ..options(SIZE) }, &mut toy);
    let mut position = empty_board();
    for &mv in book.moves(&position)[0].line.iter().take(4) {
        assert_eq!(book.evidence(&position).unwrap().effort, 5000);
        position = position.after(mv);
    }
    let monomino = game("55a0");
    assert_eq!(book.evidence(monomino.position()).unwrap().effort, 1000);
}

#[test]
fn a_new_searcher_replaces_every_old_value_unless_told_not_to() {
    let old = book_of(&[&toy_game(0, 6)], &mut Toy::default());
    let newer = BuildOptions { searcher: 0, effort: 10, ..options(0) };
    assert_eq!(grow(&old, BuildOptions { renew: Renew::Nothing, ..newer.clone() }), old);

    let mut toy = Toy { bias: 1.0, stamina: Some(2), ..Toy::default() };
    let halfway = grow_with(&old, newer.clone(), &mut toy);
    assert_eq!(halfway.verify().unwrap().outdated, 5);
    let renewed = grow_with(&halfway, newer, &mut Toy { bias: 1.0, ..Toy::default() });
    assert_eq!(renewed.verify().unwrap().outdated, 0);
    assert_eq!(merged(&[&old, &renewed, &halfway]), renewed);
}

#[test]
fn a_transposition_is_one_position_with_a_link_from_each_order() {
    let direct = game("55u0 aau0 67a0 b8a0 33c2");
    let detour = game("55u0 aau0 33c2 b8a0");
    let book = book_of(&[&direct, &detour], &mut Toy::default());
    assert_eq!(book.len(), 8);
    let link = book.moves(detour.position()).into_iter().find(|known| known.explored).unwrap();
    assert_eq!(detour.position().after(link.mv), *direct.position());
    assert_eq!(link.margin, -book.moves(direct.position())[0].margin);
}

#[test]
fn games_are_learned_in_any_image_up_to_the_first_pass() {
    let played = toy_game(3, 60);
    let turned: Vec<_> =
        played.moves().iter().map(|&mv| Symmetry::ANTIDIAGONAL.apply(mv)).collect();
    let turned = Game::from_moves(Rules::Icfpt, &turned).unwrap();
    let book = book_of(&[&turned], &mut Toy::default());
    let open = played.history().take_while(|(_, mv)| mv.placement().is_some());
    let known: Vec<bool> = open.map(|(position, _)| book.evidence(&position).is_some()).collect();
    assert_eq!(known, vec![true; book.len()]);
}

#[test]
fn a_learned_loss_is_not_repeated() {
    /// Sees from the sixth ply on that the second side has lost.
    struct Late(Toy);
    impl Searcher for Late {
        fn search(
            &mut self,
            p: &Position,
            out: &[Placement],
            top: usize,
            n: u64,
        ) -> Option<SearchResult> {
            if p.pieces_placed() < 5 {
                return self.0.search(p, out, top, n);
            }
            Some(SearchResult::Solved(self.0.ranked(p)[0].0, -30))
        }
        fn policy(&mut self, position: &Position) -> Vec<(Placement, f32)> {
            self.0.policy(position)
        }
    }
    let mut lost = toy_game(0, 3);
    let naive = book_of(&[&lost], &mut Toy::default());
    let before = *lost.position();
    let mistake = naive.moves(&before)[0].mv;
    lost.play(mistake).unwrap();
    for _ in 0..8 {
        lost.play(lost.position().moves()[0]).unwrap();
    }

    let builder =
        Builder::new(naive.to_draft().unwrap(), BuildOptions { games: vec![lost], ..options(0) });
    builder.work(&mut Late(Toy::default())).unwrap();
    let wiser = builder.book().moves(&before);
    assert_eq!(builder.book().len(), 6, "nothing is learned beyond a proof");
    assert_eq!(wiser.last().map(|worst| (worst.mv, worst.margin)), Some((mistake, -30.0)));
    assert!(wiser[0].margin > -30.0);
}

#[test]
fn a_searcher_that_finds_nothing_is_an_error() {
    struct Blind;
    impl Searcher for Blind {
        fn search(
            &mut self,
            _: &Position,
            _: &[Placement],
            _: usize,
            _: u64,
        ) -> Option<SearchResult> {
            Some(SearchResult::Estimated(Vec::new()))
        }
        fn policy(&mut self, _: &Position) -> Vec<(Placement, f32)> {
            Vec::new()
        }
    }
    let error = Builder::new(Draft::new(RULES), options(1)).work(&mut Blind).unwrap_err();
    assert_eq!(error.to_string(), "the search found no usable move on the empty board");
}

fn shards(base: &Book, added: usize) -> [Book; 3] {
    ["1/3", "2/3", "3/3"].map(|shard| {
        grow(base, BuildOptions { shard: shard.parse().ok(), ..options(base.len() + added) })
    })
}

#[test]
fn shards_of_a_new_book_share_out_the_first_moves() {
    let [a, b, c] = shards(&Book::empty(RULES), 90);
    let whole = merged(&[&a, &b, &c]);
    assert_eq!(whole.len(), 3 * 89 + 1);
    assert_eq!(whole.verify().unwrap().positions_by_ply[1], FIRST_ANSWERS - 1);
}

#[test]
fn shards_do_different_work_and_merge_alike_in_any_order_or_grouping() {
    let [a, b, c] = &shards(&BOOK, 20);
    let whole = merged(&[a, b, c]);
    whole.verify().unwrap();
    assert!(whole.len() >= SIZE + 55, "{} positions", whole.len());
    for [x, y, z] in [[a, c, b], [b, a, c], [b, c, a], [c, a, b], [c, b, a]] {
        assert_eq!(merged(&[x, y, z]), whole);
        assert_eq!(merged(&[x, &merged(&[y, z])]), whole);
    }
    assert_eq!(merged(&[&whole, a, &BOOK, &whole]), whole);
}

#[test]
fn books_that_were_built_apart_keep_the_longer_search_of_one_searcher() {
    let by = |searcher, effort| BuildOptions { searcher, effort, ..options(4) };
    let old = grow(&Book::empty(RULES), by(1, 9000));
    let renewed = grow(&old, by(2, 1000));
    let fresh = grow(&Book::empty(RULES), by(2, 5000));
    let whole = merged(&[&old, &renewed, &fresh]);
    visit_all(&fresh, |position| assert_eq!(whole.evidence(position).unwrap().effort, 5000));
    assert_eq!(merged(&[&fresh, &old, &renewed]), whole);
    assert_eq!(merged(&[&renewed, &fresh, &old]), whole);
}

#[test]
fn books_under_different_rules_do_not_merge() {
    let error = Merger::new(Rules::Gpcc).add(Draft::new(Rules::Icfpt)).unwrap_err();
    assert!(error.to_string().contains("icfpt"));
}
