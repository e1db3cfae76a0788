//! A host that does what the contest's does. It shares no protocol code with the player.

use std::thread;
use std::time::{Duration, Instant};

use kado_rules::{Game, Move, Rules, Side, Start};
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;

use crate::process::Peer;

/// One game against random moves.
#[derive(Clone, Copy, Debug)]
pub struct Host {
    pub dialect: u16,
    /// The start cell of the first mover.
    pub start: Start,
    /// The client's side.
    pub seat: Side,
    /// Whether messages go out a byte at a time.
    pub trickles: bool,
    /// What must follow each answer.
    pub line_end: &'static str,
}

/// A game that was played to its end, and how long the client took over each move.
pub struct Played {
    pub game: Game,
    pub times: Vec<Duration>,
}

impl Host {
    pub const PLAIN: Self = Self {
        dialect: 2014,
        start: Start::TopLeft,
        seat: Side::First,
        trickles: false,
        line_end: "",
    };

    pub fn seatings(self) -> impl Iterator<Item = Self> {
        let seats = move |start| Side::BOTH.map(|seat| Self { start, seat, ..self });
        Start::BOTH.into_iter().flat_map(seats)
    }

    /// Panics at any answer that the contest host would punish.
    pub fn play(self, client: &mut Peer) -> Played {
        assert_eq!(self.ask(client, "0", 3), "1KD");
        let mut rng = ChaCha8Rng::seed_from_u64(5);
        let (mut game, mut times) = (Game::new(Rules::Icfpt, self.start), Vec::new());
        let mut moves: Vec<Move> = Vec::new();
        let has_placed_all =
            |game: &Game| Side::BOTH.iter().any(|&s| game.position().hand(s).is_empty());
        while !moves.ends_with(&[Move::Pass; 2]) && !has_placed_all(&game) {
            let side = Side::BOTH[moves.len() % 2];
            let mv = if side == self.seat {
                let began = Instant::now();
                let code = self.ask(client, &self.prompt(&moves), 4);
                times.push(began.elapsed());
                let mv: Move = code.parse().unwrap();
                assert_eq!(code, mv.to_string(), "not lower case with the lowest orientation");
                mv
            } else {
                game.position().moves().choose(&mut rng).copied().unwrap_or(Move::Pass)
            };
            game.play(mv).unwrap_or_else(|rule| panic!("{mv} after {moves:?}: {rule}"));
            moves.push(mv);
        }
        client.send("9");
        Played { game, times }
    }

    fn prompt(self, moves: &[Move]) -> String {
        let on_55 = (self.start == Start::TopLeft) == (self.seat == Side::First);
        let cell = if on_55 { '5' } else { 'A' };
        match (self.dialect, moves.len() + 1) {
            (_, 1) | (2013, 2) => format!("2{cell}"),
            (2014, 2) => format!("3{cell}{}", moves[0]),
            (2013, 4) => format!("4{}{}", moves[0], moves[2]),
            (2013, ply) => format!("3{}", moves[ply - 2]),
            (_, ply) => format!("4{}", moves[ply - 2]),
        }
    }

    fn ask(self, client: &mut Peer, message: &str, length: usize) -> String {
        if self.trickles {
            for letter in message.chars() {
                thread::sleep(Duration::from_micros(200));
                client.send(&letter.to_string());
            }
        } else {
            client.send(message);
        }
        let answer = client.read(|text| text.len() == length + self.line_end.len());
        answer.strip_suffix(self.line_end).expect("the line end").to_owned()
    }
}
