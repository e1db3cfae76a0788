//! The request to stop a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

/// The longest that any thread waits before it looks at its [`Interrupt`] again.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A flag that every waiting thread watches. Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Asks the run to stop.
    pub fn raise(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Whether the flag is raised now or within `time`.
    pub(crate) fn comes_within(&self, time: Duration) -> bool {
        let began = Instant::now();
        while !self.is_raised() && began.elapsed() < time {
            thread::sleep(POLL_INTERVAL.min(time));
        }
        self.is_raised()
    }
}
