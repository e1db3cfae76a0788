//! A game between a person and Kado, with its clocks. It does no I/O.

use std::time::Duration;

use kado_engine::Clock;
use kado_rules::record::{Record, Tag};
use kado_rules::{BySide, IllegalMove, Move, Position, Side};

/// The name that marks Kado's side in a saved game.
const KADO: &str = "Kado";

pub struct TimedGame {
    record: Record,
    /// Kado's side, if it plays.
    kado: Option<Side>,
    /// The time that each side has left, if there is a clock.
    clocks: Option<BySide<Duration>>,
    increment: Duration,
    /// The clocks before each move made here, for taking it back.
    earlier: Vec<Option<BySide<Duration>>>,
}

impl TimedGame {
    /// The side that Kado played in `record`.
    pub fn kado_in(record: &Record) -> Option<Side> {
        Side::BOTH.into_iter().find(|&side| record.player(side) == Some(KADO))
    }

    /// The clocks run on from the record's, or else start at `game_time`.
    pub fn new(
        mut record: Record,
        kado: Option<Side>,
        game_time: Option<Duration>,
        increment: Duration,
    ) -> Self {
        if let Some(side) = Self::kado_in(&record) {
            record.tags.remove(&Tag::player(side));
        }
        record.tags.extend(kado.map(|side| (Tag::player(side), KADO.into())));
        record.names_rules = true;
        let left = |side| {
            let seconds = record.tags.get(&Tag::clock(side)).and_then(|text| text.parse().ok());
            seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok()).or(game_time)
        };
        let clocks = left(Side::First).zip(left(Side::Second)).map(|pair| BySide(pair.into()));
        let mut game = Self { record, kado, clocks: None, increment, earlier: Vec::new() };
        game.set_clocks(clocks);
        game
    }

    pub const fn record(&self) -> &Record {
        &self.record
    }

    pub const fn position(&self) -> &Position {
        self.record.game.position()
    }

    pub fn is_kados_turn(&self) -> bool {
        self.kado == Some(self.position().to_move())
    }

    /// The clock of the side to move.
    pub fn clock(&self) -> Option<Clock> {
        let remaining = self.clocks?[self.position().to_move()];
        Some(Clock { remaining, increment: self.increment, moves_to_go: None })
    }

    /// Both clocks in minutes and seconds.
    pub fn clock_faces(&self) -> Option<String> {
        let [first, second] = self.clocks?.0.map(|time| {
            let seconds = time.as_millis().div_ceil(1000);
            format!("{}:{:02}", seconds / 60, seconds % 60)
        });
        Some(format!("clock: first {first}, second {second}"))
    }

    /// Sets Kado's clock, or with no Kado that of the side to move. The other starts at the same
    /// time if there was no clock.
    pub fn set_clock(&mut self, time: Duration) {
        let mut clocks = self.clocks.unwrap_or(BySide([time; 2]));
        clocks[self.kado.unwrap_or(self.position().to_move())] = time;
        self.set_clocks(Some(clocks));
    }

    /// Plays a move that took `spent`. An illegal one changes nothing. A clock that runs out
    /// stays at zero: what follows from that is for the referee at the board to say.
    pub fn play(&mut self, mv: Move, spent: Duration) -> Result<(), IllegalMove> {
        let side = self.position().to_move();
        self.position().check(mv)?;
        self.record.game.play(mv)?;
        self.record.clear_result();
        self.earlier.push(self.clocks);
        self.set_clocks(self.clocks.map(|mut clocks| {
            clocks[side] = clocks[side].saturating_sub(spent).saturating_add(self.increment);
            clocks
        }));
        Ok(())
    }

    /// Takes back the person's last choice and all after it, with the time that they took.
    pub fn undo(&mut self) -> Option<Move> {
        let is_persons = |position: &Position| {
            Some(position.to_move()) != self.kado && position.can_place(position.to_move())
        };
        let history = self.record.game.history().enumerate();
        let (ply, (_, mv)) = history.filter(|(_, (position, _))| is_persons(position)).last()?;
        let taken_back = self.record.game.moves().len() - ply;
        let kept = self.earlier.len().saturating_sub(taken_back);
        let clocks = self.earlier.drain(kept..).next().flatten().or(self.clocks);
        self.record.truncate(ply);
        self.set_clocks(clocks);
        Some(mv)
    }

    fn set_clocks(&mut self, clocks: Option<BySide<Duration>>) {
        self.clocks = clocks;
        for (side, time) in Side::BOTH.into_iter().zip(clocks.into_iter().flat_map(|both| both.0)) {
            self.record.tags.insert(Tag::clock(side), format!("{:.3}", time.as_secs_f64()));
        }
    }
}

#[cfg(test)]
mod tests {
    use kado_rules::{Game, Rules, Start};

    use super::*;

    const SECOND: Duration = Duration::from_secs(1);

    fn after_two_moves() -> TimedGame {
        let record = Record::new(Game::new(Rules::Gpcc, Start::TopLeft));
        let mut game = TimedGame::new(record, Some(Side::Second), Some(60 * SECOND), SECOND);
        game.play("65u0".parse().unwrap(), 11 * SECOND).unwrap();
        game.play("a9u0".parse().unwrap(), 21 * SECOND).unwrap();
        game
    }

    #[test]
    fn a_mistake_costs_nothing() {
        let mut game = after_two_moves();
        assert!(game.play("11a0".parse().unwrap(), SECOND).is_err());
        assert_eq!(game.clock_faces().unwrap(), "clock: first 0:50, second 0:40");
        assert_eq!(game.undo(), "65u0".parse().ok());
        assert_eq!(game.clock_faces().unwrap(), "clock: first 1:00, second 1:00");
        assert_eq!(game.undo(), None);
    }

    #[test]
    fn a_resumed_game_keeps_its_sides_and_clocks() {
        let saved = after_two_moves().record().clone();
        let game =
            TimedGame::new(saved.clone(), TimedGame::kado_in(&saved), Some(60 * SECOND), SECOND);
        assert_eq!(game.kado, Some(Side::Second));
        assert_eq!(game.clock_faces().unwrap(), "clock: first 0:50, second 0:40");
    }
}
