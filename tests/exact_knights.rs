//! The knights example.

#[path = "../examples/knights/board.rs"]
mod board;
#[path = "../examples/knights/search.rs"]
mod search;

use rand::SeedableRng;
use rand::seq::IteratorRandom;
use rand_chacha::ChaCha8Rng;

use crate::board::{Board, read};
use crate::search::{bidirectional, deepening};

const SAMPLE: &str = "2\n10110\n01*11\n10111\n01001\n00000\n01011\n110*1\n01110\n01010\n00100\n";

#[test]
fn both_searches_answer_the_sample() {
    let mut boards = read(SAMPLE).unwrap();
    boards.extend(read("1 11111 01111 00*11 00001 00000").unwrap());
    for search in [deepening, bidirectional] {
        let answers: Vec<_> = boards.iter().map(|&board| search(board)).collect();
        assert_eq!(answers, [Some(7), None, Some(0)]);
    }
}

#[test]
fn the_searches_agree_on_both_sides_of_the_limit() {
    let mut rng = ChaCha8Rng::seed_from_u64(2005);
    let mut answers = Vec::new();
    for length in (0..24).chain([15; 6]).chain([17; 6]) {
        let (mut previous, mut board) = (Board::GOAL, Board::GOAL);
        for _ in 0..length {
            let next = board.successors().filter(|&next| next != previous).choose(&mut rng);
            (previous, board) = (board, next.unwrap());
        }
        let answer = deepening(board);
        assert_eq!(answer, bidirectional(board), "{board:?}");
        answers.push(answer);
    }
    assert!(answers.contains(&Some(15)) && answers.contains(&None));
}

#[test]
fn line_ends_and_blank_lines_do_not_matter() {
    for line_end in ["\r\n", "\r", " \n\n"] {
        assert_eq!(read(&SAMPLE.replace('\n', line_end)).unwrap(), read(SAMPLE).unwrap());
    }
}

#[test]
fn an_error_names_its_line() {
    for (sound, broken, message) in [
        ("2\n", "two\n", "line 1: expected the number of boards"),
        ("10111", "1011", "line 4: expected a row"),
        ("10111", "101x1", "line 4: expected a row"),
        ("01010", "0101*", "line 10: the board has a second gap"),
        ("110*1", "11001", "line 7: the board that starts here has no gap"),
        ("00000", "00001", "line 2: the board that starts here has 13 black"),
        ("00100\n", "", "line 11: the input ends before board 2 of 2"),
        ("2\n", "1\n", "line 7: more boards"),
    ] {
        let error = read(&SAMPLE.replace(sound, broken)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}
