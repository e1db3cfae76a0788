//! The match server.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::net::SocketAddr;
use std::thread;
use std::time::Duration;

use nix::sys::signal::Signal;
use serde_json::{Value, json};

use crate::client::Client;
use crate::harness::{Running, Scratch, assert_lost, assert_played_out, moves};
use crate::matches::seatings;

/// Starts a server. What it says after its first line goes to the file `log`.
pub fn serve(scratch: &Scratch, options: &str) -> (Running, SocketAddr) {
    let mut server = scratch.start(&format!("kado serve --listen 0 --out out {options}"));
    let address = listening_address(scratch, &mut server);
    (server, address)
}

pub fn listening_address(scratch: &Scratch, server: &mut Running) -> SocketAddr {
    let mut stderr = BufReader::new(server.0.stderr.take().unwrap());
    let address = (&mut stderr)
        .lines()
        .map_while(Result::ok)
        .find_map(|line| line.strip_prefix("Listening on ")?.split(' ').next()?.parse().ok());
    let mut log = File::create(scratch.path("log")).unwrap();
    thread::spawn(move || io::copy(&mut stderr, &mut log));
    address.unwrap()
}

/// Has each team play game after game, in its own style, until the server stops.
pub fn play_on(server: SocketAddr, ids: &[&str]) {
    thread::scope(|scope| {
        for (choice, id) in ids.iter().enumerate() {
            scope.spawn(move || {
                while Client::greet(server, id)
                    .and_then(|it| it.play(choice, Duration::ZERO))
                    .is_some()
                {}
            });
        }
    });
}

#[test]
fn two_teams_rotate_the_seatings_even_across_a_restart() {
    let scratch = Scratch::new();
    for games in [3, 4] {
        let (mut server, address) = serve(&scratch, &format!("--games {games} --move-time 1m"));
        play_on(address, &["AA", "BB"]);
        assert_eq!(server.finish(), Some(0));
    }
    let games = scratch.games("out");
    games.iter().for_each(assert_played_out);
    assert_eq!((games.len(), seatings(&games)), (4, 4));
    let report = scratch.json("kado report out");
    assert_eq!(
        report["pairs"].as_array().unwrap().iter().filter_map(Value::as_u64).sum::<u64>(),
        2
    );
    assert_eq!(report["rules"], "icfpt");
}

#[test]
fn teams_that_share_an_id_keep_their_names() {
    let scratch = Scratch::new();
    let (_server, address) = serve(&scratch, "--games 8 --move-time 1m");
    play_on(address, &["KD", "KD"]);
    let games = scratch.games("out");
    assert_eq!(games[0]["players"], json!(["KD", "KD #2"]));
    // Each plays in one way, so the second four games repeat the first only if no name has moved.
    assert_eq!(
        games[..4].iter().map(moves).collect::<Vec<_>>(),
        games[4..].iter().map(moves).collect::<Vec<_>>()
    );
    assert_ne!(moves(&games[0]), moves(&games[1]));
}

#[test]
fn everybody_meets_everybody() {
    let scratch = Scratch::new();
    let (_server, address) = serve(&scratch, "--games 24 --move-time 1m");
    play_on(address, &["AA", "BB", "CC", "DD"]);
    let mut met = HashMap::<Vec<String>, u32>::new();
    for game in scratch.games("out") {
        let mut names: Vec<String> = serde_json::from_value(game["players"].clone()).unwrap();
        names.sort();
        *met.entry(names).or_default() += 1;
    }
    assert!(met.len() == 6 && met.values().all(|count| (3..=5).contains(count)), "{met:?}");
}

#[test]
fn a_sparring_partner_meets_each_client_in_either_dialect() {
    let scratch = Scratch::new();
    let options = "--opponent './kado gtp' --nodes 1 --dialect 2013 --games 4 --move-time 1m";
    let (mut server, address) = serve(&scratch, options);
    scratch.text(&format!("kado gpcc --connect {address} --dialect 2013 --nodes 1 --games 4"));
    assert_eq!(server.finish(), Some(0));
    let games = scratch.games("out");
    games.iter().for_each(assert_played_out);
    assert_eq!(seatings(&games), 4);
    scratch.fails("kado serve --listen 0 --opponent ./absent", 1, "cannot start absent");
}

#[test]
fn a_bad_client_costs_only_its_own_game() {
    let scratch = Scratch::new();
    let (mut server, address) = serve(&scratch, "--move-time 2s");
    let _never_greets = Client::connect(address).unwrap();
    let mut bad_hello = Client::connect(address).unwrap();
    bad_hello.0.write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();
    assert_eq!(bad_hello.read(1), None);

    let flood = "\n".repeat(70_000);
    let faults = [
        ("S1", "", "time", "within 2s 100ms"),
        ("S2", "55", "time", "within 2s 100ms"),
        ("G1", "\u{1b}[2J", "illegal", "not a move code"),
        ("G2", "11a0", "illegal", "start cell"),
        ("G3", &flood, "illegal", "flooded"),
        ("X1", "", "crash", "closed its connection"),
    ];
    thread::scope(|scope| {
        for (id, bytes, end, _) in faults {
            let mut bad = Client::greet(address, id).unwrap();
            let good = Client::greet(address, "OK").unwrap();
            scope.spawn(|| good.play(0, Duration::ZERO).unwrap());
            // Its prompt shows that the two are seated, so the next two cannot mix with them.
            bad.read(2).unwrap();
            scope.spawn(move || {
                let _ = bad.0.write_all(bytes.as_bytes());
                while end != "crash" && bad.read(1).is_some() {}
            });
        }
    });
    server.signal(Signal::SIGINT);
    assert_eq!(server.finish(), Some(0));
    let games = scratch.games("out");
    for (id, _, end, cause) in faults {
        let game =
            games.iter().find(|game| game["players"].as_array().unwrap().contains(&json!(id)));
        assert_lost(game.unwrap(), id, end, cause);
    }
}

#[test]
fn silent_connections_make_room_when_the_server_is_full() {
    let scratch = Scratch::new();
    let (mut server, address) =
        serve(&scratch, "--max-clients 2 --start-time 5m --move-time 1m --games 1");
    let mut silent = [(); 2].map(|()| Client::connect(address).unwrap());
    play_on(address, &["AA", "BB"]);
    assert_eq!((silent[0].read(1), server.finish()), (None, Some(0)));
    assert_played_out(&scratch.games("out")[0]);
}

#[test]
fn a_client_that_leaves_the_lobby_is_not_seated() {
    let scratch = Scratch::new();
    let (_server, address) = serve(&scratch, "--games 1 --move-time 1m");
    let mut leaver = Client::greet(address, "GO").unwrap();
    leaver.0.shutdown(std::net::Shutdown::Write).unwrap();
    assert_eq!(leaver.read(1), None);
    play_on(address, &["AA", "BB"]);
    assert_eq!(scratch.games("out")[0]["players"], json!(["AA", "BB"]));
}

/// Has 200 clients, all connected before any moves, play a game each, and gives the games.
pub fn crowd(scratch: &Scratch, options: &str, delay: Duration) -> Vec<Value> {
    let (mut server, address) = serve(scratch, &format!("--games 100 --start-time 1m {options}"));
    let clients: Vec<Client> = (0..200).map(|_| Client::connect(address).unwrap()).collect();
    thread::scope(|scope| {
        for (number, mut client) in clients.into_iter().enumerate() {
            scope.spawn(move || {
                client.0.write_all(format!("1{number:02x}").as_bytes()).unwrap();
                client.play(number, delay).unwrap();
            });
        }
    });
    assert_eq!(server.finish(), Some(0));
    scratch.games("out")
}

#[test]
fn two_hundred_clients_play_at_once() {
    let games = crowd(&Scratch::new(), "--move-time 30s", Duration::from_millis(10));
    assert_eq!(games.iter().inspect(|game| assert_played_out(game)).count(), 100);
}

#[test]
fn a_server_goes_on_in_a_folder_of_the_first_format() {
    let scratch = Scratch::new();
    scratch.write("out/games.jsonl", include_str!("fixtures/format-1/server/games.jsonl"));
    scratch.write("out/run.json", include_str!("fixtures/format-1/server/run.json"));
    let (mut server, address) = serve(&scratch, "--games 4 --move-time 1m");
    play_on(address, &["BB", "AA"]);
    assert_eq!(server.finish(), Some(0));
    assert_eq!(seatings(&scratch.games("out")), 4);
}
