//! Code lists: what is a move, what is a slip, and what is only text.

use kado_rules::record::{self, Fault, Record, Tag};
use kado_rules::{Rules, Side};

const GAME: &str = include_str!("records/clean.txt");
const WITHOUT_PASSES: &str = include_str!("records/no-passes.txt");

fn read(text: &str) -> Vec<Record> {
    record::read(text.as_bytes(), None).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn lengths(text: &str) -> Vec<usize> {
    read(text).iter().map(|record| record.game.moves().len()).collect()
}

fn refusal(text: &str) -> String {
    record::read(text.as_bytes(), None).expect_err(text).to_string()
}

/// A slip in a blocked opponent's presence, or in the last move, leaves a game that still replays.
#[test]
fn no_slip_is_skipped_wherever_it_stands() {
    let codes: Vec<&str> = WITHOUT_PASSES.split_whitespace().collect();
    for (at, code) in codes.iter().enumerate() {
        let (cell, piece, turn) = (&code[..2], &code[2..3], &code[3..]);
        let slips = [
            format!("{cell}z{turn}"),
            format!("{cell}{piece}9"),
            format!("g{}", &code[1..]),
            format!("{cell}{piece}"),
            format!("{code}{turn}"),
            format!("{cell}{turn}{piece}"),
            format!("{cell}1{turn}"),
            format!("{cell}о{turn}"),
            "xxxx".into(),
        ];
        for (slip, separator) in
            slips.iter().flat_map(|slip| [(slip, " "), (slip, "\n"), (slip, ", ")])
        {
            let mut slipped = codes.clone();
            slipped[at] = slip;
            let message = refusal(&slipped.join(separator));
            let line = if separator == "\n" { at + 1 } else { 1 };
            assert!(message.starts_with(&format!("line {line}: \"{slip}\"")), "{slip}: {message}");
        }
    }
}

#[test]
fn a_code_split_in_two_is_a_slip() {
    assert!(refusal("65u0 a9u0\n78 t4").contains("78 t4"));
    assert!(refusal("65u0 a9u0 78t 4").contains("78t"));
}

#[test]
fn an_illegal_move_gets_its_line_text_and_rule() {
    assert_eq!(
        refusal("65u0\n\nA9u0 11A0"),
        "line 3: move 3, \"11A0\", is illegal for the first side: \
         it touches no piece of its own colour at a corner"
    );
    assert!(refusal(&format!("{GAME} 55a0")).contains("the game is over"));
    assert!(refusal("0000 65u0").contains("first move"));
}

#[test]
fn text_around_the_moves_is_only_text() {
    let diagram = "+----+\n|----XX---O-----|\n..XXX...OO....\n 1 . . X X . O 14\n00001100000000\n";
    let around = [
        "R2D2 against Ben2, 1st round\n",
        "Ben2 v Ada1\n",
        "Game\n----\n",
        "2014-12-02 10:30\tteam1\tAI2\t",
        "Orange had to pass early.\n",
        "# 65u0 is the usual opening\n",
        diagram,
    ];
    for text in around {
        assert_eq!(lengths(&format!("{text}{GAME}")), [35], "{text}");
        assert_eq!(lengths(&format!("{GAME}{text}")), [35], "{text}");
    }
    assert_eq!(
        lengths(&format!("65u0 a9u0\n{diagram}78t4\n{diagram}Score: 10 - 5\nresigned")),
        [3]
    );
}

#[test]
fn moves_may_be_dressed_in_many_ways() {
    for text in [
        "Ada: 65u0 Ben2: a9u0 Ada: 78t4",
        "1) B 65u0 (book) W a9u0\n2) B 78t4 (+3.5)",
        "| 1 | 65u0 | a9u0 |\n| 2 | 78t4 | |",
        "#1 65u0 #2 a9u0 #3 78t4 # 86t7",
        "先手65u0、後手Ａ９ｕ０、先手78t4",
        "“65u0”\u{a0}“a9u0”\r“78t4”\x1a",
        "65u0a9u078t4",
    ] {
        assert_eq!(lengths(text), [3], "{text}");
    }
}

#[test]
fn a_game_begins_where_two_moves_open_one() {
    assert_eq!(lengths(&format!("{GAME}\u{feff}{GAME}\nRound 2\n{WITHOUT_PASSES}")), [35; 3]);
    assert_eq!(lengths("65u0 a9u0 78t4\n9au0 56u0\n65u0\na9u0"), [3, 2, 2]);
    assert!(refusal("65u0 a9u0 65u0 a9u0").contains("already on the board"));
    assert!(refusal("65u0\na9u0\n65u0").contains("already on the board"));
}

#[test]
fn a_faulty_game_does_not_hide_the_next() {
    let text = format!("65u0 a9u0 78z4 86t7\n{GAME}");
    let sound: Vec<bool> = record::games(&text, None).map(|game| game.is_ok()).collect();
    assert_eq!(sound, [false, true]);
}

#[test]
fn a_heading_belongs_to_the_game_below_it() {
    let records = read("65u0 a9u0 # even\n#first Ada\n#rules icfpt\n# the final\n65u0 a9u0");
    assert_eq!((records[0].player(Side::First), &*records[0].comments[&2]), (None, "even"));
    assert_eq!(records[1].player(Side::First), Some("Ada"));
    assert_eq!(records[1].comments[&0], "the final");
    assert_eq!(records[1].game.initial().rules(), Rules::Icfpt);
}

#[test]
fn every_character_set_gives_the_same_names() {
    let text = "#first Zoë\r\n65u0 a9u0";
    let utf_16 =
        |bytes: fn(u16) -> [u8; 2], text: &str| text.encode_utf16().flat_map(bytes).collect();
    let files: [Vec<u8>; 3] = [
        utf_16(u16::to_le_bytes, &format!("\u{feff}{text}")),
        utf_16(u16::to_be_bytes, &format!("\u{feff}{text}")),
        text.chars().map(|c| c as u8).collect(),
    ];
    for file in files {
        assert_eq!(record::read(&file, None).unwrap(), read(text));
    }
    let japanese = record::read(b"#first \x82\xa9\x82\xc7\x82\xcc\x89\xef\n65u0", None).unwrap();
    assert_eq!(japanese[0].tags[&Tag::FirstPlayer], "かどの会");
}

#[test]
fn what_is_no_record_says_so() {
    let fault = |bytes: &[u8]| record::read(bytes, None).unwrap_err().fault;
    assert_eq!(fault(b" \n# nothing\n"), Fault::NoGame);
    assert_eq!(fault(b"6\x005\0u\x000\0"), Fault::NotText);
    assert_eq!(fault(b"PK\x03\x04\0\0\0 65u0"), Fault::NotText);
    assert_eq!(fault(&vec![b'a'; record::MAX_LINE_BYTES + 1]), Fault::LineTooLong);
}

#[test]
fn a_bare_list_takes_both_notations_and_nothing_else() {
    let game = |text| record::read_moves(text, Rules::Gpcc);
    assert_eq!(game("1. f9,e10,f10,g10,f11 A9u0,78t4").unwrap(), game("65u0 a9u0 78t4").unwrap());
    assert!(game("65u0 hello").unwrap_err().to_string().contains("hello"));
}
