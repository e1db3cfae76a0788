//! Time controls, and a player's clock during one game.

use std::fmt;
use std::time::Duration;

use humantime::format_duration;

/// The time that a player has. The default is none: the player is not timed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeControl {
    /// The limit on each move.
    pub move_time: Option<Duration>,
    /// The time for all the moves of a game.
    pub game_time: Option<Duration>,
    /// What each move adds to the game's time.
    pub increment: Duration,
}

impl TimeControl {
    /// A limit on each move, and no other.
    pub fn per_move(limit: Duration) -> Self {
        Self { move_time: Some(limit), ..Self::default() }
    }

    /// Whether there is any limit.
    pub fn is_timed(&self) -> bool {
        self.move_time.is_some() || self.game_time.is_some()
    }
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let per_move = self.move_time.map(|time| format!("{} a move", format_duration(time)));
        let per_game = self.game_time.map(|time| match self.increment {
            Duration::ZERO => format!("{} a game", format_duration(time)),
            more => format!("{} a game + {} a move", format_duration(time), format_duration(more)),
        });
        let limits: Vec<String> = per_move.into_iter().chain(per_game).collect();
        f.write_str(&if limits.is_empty() { "untimed".to_owned() } else { limits.join(" and ") })
    }
}

/// How long the referee waits, apart from the time control.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Allowances {
    /// How far past its limit an answer may come.
    pub grace: Duration,
    /// The time to start, greet the referee and set up a game.
    pub start: Duration,
    /// The time to answer the match protocol's hello, in place of what is left of `start`.
    pub hello: Option<Duration>,
    /// The limit on a move of a player who is not timed.
    pub hang: Duration,
}

impl Allowances {
    pub(crate) fn grace_in_words(&self) -> String {
        match self.grace {
            Duration::ZERO => "no grace".to_owned(),
            grace => format!("{} of grace", format_duration(grace)),
        }
    }
}

/// One player's time in one game. The grace extends the game's time once, not once for each move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    control: TimeControl,
    allowances: Allowances,
    earned: Duration,
    spent: Duration,
    slowest: Duration,
}

impl Clock {
    pub fn new(control: TimeControl, allowances: Allowances) -> Self {
        let zero = Duration::ZERO;
        Self { control, allowances, earned: zero, spent: zero, slowest: zero }
    }

    /// What is left of the game's time, as the player is told.
    pub fn remaining(&self) -> Option<Duration> {
        self.left_with(Duration::ZERO)
    }

    /// How long the next answer may take, with the grace.
    pub fn limit(&self) -> Duration {
        let per_move = self.control.move_time.map(|it| it.saturating_add(self.allowances.grace));
        let limits = per_move.into_iter().chain(self.left_with(self.allowances.grace));
        limits.min().unwrap_or(self.allowances.hang)
    }

    /// The cause of a forfeit for missing [`Clock::limit`].
    pub fn timeout_cause(&self) -> String {
        let limit = format_duration(Duration::from_millis(self.limit().as_millis() as u64));
        if self.control.is_timed() {
            let (control, grace) = (self.control, self.allowances.grace_in_words());
            format!("no whole answer within {limit} ({control}, and {grace})")
        } else {
            format!("no whole answer within {limit}, so it was taken to hang")
        }
    }

    /// Deducts the time of one answer, and adds the increment.
    pub fn charge(&mut self, time: Duration) {
        self.spent += time;
        self.earned = self.earned.saturating_add(self.control.increment);
        self.slowest = self.slowest.max(time);
    }

    /// The time of all its answers so far.
    pub fn spent(&self) -> Duration {
        self.spent
    }

    pub fn slowest(&self) -> Duration {
        self.slowest
    }

    fn left_with(&self, extra: Duration) -> Option<Duration> {
        let total = self.control.game_time?.saturating_add(self.earned).saturating_add(extra);
        Some(total.saturating_sub(self.spent))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn clock(move_time: Option<u64>, game_time: Option<u64>, increment: u64) -> Clock {
        let (move_time, game_time) = (move_time.map(ms), game_time.map(ms));
        let allowances = Allowances { grace: ms(100), start: ms(1), hello: None, hang: ms(9000) };
        Clock::new(TimeControl { move_time, game_time, increment: ms(increment) }, allowances)
    }

    #[test]
    fn the_nearer_limit_holds() {
        let mut clock = clock(Some(500), Some(700), 50);
        assert_eq!(clock.limit(), ms(600));
        clock.charge(ms(450));
        assert_eq!((clock.remaining(), clock.limit()), (Some(ms(300)), ms(400)));
    }

    #[test]
    fn the_grace_is_given_once_a_game() {
        let mut clock = clock(None, Some(200), 0);
        clock.charge(ms(260));
        assert_eq!((clock.remaining(), clock.limit()), (Some(ms(0)), ms(40)));
    }

    #[test]
    fn without_a_control_only_a_hang_is_caught() {
        assert_eq!(clock(None, None, 0).limit(), ms(9000));
    }
}
