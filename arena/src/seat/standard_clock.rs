//! A time control in GTP's own commands, `time_settings` and `time_left`.
//!
//! They know whole seconds, no increment, and either a time for the game or a period: so many
//! seconds for so many moves. A period stands for a limit on each move, since no move can take
//! longer than its period. With more moves in it, it also sets the pace that a game's time allows.

use std::time::Duration;

use humantime::format_duration;
use kado_rules::Piece;

use crate::clock::TimeControl;

const SECOND: Duration = Duration::from_secs(1);

/// The arguments of `time_settings`.
pub(super) fn settings(clock: TimeControl) -> Option<String> {
    // Here 0 would mean no limit.
    let game_time = clock.game_time.map(|time| time.max(SECOND));
    match clock.move_time {
        Some(limit) => Some(format!("0 {}", period(limit, game_time, Piece::COUNT))),
        None => Some(format!("{} 0 0", game_time?.as_secs())),
    }
}

/// The arguments of `time_left` after the colour, for a player with `pieces` in its hand.
pub(super) fn left(
    move_time: Option<Duration>,
    remaining: Option<Duration>,
    pieces: usize,
) -> Option<String> {
    match move_time {
        Some(limit) => Some(period(limit, remaining, pieces)),
        None => Some(format!("{} 0", remaining?.as_secs())),
    }
}

/// What these commands cannot say about `clock`, as a clause with the engine as "it".
pub(super) fn shortcoming(clock: TimeControl) -> Option<String> {
    let mut limits = [clock.move_time, clock.game_time].into_iter().flatten();
    match limits.clone().find(|&limit| limit < SECOND) {
        Some(limit) => Some(format!(
            "it cannot be told a limit of {}, and may lose on time",
            format_duration(limit)
        )),
        None if !clock.increment.is_zero() => Some("it cannot be told the increment".to_owned()),
        None => limits
            .find(|limit| limit.subsec_nanos() > 0)
            .map(|limit| format!("it is told {}s for {}", limit.as_secs(), format_duration(limit))),
    }
}

/// "SECONDS MOVES". The seconds are within both limits, unless `move_time` is under a second.
fn period(move_time: Duration, remaining: Option<Duration>, pieces: usize) -> String {
    let remaining = remaining.unwrap_or(Duration::MAX);
    let seconds = move_time.max(SECOND).min(remaining).as_secs();
    let pace = move_time.min(remaining / pieces.max(1) as u32);
    let moves = Duration::from_secs(seconds).as_millis().div_ceil(pace.as_millis().max(1));
    format!("{seconds} {}", moves.max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Option<Duration> {
        (count > 0).then(|| Duration::from_millis(count))
    }

    fn control(move_time: u64, game_time: u64, increment: u64) -> TimeControl {
        let increment = Duration::from_millis(increment);
        TimeControl { move_time: ms(move_time), game_time: ms(game_time), increment }
    }

    #[test]
    fn the_settings_keep_to_both_limits() {
        for (move_time, game_time, told) in [
            (2000, 0, "0 2 1"),
            (0, 90_500, "90 0 0"),
            (0, 500, "1 0 0"),
            (1000, 30_000, "0 1 1"),
            (5000, 30_000, "0 5 4"),
            (300, 0, "0 1 4"),
        ] {
            assert_eq!(settings(control(move_time, game_time, 0)).unwrap(), told);
        }
        assert_eq!(settings(TimeControl::default()), None);
    }

    #[test]
    fn no_move_is_promised_more_than_is_left() {
        for (move_time, remaining, pieces, told) in [
            (1000, 30_000, 21, "1 1"),
            (5000, 2900, 10, "2 7"),
            (5000, 900, 10, "0 1"),
            (0, 2900, 10, "2 0"),
        ] {
            assert_eq!(left(ms(move_time), ms(remaining), pieces).unwrap(), told);
        }
        assert_eq!(left(None, None, 21), None);
    }

    #[test]
    fn what_cannot_be_told_is_named() {
        assert_eq!(shortcoming(control(1000, 30_000, 0)), None);
        for (clock, words) in [
            (control(300, 0, 0), "a limit of 300ms"),
            (control(0, 30_000, 1000), "the increment"),
            (control(1500, 0, 0), "told 1s for 1s 500ms"),
        ] {
            assert!(shortcoming(clock).unwrap().contains(words));
        }
    }
}
