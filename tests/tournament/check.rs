//! Checking sound and faulty programs.

use crate::harness::Scratch;

/// Checks that a program fails with all of `words` in the explanation.
fn assert_found(engine: &str, options: &str, words: &[&str]) {
    let output = Scratch::new().run(&format!("kado check '{engine}' {options}"));
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1), "{text}");
    assert!(words.iter().all(|words| text.contains(words)), "{text}");
    assert_eq!(String::from_utf8(output.stderr).unwrap().lines().count(), 1);
}

#[test]
fn kado_passes_in_every_protocol() {
    for call in ["'gpcc:./kado gpcc'", "'gpcc:./kado gpcc' --dialect 2013", "'./kado gtp'"] {
        let text = Scratch::new().text(&format!("kado check {call} --nodes 1 --move-time 1m"));
        assert!(text.matches("\nok ").count() >= 8 && !text.contains("never blocked"), "{text}");
    }
}

#[test]
fn a_fault_in_any_part_of_the_match_protocol_is_explained() {
    for (fault, words) in [
        ("bad-hello", &["FAILED  starting", "referee: \"0\"", "program: \"hello\""][..]),
        ("exit", &["exited with status 3", "about to exit"]),
        ("illegal", &["must cover its start cell", "referee: \"25\"", "program: \"11a0\""]),
        ("capitals", &["only lower case"]),
        ("spaces", &["it sent \" \" after its answer"]),
        ("bad-pass", &["\"pass\" is not a move code"]),
        ("careless", &["ok      moving second, from 55", "FAILED  split", "a byte at a time"]),
        ("talks-on", &["answered the 9", "program: \"bye\\n\""]),
    ] {
        assert_found(&format!("gpcc:bash gpcc.sh {fault} ./kado"), "--move-time 1m", words);
    }
}

#[test]
fn a_program_that_stays_after_the_end_is_at_fault() {
    assert_found("gpcc:bash gpcc.sh lingers ./kado", "--move-time 1m", &["kept running"]);
}

#[test]
fn lateness_and_the_wrong_protocol_are_explained() {
    assert_found("gpcc:bash gpcc.sh half-answer", "--move-time 100ms", &["no whole answer"]);
    assert_found("bash gtp.sh chatter", "", &["not a GTP response", "referee: \"genmove b\\n\""]);
    let options = "--nodes 1 --start-time 1m";
    assert_found("gpcc:./kado gpcc --dialect 2013", options, &["FAILED  moving second"]);
}

#[test]
fn the_limits_are_those_of_the_contest_host() {
    let words = ["no whole answer within 1s (1s a move, and no grace)"];
    assert_found("gpcc:bash gpcc.sh slow-move", "--start-time 1m", &words);
    assert_found("gpcc:bash gpcc.sh slow-hello ./kado", "", &["the hello within 1s"]);
}

#[test]
fn debugging_output_is_named_as_the_cause() {
    for engine in ["gpcc:bash gpcc.sh debug", "gpcc:bash gpcc.sh debug-first ./kado"] {
        let words = ["\"debug: hi\" ", "belongs on standard error"];
        assert_found(engine, "--move-time 1m", &words);
    }
}

#[test]
fn a_class_ends_in_a_table() {
    let scratch = Scratch::new();
    let class = "engine = [
        { name = 'Ada', command = 'gpcc:bash gpcc.sh odd-hello ./kado' },
        { name = 'Bo', command = 'gpcc:bash gpcc.sh illegal' },
        { name = \"Cy\\u001b\", command = './absent' },
        { name = 'Di', command = './kado gtp', move_time = '2m' },
    ]";
    scratch.write("class.toml", class);
    let output =
        scratch.run("kado check --engines class.toml --nodes 1 --move-time 1m --concurrency 4");
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1), "{text}");
    assert!(!text.contains("put gpcc: before"), "{text}");
    assert!(text.contains("Checking Di in GTP: official rules, 2m a move"), "{text}");
    let row = |line: &str| line.split_whitespace().take(4).collect::<Vec<_>>().join(" ");
    assert_eq!(
        text.rsplit("\n\n").next().unwrap().lines().map(row).collect::<Vec<_>>(),
        [
            "# Engine Result Passed",
            "1 Ada ok 9/9",
            "2 Bo FAILED 0/9",
            "3 Cy\\u{1b} FAILED 0/8",
            "4 Di ok 8/8"
        ]
    );
    assert!(String::from_utf8(output.stderr).unwrap().ends_with("2 of 4 engines failed\n"));
}
