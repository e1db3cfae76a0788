//! Bad input and closed streams.

use crate::process::{ENDLESS, Kado, Peer, QUICK, command, run};

#[test]
fn a_bad_message_is_named_on_the_last_line() {
    for (dialect, input, named) in [
        (2014, "0x", "malformed message \"x\""),
        (2014, "03A11a0", "illegal move 11a0"),
        (2014, "0253aau0", "try --dialect 2013"),
        (2013, "03A55u0", "try --dialect 2014"),
        (2014, &"z".repeat(2 << 20), "malformed message \"zzz"),
    ] {
        let (status, _, log) =
            run(&mut command(&format!("gpcc {QUICK} --dialect {dialect}")), input);
        assert_eq!(status, Some(1));
        let last = log.lines().last().unwrap();
        assert!(last.contains(named) && last.len() < 300, "{last}");
    }
}

#[test]
fn the_end_of_input_gets_an_answer_at_once() {
    let (status, output, _) = run(&mut command(&format!("gpcc {ENDLESS} --team ab")), "000 25");
    assert_eq!(status, Some(0));
    let ["1ab", code] = output.lines().collect::<Vec<_>>()[..] else { panic!("{output}") };
    assert!(
        kado_rules::Game::from_moves(kado_rules::Rules::Icfpt, &[code.parse().unwrap()]).is_ok()
    );
}

#[test]
fn the_input_may_end_after_any_byte() {
    // The opponent opens, and then only passes, until well after the end of the game.
    let passes = |prompt: &str| prompt.repeat(22) + "9";
    for (dialect, script) in [
        (2014, format!("0254aau0{}", passes("40000"))),
        (2013, format!("02A455a00000{}", passes("30000"))),
    ] {
        for end in 0..=script.len() {
            let mut call =
                command(&format!("gpcc --level 1 --hash 1 --no-book --dialect {dialect}"));
            let (status, _, log) = run(&mut call, &script[..end]);
            assert_eq!(status, Some(0), "{}: {log}", &script[..end]);
        }
    }
}

#[test]
fn a_nine_ends_the_search() {
    let mut kado = Kado::start(&format!("gpcc {ENDLESS} --games 1 -v"));
    let mut client = kado.stdio();
    client.send("025");
    kado.await_log("sent");
    client.send("9");
    assert_eq!(kado.exit().0, Some(0));
}

#[test]
fn a_closed_connection_frees_the_listener() {
    let (_kado, address) = Kado::listen(&format!("gpcc {ENDLESS}"));
    for _ in 0..2 {
        let mut client = Peer::connect(&address);
        client.send("025");
        assert_eq!(client.read(|text| text.len() == 3), "1KD");
    }
}

#[test]
fn a_stalled_host_is_dropped() {
    let (_kado, address) = Kado::listen("gpcc --idle-time 100ms");
    let mut clients = [Peer::connect(&address), Peer::connect(&address)];
    for client in &mut clients {
        client.send("02");
        assert_eq!(client.read(|text| text.len() == 3), "1KD");
    }
}

#[test]
fn the_log_follows_rust_log_and_v() {
    for (filter, flags, moves, messages) in [
        ("", "", true, false),
        ("", "-v", true, true),
        ("warn", "", false, false),
        ("off,kado_protocol=debug", "", false, true),
        ("=,=,=loud", "", true, false),
    ] {
        let (_, _, log) =
            run(command(&format!("gpcc {QUICK} {flags}")).env("RUST_LOG", filter), "025");
        assert_eq!(
            (log.contains("nodes"), log.contains("sent")),
            (moves, messages),
            "{filter}: {log}"
        );
    }
}

#[test]
fn a_missing_or_damaged_file_is_an_error_at_the_start() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("damaged"), "not a file of Kado's").unwrap();
    for option in ["--book", "--net"] {
        for file in ["missing", "damaged"] {
            let mut call = command(&format!("gpcc {option} {file}"));
            let (status, output, log) = run(call.current_dir(&folder), "025");
            assert_eq!((status, output.as_str()), (Some(1), ""));
            assert!(log.contains(file) && log.lines().count() == 1, "{log}");
        }
    }
}

#[test]
fn a_wrong_call_exits_with_2() {
    for options in [
        "--team abc",
        "--dialect 2015",
        "--games 0",
        "--connect host",
        "--connect 1 --listen 0",
        "--book b --no-book",
        "--move-time 0s",
        "--move-time 5",
        "--level 10",
        "--threads 0",
        "--hash 16000000",
    ] {
        assert_eq!(run(&mut command(&format!("gpcc {options}")), "").0, Some(2), "{options}");
    }
}

#[test]
fn a_container_is_told_that_loopback_is_out_of_reach() {
    let kado = Kado::spawn(command("gpcc --listen 0").env("container", "oci"));
    assert!(kado.await_log("can't be reached from outside").contains("0.0.0.0"));
}
