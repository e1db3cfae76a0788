//! The referee on Windows, which starts, hears and ends engines in its own way.

#![cfg(windows)]

#[allow(dead_code, reason = "the protocols' tests use the rest")]
#[path = "gpcc/process.rs"]
mod process;

use std::fs;
use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

use crate::process::{ENDLESS, Kado, PATIENCE, QUICK, command};

/// The program's path, in quotes. A build for Wine gives it in the form of Unix, which `cmd` refuses.
fn quoted_program() -> String {
    format!("\"{}\"", std::path::absolute(env!("CARGO_BIN_EXE_kado")).unwrap().display())
}

/// A folder to hold a match of two games in.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::Builder::new().prefix("with space").tempdir().unwrap())
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text.replace('\n', "\r\n")).unwrap();
    }

    fn start(&self, engines: &[&str], options: &str) -> Kado {
        let common = "match --games 2 --concurrency 1 --start-time 1m --out results";
        let mut command = command(&format!("{common} {options}"));
        Kado::spawn(command.args(engines).current_dir(&self.0).env("PATHEXT", ".EXE;.BAT"))
    }

    /// How each game ended, once `run` has succeeded.
    #[track_caller]
    fn ends(&self, mut run: Kado) -> Vec<String> {
        run.child.wait().unwrap();
        let (status, log) = run.exit();
        assert_eq!(status, Some(0), "{log}");
        let games = fs::read_to_string(self.0.path().join("results/games.jsonl")).unwrap();
        let end = |line| Some(serde_json::from_str::<Value>(line).ok()?["end"].as_str()?.into());
        games.lines().filter_map(end).collect()
    }

    /// Starts a match with an engine that never moves. Also gives a connection to a process that the
    /// engine has started, and that nothing but the referee would end.
    fn start_with_hanging_engine(&self, options: &str) -> (Kado, TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (kado, address) = (quoted_program(), listener.local_addr().unwrap());
        self.write(
            "hang.bat",
            &format!(
                "@echo off\n\
                 start \"\" /b {kado} gtp --connect {address} --hash 1\n\
                 :wait\n\
                 if not exist go goto wait\n\
                 {kado} gpcc {ENDLESS} --hash 1\n"
            ),
        );
        let mut run = self.start(&["gpcc:hang.bat", &format!("kado gtp {QUICK}")], options);
        listener.set_nonblocking(true).unwrap();
        let mut descendant = loop {
            if let Ok((connection, _)) = listener.accept() {
                break connection;
            }
            assert!(run.child.try_wait().unwrap().is_none(), "{}", run.exit().1);
            std::thread::sleep(Duration::from_millis(10));
        };
        descendant.set_nonblocking(false).unwrap();
        descendant.set_read_timeout(Some(PATIENCE)).unwrap();
        descendant.write_all(b"name\n").unwrap();
        descendant.read_exact(&mut [0]).unwrap();
        self.write("go", "");
        (run, descendant)
    }
}

#[track_caller]
fn assert_closes(mut connection: TcpStream) {
    if let Err(error) = connection.read_to_end(&mut Vec::new()) {
        assert_eq!(error.kind(), ErrorKind::ConnectionReset);
    }
}

#[test]
fn both_protocols_are_played_over_pipes_and_over_tcp() {
    let by_path = format!("{} gtp", quoted_program());
    for engines in [
        &[][..],
        &[&by_path, "gpcc:kado gpcc"],
        &["kado gtp --connect {port}", "gpcc:kado gpcc --connect {port}"],
    ] {
        let scratch = Scratch::new();
        assert_eq!(scratch.ends(scratch.start(engines, QUICK)), ["normal"; 2], "{engines:?}");
    }
}

#[test]
fn a_server_hosts_two_clients() {
    let scratch = Scratch::new();
    let mut serve = command("serve --listen 0 --games 2 --move-time 1m --out results");
    let server = Kado::spawn(serve.current_dir(&scratch.0));
    let address = server.await_log("Listening on ");
    let address = address.split_whitespace().next().unwrap();
    let _clients = ["AA", "BB"].map(|team| {
        Kado::start(&format!("gpcc {QUICK} --connect {address} --games 2 --team {team}"))
    });
    assert_eq!(scratch.ends(server), ["normal"; 2]);
}

#[test]
fn an_engine_that_hangs_loses_on_time_and_leaves_nothing_behind() {
    let scratch = Scratch::new();
    let (run, descendant) = scratch.start_with_hanging_engine("--move-time 1s");
    assert_eq!(scratch.ends(run), ["time"; 2]);
    assert_closes(descendant);
}

#[test]
fn a_referee_that_is_killed_leaves_nothing_behind() {
    let scratch = Scratch::new();
    let (mut run, descendant) = scratch.start_with_hanging_engine("--move-time 10m");
    run.child.kill().unwrap();
    assert_closes(descendant);
}

#[test]
fn an_engine_that_fails_is_reported_with_its_status_and_last_words() {
    let scratch = Scratch::new();
    scratch.write("fail.bat", "@echo no licence>&2\n@exit 3\n");
    let (status, log) = scratch.start(&["fail", "kado gtp"], QUICK).exit();
    assert_eq!(status, Some(1));
    assert!(log.contains("status 3") && log.contains("no licence"), "{log}");
}
