//! Whole games whose connection ends after each of their bytes: the player exits or moves on.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use kado_protocol::gpcc::{self, Code, Dialect, Message};
use kado_protocol::{Allowance, Candidate, Endpoint, Error, Player, Task, gtp};
use kado_rules::{Game, Move, Position, Rules, Side, Start};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

const PATIENCE: Duration = Duration::from_secs(20);

/// Always plays the same move in a position, so that a game's messages can be written beforehand.
struct FirstFit;

fn first_fit(position: &Position) -> Move {
    position.placements().iter().next().into()
}

impl Player for FirstFit {
    fn choose(&mut self, position: &Position, _: &Allowance, _: &Task) -> Candidate {
        Candidate::unrated(first_fit(position))
    }
}

/// A game of [`FirstFit`] in `seat` against random moves, with its closing passes.
fn moves(rules: Rules, start: Start, seat: Side, rng: &mut ChaCha8Rng) -> Vec<Move> {
    let (mut game, mut moves) = (Game::new(rules, start), Vec::new());
    while !moves.ends_with(&[Move::Pass; 2]) {
        let position = *game.position();
        let random = position.moves().choose(rng).copied().unwrap_or(Move::Pass);
        let mv = if Side::BOTH[moves.len() % 2] == seat { first_fit(&position) } else { random };
        game.play(mv).unwrap();
        moves.push(mv);
    }
    moves
}

/// Has `play` connect, and sends it `bytes`. Then it closes politely, or at once, which resets the
/// connection. It gives what `play` returned.
fn cut_off(
    bytes: &[u8],
    politely: bool,
    play: impl FnOnce(Endpoint) -> Result<(), Error> + Send + 'static,
) -> Result<(), Error> {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string().parse().unwrap();
    let (sender, result) = mpsc::channel();
    thread::spawn(move || sender.send(play(Endpoint::connect(address, PATIENCE))));
    let (mut stream, _) = listener.accept().unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    stream.write_all(bytes).unwrap();
    if politely {
        stream.shutdown(Shutdown::Write).unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    drop(stream);
    result.recv_timeout(PATIENCE).expect("the player neither exited nor panicked")
}

#[test]
fn the_match_protocol_ends_after_any_byte() {
    let mut rng = ChaCha8Rng::seed_from_u64(16);
    for (dialect, seat) in
        Dialect::BOTH.into_iter().flat_map(|it| Side::BOTH.map(|seat| (it, seat)))
    {
        let start = *Start::BOTH.choose(&mut rng).unwrap();
        let codes: Vec<Code> =
            moves(Rules::Icfpt, start, seat, &mut rng).into_iter().map(Code::from).collect();
        let turns = (usize::from(seat == Side::Second)..codes.len()).step_by(2);
        let prompts = turns.map(|ply| Message::prompt(dialect, start, &codes[..ply]).to_string());
        let script = format!("0{}9", prompts.collect::<String>());
        for end in 1..=script.len() {
            let mut settings = gpcc::Settings::default();
            settings.dialect = dialect;
            let is_whole = end == script.len();
            let play = move |endpoint| gpcc::play(FirstFit, endpoint, &settings);
            match cut_off(&script.as_bytes()[..end], is_whole || rng.random(), play) {
                Ok(()) => assert!(end + 12 > script.len(), "{}", &script[..end]),
                Err(Error::CutOff { .. }) if !is_whole => {}
                Err(error) => panic!("{}: {error}", &script[..end]),
            }
        }
    }
}

#[test]
fn gtp_ends_after_any_byte() {
    let mut rng = ChaCha8Rng::seed_from_u64(16);
    let mut script = "clear_board\n".to_owned();
    let game = moves(Rules::Official, Start::TopLeft, Side::Second, &mut rng);
    for (side, mv) in Side::BOTH.into_iter().cycle().zip(game) {
        let command = match (side, mv) {
            (Side::First, Move::Place(placement)) => gtp::Command::Play(side, placement),
            (Side::First, Move::Pass) => continue,
            (Side::Second, _) => gtp::Command::Genmove(side),
        };
        script += &(command.to_string() + "\n");
    }
    script += "final_score\nquit\n";
    for end in 1..=script.len() {
        let play = |endpoint| gtp::play(FirstFit, endpoint, &gtp::Settings::new("FirstFit", "1"));
        cut_off(&script.as_bytes()[..end], rng.random(), play).expect(&script[..end]);
    }
}
