//! Sound engines that are not Kado: what they are told, and how they are started and sent away.

use crate::harness::Scratch;

/// Plays a pair against an engine with only GTP's own clock. Gives the first two commands about
/// time that it got, and the referee's standard error.
fn told(clock: &str) -> (Vec<String>, String) {
    let scratch = Scratch::new();
    let engine = "env 'LISTS=time_settings time_left' bash gtp.sh resign log";
    let options = format!("--games 2 --concurrency 1 --openings none --grace 1m {clock}");
    let output = scratch.run(&format!("kado match \"{engine}\" 'bash gtp.sh resign' {options}"));
    assert!(output.status.success());
    let log = scratch.read("log");
    let commands = log.lines().filter(|line| line.starts_with("time_")).take(2).map(str::to_owned);
    (commands.collect(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn the_standard_clock_promises_no_more_than_is_enforced() {
    let (commands, stderr) = told("--move-time 1s --game-time 30s");
    assert_eq!(commands, ["time_settings 0 1 1", "time_left b 1 1"]);
    assert!(!stderr.contains("whole seconds"), "{stderr}");
    assert_eq!(told("--game-time 30s").0, ["time_settings 30 0 0", "time_left b 30 0"]);
}

#[test]
fn a_clock_that_cannot_be_told_gets_one_warning() {
    for (clock, words) in [
        ("--move-time 300ms", "whole seconds: it cannot be told a limit of 300ms"),
        ("--game-time 30s --increment 1s", "whole seconds: it cannot be told the increment"),
    ] {
        let (_, stderr) = told(clock);
        assert_eq!(stderr.matches(words).count(), 1, "{stderr}");
    }
}

#[test]
fn an_engine_has_time_to_save_its_files() {
    let scratch = Scratch::new();
    let engines = "'bash gtp.sh saves' 'gpcc:bash gpcc.sh saves ./kado'";
    scratch.text(&format!("kado match {engines} --games 2 --concurrency 1"));
    // The GTP engine leaves once, and the other after each game.
    assert_eq!(scratch.read("saved").lines().count(), 3);
}

#[test]
fn an_engine_that_never_leaves_is_waited_for_once() {
    let scratch = Scratch::new();
    // With a limit in nodes, an engine that takes no seed is restarted for each game.
    let call = "kado match 'bash gtp.sh lingers' 'bash gtp.sh resign' --nodes 1 --games 4";
    let output = scratch.run(&format!("{call} --concurrency 1 --out out"));
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(stderr.matches("lingers was killed 5s after it was told").count(), 1, "{stderr}");
    assert_eq!(scratch.games("out").len(), 4);
}

#[test]
fn a_script_that_the_system_cannot_run_is_explained() {
    let scratch = Scratch::new();
    for (script, cause) in [
        ("#!/bin/sh\r\nread line\r\n", "the script bot has Windows line ends"),
        ("#!/usr/bin/env sh\r\nread line\r\n", "the script bot has Windows line ends"),
        ("\u{feff}#!/bin/sh\nexit 1\n", "the script bot has a byte-order mark"),
        ("#!/no/python -u\n", "the script bot needs /no/python, which is not installed"),
    ] {
        scratch.write_program("bot", script);
        scratch.fails("kado check ./bot", 1, cause);
        scratch.fails("kado match gpcc:./bot gpcc:./bot", 1, cause);
    }
}

#[test]
fn an_entrants_own_folder_comes_before_the_path() {
    let scratch = Scratch::new();
    for owner in ["old", "new", "path"] {
        let script = format!("#!/bin/sh\necho {owner} >>../ran\nexec bash ../gtp.sh resign");
        scratch.write_program(&format!("{owner}/bot"), &script);
    }
    let entry = |it| format!("[[engine]]\nname = '{it}'\ncommand = 'bot'\nfolder = '{it}'\n");
    scratch.write("engines.toml", ["old", "new"].map(entry).concat());
    let call = "sh -c 'PATH=$PWD/path:$PATH ./kado match --engines engines.toml --games 2 \
                --concurrency 1'";
    assert!(!scratch.text(call).contains("one build"));
    assert_eq!(scratch.read("ran"), "old\nnew\n");

    scratch.write_program("new/bot", &scratch.read("old/bot"));
    let output = scratch.run(call);
    for said in [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap()) {
        assert!(said.contains("warning: old, new have one build"), "{said}");
    }
}

#[test]
fn one_program_with_other_arguments_is_another_entrant() {
    let scratch = Scratch::new();
    scratch.write("copy.sh", scratch.read("gtp.sh"));
    scratch.write("a.book", include_bytes!("../../book/tests/samples/version-2.book"));
    scratch.write("b.book", include_bytes!("../../book/tests/samples/version-3.book"));
    for (engines, are_twins) in [
        ("'bash gtp.sh resign log --book a.book' 'bash gtp.sh resign log --book b.book'", false),
        ("'bash gtp.sh resign' 'bash copy.sh resign'", true),
        ("'bash gtp.sh resign' 'bash gtp.sh pass'", false),
        ("--nodes 1", false),
    ] {
        let text = scratch.text(&format!("kado match {engines} --games 2"));
        assert_eq!(text.contains("one build"), are_twins, "{text}");
    }
}
