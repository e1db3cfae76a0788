//! Whole games whose input ends after each of their bytes: Kado exits, or takes its next client.
//! The tests of `kado-protocol` do the same to a player that connects.

use kado_protocol::gpcc::{Code, Dialect, Message};
use kado_rules::{Game, Move, Placement, Rules, Side, Start};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::process::{Kado, Peer};

/// With these, Kado answers alike in every run.
const OPTIONS: &str = "--nodes 1 --hash 1 --no-book --seed 1";

/// Each message of a game, with Kado's answer.
#[derive(Default)]
struct Dialogue(Vec<(String, String)>);

impl Dialogue {
    /// A game by the match protocol against random moves. `line_end` follows each answer.
    fn gpcc(peer: &mut Peer, dialect: Dialect, line_end: &str, rng: &mut ChaCha8Rng) -> Self {
        let (start, seat) = (*Start::BOTH.choose(rng).unwrap(), *Side::BOTH.choose(rng).unwrap());
        let (mut dialogue, mut game) = (Self::default(), Game::new(Rules::Icfpt, start));
        let mut codes: Vec<Code> = Vec::new();
        dialogue.ask(peer, "0".into(), |text| text.len() == 3 + line_end.len());
        while !codes.ends_with(&[Move::Pass.into(); 2]) && !game.position().is_called_off() {
            let mv = if Side::BOTH[codes.len() % 2] == seat {
                let prompt = Message::prompt(dialect, start, &codes).to_string();
                dialogue.ask(peer, prompt, |text| text.len() == 4 + line_end.len()).parse().unwrap()
            } else {
                game.position().moves().choose(rng).copied().unwrap_or(Move::Pass)
            };
            game.play(mv).unwrap();
            codes.push(mv.into());
        }
        dialogue.ask(peer, "9".into(), str::is_empty);
        dialogue
    }

    /// A game by GTP, in which Kado answers random moves.
    fn gtp(peer: &mut Peer, rng: &mut ChaCha8Rng) -> Self {
        let (mut dialogue, mut game) =
            (Self::default(), Game::new(Rules::Official, Start::TopLeft));
        let mut ask =
            |line: &str| dialogue.ask(peer, format!("{line}\n"), |it| it.ends_with("\n\n"));
        ask("clear_board");
        while !game.position().is_finished() {
            let placement = if game.position().to_move() == Side::First {
                let placement = game.position().moves().choose(rng).and_then(|mv| mv.placement());
                placement.inspect(|it| assert_eq!(ask(&format!("play b {}", it.cell_list())), "="))
            } else {
                Placement::from_cell_list(&ask("genmove w")[2..]).ok()
            };
            game.play(placement.into()).unwrap();
        }
        ask("final_score");
        ask("quit");
        dialogue
    }

    fn ask(&mut self, peer: &mut Peer, message: String, is_whole: impl Fn(&str) -> bool) -> String {
        peer.send(&message);
        let answer = peer.read(is_whole);
        self.0.push((message, answer.clone()));
        answer.trim_end().to_owned()
    }

    fn bytes(&self) -> usize {
        self.0.iter().map(|(message, _)| message.len()).sum()
    }

    /// Says the first `bytes` again, and checks every answer but the one to the last message.
    fn repeat(&self, peer: &mut Peer, mut bytes: usize) {
        for (message, answer) in &self.0 {
            if bytes <= message.len() {
                return peer.send(&message[..bytes]);
            }
            peer.send(message);
            assert_eq!(peer.read(|text| text.len() == answer.len()), *answer, "{message}");
            bytes -= message.len();
        }
    }
}

fn exits_after_any_byte(call: &str, play: impl FnOnce(&mut Peer) -> Dialogue) {
    let call = format!("{call} {OPTIONS}");
    let mut first = Kado::start(&call);
    let dialogue = play(&mut first.stdio());
    for bytes in 0..=dialogue.bytes() {
        let mut kado = Kado::start(&call);
        let mut peer = kado.stdio();
        dialogue.repeat(&mut peer, bytes);
        peer.finish();
        let (status, log) = kado.exit();
        assert_eq!(status, Some(0), "{call}, after {bytes} bytes: {log}");
    }
}

/// The next client comes when the last has been seen out, or at once.
fn moves_on_after_any_byte(call: &str, play: impl FnOnce(&mut Peer) -> Dialogue) {
    let (_kado, address) = Kado::listen(&format!("{call} {OPTIONS}"));
    let (dialogue, mut rng) = (play(&mut Peer::connect(&address)), ChaCha8Rng::seed_from_u64(16));
    for bytes in (0..=dialogue.bytes()).chain([dialogue.bytes()]) {
        let mut peer = Peer::connect(&address);
        dialogue.repeat(&mut peer, bytes);
        if rng.random() {
            peer.finish();
        }
    }
}

#[test]
fn the_match_protocol_may_end_after_any_byte() {
    let rng = &mut ChaCha8Rng::seed_from_u64(16);
    for dialect in Dialect::BOTH {
        let call = format!("gpcc --dialect {dialect}");
        exits_after_any_byte(&call, |peer| Dialogue::gpcc(peer, dialect, "\n", rng));
        moves_on_after_any_byte(&call, |peer| Dialogue::gpcc(peer, dialect, "", rng));
    }
}

#[test]
fn gtp_may_end_after_any_byte() {
    let rng = &mut ChaCha8Rng::seed_from_u64(16);
    exits_after_any_byte("gtp", |peer| Dialogue::gtp(peer, rng));
    moves_on_after_any_byte("gtp", |peer| Dialogue::gtp(peer, rng));
}
