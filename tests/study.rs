//! `show`, `convert`, `analyze`, `review` and `play`, as a user runs them.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use tempfile::TempDir;

const GAME: &str = include_str!("../rules/tests/records/clean.txt");

struct Run {
    status: i32,
    out: String,
    err: String,
}

impl Run {
    fn text(&self) -> &str {
        assert_eq!(self.status, 0, "{}", self.err);
        &self.out
    }

    fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }
}

fn command(folder: &Path, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kado"));
    command.current_dir(folder).args(shlex::split(words).unwrap());
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn kado_in(folder: &TempDir, words: &str, input: &str) -> Run {
    let mut child = command(folder.path(), words).spawn().unwrap();
    // A command that refuses its arguments reads nothing.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Run { status: output.status.code().unwrap(), out, err }
}

fn kado(words: &str, input: &str) -> Run {
    kado_in(&TempDir::new().unwrap(), words, input)
}

#[test]
fn each_help_has_an_example() {
    for name in ["show", "convert", "analyze", "review", "play", "web"] {
        let help = kado(&format!("{name} --help"), "");
        assert!(help.text().contains(&format!("Examples:\n  kado {name}")), "{name}");
    }
}

#[test]
fn show_gives_the_score_and_the_legal_moves() {
    let end = kado("show - --json", GAME).json();
    assert_eq!((&end["score"], &end["finished"]), (&json!([77, 51]), &json!(true)));
    assert_eq!(end["moves"].as_array().unwrap().len(), 30);
    let blocked = kado("show - --json --ply 25", GAME).json();
    assert_eq!((&blocked["legal"], &blocked["to_move"]), (&json!(0), &json!("second")));
    assert_eq!(kado("show --json", "").json()["legal"], 414);
    assert!(!kado("show -", GAME).text().contains('\x1b'));
    assert!(kado("show - --svg", GAME).text().ends_with("</svg>\n"));
}

#[test]
fn one_game_of_many_can_be_picked() {
    let games = "65u0 a9u0\n65u0 a9u0 11a0\n9au0 56u0\n";
    assert_eq!(kado("show - --game 3 --json", games).json()["moves"], json!(["9au0", "56u0"]));
    let faulty = kado("show -", games);
    assert_eq!((faulty.status, faulty.err.lines().count()), (1, 1));
    assert!(faulty.err.contains("game 2: line 2: move 3, \"11a0\""), "{}", faulty.err);
    assert_eq!(kado("show - --game 4", games).status, 2);
    assert_eq!(kado("show - --game 1 --ply 3", games).status, 2);
}

#[test]
fn convert_writes_what_pentobi_writes_and_back() {
    let sgf = kado("convert - --to sgf", GAME);
    assert_eq!(sgf.text(), include_str!("../rules/tests/records/clean.blksgf"));
    assert_eq!(kado("convert - --to gpcc", sgf.text()).text(), GAME);
}

#[test]
fn no_command_overwrites_a_record() {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("game.txt"), GAME).unwrap();
    for words in [
        "show --svg game.txt",
        "show game.txt --svg game.txt",
        "review game.txt --sgf game.txt",
        "play --moves 55a0 --save game.txt",
    ] {
        assert_eq!(kado_in(&folder, words, "").status, 2, "{words}");
    }
    kado_in(&folder, "play game.txt --nodes 9", "undo\n").text();
    assert_eq!(fs::read_to_string(folder.path().join("game.txt")).unwrap(), GAME);
}

#[test]
fn analyze_ranks_moves_and_proves_an_ending() {
    let ending = kado("analyze - --ply 24 --top 4 --nodes 3000000 --json", GAME).json();
    let moves = ending["moves"].as_array().unwrap();
    assert_eq!((moves.len(), &ending["complete"]), (4, &json!(true)));
    assert!(kado("analyze - --ply 12 --top 50 --nodes 5", GAME).text().contains("incomplete"));
    assert!(moves.iter().all(|mv| mv["proven"] == true && mv["line"][0] == mv["move"]));
    assert!(moves.is_sorted_by_key(|mv| -mv["margin"].as_i64().unwrap()));
    assert!(moves[0]["margin"].as_i64() >= Some(77 - 51));
    assert_eq!(kado("analyze - --json", GAME).json()["moves"], json!([]));
    assert!(kado("analyze - --ply 8 --nodes 20000", GAME).text().contains("depth  2: "));
}

#[test]
fn a_batch_keeps_its_order_and_goes_on_after_a_bad_line() {
    let lines = "\u{feff}65u0 a9u0 78t4\r\n# a remark\n65u0 11a0\n\n65u0 a9u0 78t4\n";
    let run = kado("analyze --batch --nodes 2000 --threads 3", lines);
    let answers: Vec<Value> = run.out.lines().map(|line| line.parse().unwrap()).collect();
    let numbers: Vec<_> = answers.iter().map(|answer| &answer["input_line"]).collect();
    assert_eq!(numbers, [1, 3, 4, 5]);
    assert!(answers[1]["error"].as_str().unwrap().contains("11a0"));
    assert_eq!(answers[0]["moves"], answers[3]["moves"]);
    assert!(run.status == 1 && run.err.contains("line 3"), "{}", run.err);
}

#[test]
fn a_batch_answers_before_its_input_ends() {
    let mut child = command(".".as_ref(), "analyze --batch --nodes 100").spawn().unwrap();
    writeln!(child.stdin.as_mut().unwrap(), "65u0").unwrap();
    let answer = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    assert_eq!(answer.parse::<Value>().unwrap()["to_move"], "second");
    assert!(child.wait().unwrap().success());
}

#[test]
fn review_judges_each_move_and_keeps_names_as_text() {
    let folder = TempDir::new().unwrap();
    let record = format!("#first <script>]\n{GAME}");
    let words = "review - --nodes 20000 --json --sgf out.blksgf --html out.html";
    let review = kado_in(&folder, words, &record).json();
    let moves = review["moves"].as_array().unwrap();
    assert_eq!(moves.len(), 35);
    assert!(moves.iter().all(|mv| mv["loss"].as_f64() >= Some(0.0)));
    assert_eq!((&moves[34]["margin"], &moves[34]["proven"]), (&json!(26.0), &json!(true)));
    assert!(review["certain_from"].as_u64().unwrap() <= 24);
    assert_eq!(review["turning_point"].as_u64().unwrap() % 2, 0, "the loser moved second");

    let annotated = kado_in(&folder, "show out.blksgf --rules gpcc", "");
    assert_eq!(annotated.text(), kado("show -", &record).text());
    let page = fs::read_to_string(folder.path().join("out.html")).unwrap();
    assert!(page.contains("<h1>&lt;script&gt;] against second") && !page.contains("<script>]"));
}

#[test]
fn review_gives_the_recorded_result_and_keeps_the_rules() {
    let resigned = "(;GM[Blokus Duo]PW[Bob]RE[W+R];B[f9,e10,f10,g10,f11];W[j5,i6,j6,k6,j7])";
    let review = kado("review - --nodes 100", resigned);
    assert!(review.text().contains("a win for second (Bob) by resignation"), "{}", review.out);

    let annotated = kado("review - --nodes 100 --sgf -", GAME);
    assert_eq!(kado("show - --json", annotated.text()).json()["rules"], "gpcc");
}

#[test]
fn play_forgives_slips_and_resumes() {
    let folder = TempDir::new().unwrap();
    let saved = || kado_in(&folder, "show kado-game-1.txt --json", "").json()["moves"].clone();
    let typed = "aaz0\n55a0\naab0\nundo\nhint\nu\nJ5\nquit\n";
    let first = kado_in(&folder, "play --start aa --nodes 50 --game-time 15m", typed);
    for part in ["\"aaz0\" is not a move", "55a0 is illegal", "took back aab0", "hint: ", "clock: "]
    {
        assert!(first.text().contains(part), "{part}");
    }
    assert_eq!((&saved()[0], saved().as_array().unwrap().len()), (&json!("aaa0"), 2));
    kado_in(&folder, "play kado-game-1.txt --nodes 50", "bbb0\n").text();
    assert_eq!((&saved()[2], saved().as_array().unwrap().len()), (&json!("bbb0"), 4));
}

#[test]
fn play_passes_for_a_blocked_side_and_ends() {
    let typed = include_str!("../rules/tests/records/no-passes.txt");
    assert!(kado("play --side both", typed).text().ends_with("first wins by 26 (gpcc rules)\n"));
    let alone = kado("play - --ply 25 --side second --nodes 1000", GAME);
    assert!(alone.text().contains("Kado plays") && alone.text().contains("first wins by"));
}
