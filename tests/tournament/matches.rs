//! Matches between sound engines.

use std::collections::HashSet;

use kado_rules::Start;
use serde_json::{Value, json};

use crate::harness::{Scratch, assert_played_out, moves};

/// How many pairs of a first mover and its start cell there are. A game that was forfeited before
/// its first move shows no start cell.
pub fn seatings(games: &[Value]) -> usize {
    let seating = |game: &Value| {
        let start = Start::covered_by(moves(game).first()?.placement().unwrap()).unwrap();
        Some((game["players"][0].to_string(), start))
    };
    games.iter().filter_map(seating).collect::<HashSet<_>>().len()
}

#[test]
fn every_command_has_an_example() {
    for command in ["match", "serve", "report", "check"] {
        let help = Scratch::new().text(&format!("kado {command} --help"));
        assert!(help.contains(&format!("\n  kado {command}")), "{help}");
    }
}

#[test]
fn self_play_gives_each_opening_to_both_sides_and_says_how_to_resume() {
    let scratch = Scratch::new();
    let text = scratch.text("kado match --games 3 --nodes 1");
    let resume = text.trim().rsplit("To resume: ").next().unwrap();
    let games = scratch.games(resume.rsplit(' ').next().unwrap());
    assert_eq!(games.len(), 4);
    games.iter().for_each(assert_played_out);
    let openings: Vec<_> = games.iter().map(|game| moves(game)[..4].to_vec()).collect();
    assert!(openings[0] == openings[1] && openings[1] != openings[2] && openings[2] == openings[3]);
    assert_eq!(games[0]["players"], json!(["Kado A", "Kado B"]));
    assert_eq!(games[1]["players"], json!(["Kado B", "Kado A"]));
    assert!(text.starts_with("4 games under official rules"), "{text}");
    assert_eq!(scratch.json(resume)["games"], 4);
}

#[test]
fn a_match_on_one_side_grows_and_gives_a_score_but_no_verdict_on_strength() {
    let scratch = Scratch::new();
    let call =
        "kado match './kado gtp --level 6' './kado baseline random' --name A --name B --seed 1";
    scratch.text(&format!("{call} --side second --games 1 --out runs/second"));
    let text = scratch.text(&format!("{call} --side second --games 3 --out runs/second"));
    let games = scratch.games("runs/second");
    assert!(games.len() == 3 && games.iter().all(|game| game["players"] == json!(["B", "A"])));
    assert!(text.contains("100.0% (43.9 to 100.0) in 3 distinct games"), "{text}");
    assert!(["as first", "stronger", "warning"].iter().all(|it| !text.contains(it)), "{text}");

    scratch.text(&format!("{call} --side first --games 2 --out runs/first"));
    let text = scratch.text("kado report runs");
    assert!(text.contains("Score as first (95%)              100.0% (34.2 to 100.0)"), "{text}");
    assert!(text.contains("Score as second") && !text.contains("warning"), "{text}");

    scratch.fails(&format!("{call} --games 6 --out runs/second"), 1, "--side was second");
    scratch.fails(&format!("{call} --side second --games 2 --out runs/second"), 1, "shrink to 2");
    scratch.fails(&format!("{call} './kado gtp' --side first"), 2, "for two engines, not 3");
}

#[test]
fn games_are_the_same_at_any_concurrency_and_in_shards() {
    let scratch = Scratch::new();
    let call = "kado match './kado gtp' './kado gtp --hash 1' --games 10 --nodes 30 --seed 5";
    scratch.text(&format!("{call} --out one --concurrency 1"));
    scratch.text(&format!("{call} --out many --concurrency 3"));
    assert_eq!(scratch.timeless_games("one"), scratch.timeless_games("many"));

    scratch.text(&format!("{call} --out shards/1 --shard 1/3"));
    scratch.text(&format!("env JOB_COMPLETION_INDEX=2 ./{call} --out shards/3 --shard job/3"));
    let missing = "4 of 10 games are missing: 3, 4, 9, 10, of shard 2/3";
    assert!(scratch.text("kado report shards").contains(missing));
    scratch.text(&format!("{call} --out shards/2 --shard 2/3"));
    let mut games =
        ["shards/1", "shards/2", "shards/3"].map(|it| scratch.timeless_games(it)).concat();
    games.sort_by_key(|game| game["game"].as_u64());
    assert_eq!(games, scratch.timeless_games("one"));
    let [merged, whole] = ["shards/3 shards/1 shards/2 shards/1", "one"]
        .map(|folders| scratch.json(&format!("kado report {folders} --sprt 0,10")));
    for field in ["games", "distinct", "pairs", "margin", "elo", "elo_error", "llr", "warnings"] {
        assert_eq!(merged[field], whole[field], "{field}");
    }

    scratch.text(&format!("{call} --out other --shard 2/3 --level 1"));
    scratch.fails("kado report shards/1 other", 1, "not shards of one tournament: --level was");
}

#[test]
fn a_match_protocol_engine_takes_all_four_seatings() {
    let scratch = Scratch::new();
    for (folder, engine, dialect) in [
        ("pipes", "gpcc:./kado gpcc", 2013),
        ("socket", "gpcc:./kado gpcc --connect 127.0.0.1:{port}", 2014),
    ] {
        let options = format!("--games 4 --nodes 1 --dialect {dialect} --out {folder}");
        scratch.text(&format!("kado match '{engine}' './kado gtp' {options}"));
        let games = scratch.games(folder);
        games.iter().for_each(assert_played_out);
        assert!(games.iter().all(|game| game["rules"] == "icfpt" && game["opening"] == 0));
        assert_eq!(seatings(&games), 4);
    }
}

#[test]
fn programs_at_an_address_play_one_game_at_a_time() {
    let scratch = Scratch::new();
    let free = || std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let [theirs, ours] = [free(), free()].map(|listener| listener.local_addr().unwrap().port());
    let _listening =
        scratch.start(&format!("env RUST_LOG=off ./kado gpcc --nodes 1 --listen {theirs}"));
    let _calling = scratch
        .start(&format!("env RUST_LOG=off ./kado gpcc --nodes 1 --games 4 --connect {ours}"));
    scratch
        .write("list.toml", format!("[[engine]]\naddress = {theirs}\n[[engine]]\nlisten = {ours}"));
    scratch
        .text("kado match --engines list.toml --games 4 --concurrency 2 --start-time 1m --out out");
    assert_eq!(scratch.games("out").iter().inspect(|game| assert_played_out(game)).count(), 4);
}

#[test]
fn engines_are_told_the_rules_the_clock_and_a_seed_by_the_commands_they_list() {
    let scratch = Scratch::new();
    scratch.write("opening.txt", "\u{feff}# one\r\n56T2, aau0\r\n");
    let lists = "kado-rules kado-time_settings kado-time_left set_random_seed set_game";
    scratch.text(&format!(
        "kado match \"env 'LISTS={lists}' bash gtp.sh resign full\" 'bash gtp.sh resign plain' \
         --games 2 --rules gpcc --move-time 30s --game-time 1m --increment 5ms --openings opening.txt"
    ));
    let commands = |log: &str| -> Vec<String> {
        scratch.read(log).lines().skip(1).map(|line| line.trim().to_owned()).collect()
    };
    let (full, plain) = (commands("full"), commands("plain"));
    let setup = ["set_game Blokus Duo", "kado-rules gpcc", "clear_board"];
    assert_eq!(full[1..4], setup);
    assert_eq!(full[4], "kado-time_settings 30000 60000 5");
    assert!(full[5].starts_with("set_random_seed ") && full[5] != full[14], "{full:?}");
    assert_eq!(full[8..10], ["kado-time_left b 60000", "genmove b"]);
    assert_eq!(plain[..3], ["list_commands", "clear_board", "clear_board"]);
    assert_eq!(plain[3..], [&full[6], &full[7], "genmove b", "quit"]);
    assert!(scratch.read("plain").contains(" gpcc 30000ms 60000ms 5ms\n"));
}

#[test]
fn a_class_is_one_file_and_never_has_more_than_two_engines_a_game() {
    let scratch = Scratch::new();
    // Each notes which of the engines started so far are still alive.
    let script = "echo $$ >>../all; for pid in $(cat ../all); do kill -0 $pid && printf x; done \
                  >>../alive; echo >>../alive; exec bash ../gtp.sh resign";
    scratch.write("class/run.sh", script);
    let entry =
        |name| format!("[[engine]]\nname = '{name}'\ncommand = 'sh run.sh'\nfolder = 'class'\n");
    scratch.write("class.toml", ["Ada", "Bo", "Cy", "Di"].map(entry).concat());

    let result = scratch.json("kado match --engines class.toml --games 2 --concurrency 1");
    assert_eq!((&result["games"], &result["pairs"]), (&json!(12), &Value::Null));
    assert_eq!(result["standings"][3]["name"], "Di");
    assert_eq!(result["standings"][3]["elo"], 0.0);
    assert_eq!(scratch.read("alive").lines().map(str::len).max(), Some(2));

    let result = scratch.json("kado match --engines class.toml --games 2 --gauntlet");
    assert_eq!((&result["games"], &result["standings"][0]["wins"]), (&json!(6), &json!(3)));
}

#[test]
fn a_test_stops_the_match_at_whole_pairs() {
    let scratch = Scratch::new();
    let call = "kado match './kado gtp' 'bash gtp.sh resign' --nodes 1 --concurrency 3 --out out \
                --sprt -20,100";
    let result = scratch.json(call);
    assert_eq!((&result["verdict"], &result["elo"]), (&json!("H1"), &Value::Null));
    assert!(result["llr"].as_f64().unwrap() >= 2.94 && result["games"].as_u64().unwrap() < 40);
    assert_eq!(result["games"], 2 * result["pairs"][4].as_u64().unwrap());
    assert_eq!(scratch.json(call), result);
    assert_eq!(scratch.json("kado report out")["llr"], result["llr"]);
}

#[test]
fn repeated_pairs_and_a_decisive_colour_are_warned_of() {
    let scratch = Scratch::new();
    let resigner = "'bash gtp.sh resign'";
    let text = scratch.text(&format!("kado match {resigner} {resigner} --games 8 --openings none"));
    for words in ["1 distinct", "3 of 4 pairs repeat", "colour decided 4 of 4 pairs"] {
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn wrong_calls_say_what_is_wrong() {
    let scratch = Scratch::new();
    scratch.fails("kado match one", 2, "no opponent");
    scratch.fails("kado match a b c --sprt 0,5", 2, "two engines");
    scratch.fails("kado match --sprt 0,5 --shard 1/2", 2, "kado report");
    scratch.fails("kado match --increment 1s", 2, "--game-time");
    scratch.fails("kado match a \"b 'c\"", 2, "quote");
    scratch.write("bad.txt", "56t2\n11a0\n");
    scratch.fails("kado match --openings bad.txt", 1, "bad.txt: line 2: 11a0 is illegal");
    assert!(!scratch.path("results").exists());
}

#[test]
fn the_help_gives_each_commands_own_default_clock() {
    for (command, default) in [
        ("match", "none; 20ms in self-play"),
        ("serve", "1s, unless"),
        ("check", "1s, or 20s"),
        ("web", "10s"),
    ] {
        let help = Scratch::new().text(&format!("kado {command} --help"));
        let help = help.split_whitespace().collect::<Vec<_>>().join(" ");
        let option = help.split_once("--move-time <TIME>").unwrap().1;
        assert!(option.split_once("[default: ").unwrap().1.starts_with(default), "{help}");
    }
}

#[test]
fn a_test_of_engines_that_only_repeat_themselves_stops_undecided() {
    let engines = "'bash gtp.sh resign' 'bash gtp.sh resign' --openings none";
    let result = Scratch::new().json(&format!("kado match {engines} --sprt 0,10 --concurrency 1"));
    assert_eq!((&result["verdict"], &result["games"]), (&json!("undecided"), &json!(202)));
    assert_eq!(result["distinct_pairs"], json!([0, 0, 1, 0, 0]));
}
