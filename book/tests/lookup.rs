//! Looking up and choosing, and files that are not whole.

mod toy;

use std::collections::HashSet;

use kado_base::envelope::Format;
use kado_book::{Book, OpenError};
use kado_rules::{Move, Position, Rules, Side, Symmetry};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::toy::{RULES, Toy, book_of, empty_board, game, grow, options, toy_game, visit_all};

fn choices(book: &Book, position: &Position, effort: u64) -> HashSet<Option<Move>> {
    let choose = |seed| book.choose(position, effort, &mut ChaCha8Rng::seed_from_u64(seed));
    (0..100).map(|seed| choose(seed).map(|chosen| chosen.mv)).collect()
}

#[test]
fn every_image_of_a_position_has_the_image_of_its_moves() {
    let book = book_of(&[&toy_game(1, 8), &game("55u0 aau0 67a0")], &mut Toy::default());
    let listed = |position: &Position, symmetry: Symmetry| -> HashSet<(Move, u32)> {
        let moves = book.moves(position);
        moves.iter().map(|known| (symmetry.apply(known.mv), known.margin.to_bits())).collect()
    };
    visit_all(&book, |position| {
        for symmetry in [Symmetry::DIAGONAL, Symmetry::HALF_TURN, Symmetry::ANTIDIAGONAL] {
            let image = listed(&position.transformed(symmetry), Symmetry::IDENTITY);
            assert!(!image.is_empty());
            assert_eq!(image, listed(position, symmetry));
        }
    });
}

#[test]
fn a_board_reached_out_of_turn_is_out_of_book() {
    let played = toy_game(0, 4);
    let book = book_of(&[&played], &mut Toy::default());
    let position = played.position();
    assert!(!book.moves(position).is_empty());
    assert!(book.moves(&position.after(Move::Pass)).is_empty());
    assert!(book.moves(&position.after(Move::Pass).after(Move::Pass)).is_empty());
    assert!(book.moves(&position.with_to_move(Side::Second)).is_empty());
    assert!(Book::empty(RULES).moves(&empty_board()).is_empty());
}

#[test]
fn the_choice_varies_among_the_moves_within_half_a_square() {
    let book = grow(&Book::empty(RULES), options(40));
    let moves = book.moves(&empty_board());
    let near = moves.iter().take_while(|known| known.margin > moves[0].margin - 0.5);
    let near: HashSet<_> = near.map(|known| Some(known.mv)).collect();
    let chosen = choices(&book, &empty_board(), 0);
    assert!(chosen.len() > 1 && chosen.is_subset(&near) && near.len() < moves.len());
}

#[test]
fn a_caller_with_more_effort_than_the_book_spent_is_left_to_search() {
    let played = toy_game(0, 3);
    let book = book_of(&[&played], &mut Toy::default());
    assert!(!choices(&book, played.position(), 1000).contains(&None));
    assert_eq!(choices(&book, played.position(), 1001), [None].into());
    assert!(!choices(&book, &empty_board(), 2000).contains(&None));
}

#[test]
fn a_proof_outweighs_any_effort_but_only_under_its_own_rules() {
    let played = toy_game(0, 3);
    let book = book_of(&[&played], &mut Toy { solves_from: Some(3), ..Toy::default() });
    let best = &book.moves(played.position())[0];
    assert!(best.proven);
    assert_eq!(choices(&book, played.position(), u64::MAX), [Some(best.mv)].into());
    assert!(!book.evidence(&empty_board()).unwrap().proven);

    let official = played.position().with_rules(Rules::Official);
    assert!(!book.moves(&official)[0].proven);
    assert_eq!(choices(&book, &official, u64::MAX), [None].into());
}

#[test]
fn the_built_in_book_is_sound() {
    Book::builtin().verify().unwrap();
    assert!(Book::builtin().as_bytes().len() < 4_000_000);
}

#[test]
fn a_file_of_each_version_opens() {
    for file in
        [&include_bytes!("samples/version-1.book")[..], include_bytes!("samples/version-2.book")]
    {
        let book = Book::from_bytes(file).unwrap();
        assert_eq!(book.verify().unwrap().positions_by_ply, [1, 1, 1, 1]);
        let best = &book.moves(game("55u0 aau0 67a0").position())[0];
        assert_eq!((best.mv.to_string(), best.margin, best.proven), ("78t7".into(), 4.0, true));
    }
}

#[test]
fn a_version_2_file_from_two_networks_is_sound() {
    let book = Book::from_bytes(include_bytes!("samples/version-2-two-networks.book")).unwrap();
    let census = book.verify().unwrap();
    assert_eq!((census.positions_by_ply, census.outdated), (vec![1, 5], 4));
    assert!(book.moves(&empty_board()).iter().all(|it| it.practical.total_cmp(&it.margin).is_eq()));
}

#[test]
fn a_version_3_file_has_its_games() {
    let book = Book::from_bytes(include_bytes!("samples/version-3.book")).unwrap();
    assert_eq!(book.verify().unwrap().positions_by_ply, [1, 4, 13, 25]);
    let best = &book.moves(game("65u0").position())[0];
    assert_eq!((best.mv.to_string(), best.played), ("9au0".into(), 2));
    assert!(best.practical > best.margin);
    assert_eq!(Book::from_draft(&book.to_draft().unwrap()), book);
}

/// Any byte may be wrong under a checksum that is right, as after a fault in the writer.
#[test]
fn no_change_of_a_byte_gives_a_panic_or_an_illegal_move() {
    const FORMAT: Format = Format { tag: *b"KADOBOOK", name: "book", version: 3 };
    let played = toy_game(1, 3);
    let book = book_of(&[&played], &mut Toy::default());
    let (_, payload) = FORMAT.open(book.as_bytes()).unwrap();
    for (index, flip) in (0..payload.len()).flat_map(|i| [1, 2, 4, 0x80, 0xff].map(|f| (i, f))) {
        let mut payload = payload.to_vec();
        payload[index] ^= flip;
        let Ok(changed) = Book::from_bytes(&FORMAT.seal(&payload)) else { continue };
        let _ = changed.verify();
        for (position, _) in played.history() {
            let chosen = changed.choose(&position, 0, &mut ChaCha8Rng::seed_from_u64(0));
            for known in changed.moves(&position).into_iter().chain(chosen) {
                assert_eq!(position.check(known.mv), Ok(()));
            }
        }
    }
    for end in 0..payload.len() {
        let cut = Book::from_bytes(&FORMAT.seal(&payload[..end]));
        assert!(matches!(cut, Err(OpenError::Malformed(_))));
    }
}
