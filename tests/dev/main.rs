//! `kado bench`, `train`, `tune` and `completions`, and what all commands have in common.

mod train;
mod tune;

use std::process::{Command, Output};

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
    assert_eq!(report["nodes"], 615_096);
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
