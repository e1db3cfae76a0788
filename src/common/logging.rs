//! Diagnostics on standard error, which can never hold up the thread that logs.
//!
//! `tracing-appender` does much the same, but when nobody reads standard error it takes over a
//! second to shut down and complains on standard output, where a protocol is being spoken.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;
use std::{env, panic, thread};

use clap::ArgAction;
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use super::thinking::variable;

/// How many lines may wait for standard error. Any more are dropped.
const BACKLOG: usize = 4096;
/// How long the program's exit waits for standard error.
const FLUSH_TIME: Duration = Duration::from_millis(250);
/// How long it waits for the line that says why the program failed.
const LAST_WORDS_TIME: Duration = Duration::from_secs(1);

static QUEUE: OnceLock<SyncSender<Entry>> = OnceLock::new();

enum Entry {
    Text(Vec<u8>),
    /// Answered once everything before it is written.
    Marker(mpsc::Sender<()>),
}

#[derive(Clone, Debug, clap::Args)]
pub struct LogArgs {
    /// Log more on standard error; repeat it for more still
    #[arg(short, long, global = true, action = ArgAction::Count, env = variable("KADO_VERBOSE"), display_order = 900)]
    verbose: u8,
}

impl LogArgs {
    /// Starts logging at `default`, or as `RUST_LOG` says; each `-v` is a level above `default`.
    /// Dropping the guard writes out what is still waiting.
    pub fn init(&self, default: LevelFilter) -> LogGuard {
        let wanted = env::var("RUST_LOG").ok().filter(|wanted| !wanted.trim().is_empty());
        let parsed = wanted.as_deref().map(str::parse::<Targets>);
        let targets = parsed.as_ref().and_then(|parsed| parsed.as_ref().ok()).cloned();
        let targets = match (self.verbose, targets) {
            (0, Some(targets)) => targets,
            (0, None) => Targets::new().with_default(default),
            (count, targets) => {
                let targets = targets.unwrap_or_default();
                let level = raised(default, count).max(targets.default_level().unwrap_or(default));
                targets.with_default(level)
            }
        };
        let format = tracing_subscriber::fmt::layer().with_target(false).with_writer(|| Queued);
        tracing_subscriber::registry().with(format).with(targets).init();
        if let Some(Err(error)) = parsed {
            tracing::warn!("ignoring RUST_LOG: {error}");
        }
        LogGuard(())
    }
}

fn raised(level: LevelFilter, steps: u8) -> LevelFilter {
    let louder = [LevelFilter::INFO, LevelFilter::DEBUG].into_iter().filter(|&next| next > level);
    louder.chain([LevelFilter::TRACE]).take(steps.into()).last().unwrap_or(level)
}

/// Gives the log a moment to reach standard error when it is dropped.
#[must_use]
pub struct LogGuard(());

impl Drop for LogGuard {
    fn drop(&mut self) {
        flush();
    }
}

/// Writes one line after those logged so far, whatever the level, and never hangs: for the error
/// that ends the program.
pub fn last_words(line: &str) {
    enqueue(format!("{line}\n").into_bytes());
    wait_for_writer(LAST_WORDS_TIME);
}

/// Sends panic messages through the log's queue, for commands that must answer even after one.
pub fn queue_panics() {
    panic::set_hook(Box::new(|panic| enqueue(format!("kado: {panic}\n").into_bytes())));
}

/// Waits, but not for long, until what has been logged is written.
pub fn flush() {
    wait_for_writer(FLUSH_TIME);
}

fn wait_for_writer(patience: Duration) {
    let (marker, written) = mpsc::channel();
    if QUEUE.get().is_some_and(|queue| queue.try_send(Entry::Marker(marker)).is_ok()) {
        // A timeout means that nobody reads, so there is nothing to wait for.
        let _ = written.recv_timeout(patience);
    }
}

/// The writing thread starts with the first line, so a quiet command has none.
fn enqueue(text: Vec<u8>) {
    let queue = QUEUE.get_or_init(|| {
        let (queue, entries) = mpsc::sync_channel(BACKLOG);
        // Without a thread, or with a standard error that is closed, the log is lost and no more.
        let _ = thread::Builder::new().name("log".into()).spawn(move || {
            for entry in entries {
                match entry {
                    Entry::Text(text) => drop(io::stderr().write_all(&text)),
                    Entry::Marker(written) => drop(written.send(())),
                }
            }
        });
        queue
    });
    let _ = queue.try_send(Entry::Text(text));
}

struct Queued;

impl Write for Queued {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        enqueue(text.to_vec());
        Ok(text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
