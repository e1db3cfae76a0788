//! Stopping a run in every way, and going on with it.

use nix::sys::signal::{Signal, kill};
use serde_json::json;

use crate::harness::{Scratch, wait_until};

const RESIGNERS: &str = "kado match 'bash gtp.sh resign' 'bash gtp.sh resign two' --out out";

fn assert_numbered_to(scratch: &Scratch, last: u64) {
    let numbers: Vec<u64> =
        scratch.games("out").iter().filter_map(|it| it["game"].as_u64()).collect();
    assert_eq!(numbers, (1..=last).collect::<Vec<_>>());
}

#[test]
fn a_killed_run_goes_on_to_the_games_of_an_unbroken_one() {
    let scratch = Scratch::new();
    let call = "kado match --games 30 --nodes 20 --hash 1 --seed 3 --concurrency 2";
    scratch.text(&format!("{call} --out unbroken"));
    for signal in [Signal::SIGKILL, Signal::SIGINT, Signal::SIGTERM, Signal::SIGKILL] {
        let before = scratch.games("out").len();
        let mut run = scratch.start(&format!("{call} --out out"));
        scratch.wait_for_games("out", (before + 1).min(30));
        run.signal(signal);
        run.finish();
    }
    let text = scratch.read("out/games.jsonl");
    scratch.write("out/games.jsonl", &text[..text.len() - 40]);
    assert!(scratch.text("kado report out").contains("is torn"));
    scratch.text(&format!("{call} --out out"));
    assert_eq!(scratch.timeless_games("out"), scratch.timeless_games("unbroken"));
}

#[test]
fn a_full_disk_stops_the_run_and_loses_nothing() {
    let scratch = Scratch::new();
    let call = "./kado match 'bash gtp.sh resign' 'bash gtp.sh resign' --games 40 --out out";
    scratch.fails(
        &format!("bash -c \"ulimit -f 2; exec {call}\""),
        1,
        "cannot write out/games.jsonl",
    );
    assert!((1..40).contains(&scratch.games("out").len()));
    scratch.text(call);
    assert_numbered_to(&scratch, 40);
}

#[test]
fn a_signal_that_reaches_the_engine_first_is_nobodys_crash() {
    let scratch = Scratch::new();
    let mut run = scratch
        .start("kado match 'bash gtp.sh breed log' 'bash gtp.sh hang' --out out --concurrency 1");
    wait_until("the engine to think", || scratch.noted_processes("log", "asked").len() == 3);
    kill(scratch.noted_processes("log", "start")[0], Signal::SIGTERM).unwrap();
    std::thread::sleep(std::time::Duration::from_millis(50));
    run.signal(Signal::SIGTERM);
    assert_eq!((run.finish(), scratch.games("out").len()), (Some(1), 0));
}

#[test]
fn more_games_another_concurrency_and_a_late_entrant_are_welcome() {
    let scratch = Scratch::new();
    scratch.text(&format!("{RESIGNERS} --games 2"));
    let first = scratch.read("out/games.jsonl");
    scratch.write("out/games.jsonl", first.trim_end());
    scratch.text(&format!("{RESIGNERS} --games 4 --concurrency 2"));
    let late = RESIGNERS.replace("match", "match 'bash gtp.sh resign late'");
    let result = scratch.json(&format!("{late} --games 6"));
    assert!(scratch.read("out/games.jsonl").starts_with(&first));
    assert_numbered_to(&scratch, 18);
    assert!(result["standings"].as_array().unwrap().iter().all(|it| it["wins"] == 6));
}

#[test]
fn a_late_entrant_may_speak_the_other_protocol() {
    let scratch = Scratch::new();
    let (gtp, gpcc) = ("'bash gtp.sh resign'", "'gpcc:bash gpcc.sh illegal'");
    for (folder, second, late, rules) in [("a", gtp, gpcc, "official"), ("b", gpcc, gtp, "icfpt")] {
        scratch.text(&format!("kado match {gtp} {second} --games 2 --out {folder}"));
        let result =
            scratch.json(&format!("kado match {gtp} {second} {late} --games 2 --out {folder}"));
        assert!(result["games"] == 6 && result["rules"] == rules, "{result}");
    }
}

#[test]
fn a_run_goes_on_with_the_built_in_openings_of_the_version_that_began_it() {
    let scratch = Scratch::new();
    scratch.write("former.txt", include_str!("../../arena/data/openings-5e5ff3b0.txt"));
    let call = "kado match 'bash gtp.sh resign' 'bash gtp.sh resign two' --seed 1";
    scratch.text(&format!("{call} --games 6 --out unbroken --openings former.txt"));
    scratch.text(&format!("{call} --games 2 --out out --openings former.txt"));
    assert!(scratch.read("out/run.json").contains("5000 openings with checksum 104fb599"));
    scratch.text(&format!("{call} --games 6 --out out"));
    assert_eq!(scratch.timeless_games("out"), scratch.timeless_games("unbroken"));

    scratch.text(&format!("{call} --games 6 --out new"));
    assert_ne!(scratch.timeless_games("new"), scratch.timeless_games("unbroken"));
}

#[test]
fn other_changes_are_refused_with_the_reason() {
    let scratch = Scratch::new();
    scratch.text(&format!("{RESIGNERS} --games 4 --seed 1"));
    let before = [scratch.read("out/games.jsonl"), scratch.read("out/run.json")];
    for (change, reason) in [
        ("--seed 2", "--seed was 1, and is now 2"),
        ("--move-time 1s", "--move-time was not given, and is now 1s"),
        ("--nodes 5", "--nodes was not given"),
        ("--rules gpcc", "--rules was official, and is now gpcc"),
        ("--openings none", "--openings was"),
        ("--shard 1/2", "--shard was not given"),
        ("--sprt 0,5", "--sprt was not given"),
        ("--games 2", "--games was 4"),
        ("--name other", "is no longer among the engines"),
    ] {
        scratch.fails(&format!("{RESIGNERS} {change}"), 1, reason);
    }
    scratch.fails("kado serve --listen 0 --out out", 1, "those of a match");
    scratch.write("gtp.sh", scratch.read("gtp.sh") + "# edited\n");
    scratch.fails(RESIGNERS, 1, "bash gtp.sh resign was rebuilt");
    assert_eq!([scratch.read("out/games.jsonl"), scratch.read("out/run.json")], before);
}

const BOOK: &[u8] = include_bytes!("../../book/tests/samples/version-2.book");
const OTHER_BOOK: &[u8] = include_bytes!("../../book/tests/samples/version-3.book");
/// The two ways to give an engine a book, each with the complaint when the book has changed.
const WITH_BOOK: [(&str, &str); 2] = [
    ("'bash gtp.sh resign' --book my.book", "--book was a file with checksum"),
    ("'bash gtp.sh resign log --book my.book'", "my.book was rebuilt"),
];

/// Stores the checksum of [`BOOK`] as Kado 0.1 did. A book ends with its own CRC-32, so the CRC-32
/// of the whole file is the same for all books.
fn blank_checksum(scratch: &Scratch, folder: &str) {
    let checksum = format!("{:08x}", u32::from_le_bytes(*BOOK.last_chunk().unwrap()));
    let path = format!("{folder}/run.json");
    let manifest = scratch.read(&path);
    assert!(manifest.contains(&checksum), "{manifest}");
    scratch.write(&path, manifest.replace(&checksum, "2144df1c"));
}

#[test]
fn another_book_is_refused_also_once_a_run_that_could_not_tell_has_gone_on() {
    for (engine, reason) in WITH_BOOK {
        let scratch = Scratch::new();
        let call = format!("kado match 'bash gtp.sh pass' {engine} --out out --games");
        scratch.write("my.book", BOOK);
        scratch.text(&format!("{call} 2"));
        blank_checksum(&scratch, "out");
        scratch.text(&format!("{call} 4"));
        scratch.write("my.book", OTHER_BOOK);
        scratch.fails(&format!("{call} 6"), 1, reason);
        assert_numbered_to(&scratch, 4);
    }
}

#[test]
fn a_shard_that_could_not_tell_its_book_merges_with_those_of_one_book() {
    for (engine, reason) in WITH_BOOK {
        let scratch = Scratch::new();
        let call = format!("kado match 'bash gtp.sh pass' {engine} --games 6");
        for (shard, book) in [(1, BOOK), (2, BOOK), (3, OTHER_BOOK)] {
            scratch.write("my.book", book);
            scratch.text(&format!("{call} --shard {shard}/3 --out {shard}"));
        }
        blank_checksum(&scratch, "1");
        for folders in ["1 2", "2 1"] {
            assert_eq!(scratch.json(&format!("kado report {folders}"))["games"], 4);
        }
        scratch.fails("kado report 1 2 3", 1, reason);
    }
}

#[test]
fn a_second_run_at_the_same_time_is_refused() {
    let scratch = Scratch::new();
    let call = "kado match 'bash gtp.sh hang log' 'bash gtp.sh hang log' --out out";
    let _first = scratch.start(call);
    wait_until("the first run to play", || scratch.read("log").contains("genmove"));
    scratch.fails(call, 1, "another run is using out");
}

#[test]
fn a_match_goes_on_in_a_folder_of_the_first_format() {
    let scratch = Scratch::new();
    let games = include_str!("fixtures/format-1/match/games.jsonl");
    scratch.write("out/games.jsonl", games);
    scratch.write("out/run.json", include_str!("fixtures/format-1/match/run.json"));
    scratch.write_program("bot.sh", include_str!("fixtures/format-1/match/bot.sh"));
    scratch.text(
        "kado match ./bot.sh ./bot.sh --name Ada --name Bo --games 4 --move-time 1m --out out",
    );
    assert!(scratch.read("out/games.jsonl").starts_with(games));
    assert_numbered_to(&scratch, 4);
    // The opening that the first version went on with.
    assert_eq!(scratch.games("out")[3]["moves"], json!(["66s3", "9at0", "98u0", "b8s3"]));
}
