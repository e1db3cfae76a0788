//! The mirror draw in a book's values.
#![expect(clippy::float_cmp, reason = "margins are multiples of 1/32, which floats hold exactly")]

mod toy;

use kado_base::envelope::Format;
use kado_book::{Book, BookMove};

use crate::toy::{Toy, book_of, game};

fn best(book: &Book, codes: &str) -> BookMove {
    book.moves(game(codes).position()).remove(0)
}

#[test]
fn the_second_side_takes_the_draw_only_if_nothing_is_better() {
    // `66r0` covers a centre cell, after which no piece can cross the centre.
    let with_bias = |bias| book_of(&[&game("66r0")], &mut Toy { bias, ..Toy::default() });
    let behind = with_bias(-9.0);
    let reply = best(&behind, "66r0");
    assert_eq!((reply.mv, reply.margin), (game("66r0 99r4").moves()[1], 0.0));
    assert_eq!(
        (best(&behind, "").mv == game("66r0").moves()[0], best(&behind, "").margin),
        (true, 0.0)
    );
    assert!(best(&with_bias(9.0), "66r0").margin > 0.0);
}

#[test]
fn the_first_side_has_no_lead_once_the_mirror_cannot_be_broken() {
    let mut optimist = Toy { bias: 9.0, ..Toy::default() };
    let book = book_of(&[&game("66r0 99r4"), &game("55a0 aaa0")], &mut optimist);
    assert_eq!(best(&book, "66r0 99r4").margin, 0.0);
    assert!(best(&book, "55a0 aaa0").margin > 0.0);
}

#[test]
fn a_version_1_book_keeps_its_values_until_it_is_rewritten() {
    let old = Book::from_bytes(include_bytes!("samples/version-1-mirror.book")).unwrap();
    old.verify().unwrap();
    assert!(best(&old, "66r0").margin < 0.0);

    let rewritten = Book::from_draft(&old.to_draft().unwrap());
    let format = Format { tag: *b"KADOBOOK", name: "book", version: 3 };
    assert_eq!(format.open(rewritten.as_bytes()).unwrap().0, 3);
    assert_eq!((rewritten.len(), best(&rewritten, "66r0").margin), (old.len(), 0.0));
}
