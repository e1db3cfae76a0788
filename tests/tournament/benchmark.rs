//! The referee's cost and the server's capacity, which docs/ quotes:
//! `cargo test --release --test tournament benchmark -- --ignored --nocapture --test-threads 1`.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;
use std::{fs, iter, thread};

use nix::time::clock_getcpuclockid;
use nix::unistd::Pid;

use crate::harness::{Scratch, assert_played_out, moves};
use crate::serve::crowd;
use crate::watch::page_address;

/// Plays `games` games, and prints the referee's memory along the way and its CPU time a move.
fn measure(engine: &str, games: usize) {
    let scratch = Scratch::new();
    let options = format!("--nodes 1 --hash 1 --no-book --games {games} --concurrency 1 --out out");
    let mut call = scratch.command(&format!("kado match '{engine}' '{engine}' {options}"));
    let mut run = call.stdout(std::process::Stdio::null()).spawn().unwrap();
    let clock = clock_getcpuclockid(Pid::from_raw(run.id() as i32)).unwrap();
    let mut memory = Vec::new();
    // An exited process has no memory to show, but until it is waited for it has its clock.
    while let Some(line) = fs::read_to_string(format!("/proc/{}/status", run.id()))
        .unwrap()
        .lines()
        .find(|line| line.starts_with("VmRSS"))
    {
        memory.push(line.split_whitespace().nth(1).unwrap().to_owned());
        thread::sleep(Duration::from_millis(200));
    }
    let cpu = Duration::from(clock.now().unwrap());
    assert!(run.wait().unwrap().success());
    let played = scratch.games("out");
    assert_eq!(played.iter().inspect(|game| assert_played_out(game)).count(), games);
    let asked = |game: &_| moves(game).len() as u32 - game["opening"].as_u64().unwrap() as u32;
    let asked: u32 = played.iter().map(asked).sum();
    let tenths: Vec<_> = (1..10).map(|tenth| &memory[memory.len() * tenth / 10]).collect();
    println!("{engine}: {games} games, {asked} moves, {:.1?} a move; KiB {tenths:?}", cpu / asked);
}

#[test]
#[ignore = "a benchmark"]
fn the_referees_cost() {
    measure("./kado gtp", 10_000);
    measure("gpcc:./kado gpcc", 1000);
}

/// Asks for the state as the live page does, until the server has gone. Gives the size of each answer.
fn view(page: SocketAddr) -> Vec<usize> {
    let mut stream = BufReader::new(TcpStream::connect(page).unwrap());
    let ask = || {
        stream.get_mut().write_all(b"GET /state HTTP/1.1\r\nHost: localhost\r\n\r\n").ok()?;
        let head = (&mut stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
        let length =
            |line: String| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok();
        let length = head.filter_map(length).last()?;
        stream.read_exact(&mut vec![0; length]).ok()?;
        thread::sleep(Duration::from_millis(250));
        Some(length)
    };
    iter::from_fn(ask).collect()
}

#[test]
#[ignore = "a benchmark"]
fn two_hundred_clients_near_their_limit_with_fifty_viewers() {
    let scratch = Scratch::new();
    let (games, views) = thread::scope(|scope| {
        let viewers = [(); 50].map(|()| scope.spawn(|| view(page_address(&scratch))));
        let games = crowd(&scratch, "--move-time 1s --watch 0", Duration::from_millis(900));
        (games, viewers.map(|viewer| viewer.join().unwrap()))
    });
    let slowest =
        games.iter().flat_map(|game| [0, 1].map(|side| game["slowest"][side].as_f64().unwrap()));
    println!("slowest answer charged: {} s", slowest.fold(0.0, f64::max));
    let (fewest, sizes) = (views.iter().map(Vec::len).min().unwrap(), views.concat());
    let largest = sizes.iter().max().unwrap();
    println!("{} views of up to {largest} bytes, at least {fewest} for each viewer", sizes.len());
    assert_eq!(games.iter().inspect(|game| assert_played_out(game)).count(), 100);
    assert!(fewest > 0);
}
