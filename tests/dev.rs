//! `kado bench`, `train`, `tune` and `completions`, and what all commands have in common.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};
use std::time::Duration;

use kado_rules::simd::Simd;
use serde_json::Value;

fn kado(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kado"));
    command.args(arguments.split_whitespace());
    command
}

fn stdout(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Only a change of play may change this count.
#[test]
fn bench_counts_the_pinned_nodes() {
    let report: Value = serde_json::from_str(&stdout(&mut kado("bench --json"))).unwrap();
    assert_eq!(report["nodes"], 545_962);
}

#[test]
fn bench_counts_the_same_nodes_on_every_kernel() {
    let counts = Simd::available().into_iter().map(|simd| {
        let report: Value = serde_json::from_str(&stdout(
            kado("bench --depth 5 --json").env("KADO_SIMD", simd.name()),
        ))
        .unwrap();
        assert_eq!(report["simd"], simd.name());
        report["nodes"].as_u64().unwrap()
    });
    let counts: Vec<u64> = counts.collect();
    assert!(counts.iter().all(|&nodes| nodes > 1000 && nodes == counts[0]), "{counts:?}");
}

#[test]
fn an_unknown_kernel_is_a_wrong_call() {
    let output = kado("bench").env("KADO_SIMD", "mmx").output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("\"mmx\""));
}

fn train(folder: &Path, more: &str) -> Command {
    let mut command =
        kado(&format!("train --rounds 3 --games 12 --nodes 10 --samples 40 --gate-games 2 {more}"));
    command.arg("--out").arg(folder).stdout(Stdio::piped());
    command
}

#[test]
fn training_ends_alike_when_it_is_killed_or_split_into_shards() {
    let folders = [(); 3].map(|()| tempfile::tempdir().unwrap());
    let [whole, killed, split] = folders.each_ref().map(tempfile::TempDir::path);
    assert!(stdout(&mut train(whole, "--threads 2")).contains("best.net"));

    let mut victim = train(killed, "").spawn().unwrap();
    while !killed.join("curve.jsonl").exists() && victim.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    victim.kill().unwrap();
    victim.wait().unwrap();
    stdout(&mut train(killed, "--threads 1"));

    let mut second = train(split, "--shard 2/2").spawn().unwrap();
    stdout(&mut train(split, "--shard 1/2"));
    assert!(second.wait().unwrap().success());

    let network =
        |folder: &Path, rounds| fs::read(folder.join(format!("nets/000{rounds}.net"))).unwrap();
    assert!(network(whole, 3) != network(whole, 0));
    for folder in [killed, split] {
        assert!(network(folder, 3) == network(whole, 3));
        assert_eq!(fs::read_to_string(folder.join("curve.jsonl")).unwrap().lines().count(), 3);
    }
}

#[test]
fn training_refuses_a_damaged_network() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("start.net");
    fs::write(&path, "KADO-NET and then nothing sound").unwrap();
    let output = train(folder.path(), "").arg("--net").arg(&path).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("start.net: the file is cut short"));
}

#[test]
fn tune_prints_the_constants_and_their_match() {
    let text = stdout(&mut kado("tune --games 20 --check-games 4 --nodes 30 --threads 1"));
    assert!(text.contains("after 20 games: width_base=") && text.contains("in 4 games"), "{text}");
}

#[test]
fn every_command_has_an_example_and_completions() {
    let help = stdout(&mut kado("--help"));
    let listed = help
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1)
        .take_while(|line| !line.is_empty());
    let names = listed
        .filter(|line| !line.starts_with("   "))
        .filter_map(|line| line.split_whitespace().next());
    let names: Vec<&str> = names.filter(|name| *name != "help").collect();
    assert!(names.contains(&"gpcc") && names.contains(&"completions"));
    let script = stdout(&mut kado("completions fish"));
    for name in names {
        assert!(
            stdout(&mut kado(&format!("{name} --help"))).contains(&format!("kado {name}")),
            "{name}"
        );
        assert!(stdout(&mut kado(&format!("{name} --help"))).contains("Example"), "{name}");
        assert!(script.contains(&format!("\"{name}\"")), "{name}");
    }
}
