//! The manual's walk-through, as it is written.

use crate::harness::Scratch;

const MANUAL: &str = include_str!("../../docs/server.md");

#[test]
fn a_folder_of_entries_becomes_published_standings() {
    let scratch = Scratch::new();
    for (team, command) in [
        ("Ada Byron", "kado gpcc --nodes 1 --hash 1"),
        ("Bo", "bash ../../gpcc.sh illegal"),
        ("Cy", "bash ../../gpcc.sh garbled"),
    ] {
        scratch.write_program(
            &format!("entries/{team}/player"),
            &format!("#!/bin/sh\nexec {command}"),
        );
    }
    // Neither a fixed port nor a short clock suits a machine that is busy with other tests.
    let manual = MANUAL.replace("--watch 8080", "--watch 0").replace("time 1s", "time 1m");
    let blocks = manual.split("```sh\n").skip(1).map(|rest| rest.split_once("```").unwrap().0);
    let [play, _serve, settle] = blocks.collect::<Vec<_>>()[..] else { panic!("three blocks") };
    let (rule, publish) = settle.trim_end().rsplit_once('\n').unwrap();
    let resume = play.lines().last().unwrap();
    scratch.write("steps.sh", ["PATH=$PWD:$PATH", play, rule, resume, publish].join("\n"));

    let text = scratch.text("sh steps.sh");
    for words in ["First failure", "Game 7, ", "game 7 is replayed", "1  Ada Byron"] {
        assert!(text.contains(words), "{words}: {text}");
    }
    assert_eq!(scratch.games("class").len(), 13);
    let page = scratch.read("standings.html");
    assert!(page.contains("12 games") && page.contains("a power cut") && !page.contains("missing"));
}
