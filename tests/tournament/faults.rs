//! Engines that misbehave.

use std::time::Duration;

use nix::sys::signal::Signal;

use crate::harness::{Scratch, assert_lost, is_alive, wait_until};

/// Plays a pair against an engine that should lose both games, and gives the end of its standard
/// error in the second, which shows that it was restarted.
fn assert_forfeits(engine: &str, limit: &str, end: &str, cause: &str) -> String {
    let scratch = Scratch::new();
    let sound = "[[engine]]\ncommand = './kado gtp --nodes 1'\nmove_time = '1m'";
    scratch.write("sound.toml", sound);
    let options = "--name bad --engines sound.toml --openings none --games 2 --out out";
    let result = scratch.json(&format!("kado match '{engine}' {options} {limit}"));
    assert_eq!(result["standings"][0]["losses"], 2);
    let games = scratch.games("out");
    for game in &games {
        assert_lost(game, "bad", end, cause);
    }
    assert!(games[1]["score"][0].as_i64() > Some(0) && games[1]["score"][1] == 0);
    games[1]["stderr"].as_str().unwrap_or_default().to_owned()
}

#[test]
fn a_gtp_engine_loses_for_each_kind_of_fault() {
    for (fault, end, cause) in [
        ("exit", "crash", "exited with status 3"),
        ("segfault", "crash", "SIGSEGV"),
        ("flood", "illegal", "flooded"),
        ("blank-flood", "illegal", "flooded"),
        ("chatter", "illegal", "\"thinking\" is not a GTP response"),
        ("illegal", "illegal", "must cover its start cell"),
        ("garbled", "illegal", "not a move"),
        ("pass", "illegal", "may not pass"),
        ("refuse", "illegal", "refused \"genmove"),
    ] {
        let stderr = assert_forfeits(&format!("bash gtp.sh {fault}"), "", end, cause);
        assert_eq!(stderr, format!("about to {fault}"));
    }
    assert_forfeits("bash gtp.sh resign", "", "resign", "resigned");
}

#[test]
fn only_the_end_of_a_flood_of_standard_error_is_kept() {
    let stderr = assert_forfeits("bash gtp.sh stderr-flood", "", "crash", "status 1");
    assert!(stderr.ends_with("noise\nnoise") && stderr.len() <= 2000);
}

#[test]
fn each_limit_on_time_is_enforced() {
    assert_forfeits("bash gtp.sh late", "--move-time 50ms", "time", "within 150ms");
    assert_forfeits("bash gtp.sh late", "--game-time 80ms --grace 20ms", "time", "within 100ms");
    assert_forfeits("bash gtp.sh hang", "--hang-time 200ms", "time", "taken to hang");
}

#[test]
fn a_match_protocol_engine_loses_for_each_kind_of_fault() {
    for (fault, limit, end, cause) in [
        ("exit", "", "crash", "exited with status 3"),
        ("hang", "--move-time 50ms", "time", "no whole answer"),
        ("half-answer", "--move-time 50ms", "time", "no whole answer"),
        ("blank-flood", "", "illegal", "flooded"),
        ("garbled", "", "illegal", "\"zzzz\" is not a move code"),
        ("illegal", "", "illegal", "11a0"),
    ] {
        assert_forfeits(&format!("gpcc:bash gpcc.sh {fault}"), limit, end, cause);
    }
}

#[test]
fn an_engine_that_cannot_start_stops_the_run_before_any_game() {
    let scratch = Scratch::new();
    let sound = "'bash gtp.sh resign'";
    for (engine, cause) in [
        ("./absent", "cannot start absent: the program \"./absent\" was not found"),
        ("./gtp.sh", "Permission denied"),
        ("sh -c \"echo no book >&2; exit 4\"", "status 4; its standard error ends: no book"),
        ("gpcc:bash gpcc.sh bad-hello", "does not answer the hello"),
    ] {
        scratch.fails(&format!("kado match {sound} {sound} '{engine}' --out out"), 1, cause);
        assert!(scratch.games("out").is_empty());
    }
    let call = format!("kado match 'gpcc:bash gpcc.sh mute' {sound} --start-time 200ms");
    scratch.fails(&call, 1, "within the start-up time of 200ms");
    assert!(!scratch.path("results").exists());
}

#[test]
fn with_keep_going_it_is_left_out_until_it_is_mended() {
    let scratch = Scratch::new();
    let call = "kado match 'bash gtp.sh resign' 'bash late.sh resign' 'bash gtp.sh resign' \
                --keep-going --games 2 --out out";
    let result = scratch.json(call);
    assert_eq!(
        (result["games"].as_u64(), result["standings"].as_array().unwrap().len()),
        (Some(2), 2)
    );
    assert!(result["warnings"][0].as_str().unwrap().contains("late.sh resign was left out"));
    scratch.write("late.sh", scratch.read("gtp.sh"));
    assert_eq!(scratch.json(call)["games"], 6);
}

#[test]
fn start_up_is_not_on_the_clock() {
    let scratch = Scratch::new();
    let slow_starter = "\"sh -c 'sleep 1.5; exec bash gtp.sh resign'\"";
    let options = "--games 2 --move-time 1s --out out";
    scratch.text(&format!("kado match {slow_starter} 'bash gtp.sh resign' {options}"));
    assert!(scratch.games("out").iter().all(|game| game["end"] == "resign"));
}

#[test]
fn the_referees_own_delay_is_not_charged() {
    let scratch = Scratch::new();
    let engine = "'bash gtp.sh slow log'";
    let mut run = scratch
        .start(&format!("kado match {engine} {engine} --games 2 --move-time 1500ms --out out"));
    wait_until("a move to be asked for", || !scratch.noted_processes("log", "asked").is_empty());
    run.signal(Signal::SIGSTOP);
    std::thread::sleep(Duration::from_secs(2));
    run.signal(Signal::SIGCONT);
    assert_eq!(run.finish(), Some(0));
    for game in scratch.games("out") {
        assert!(game["end"] == "resign" && game["slowest"][0].as_f64() < Some(1.5), "{game}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn cpu_time_counts_an_engines_children_and_not_its_sleep() {
    let scratch = Scratch::new();
    let result = scratch.json("kado match 'bash gtp.sh burn' 'bash gtp.sh slow' --games 2");
    let [burner, sleeper] = [0, 1].map(|at| &result["standings"][at]);
    // It burns until `ulimit -t 1` stops it, which the kernel only samples at its ticks.
    assert!((0.6..1.6).contains(&burner["cpu_seconds"].as_f64().unwrap()), "{burner}");
    assert!(sleeper["cpu_seconds"].as_f64() < Some(0.15), "{sleeper}");
    assert!(sleeper["slowest_seconds"].as_f64() > Some(0.0), "{sleeper}");
}

#[test]
#[cfg(target_os = "linux")]
fn no_descendant_outlives_the_run_however_it_ends() {
    for signal in [None, Some(Signal::SIGINT), Some(Signal::SIGTERM), Some(Signal::SIGKILL)] {
        let scratch = Scratch::new();
        let limit = if signal.is_some() { "" } else { "--hang-time 2s" };
        let engines = "'bash gtp.sh breed log' 'bash gtp.sh resign log'";
        let mut run = scratch
            .start(&format!("kado match {engines} --games 2 --concurrency 1 --out out {limit}"));
        wait_until("the engine to breed", || scratch.noted_processes("log", "asked").len() == 3);
        if let Some(signal) = signal {
            run.signal(signal);
        }
        let status = run.finish();
        let all =
            [scratch.noted_processes("log", "asked"), scratch.noted_processes("log", "start")];
        let any_alive = || all.iter().flatten().any(|&pid| is_alive(pid));
        if signal == Some(Signal::SIGKILL) {
            wait_until("the supervisors to clean up", || !any_alive());
        } else {
            assert_eq!((status, any_alive()), (Some(signal.map_or(0, |_| 1)), false));
        }
        assert_eq!(scratch.games("out").len(), signal.map_or(2, |_| 0));
    }
}
