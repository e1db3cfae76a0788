//! `.blksgf` and `games.jsonl`, and writing every form so that it reads back.

use kado_rules::record::{self, Fault, Mark, Record, Tag};
use kado_rules::{Game, Move, Rules, Side, Start};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const OPENING: &str = "(;GM[Blokus Duo];B[e10];W[j5]";

fn read(text: &str) -> Record {
    record::read(text.as_bytes(), None).unwrap_or_else(|error| panic!("{text}: {error}")).remove(0)
}

fn refusal(text: &str) -> String {
    record::read(text.as_bytes(), None).expect_err(text).to_string()
}

fn random_record(rng: &mut ChaCha8Rng) -> Record {
    let rules = *Rules::ALL.choose(rng).unwrap();
    let mut game = Game::new(rules, *Start::BOTH.choose(rng).unwrap());
    for _ in 0..*[0, 1, 2, 9, 99].choose(rng).unwrap() {
        let Some(&mv) = game.position().moves().choose(rng) else { break };
        if !(rng.random_ratio(1, 12) && game.play(Move::Pass).is_ok()) {
            game.play(mv).unwrap();
        }
    }
    let awkward = ["a]b\\", "65u0 #first x", "(;GM[Go];B[a1])", "角 <b>", "{\"moves\": []}"];
    let mut record = Record::new(game);
    if rng.random() {
        record.tags.insert(Tag::SecondPlayer, (*awkward.choose(rng).unwrap()).into());
        let ply = record.game.moves().iter().rposition(|&mv| mv != Move::Pass).map_or(0, |i| i + 1);
        record.add_comment(rng.random_range(0..=1) * ply, &awkward.join("\n\n"));
    }
    record
}

#[test]
fn what_is_written_reads_back() {
    let mut rng = ChaCha8Rng::seed_from_u64(7);
    for _ in 0..300 {
        let records: Vec<_> =
            (0..rng.random_range(1..4)).map(|_| random_record(&mut rng)).collect();
        let sgf = records.iter().map(Record::to_sgf).collect();
        for text in [sgf, record::write_codes(&records).unwrap()] {
            let mut again = record::read(text.as_bytes(), None).expect(&text);
            for record in &mut again {
                record.names_rules = true;
            }
            assert_eq!(again, records, "{text}");
        }
    }
}

#[test]
fn a_game_from_aa_is_turned_for_pentobi() {
    let record = read("aaa0 55a0");
    assert!(record.to_sgf().contains(";B[e10]\n;W[j5]"));
    assert_eq!(record.game_from_top_left().moves(), read("55a0 aaa0").game.moves());
}

#[test]
fn a_move_out_of_turn_skips_the_other_sides_turn() {
    let record = read(&format!("{OPENING};B[f9,g9]\n;B[h8,i8,j8])"));
    assert_eq!(
        (record.game.moves()[3], record.game.initial().rules()),
        (Move::Pass, Rules::Official)
    );
    assert_eq!(read(&record.to_sgf()), record);
    assert_eq!(read(&read("55a0 aaa0 0000 99b2").to_sgf()).game.moves().len(), 4);

    let skips_an_opening = read("(;B[e10];B[f9,g9];W[j5])");
    assert_eq!(skips_an_opening.game_from_top_left().placements().count(), 3);
    assert!(record::write_codes(&[skips_an_opening]).is_err());
    assert!(refusal("(;B[e10];B[a1,a2])").contains("move 3, \"B[a1,a2]\", is illegal"));
}

#[test]
fn old_empty_moves_are_passes_and_are_not_written() {
    let clean = include_str!("records/clean.blksgf");
    let old = clean.replace(";B[c9]", ";2[];1[c9]").replace("\n)", ";W[];B[])");
    assert_eq!(read(&old).to_sgf(), clean);
}

#[test]
fn a_setup_anywhere_becomes_the_initial_position() {
    let record = read(&format!("{OPENING};AB[a1,a2][n1,n2,n3]AE[j5]AW[c3]PL[W];W[d4,d5])"));
    let initial = record.game.initial();
    assert_eq!(Side::BOTH.map(|side| initial.score(side)), [6, 1]);
    assert_eq!((initial.to_move(), record.game.moves().len()), (Side::Second, 1));
    assert_eq!(read(&record.to_sgf()).game, record.game);
    assert!(record::write_codes(&[record]).is_err());
    assert!(refusal("(;AB[a1]AW[a1,a2])").contains("\"a1,a2\" overlaps"));
}

#[test]
fn a_setup_may_replace_a_piece() {
    assert_eq!(
        read(&format!("{OPENING};AB[e10,e11]AE[e10])")).game.initial().score(Side::First),
        2
    );
}

#[test]
fn variations_and_marks_are_kept() {
    let mut record =
        read("(;GM[Blokus Duo](;B[e10]BM[2](;W[j5]DO[])(;W[j5,j6]C[)]))(;B[e10,e11]))");
    assert_eq!(record.marks.values().collect::<Vec<_>>(), [&Mark::VeryBad, &Mark::Doubtful]);
    record.add_variation(2, &["66b0".parse().unwrap()], "later");
    let text = record.to_sgf();
    assert!(text.contains("(;W[j5,j6]C[)])") && text.contains("(;B[f8,f9]C[later])"), "{text}");
    assert_eq!(read(&text), record);
}

#[test]
fn a_declared_character_set_is_honoured() {
    let name = |bytes: &[u8]| record::read(bytes, None).unwrap()[0].tags[&Tag::FirstPlayer].clone();
    assert_eq!(name(b"(;CA[ISO-8859-2]PB[\xa3ukasz])"), "Łukasz");
    assert_eq!(name(b"(;PB[Zo\xeb];B[e10])"), "Zoë");
    // The second byte of this character is a backslash.
    assert_eq!(name(b"(;PB[\x8f\x5c];B[e10])"), "十");
}

#[test]
fn no_move_is_lost_to_a_broken_file() {
    for (tail, cause) in [
        (";B[f9,g10])", "do not form a piece"),
        (";B[o1])", "not a cell"),
        (");B[f9,g9])", "( before a move"),
        (";B f9,g9])", "B f9"),
        (";3[f9,g9])", "by B or W"),
        (";V[f9,g9])", "V[f9,g9]"),
        ("(;B[f9,g9]);W[k4,k3])", "( or )"),
        (";C[open", "cut short"),
    ] {
        let message = refusal(&format!("{OPENING}\n{tail}"));
        assert!(message.starts_with("line 2: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn nesting_has_a_limit() {
    let nested = |depth: usize| format!("{OPENING}{})", "(;".repeat(depth) + &")".repeat(depth));
    assert_eq!(read(&nested(record::MAX_NESTING - 1)).game.moves().len(), 2);
    let too_deep = record::read(nested(record::MAX_NESTING).as_bytes(), None);
    assert_eq!(too_deep.unwrap_err().fault, Fault::TooDeep);
}

#[test]
fn a_tournaments_games_bring_their_rules_names_and_forfeits() {
    let line = r#"{"game":1,"players":["55a0","B"],"rules":"icfpt","moves":["65u0"],"score":[5,0],"winner":"first","end":"time"}"#;
    let record = read(line);
    assert_eq!(record.game.initial().rules(), Rules::Icfpt);
    assert_eq!((record.player(Side::First), &*record.tags[&Tag::Result]), (Some("55a0"), "B+Time"));
    assert_eq!(read(&format!("[\n{}]", line.replace(',', ",\n"))), record);

    let text = format!("{line}\n{}\n\n{line}\n{}", &line[..30], line.replace("65u0", "11a0"));
    let lines: Vec<_> = record::games(&text, None).map(|game| game.err()?.line).collect();
    assert_eq!(lines, [None, Some(2), None, Some(5)]);
}

#[test]
fn a_large_file_is_read_in_one_pass() {
    let one_line = format!("{OPENING})").repeat(100_000);
    assert_eq!(record::games(&one_line, None).flatten().count(), 100_000);
    let unclosed = "{\"a\":[\n".repeat(100_000);
    assert!(record::games(&unclosed, None).all(|game| game.is_err()));
}
