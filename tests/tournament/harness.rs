//! Running the program in a scratch folder, and reading what it leaves.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use kado_rules::{Game, Move, Side};
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use serde_json::{Value, json};
use tempfile::TempDir;

pub const KADO: &str = env!("CARGO_BIN_EXE_kado");

/// A scratch folder that holds `gtp.sh`, `gpcc.sh` and a link to `kado`.
pub struct Scratch(TempDir);

/// A program in the background, which does not outlive its test.
pub struct Running(pub Child);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(tempfile::tempdir().unwrap());
        scratch.write("gtp.sh", include_str!("fixtures/gtp.sh"));
        scratch.write("gpcc.sh", include_str!("fixtures/gpcc.sh"));
        std::os::unix::fs::symlink(KADO, scratch.path("kado")).unwrap();
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn write_program(&self, name: &str, script: &str) {
        self.write(name, script);
        fs::set_permissions(self.path(name), Permissions::from_mode(0o755)).unwrap();
    }

    /// A file's text, which is empty if there is no file yet.
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    /// `line` is split as a shell would, and begins with the program.
    pub fn command(&self, line: &str) -> Command {
        let words = shlex::split(line).unwrap();
        let mut command = Command::new(if words[0] == "kado" { KADO } else { &words[0] });
        command.args(&words[1..]).current_dir(self.0.path()).stdin(Stdio::null());
        command
    }

    pub fn run(&self, line: &str) -> Output {
        self.command(line).output().unwrap()
    }

    pub fn start(&self, line: &str) -> Running {
        Running(self.command(line).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap())
    }

    /// The standard output of a call that must succeed.
    #[track_caller]
    pub fn text(&self, line: &str) -> String {
        let output = self.run(line);
        let stdout = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success(), "{stdout}{}", String::from_utf8_lossy(&output.stderr));
        stdout
    }

    #[track_caller]
    pub fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.text(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a call fails with `status`, and that its last line holds `cause`.
    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, cause: &str) {
        let output = self.run(line);
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{line}: {stderr}");
        assert!(stderr.lines().last().unwrap().contains(cause), "{line}: {stderr}");
    }

    /// The games of a result folder, by number.
    pub fn games(&self, folder: &str) -> Vec<Value> {
        let text = self.read(&format!("{folder}/games.jsonl"));
        let mut games: Vec<Value> =
            text.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        games.sort_by_key(|game| game["game"].as_u64());
        games
    }

    /// The games without their timings, which no two runs share.
    pub fn timeless_games(&self, folder: &str) -> Vec<Value> {
        let mut games = self.games(folder);
        for game in &mut games {
            let timings = ["began", "times", "cpu", "slowest", "transcript"];
            game.as_object_mut().unwrap().retain(|key, _| !timings.contains(&key.as_str()));
        }
        games
    }

    pub fn wait_for_games(&self, folder: &str, count: usize) {
        let file = format!("{folder}/games.jsonl");
        wait_until("enough games", || self.read(&file).matches('\n').count() >= count);
    }

    /// The process ids that `gtp.sh` has noted in `log` after `word`.
    pub fn noted_processes(&self, log: &str, word: &str) -> Vec<Pid> {
        let pid = |line: &str| line.strip_prefix(word)?.split_whitespace().next()?.parse().ok();
        self.read(log).lines().filter_map(pid).map(Pid::from_raw).collect()
    }
}

impl Running {
    pub fn signal(&self, signal: Signal) {
        kill(Pid::from_raw(self.0.id() as i32), signal).unwrap();
    }

    /// Its exit status, or `None` if a signal ended it.
    pub fn finish(&mut self) -> Option<i32> {
        wait_until("the program to exit", || self.0.try_wait().unwrap().is_some());
        self.0.wait().unwrap().code()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !has_happened() {
        assert!(began.elapsed() < Duration::from_mins(2), "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub fn is_alive(pid: Pid) -> bool {
    kill(pid, None).is_ok()
}

pub fn moves(game: &Value) -> Vec<Move> {
    game["moves"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it.as_str().unwrap().parse().unwrap())
        .collect()
}

/// Checks that a game was played out, and that its moves give its score and its winner.
#[track_caller]
pub fn assert_played_out(game: &Value) {
    assert_eq!(game["end"], "normal", "{game}");
    let moves = moves(game);
    let replayed =
        Game::from_moves(game["rules"].as_str().unwrap().parse().unwrap(), &moves).unwrap();
    let position = replayed.position();
    assert!(position.is_finished() && replayed.moves() == moves, "{game}");
    assert_eq!(game["score"], json!(Side::BOTH.map(|side| position.score(side))));
    assert_eq!(game["winner"], json!(position.leader().map(|side| side.to_string())));
}

/// Checks that `name` lost a game with `end`, for a cause that holds `cause`.
#[track_caller]
pub fn assert_lost(game: &Value, name: &str, end: &str, cause: &str) {
    let winner = if game["players"][0] == name { "second" } else { "first" };
    assert_eq!((&game["end"], &game["winner"]), (&json!(end), &json!(winner)), "{game}");
    assert!(game["cause"].as_str().unwrap().contains(cause), "{game}");
}
