//! Timing an answer without counting the referee's own delays.

use std::time::{Duration, Instant};

use crate::interrupt::POLL_INTERVAL;

/// A poll that returns this much later than planned means that the referee was not running. The
/// player may have been frozen with it, as in a suspended job, so that time is nobody's.
const STALL: Duration = Duration::from_millis(100);

/// The time that a player is known to have taken.
///
/// The referee waits in short slices. If an answer is there after a slice, it came at some unknown
/// moment, and at most the planned length is counted, however late the referee woke.
#[derive(Debug)]
pub(crate) struct Stopwatch {
    limit: Duration,
    counted: Duration,
    last_poll: Instant,
}

impl Stopwatch {
    pub fn new(limit: Duration) -> Self {
        Self { limit, counted: Duration::ZERO, last_poll: Instant::now() }
    }

    pub fn counted(&self) -> Duration {
        self.counted
    }

    pub fn has_run_out(&self) -> bool {
        self.counted >= self.limit
    }

    /// Goes on from `now`: the time since the last poll was the referee's.
    pub fn resume(&mut self, now: Instant) {
        self.last_poll = now;
    }

    /// How many milliseconds to wait before the next poll: an eighth of the time so far, so that
    /// the error stays small beside the time measured.
    pub fn slice_ms(&self) -> u8 {
        let slice = (self.counted / 8).clamp(Duration::from_millis(1), POLL_INTERVAL);
        slice.min(self.limit.saturating_sub(self.counted)).as_micros().div_ceil(1000) as u8
    }

    /// Counts the slice that ended at `now`, in which something was `heard` or nothing was.
    pub fn count_slice(&mut self, now: Instant, heard: bool) {
        let planned = Duration::from_millis(self.slice_ms().into());
        let passed = now.saturating_duration_since(self.last_poll);
        self.counted +=
            if heard || passed > planned + STALL { passed.min(planned) } else { passed };
        self.last_poll = now;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn counted_ms(polls: &[(u64, bool)]) -> u128 {
        let (mut watch, began) = (Stopwatch::new(Duration::from_secs(1)), Instant::now());
        watch.resume(began);
        for &(at, heard) in polls {
            watch.count_slice(began + Duration::from_millis(at), heard);
        }
        watch.counted().as_millis()
    }

    #[test]
    fn silence_is_counted_in_full() {
        assert_eq!(counted_ms(&[(5, false), (40, false), (42, true)]), 42);
    }

    #[test]
    fn an_answer_that_waited_for_the_referee_costs_one_slice() {
        assert_eq!(counted_ms(&[(40, false), (90, true)]), 45);
    }

    #[test]
    fn a_frozen_machine_costs_one_slice() {
        assert_eq!(counted_ms(&[(40, false), (60_000, false)]), 45);
    }
}
