//! Files that are easily misread, in `faults/`, and others of their kinds.

use kado_rules::record::{self, Fault, Record, Tag};
use kado_rules::{Rules, Side};

fn sample(name: &str) -> Record {
    let path = format!("{}/tests/faults/{name}", env!("CARGO_MANIFEST_DIR"));
    record::read(&std::fs::read(path).unwrap(), None).expect(name).remove(0)
}

fn read(text: &str) -> Record {
    record::read(text.as_bytes(), None).expect(text).remove(0)
}

fn scores(record: &Record) -> [i32; 2] {
    Side::BOTH.map(|side| record.game.position().score(side))
}

#[test]
fn colours_come_in_any_order() {
    for (name, score, placements) in [
        ("setup-then-white", [10, 5], 2),
        ("white-first", [5, 5], 2),
        ("turn-after-move", [3, 1], 3),
        ("soft-break", [5, 0], 1),
    ] {
        let record = sample(&format!("{name}.blksgf"));
        assert_eq!((scores(&record), record.game.placements().count()), (score, placements));
        assert_eq!(read(&record.to_sgf()), record, "{name}");
    }
}

#[test]
fn a_last_pl_gives_the_turn_and_keeps_the_moves() {
    let record = read("(;B[e10];W[j5]PL[W])");
    assert_eq!(record.game.position().to_move(), Side::Second);
    assert_eq!(record.game.placements().count(), 2);
    assert_eq!(read(&record.to_sgf()), record);
}

#[test]
fn a_bad_byte_spoils_only_itself() {
    let record = sample("one-bad-byte.blksgf");
    assert_eq!((record.player(Side::First), &*record.comments[&0]), (Some("Jürgen"), "\u{fffd}"));
}

#[test]
fn a_variation_on_aa_is_turned_with_its_game() {
    let record = sample("variation-on-aa.blksgf");
    assert!(record.to_sgf().contains("(;W[j5]C[side line])"), "{}", record.to_sgf());
    assert_eq!(record.tree()[0].children[1].mv, "55a0".parse().unwrap());
    assert_eq!(read(&record.to_sgf()), record);
}

#[test]
fn rules_that_decide_the_score_are_kept() {
    let codes = sample("all21.txt");
    assert_eq!(scores(&read(&codes.to_sgf())), [89, 32]);
    let official = read(&codes.to_sgf().replace("RU[gpcc]", ""));
    assert_eq!(scores(&read(&record::write_codes(&[official]).unwrap())), [104, 32]);
}

#[test]
fn a_comment_does_not_change_the_form_of_a_file() {
    let record = sample("comment-line.jsonl");
    assert_eq!(record.player(Side::Second), Some("Kado B"));
    assert_eq!(record.game.initial().rules(), Rules::Official);
    let titled = record::read(b"Club night\n{\"moves\":[\"65u0\"]}", None).unwrap_err();
    assert!(matches!((titled.line, titled.fault), (Some(1), Fault::Json(_))));
}

#[test]
fn a_recorded_result_comes_with_its_cause() {
    let told = |record: &Record| record.outcome().map(|outcome| outcome.to_string());
    assert_eq!(told(&sample("resign.blksgf")).unwrap(), "second wins by resignation");
    assert_eq!(told(&read("(;RE[B+3];B[e10])")).unwrap(), "first wins by 3, as recorded");
    let finished = format!("#result B+26\n{}", include_str!("records/clean.txt"));
    assert_eq!(told(&read(&finished)), None);

    let mut crash = read(r#"{"moves":["65u0"],"winner":"first","end":"crash","cause":"it died"}"#);
    for text in [crash.to_sgf(), record::write_codes(&[crash.clone()]).unwrap()] {
        assert_eq!(told(&read(&text)).unwrap(), "first wins by forfeit: it died");
    }
    crash.truncate(0);
    assert!(crash.tags.is_empty());
}

#[test]
fn an_inferred_result_is_kept_and_a_game_that_was_cut_short_has_none() {
    let result = |more: &str| {
        let line = format!(r#"{{"moves":["65u0"],"score":[5,8],"winner":"second",{more}}}"#);
        read(&line).tags.remove(&Tag::Result)
    };
    assert_eq!(result(r#""end":"normal","inferred":true"#).unwrap(), "W+3");
    assert_eq!(result(r#""end":"normal""#), None);
    assert_eq!(result(r#""end":"crash","unfinished":true"#), None);
}

#[test]
fn a_game_is_found_by_its_own_number() {
    let line = |number: u32, code: &str, more: &str| {
        format!("{{\"game\":{number},\"moves\":[\"{code}\"]{more}}}\n")
    };
    let first_move = |text: &str, number| {
        record::find(text, number, None).map(|record| record.game.moves()[0].to_string())
    };
    let shard = line(10, "55a0", "") + &line(9, "65u0", "") + &line(3, "11a0", "");
    assert_eq!(first_move(&shard, 9).unwrap(), "65u0");
    assert_eq!(
        first_move(&shard, 2).unwrap_err().fault,
        Fault::NoSuchGame { wanted: 2, highest: 10 }
    );
    let numbers: Vec<u64> = record::numbered_games(&shard, None).map(|game| game.0).collect();
    assert_eq!(numbers, [10, 9, 3]);
    let replayed = shard.clone() + &line(9, "56u0", ",\"replay\":1");
    assert_eq!(first_move(&replayed, 9).unwrap(), "56u0");
    assert_eq!(first_move(&shard.repeat(2), 9).unwrap_err().fault, Fault::SameNumber(9));
}

#[test]
fn games_that_are_passed_over_are_counted_as_if_they_were_read() {
    let text = "(;B[e10]) (;B[a1]) (;AB[e10];W[j5](;B[f9,g9])(;)) (;B[e10,e11]) (;B[e10) (;B[e10])";
    let games: Vec<_> = record::games(text, None).collect();
    assert_eq!(record::count(text), games.len());
    for (number, game) in (1..).zip(games) {
        assert_eq!(record::find(text, number, None), game);
    }
}

#[test]
fn placements_are_counted_from_the_root() {
    let text = "(;B[e10];W[j5];AB[a1,a2];B[f9,g9,h9];W[k4,k3])";
    let after = |placements| scores(&record::first_game_up_to(text, placements).unwrap());
    assert_eq!([0, 1, 2, 3, 4, 5].map(after), [[0, 0], [1, 0], [3, 1], [6, 1], [6, 3], [6, 3]]);
    let early = record::first_game_up_to(text, 2).unwrap();
    assert!(early.to_sgf().contains("(;B[f9,g9,h9]\n;W[k3,k4])"), "{}", early.to_sgf());
}

#[test]
fn a_game_that_is_loaded_up_to_a_later_setup_keeps_all_that_follows() {
    for text in [
        "(;B[e10];W[j5];AB[a1,a2]C[one];B[f9,g9,h9]C[two];W[k4,k3]C[three])",
        "(;B[e10](;W[j5](;AB[a1,a2]C[one](;B[f9,g9,h9]C[two])(;))(;B[d9,c9]C[three]))(;W[j5,j6]))",
    ] {
        for placements in 0..4 {
            let record = record::first_game_up_to(text, placements).unwrap();
            let saved = record.to_sgf();
            for part in ["W[j5]", "AB[a1,a2]", "C[one]", "C[two]", "C[three]"] {
                assert_eq!(saved.matches(part).count(), 1, "{part} after {placements}: {saved}");
            }
            assert_eq!(read(&saved).game, record.game);
        }
    }
}

#[test]
fn nothing_written_can_command_a_terminal() {
    let record = read("(;PB[\x1b[2JAda\u{9b}];B[e10](;W[j5]C[\x07])(;W[j5,j6]C[\x1bc]))");
    for text in [record.to_sgf(), record::write_codes(&[record]).unwrap()] {
        assert!(!text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
        assert!(read(&text).tags[&Tag::FirstPlayer].contains("Ada"));
    }
}

#[test]
fn properties_that_kado_does_not_know_are_kept() {
    let saved = sample("time-field.blksgf").to_sgf();
    assert!(saved.contains("TM[10 min]\n;B[e10]N[start]"), "{saved}");

    let text = r"(;FF[4]RU[house]BR[2 dan]SO[a\]b];B[e10]BL[59]LB[a1:x][a2:y](;W[j5]WL[58];N[n])
        (;N[other];W[j5,j6]V[1.5]WL[50]))";
    let mut record = read(text);
    record.set_tree(record.tree()).unwrap();
    let saved = record.to_sgf();
    for kept in [
        r"BR[2 dan]FF[4]RU[house]SO[a\]b]",
        "B[e10]BL[59]LB[a1:x][a2:y]",
        "W[j5]N[n]WL[58]",
        "W[j5,j6]N[other]V[1.5]WL[50]",
    ] {
        assert!(saved.contains(kept), "{kept}: {saved}");
    }
    assert_eq!(read(&saved), record);
    let overridden = record::read(text.as_bytes(), Some(Rules::Icfpt)).unwrap()[0].to_sgf();
    assert_eq!(overridden.matches("RU[").count(), 1, "{overridden}");
    record.truncate(1);
    assert!(!record.to_sgf().contains("N[n]"));
}

#[test]
fn what_comes_before_a_setup_is_kept() {
    let mut record = sample("variation-before-setup.blksgf");
    assert_eq!(scores(&record), [10, 10]);
    record.set_tree(record.tree()).unwrap();
    let original = include_str!("faults/variation-before-setup.blksgf").replace('\n', "");
    assert_eq!(record.to_sgf().replace('\n', "").replace("CA[UTF-8]", ""), original);

    for text in [
        "(;C[root](;AB[e10];W[j5])(;B[e10,e9]C[side]))",
        "(;B[e10];W[j5](;AE[e10]AB[e10,e9];W[k4,k3];AE[j5])(;B[f9,g9]C[side]))",
        "(;B[j5](;W[e10];AB[a1,a2]PL[W])(;W[e10,e9]C[side]))",
        "(;B[e10](;AE[e10];AB[e10];W[j5])(;W[j5,j6]C[side]))",
    ] {
        let record = read(text);
        let (saved, again) = (record.to_sgf(), read(&record.to_sgf()));
        assert!(saved.contains("C[side]"), "{saved}");
        assert_eq!((&again.game, again.to_sgf()), (&record.game, saved));
    }
}

#[test]
fn a_free_placement_is_refused_except_as_pentobi_loads_it() {
    let text = include_str!("faults/free-placement.blksgf");
    assert!(record::first_game_up_to(text, usize::MAX).is_err());
    let after = |placements| scores(&record::first_game_unchecked(text, placements).unwrap());
    assert_eq!([0, 1, 2].map(after), [[0, 0], [1, 0], [0, 1]]);
    assert!(record::first_game_unchecked("(;B[e10];W[e10])", 2).is_err());
}

#[test]
fn a_list_may_give_its_moves_as_cells() {
    let codes = |record: &Record| {
        record.game.moves().iter().map(|mv| mv.to_string() + " ").collect::<String>()
    };
    assert_eq!(codes(&sample("cell-lists.txt")), "65u0 aau0 ");
    for (text, moves) in [
        ("e10 j5", "55a0 aaa0 "),
        ("Club final\n1. E10\n2. j5,j6 # why\n3. f9,g9", "e10 j5,j6 f9,g9"),
        ("Ada f9,e10,f10,g10,f11\nBo j4,i5,j5,k5,j6", "65u0 aau0 "),
        ("1,\"f9,e10,f10,g10,f11\",\"j5\"", "65u0 aaa0 "),
        ("65u0 j5,j6 h9", "65u0 j5,j6 h9"),
        ("65u0 (f9,e10,f10,g10,f11)\naau0 j4,i5,j5,k5,j6", "65u0 aau0 "),
        ("Start on e10\n65u0 aau0\nThe weak cells are m1,n2", "65u0 aau0 "),
    ] {
        let expected = record::read_moves(moves, Rules::Gpcc).unwrap();
        assert_eq!(read(text).game, expected, "{text}");
    }
    for (text, named) in [("e10\nj5,j7", "line 2: the cells \"j5,j7\""), ("e10 j5,x6", "\"x6\"")] {
        let error = record::read(text.as_bytes(), None).unwrap_err().to_string();
        assert!(error.contains(named), "{error}");
    }
}
