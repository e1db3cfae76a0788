//! One game on the live page.

use std::time::{Duration, Instant};

use kado_rules::{BySide, Game, Move, Rules, Side};
use serde_json::{Value, json};

use crate::clock::Clock;
use crate::results::GameRecord;

#[derive(Clone, Debug)]
pub(super) struct Board {
    players: [String; 2],
    rules: Rules,
    moves: Vec<Move>,
    /// Each side's time left if the game's time is limited, and otherwise its time spent.
    clocks: BySide<Reading>,
    phase: Phase,
    /// When the phase began.
    since: Instant,
}

#[derive(Clone, Copy, Debug, Default)]
struct Reading {
    time: Duration,
    counts_down: bool,
}

#[derive(Clone, Debug)]
enum Phase {
    Starting,
    Thinking(Side),
    /// With the result in words.
    Ended(String),
}

impl Board {
    pub fn new(players: [&str; 2]) -> Self {
        Self {
            players: players.map(str::to_owned),
            rules: Rules::Gpcc,
            moves: Vec::new(),
            clocks: BySide::default(),
            phase: Phase::Starting,
            since: Instant::now(),
        }
    }

    pub fn turn(&mut self, game: &Game, clocks: &BySide<Clock>) {
        self.rules = game.position().rules();
        game.moves().clone_into(&mut self.moves);
        self.clocks = BySide::from_fn(|side| {
            let left = clocks[side].remaining();
            Reading { time: left.unwrap_or(clocks[side].spent()), counts_down: left.is_some() }
        });
        self.enter(Phase::Thinking(game.position().to_move()));
    }

    pub fn finish(&mut self, record: &GameRecord) {
        self.moves = record.parsed_moves();
        self.clocks = BySide::from_fn(|side| self.reading(side));
        self.enter(Phase::Ended(record.verdict()));
    }

    /// Ends a game that has no result.
    pub fn stop(&mut self) {
        if self.ended().is_none() {
            self.enter(Phase::Ended("stopped".into()));
        }
    }

    pub fn ended(&self) -> Option<Instant> {
        matches!(self.phase, Phase::Ended(_)).then_some(self.since)
    }

    pub fn to_json(&self) -> Value {
        let clock = |side| {
            let Reading { time, counts_down } = self.reading(side);
            let pace = i8::from(self.is_thinking(side)) * if counts_down { -1 } else { 1 };
            json!({ "seconds": time.as_secs_f32(), "pace": pace })
        };
        let moves: Vec<String> = self.moves.iter().map(Move::to_string).collect();
        json!({
            "first": self.players[0],
            "second": self.players[1],
            "rules": self.rules.name(),
            "moves": moves.join(" "),
            "clocks": Side::BOTH.map(clock),
            "result": if let Phase::Ended(result) = &self.phase { result.as_str() } else { "" },
        })
    }

    /// A side's clock at this moment.
    fn reading(&self, side: Side) -> Reading {
        let Reading { time, counts_down } = self.clocks[side];
        let passed = if self.is_thinking(side) { self.since.elapsed() } else { Duration::ZERO };
        let time = if counts_down { time.saturating_sub(passed) } else { time + passed };
        Reading { time, counts_down }
    }

    fn is_thinking(&self, side: Side) -> bool {
        matches!(self.phase, Phase::Thinking(thinker) if thinker == side)
    }

    fn enter(&mut self, phase: Phase) {
        (self.phase, self.since) = (phase, Instant::now());
    }
}
