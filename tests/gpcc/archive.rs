//! `--out`.

use std::fs;

use kado_rules::record;
use serde_json::Value;
use tempfile::TempDir;

use crate::host::Host;
use crate::process::{Kado, QUICK, command, run};

fn start(folder: &TempDir, options: &str) -> Kado {
    Kado::spawn(command(&format!("gpcc {QUICK} --out kept {options}")).current_dir(folder))
}

fn kept(folder: &TempDir) -> Vec<Value> {
    let text = fs::read_to_string(folder.path().join("kept/games.jsonl")).unwrap();
    text.lines().map(|line| line.parse().unwrap()).collect()
}

#[test]
fn games_are_kept_for_review_and_report() {
    let folder = TempDir::new().unwrap();
    let mut played = Vec::new();
    for dialect in [2013, 2014] {
        let mut kado = start(&folder, &format!("--dialect {dialect} --games 4"));
        let mut client = kado.stdio();
        let hosts = Host { dialect, line_end: "\n", ..Host::PLAIN }.seatings();
        played.extend(hosts.map(|host| (host.seat, host.play(&mut client).game)));
        assert_eq!(kado.exit().0, Some(0));
    }
    let lines = kept(&folder);
    assert_eq!(lines.len(), 8);
    for (number, (line, (seat, game))) in (1..).zip(lines.iter().zip(&played)) {
        let record = record::read(line.to_string().as_bytes(), None).unwrap().remove(0);
        assert_eq!((&line["game"], record.player(*seat)), (&number.into(), Some("KD")));
        assert_eq!(record.game, *game);
        assert_eq!(line["times"].as_array().unwrap().len(), game.moves().len());
    }
    for call in ["report kept --json", "review kept --game 6 --nodes 1 --json"] {
        let (status, _, log) = run(command(call).current_dir(&folder), "");
        assert_eq!(status, Some(0), "{log}");
    }
}

#[test]
#[cfg(unix)]
fn a_game_that_is_cut_short_is_kept_too() {
    let folder = TempDir::new().unwrap();
    for (rest, status) in [("x", 1), ("4aaa0", 143)] {
        let mut kado = start(&folder, "");
        let mut client = kado.stdio();
        client.send(&format!("025{rest}"));
        if status == 143 {
            client.read(|text| text.len() == 14);
            let id = nix::unistd::Pid::from_raw(kado.child.id() as i32);
            nix::sys::signal::kill(id, nix::sys::signal::SIGTERM).unwrap();
        }
        assert_eq!(kado.exit().0, Some(status));
    }
    let lines = kept(&folder);
    assert!(lines.len() == 2 && lines.iter().all(|line| line["unfinished"] == true), "{lines:?}");
}
