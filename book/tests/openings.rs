//! Drawing balanced openings, with a toy for a searcher.

mod toy;

use std::collections::HashSet;

use kado_book::{Balance, OpeningsError, balanced_openings};
use kado_rules::{Placement, Symmetry};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;

use crate::toy::{RULES, Toy, empty_board};

const BALANCE: Balance = Balance { rules: RULES, count: 100, plies: 4, nodes: 100, margin: 1.0 };

fn draw(balance: Balance, threads: usize, seed: u64) -> Result<Vec<Vec<Placement>>, OpeningsError> {
    let mut toys = vec![Toy { bias: -2.0, ..Toy::default() }; threads];
    balanced_openings(balance, &mut toys, &mut ChaCha8Rng::seed_from_u64(seed), |_| ())
}

#[test]
fn openings_are_legal_distinct_and_balanced() {
    let openings = draw(BALANCE, 1, 0).unwrap();
    assert_eq!(openings.len(), 100);
    let mut seen = HashSet::new();
    for opening in openings {
        let end = opening.iter().fold(empty_board(), |position, &placement| {
            assert_eq!(position.check(placement.into()), Ok(()));
            position.after(placement.into())
        });
        assert_eq!(end.pieces_placed(), 4);
        assert!(!seen.contains(&end.transformed(Symmetry::DIAGONAL)) && seen.insert(end));
        assert!((Toy::default().ranked(&end)[0].1 - 2.0).abs() <= 1.0);
    }
}

#[test]
fn the_seed_decides_the_openings_and_the_threads_do_not() {
    assert_eq!(draw(BALANCE, 1, 7), draw(BALANCE, 3, 7));
    assert_ne!(draw(BALANCE, 1, 7), draw(BALANCE, 1, 8));
}

#[test]
fn asking_for_more_than_exist_ends_in_an_error() {
    let error = draw(Balance { plies: 1, ..BALANCE }, 2, 0).unwrap_err();
    assert!(error.to_string().ends_with("of the 100 wanted"));
}
