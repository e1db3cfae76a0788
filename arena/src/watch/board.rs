//! One game on the live page.

use std::time::{Duration, Instant};

use kado_rules::{BySide, Game, Move, Rules, Side, codes};
use serde_json::{Value, json};

use super::folder::Contents;
use crate::clock::Clock;
use crate::results::GameRecord;

#[derive(Clone, Debug)]
pub(super) struct Board {
    players: [String; 2],
    /// The number of the game that this one replays, by a ruling.
    replay_of: Option<u64>,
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
    /// With the result in words, and the `game` and `replay` of its record.
    Finished(String, (u64, u32)),
    /// It ended with no result.
    Stopped,
}

impl Board {
    pub fn new(players: [&str; 2], replay_of: Option<u64>) -> Self {
        Self {
            players: players.map(str::to_owned),
            replay_of,
            rules: Rules::Gpcc,
            moves: Vec::new(),
            clocks: BySide::default(),
            phase: Phase::Starting,
            since: Instant::now(),
        }
    }

    /// A game of the folder.
    pub fn of(record: &GameRecord) -> Self {
        let players = record.players.each_ref().map(String::as_str);
        let mut board = Self::new(players, (record.replay > 0).then_some(record.game));
        board.clocks = BySide::from_fn(|side| {
            let spent = record.times.iter().skip(side as usize).step_by(2).sum();
            Reading {
                time: Duration::try_from_secs_f64(spent).unwrap_or_default(),
                counts_down: false,
            }
        });
        board.finish(record);
        board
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
        (self.rules, self.moves) = (record.rules, record.parsed_moves());
        self.clocks = BySide::from_fn(|side| self.reading(side));
        self.enter(Phase::Finished(record.verdict(), (record.game, record.replay)));
    }

    /// Ends a game that has no result.
    pub fn stop(&mut self) {
        if self.ended().is_none() {
            self.enter(Phase::Stopped);
        }
    }

    pub fn ended(&self) -> Option<Instant> {
        matches!(self.phase, Phase::Finished(..) | Phase::Stopped).then_some(self.since)
    }

    /// A result that does not count in `folder` gives way to the reason.
    pub fn to_json(&self, folder: &Contents) -> Value {
        let result = match &self.phase {
            Phase::Finished(verdict, playing) => {
                folder.uncounted.get(playing).map_or(verdict.clone(), ToString::to_string)
            }
            Phase::Stopped => "stopped".into(),
            Phase::Starting | Phase::Thinking(_) => String::new(),
        };
        let clock = |side| {
            let Reading { time, counts_down } = self.reading(side);
            let pace = i8::from(self.is_thinking(side)) * if counts_down { -1 } else { 1 };
            json!({ "seconds": time.as_secs_f32(), "pace": pace })
        };
        let moves = codes(&self.moves);
        json!({
            "first": self.players[0],
            "second": self.players[1],
            "rules": self.rules.name(),
            "moves": moves.join(" "),
            "clocks": Side::BOTH.map(clock),
            "result": result,
            "note": self.replay_of.map(|game| format!("Replay of game {game}")).unwrap_or_default(),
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
