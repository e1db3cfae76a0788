//! The request to stop a run.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{io, thread};

use signal_hook::consts::{SIGINT, SIGTERM, SIGXFSZ};

/// The longest that any thread waits before it looks at its [`Interrupt`] again.
pub(crate) const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// A flag that every waiting thread watches. Its clones share it.
#[derive(Clone, Debug, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// A flag that Ctrl-C and SIGTERM raise.
    pub fn on_signals() -> io::Result<Self> {
        let interrupt = Self::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, Arc::clone(&interrupt.0))?;
        }
        // Caught, a file over its size limit fails the write as a full disk does.
        signal_hook::flag::register(SIGXFSZ, Arc::default())?;
        Ok(interrupt)
    }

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
