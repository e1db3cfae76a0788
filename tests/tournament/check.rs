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
    assert_found("gpcc:./kado gpcc --dialect 2013", "--nodes 1", &["FAILED  moving second"]);
}
