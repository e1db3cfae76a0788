//! `kado book`, end to end, with very short searches.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::process::{Child, Command, Output, Stdio};
use std::time::{Duration, Instant};

use kado_book::Book;
use kado_rules::{Game, Move, Rules, Symmetry};
use serde_json::Value;
use tempfile::TempDir;

const BUILD: &str = "build --nodes 200 --hash 1";

/// A folder to run `kado book` in.
struct Desk(TempDir);

/// A run that is killed if the test ends first.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Desk {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_kado"));
        command.arg("book").args(shlex::split(line).unwrap()).current_dir(self.0.path());
        command
    }

    fn ok(&self, line: &str) -> String {
        let Output { status, stdout, stderr } = self.command(line).output().unwrap();
        assert!(status.success(), "{line}: {}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    fn fails(&self, line: &str, code: i32, words: &str) {
        let output = self.command(line).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(code), "{line}: {stderr}");
        assert!(stderr.contains(words), "{line}: {stderr}");
    }

    fn show(&self, arguments: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("show --json {arguments}"))).unwrap()
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap_or_default()
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    /// Starts an endless build of `a.book`, and returns once it has saved `positions`.
    fn building(&self, positions: usize) -> Running {
        let mut command = self.command(&format!("{BUILD} --out a.book --time 1h --save-every 0s"));
        let run = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let began = Instant::now();
        loop {
            let saved = self.read("a.book");
            if !saved.is_empty() && Book::from_bytes(&saved).unwrap().len() >= positions {
                return run;
            }
            assert!(began.elapsed() < Duration::from_mins(1), "the book does not grow");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

#[test]
fn every_command_has_an_example() {
    for job in ["", "build", "show", "verify", "merge", "openings"] {
        assert!(Desk::new().ok(&format!("{job} --help")).contains("  kado book "));
    }
}

#[test]
fn a_built_book_answers_every_first_move_from_either_start() {
    let desk = Desk::new();
    desk.ok(&format!("{BUILD} --out a.book --positions 240"));
    assert!(desk.ok("verify a.book").contains("414 of 414"));

    let root = desk.show("--book a.book");
    assert_eq!(root["positions"], 240);
    assert_eq!(root["moves"].as_array().unwrap().len(), 212);
    let best: Move = root["moves"][0]["move"].as_str().unwrap().parse().unwrap();
    for first in [best, Symmetry::HALF_TURN.apply(best)] {
        let reply = &desk.show(&format!("--book a.book --moves {first}"))["moves"][0];
        assert_eq!(reply["margin"].as_f64().map(|m| -m), root["moves"][0]["margin"].as_f64());
    }
    assert!(desk.ok("show --book a.book").contains(&best.to_string()));
}

#[test]
fn a_position_out_of_book_has_no_moves() {
    let desk = Desk::new();
    desk.ok(&format!("{BUILD} --out a.book --positions 1"));
    assert_eq!(desk.show("--book a.book --moves 55a0")["moves"], Value::Array(Vec::new()));
    assert!(desk.ok("show --book a.book --moves 55a0").contains("not among"));
    assert!(desk.ok("verify").starts_with("the built-in book is sound"));
}

#[test]
fn a_killed_build_leaves_a_whole_book_to_go_on_from() {
    let desk = Desk::new();
    let run = desk.building(5);
    desk.fails(&format!("{BUILD} --out a.book --positions 9"), 1, "another run");
    drop(run);
    let size = desk.show("--book a.book")["positions"].as_u64().unwrap();
    let summary = desk.ok(&format!("{BUILD} --out a.book --positions {}", size + 3));
    assert!(summary.contains(" 3 new"), "{summary}");
    desk.ok("verify a.book");
}

#[cfg(unix)]
#[test]
fn a_signal_or_the_clock_ends_a_build_with_its_book_saved() {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    let desk = Desk::new();
    let mut run = desk.building(2);
    kill(Pid::from_raw(run.0.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(run.0.wait().unwrap().code(), Some(1));
    desk.ok("verify a.book");
    desk.ok("build --out a.book --time 100ms --nodes 4000000000");
    desk.ok("verify a.book");
}

#[test]
#[cfg(unix)]
fn an_interrupted_build_plays_only_the_rest_of_its_games() {
    use nix::sys::signal::{Signal, kill};
    use nix::unistd::Pid;

    let desk = Desk::new();
    let played =
        || serde_json::from_slice::<Value>(&desk.read("a.book.games")).ok()?["played"].as_u64();
    let build = format!("{BUILD} --out a.book --threads 1 --save-every 0s --games");
    let mut command = desk.command(&format!("{build} 1000000"));
    let mut run = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    while played().unwrap_or(0) == 0 {
        assert!(run.0.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(10));
    }
    kill(Pid::from_raw(run.0.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(run.0.wait().unwrap().code(), Some(1));
    let earlier = played().unwrap();
    desk.ok(&format!("{build} 1000000 --time 0s"));
    assert!(played().unwrap() >= earlier);

    desk.write("a.book.games", r#"{"version":1,"games":60,"seed":0,"shard":"1/1","played":57}"#);
    assert!(desk.ok(&format!("{build} 60")).contains(", 3 games"));
    assert_eq!(played(), None);
}

#[test]
fn more_nodes_renew_a_book() {
    let desk = Desk::new();
    desk.ok(&format!("{BUILD} --out a.book --positions 5"));
    desk.ok("build --from a.book --out b.book --positions 5 --nodes 400 --keep-stale");
    assert_eq!(desk.read("a.book"), desk.read("b.book"));
    desk.ok("build --out b.book --positions 5 --nodes 400");
    let renewed = Book::from_bytes(&desk.read("b.book")).unwrap();
    assert_eq!((renewed.len(), renewed.verify().unwrap().least_effort), (5, 400));
}

#[test]
fn shards_merge_alike_in_any_order() {
    let desk = Desk::new();
    for i in 1..=3 {
        desk.ok(&format!("{BUILD} --out {i}.book --positions 6 --shard {i}/3"));
    }
    assert!(desk.ok("merge 1.book 2.book 3.book --out a.book").contains("16 positions"));
    desk.ok("merge 3.book 1.book 2.book --out 1.book");
    assert_eq!(desk.read("a.book"), desk.read("1.book"));
    desk.ok("verify a.book");
}

#[test]
fn games_are_learned_from_folders_and_records() {
    let desk = Desk::new();
    let game = r#"{"game":1,"players":["a","b"],"rules":"official","moves":["55u0","aau0","67a0"],"score":[6,5],"winner":"first","end":"resign"}"#;
    desk.write("run/games.jsonl", format!("{game}\n{}", &game[..70]));
    desk.write("lost.txt", "AAa0 55a0\r\n");
    desk.ok(&format!("{BUILD} --out a.book --learn run lost.txt"));
    for moves in ["55u0 aau0 67a0", "55a0 aaa0"] {
        let shown = desk.show(&format!("--book a.book --moves '{moves}'"));
        assert_eq!(shown["positions"], 6);
        assert!(shown["moves"][0]["margin"].is_number());
    }
}

#[test]
fn sparring_games_grow_a_book_alike_for_one_seed() {
    let desk = Desk::new();
    desk.write("old.net", include_bytes!("../engine/tests/samples/version-1.net"));
    let spar = |out, seed| {
        let games = format!("--games 6 --opponent-net old.net --threads 1 --seed {seed}");
        assert!(desk.ok(&format!("{BUILD} --out {out} {games}")).contains("6 games"));
        desk.ok(&format!("verify {out}"));
        desk.read(out)
    };
    let first = spar("a.book", 1);
    assert!(spar("b.book", 1) == first && spar("c.book", 2) != first);
    desk.fails("build --out d.book --time 1s --opponent-net old.net", 2, "--games");
}

#[test]
fn a_damaged_book_is_named_and_never_overwritten() {
    let desk = Desk::new();
    desk.ok(&format!("{BUILD} --out a.book --positions 3"));
    let mut damaged = desk.read("a.book");
    desk.write("short.book", &damaged[..60]);
    damaged[40] ^= 1;
    desk.write("bad.book", &damaged);
    desk.write("notes.txt", "not a book");

    desk.fails("verify bad.book", 1, "bad.book: the file is damaged");
    desk.fails("verify short.book", 1, "cut short");
    desk.fails("show --book missing.book", 1, "missing.book");
    desk.fails("merge a.book bad.book --out c.book", 1, "bad.book");
    desk.fails("build --out bad.book --positions 9", 1, "checksum");
    desk.fails("build --out notes.txt --positions 9", 1, "not a Kado book");
    assert_eq!((desk.read("bad.book"), desk.read("notes.txt")), (damaged, b"not a book".into()));
    assert_eq!(fs::read_dir(desk.0.path()).unwrap().count(), 4);
}

#[test]
fn wrong_calls_are_refused() {
    let desk = Desk::new();
    desk.ok(&format!("{BUILD} --out a.book --positions 1"));
    desk.fails("build --out a.book", 2, "--time");
    desk.fails("build --out a.book --time 1s --shard 0/2", 2, "from 1 to N");
    desk.fails("build --out a.book --time 1s --rules icfpt", 2, "under gpcc rules");
    desk.fails("openings --margin NaN", 2, "0 or more");
    desk.fails("build --out no/such.book --time 1h", 1, "cannot write no/such.book");
}

/// Checks that the openings in `text` are legal and distinct up to symmetry, and counts them.
fn count_distinct(text: &str) -> usize {
    let mut seen = HashSet::new();
    for line in text.lines().filter(|line| !line.starts_with('#')) {
        let moves: Vec<Move> = line.split(' ').map(|code| code.parse().unwrap()).collect();
        let mut game = Game::new(Rules::Gpcc, kado_rules::Start::TopLeft);
        moves.into_iter().try_for_each(|mv| game.play(mv)).unwrap();
        let mirrored = game.position().transformed(Symmetry::DIAGONAL);
        assert!(!seen.contains(&mirrored) && seen.insert(*game.position()), "{line} repeats");
    }
    seen.len()
}

#[test]
fn openings_are_distinct_and_depend_on_the_seed_alone() {
    let desk = Desk::new();
    let openings = "openings --count 10 --nodes 100 --margin 8 --hash 1 --seed 3";
    let text = desk.ok(&format!("{openings} --threads 1"));
    assert_eq!(count_distinct(&text), 10);
    desk.ok(&format!("{openings} --threads 3 --out o.txt"));
    assert_eq!(desk.read("o.txt"), text.as_bytes());
}

#[test]
fn the_default_openings_are_many_and_distinct() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/arena/data/openings.txt");
    assert!(count_distinct(&fs::read_to_string(path).unwrap()) >= 5000);
}

/// The table is too long to keep up by hand, so a failure prints the right one.
#[test]
fn the_manual_has_the_built_in_value_of_every_first_move() {
    let mut rows: BTreeMap<i32, Vec<String>> = BTreeMap::new();
    for first in Desk::new().show("")["moves"].as_array().unwrap() {
        let squares = first["margin"].as_f64().unwrap().round() as i32;
        rows.entry(squares).or_default().push(first["move"].as_str().unwrap().to_owned());
    }
    let row = |(squares, codes): (&i32, &Vec<String>)| {
        let margin = format!("{squares:+}").replace("+0", "0").replace('-', "−");
        format!("| {margin} | {} | `{}` |\n", codes.len(), codes.join(" "))
    };
    let table: String = rows.iter().rev().map(row).collect();
    assert!(include_str!("../docs/book.md").contains(&table), "docs/book.md lacks:\n{table}");
}
