//! The end of a player's process: in good order, or after a fault.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crate::Interrupt;
use crate::fault::{Fault, Halt};
use crate::interrupt::POLL_INTERVAL;
use crate::link::Link;
use crate::results::End;
use crate::sys::Process;

/// How long a child that was told to leave has to save its files and exit.
const EXIT_TIME: Duration = Duration::from_secs(5);
/// The same when the run is interrupted.
const INTERRUPTED_EXIT_TIME: Duration = Duration::from_secs(1);
/// The same for an entrant that has overstayed before, and would hold up every game.
const SHORT_EXIT_TIME: Duration = Duration::from_millis(250);
/// How long a player that closed its output has to show how it ended.
const DYING_TIME: Duration = Duration::from_millis(500);
/// How long the referee waits for an interrupt before it counts a crash. A scheduler stops a job by
/// signalling all its processes in any order, so an engine may die just before the referee is told.
const CRASH_DELAY: Duration = Duration::from_millis(100);
/// The same, for an engine that was killed by one of the signals that schedulers send.
const SIGNAL_DELAY: Duration = Duration::from_secs(1);

/// A player's process.
#[derive(Debug)]
pub(super) struct Child {
    pub process: Process,
    pub history: Arc<ExitHistory>,
}

/// Whether any of an entrant's processes has had to be killed for not exiting.
#[derive(Debug)]
pub(super) struct ExitHistory {
    name: String,
    has_overstayed: AtomicBool,
}

impl ExitHistory {
    pub fn new(name: String) -> Arc<Self> {
        Arc::new(Self { name, has_overstayed: false.into() })
    }
}

impl Child {
    /// Gives a child that has been dismissed its time to exit, and then ends it.
    pub fn let_go(mut self, link: &mut Link) {
        let history = Arc::clone(&self.history);
        let has_overstayed = history.has_overstayed.load(Ordering::Relaxed);
        if self.exits_within(if has_overstayed { SHORT_EXIT_TIME } else { EXIT_TIME }, link)
            || link.interrupt().is_raised()
        {
            return;
        }
        // A client on a socket may rightly go on to look for its next game.
        if !history.has_overstayed.swap(true, Ordering::Relaxed) && !link.is_socket() {
            tracing::warn!(
                "{} was killed {EXIT_TIME:?} after it was told to leave; from now on it gets \
                 {SHORT_EXIT_TIME:?}",
                history.name
            );
        }
    }

    /// Closes its input, and says whether it exits within `time`. Its output stays open and is
    /// read, so that an answer to `quit` neither blocks it nor kills it with a broken pipe.
    pub fn exits_within(&mut self, time: Duration, link: &mut Link) -> bool {
        link.finish_writing();
        let (began, mut discarded) = (Instant::now(), [0; 16_384]);
        while !self.process.exits_within(POLL_INTERVAL) {
            let _ = link.read_now(&mut discarded);
            let is_hurried = link.interrupt().is_raised();
            if began.elapsed() > if is_hurried { time.min(INTERRUPTED_EXIT_TIME) } else { time } {
                return false;
            }
        }
        true
    }
}

/// Ends the process of a player that is at fault, and adds its exit status and standard error to
/// the fault.
pub(super) fn forfeit(mut fault: Fault, process: Option<Process>, interrupt: &Interrupt) -> Halt {
    let crashed = fault.end == End::Crash;
    let mut delay = if crashed { CRASH_DELAY } else { Duration::ZERO };
    if let Some(process) = process {
        let remains = process.end(if crashed { DYING_TIME } else { Duration::ZERO });
        fault.stderr = remains.stderr;
        if let Some(exit) = remains.exit.filter(|_| crashed) {
            fault.cause = exit.to_string();
            delay = if exit.was_asked_for() { SIGNAL_DELAY } else { delay };
        }
    }
    if interrupt.comes_within(delay) { Halt::Interrupted } else { fault.into() }
}
