//! What GTP answers when the player is slow to stop.

use std::io::{BufRead, BufReader};
use std::sync::mpsc::{self, Receiver};

use kado_protocol::gtp::{self, Settings};
use kado_protocol::{Allowance, Candidate, Player, Query, Study, Task};
use kado_rules::{Move, Position};

use crate::host::Host;

/// It returns from a search only when the test lets it.
struct Slow(Receiver<()>);

fn monomino() -> Move {
    "55a0".parse().unwrap()
}

impl Player for Slow {
    fn choose(&mut self, _: &Position, _: &Allowance, task: &Task) -> Candidate {
        task.propose(monomino());
        let _ = self.0.recv();
        Candidate::unrated("65u0".parse().unwrap())
    }

    fn study(&mut self, _: &Query, task: &Task) -> Option<Study> {
        task.report(Study {
            moves: vec![Candidate::unrated(monomino()).into()],
            nodes: 9,
            depth: 1,
        });
        let _ = self.0.recv();
        None
    }

    fn value(&mut self, _: &Position, sent: &Candidate) -> Option<f32> {
        Some(if sent.mv == monomino() { 0.25 } else { 0.75 })
    }
}

#[test]
fn a_stream_ends_and_a_move_is_valued_without_the_search() {
    let (release, held) = mpsc::channel();
    let mut host =
        Host::accept(|endpoint| gtp::play(Slow(held), endpoint, &Settings::new("Slow", "1")));
    let mut lines = BufReader::new(host.stream.try_clone().unwrap()).lines().map(Result::unwrap);
    let info = "info move e10 margin 0.00 source search order 0 nodes 9 depth 1 pv e10";

    host.send("kado-stream b 1 5\n");
    assert_eq!(lines.by_ref().take(2).collect::<Vec<_>>(), ["=", info]);
    host.send("kado-time_settings 500 0 0\n");
    assert_eq!(
        lines.by_ref().skip_while(|line| line == info).take(3).collect::<Vec<_>>(),
        ["", "= ", ""]
    );
    release.send(()).unwrap();

    host.send("genmove b\nget_value\n");
    assert_eq!(lines.next().unwrap(), "= e10");
    release.send(()).unwrap();
    assert_eq!(lines.nth(1).unwrap(), "= 0.250");
}
