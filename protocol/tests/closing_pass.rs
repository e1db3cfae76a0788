//! A host of the match protocol asks for a pass after the game's last move.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use kado_protocol::gpcc::{self, Code, Message, Settings};
use kado_protocol::{Allowance, Candidate, Endpoint, Player, Task};
use kado_rules::{Game, Move, Position, Side, Start};

const PATIENCE: Duration = Duration::from_secs(20);

/// Sends the side to move of each position that it is asked about.
struct Witness(mpsc::Sender<Side>);

fn first_fit(position: &Position) -> Move {
    position.placements().iter().next().into()
}

impl Player for Witness {
    fn choose(&mut self, position: &Position, _: &Allowance, _: &Task) -> Candidate {
        self.0.send(position.to_move()).unwrap();
        Candidate::unrated(first_fit(position))
    }
}

#[test]
fn the_last_mover_passes_without_being_shown_its_opponents_turn() {
    let mut settings = Settings::default();
    settings.time.move_time = Some(PATIENCE);
    let mut game = Game::new(settings.rules, Start::TopLeft);
    while !game.position().is_finished() {
        game.play(first_fit(game.position())).unwrap();
    }
    let seat = !game.position().to_move();
    let codes: Vec<Code> = game.moves().iter().chain(&[Move::Pass]).map(|&mv| mv.into()).collect();
    let turns = (usize::from(seat == Side::Second)..=codes.len()).step_by(2);
    let prompt = |ply| Message::prompt(settings.dialect, Start::TopLeft, &codes[..ply]).to_string();
    let prompts: Vec<String> = turns.map(prompt).collect();

    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string().parse().unwrap();
    let (sender, sides) = mpsc::channel();
    let client = thread::spawn(move || {
        gpcc::play(Witness(sender), Endpoint::connect(address, PATIENCE), &settings)
    });
    let (mut stream, _) = listener.accept().unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let mut answer = [0; 4];
    for prompt in &prompts {
        stream.write_all(prompt.as_bytes()).unwrap();
        stream.read_exact(&mut answer).unwrap();
    }
    stream.write_all(b"9").unwrap();
    client.join().unwrap().unwrap();

    assert_eq!(&answer, b"0000");
    assert_eq!(sides.try_iter().collect::<Vec<_>>(), vec![seat; prompts.len() - 1]);
}
