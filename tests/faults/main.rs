//! What every command must get right: files, memory, signals and the end of its input.

#![cfg(unix)]

mod cut_off;
mod files;
mod memory;
#[path = "../gpcc/process.rs"]
#[allow(dead_code, reason = "these tests need no endless search")]
mod process;
mod signals;

use std::path::Path;
use std::process::{Command, Stdio};
use std::{env, fs};

use tempfile::TempDir;

const GAME: &str = include_str!("../../rules/tests/records/clean.txt");

/// A folder with `game.txt`, and the finished match `results`, in it.
fn workplace() -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("game.txt"), GAME).unwrap();
    fs::create_dir(folder.path().join("results")).unwrap();
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/tournament/fixtures/format-1");
    for name in ["games.jsonl", "run.json"] {
        fs::copy(fixture.join(name), folder.path().join("results").join(name)).unwrap();
    }
    folder
}

/// A shell in `folder`, which finds `kado` by that name.
fn shell(folder: &TempDir, script: &str) -> Command {
    let programs = Path::new(env!("CARGO_BIN_EXE_kado")).parent().unwrap();
    let path = format!("{}:{}", programs.display(), env::var("PATH").unwrap());
    let mut shell = Command::new("sh");
    shell.args(["-c", script]).current_dir(folder).env_clear().env("PATH", path);
    shell.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    shell
}

/// The exit status, the output and the log of `script`.
fn sh(folder: &TempDir, script: &str) -> (Option<i32>, String, String) {
    process::run(&mut shell(folder, script), "")
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

/// Whether `unshare` with these options works here. A test that needs it says so if it does not.
fn may_unshare(folder: &TempDir, options: &str) -> bool {
    let works = sh(folder, &format!("unshare {options} true")).0 == Some(0);
    if !works {
        eprintln!("skipped: this system does not allow unshare {options}");
    }
    works
}
