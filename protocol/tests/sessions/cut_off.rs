//! Whole games whose connection ends after each of their bytes: the player exits or moves on.

use std::io::Read;
use std::net::Shutdown;

use kado_protocol::gpcc::{self, Dialect};
use kado_protocol::{Allowance, Candidate, Endpoint, Error, Player, Task, gtp};
use kado_rules::{Game, Move, Position, Rules, Side, Start};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::host::Host;
use crate::script::{first_fit, prompts};

struct FirstFit;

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

/// Has `play` connect, and sends it `text`. Then it closes politely, or at once, which resets the
/// connection. It gives what `play` returned.
fn cut_off(
    text: &str,
    politely: bool,
    play: impl FnOnce(Endpoint) -> Result<(), Error> + Send + 'static,
) -> Result<(), Error> {
    let mut host = Host::accept(play);
    host.send(text);
    if politely {
        host.stream.shutdown(Shutdown::Write).unwrap();
        host.stream.read_to_end(&mut Vec::new()).unwrap();
    }
    host.close()
}

#[test]
fn the_match_protocol_ends_after_any_byte() {
    let mut rng = ChaCha8Rng::seed_from_u64(16);
    for (dialect, seat) in
        Dialect::BOTH.into_iter().flat_map(|it| Side::BOTH.map(|seat| (it, seat)))
    {
        let start = *Start::BOTH.choose(&mut rng).unwrap();
        let moves = moves(Rules::Icfpt, start, seat, &mut rng);
        let script = format!("0{}9", prompts(dialect, start, seat, &moves).concat());
        for end in 1..=script.len() {
            let mut settings = gpcc::Settings::default();
            settings.dialect = dialect;
            let is_whole = end == script.len();
            let play = move |endpoint| gpcc::play(FirstFit, endpoint, &settings);
            match cut_off(&script[..end], is_whole || rng.random(), play) {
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
        cut_off(&script[..end], rng.random(), play).expect(&script[..end]);
    }
}
