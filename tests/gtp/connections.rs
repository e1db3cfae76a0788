//! The end of the input, and TCP.

use std::net::TcpListener;

use crate::process::{ENDLESS, Kado, Peer, QUICK, command, run};

#[test]
fn commands_are_finished_in_full_after_the_input_closes() {
    let options = "--nodes 5000 --no-book --seed 1";
    let (_kado, mut engine) = crate::start(options);
    let expected = ["genmove b", "genmove w"].map(|command| engine.respond(command) + "\n\n");

    let script = "# a script\r\ngenmove b\r\n\r\ngenmove w";
    let (status, output, _) = run(&mut command(&format!("gtp {options}")), script);
    assert_eq!((status, output), (Some(0), expected.concat()));
}

#[test]
fn the_input_may_end_after_any_byte() {
    let script = "1 play b e10\r\ngenmove w # hm\nloadsgf \"a\" 1\nquit\n";
    for end in 0..=script.len() {
        let (status, output, _) = run(&mut command(&format!("gtp {QUICK}")), &script[..end]);
        let answered = output.matches("\n\n").count();
        assert_eq!((status, answered), (Some(0), script[..end].lines().count()), "{output}");
    }
}

#[test]
fn nothing_after_quit_is_answered() {
    let (status, output, _) = run(&mut command("gtp"), "quit\nname\n");
    assert_eq!((status, output.as_str()), (Some(0), "= \n\n"));
}

#[test]
fn each_client_of_a_listener_starts_afresh() {
    let (_kado, address) = Kado::listen(&format!("gtp {ENDLESS}"));
    for last_words in ["genmove w\n", "kado-analyze\n", "quit\n", "pla"] {
        let mut engine = Peer::connect(&address);
        assert_eq!(engine.ask("kado-rules"), "official");
        engine.ask("kado-rules gpcc");
        engine.ask("play b e10");
        engine.send(last_words);
    }
}

#[test]
fn it_connects_to_a_controller() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let kado = Kado::start(&format!("gtp {QUICK} --connect {}", listener.local_addr().unwrap()));
    let mut engine = Peer::over(listener.accept().unwrap().0);
    assert!(engine.ask("genmove b").contains("e10"));
    engine.finish();
    assert_eq!(kado.exit().0, Some(0));
}

#[test]
fn help_has_an_example() {
    let (status, help, _) = run(&mut command("gtp --help"), "");
    assert_eq!(status, Some(0));
    assert!(help.contains("Examples:"));
}
