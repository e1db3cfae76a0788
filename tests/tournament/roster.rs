//! A server with a roster.

use std::collections::HashMap;
use std::io::Write;
use std::thread;
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::client::Client;
use crate::harness::{Scratch, assert_lost, assert_played_out, wait_until};
use crate::matches::seatings;
use crate::serve::{play_on, serve};

/// How many games each first mover played against each second.
fn meetings(games: &[Value]) -> HashMap<String, u32> {
    let mut counts = HashMap::new();
    for game in games {
        *counts.entry(game["players"].to_string()).or_default() += 1;
    }
    counts
}

#[test]
fn eight_teams_of_mixed_speeds_get_equal_pairings_and_colours_though_one_drops_out() {
    let scratch = Scratch::new();
    let ids = ["AA", "BB", "CC", "DD", "EE", "FF", "GG", "HH"];
    let options = format!("--teams {} --pairs 2 --move-time 1m --start-time 1m", ids.join(","));
    let (mut server, address) = serve(&scratch, &options);
    thread::scope(|scope| {
        for (number, id) in ids.into_iter().enumerate() {
            let (scratch, delay) = (&scratch, [0, 0, 0, 0, 1, 1, 2, 4][number]);
            let play =
                move || Client::greet(address, id)?.play(number, Duration::from_millis(delay));
            scope.spawn(move || {
                if id == "CC" {
                    play().unwrap();
                    // It hangs up on its first prompt, and stays away until it is missed.
                    Client::greet(address, id).unwrap().read(2).unwrap();
                    wait_until("its forfeit", || scratch.read("log").contains("CC forfeits"));
                    wait_until("a call", || {
                        scratch
                            .read("log")
                            .split("CC forfeits")
                            .last()
                            .unwrap()
                            .contains("Waiting for CC")
                    });
                }
                while play().is_some() {}
            });
        }
    });
    assert_eq!(server.finish(), Some(0));

    let games = scratch.games("out");
    assert!(games.iter().map(|game| game["game"].as_u64().unwrap()).eq(1..=112));
    let counts = meetings(&games);
    assert!(counts.len() == 56 && counts.values().all(|&count| count == 2), "{counts:?}");
    assert_eq!(seatings(&games), 16);
    let (played_out, forfeits): (Vec<_>, Vec<_>) =
        games.iter().partition(|it| it["end"] == "normal");
    played_out.into_iter().for_each(assert_played_out);
    assert_eq!(forfeits.len(), 1);
    assert_lost(forfeits[0], "CC", "crash", "closed its connection");
}

#[test]
fn a_team_that_never_comes_holds_nobody_up_and_may_join_after_a_restart() {
    let scratch = Scratch::new();
    let options = "--teams AA=Ada,BB,CC --pairs 1 --move-time 1m";
    let (mut server, address) = serve(&scratch, options);
    thread::scope(|scope| {
        scope.spawn(|| play_on(address, &["AA", "BB"]));
        scratch.wait_for_games("out", 2);
        wait_until("a call", || scratch.read("log").contains("Waiting for CC."));
        server.signal(Signal::SIGKILL);
    });
    server.finish();
    assert_eq!(scratch.games("out")[0]["players"], json!(["Ada", "BB"]));
    assert!(scratch.text("kado report out").contains("4 of 6 games are missing"));

    let gave_up = scratch.run(&format!("kado serve --listen 0 --out out {options} --wait 1ms"));
    let log = String::from_utf8_lossy(&gave_up.stderr);
    assert!(gave_up.status.success() && log.contains("giving up"), "{log}");

    let (mut server, address) =
        serve(&scratch, &options.replace("AA=Ada,BB,CC", "DD,CC,BB,AA=Ada"));
    play_on(address, &["DD", "CC", "BB", "AA"]);
    assert_eq!(server.finish(), Some(0));
    let counts = meetings(&scratch.games("out"));
    assert!(counts.len() == 12 && counts.values().all(|&count| count == 1), "{counts:?}");
}

#[test]
fn only_listed_teams_play_and_each_on_its_newest_connection() {
    let scratch = Scratch::new();
    let (mut server, address) = serve(&scratch, "--teams AA,BB --pairs 1 --move-time 1m");
    assert_eq!(Client::greet(address, "ZZ").unwrap().read(1), None);
    let mut stale = Client::greet(address, "AA").unwrap();
    let mut fresh = Client::connect(address).unwrap();
    fresh.0.write_all(b"1AA").unwrap();
    thread::scope(|scope| {
        scope.spawn(|| play_on(address, &["BB"]));
        fresh.play(0, Duration::ZERO).unwrap();
        assert_eq!(stale.read(1), None);
        play_on(address, &["AA"]);
    });
    assert_eq!(server.finish(), Some(0));
    scratch.games("out").iter().for_each(assert_played_out);
    wait_until("the refusal", || scratch.read("log").contains("ZZ is not on the roster"));

    let again = "kado serve --listen 0 --out out --move-time 1m";
    scratch.fails(again, 1, "those of a server with --teams");
    scratch.fails(&format!("{again} --teams AA,CC"), 1, "BB is no longer among");
}

#[test]
fn a_roster_that_cannot_be_played_is_a_wrong_call() {
    let scratch = Scratch::new();
    for (teams, cause) in [
        ("AA", "two teams or more"),
        ("AA,AA", "two teams have the id AA"),
        ("AA=X,BB=X", "two teams are named"),
        ("AA,BB,CC --max-clients 2", "need more than 2 connections"),
        ("AA,BB --pairs 99999999", "limit of 1000000"),
    ] {
        scratch.fails(&format!("kado serve --listen 0 --teams {teams}"), 2, cause);
    }
    assert_eq!(scratch.run("kado serve --listen 0 --teams AA,BBB").status.code(), Some(2));
}
