//! How a run is going.

use std::fmt::Write;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use crate::Error;
use crate::stats::Sprt;
use crate::tally::Tally;

/// How often a run reports its progress and flushes its games to the disk.
const INTERVAL: Duration = Duration::from_millis(250);

/// The state of a running tournament or server.
#[derive(Clone, Debug)]
pub struct Progress {
    /// The finished games, with those of earlier runs.
    pub games: u64,
    /// How many there will be, if that is known.
    pub total: Option<u64>,
    /// The result so far, in a few words.
    pub standing: String,
    /// What has happened since the last report, a line each.
    pub notices: Vec<String>,
}

impl Progress {
    pub(crate) fn new(
        tally: &Tally,
        total: Option<u64>,
        sprt: Option<Sprt>,
        notices: Vec<String>,
    ) -> Self {
        let mut standing = String::new();
        if let Some(duel) = tally.duel() {
            standing = duel.results.to_string();
            // Pairs that all ended alike say nothing about the error.
            let error = duel.pairs.elo_error().filter(|&error| error > 0.0);
            if let Some((elo, error)) = duel.pairs.elo().zip(error) {
                let _ = write!(standing, ", {elo:+.0} ± {error:.0} Elo");
            }
            if let Some(test) = sprt {
                let _ = write!(standing, ", LLR {:+.2}", test.llr(&duel.pairs));
            }
        }
        Self { games: tally.games(), total, standing, notices }
    }
}

/// Runs each job on a thread, and calls `tick` on this one at intervals and when all are done.
/// A thread that cannot start is reported to `fail`, which must make the others stop.
pub(crate) fn run_with_ticks(
    jobs: impl IntoIterator<Item = impl FnOnce() + Send>,
    mut tick: impl FnMut(),
    fail: impl FnOnce(Error),
) {
    thread::scope(|scope| {
        // Nothing is sent: the channel closes when the last job drops its end.
        let (working, all_done) = mpsc::channel::<()>();
        let spawned = jobs.into_iter().try_for_each(|job| {
            let working = working.clone();
            let job = move || {
                job();
                drop(working);
            };
            thread::Builder::new().spawn_scoped(scope, job).map(drop)
        });
        drop(working);
        spawned.map_err(Error::system("start a thread")).unwrap_or_else(fail);
        while all_done.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            tick();
        }
    });
    tick();
}
