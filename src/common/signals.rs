//! Stopping on Ctrl-C, SIGTERM, SIGHUP and their like.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, process, thread};

use anyhow::Context;

use super::{logging, sys};

type Hook = Box<dyn Fn() + Send>;

struct Handlers {
    is_watching: bool,
    /// What a signal does instead of ending the program.
    stop: Option<Hook>,
    before_exit: Vec<Hook>,
}

static HANDLERS: Mutex<Handlers> =
    Mutex::new(Handlers { is_watching: false, stop: None, before_exit: Vec::new() });

/// From now on a signal to stop ends the program at once, with the status that a shell would report
/// for it. Process 1 of a container needs this, since it ignores any signal that it does not catch.
pub fn watch() -> anyhow::Result<()> {
    let mut handlers = handlers();
    if !handlers.is_watching {
        spawn_watcher().context("cannot watch for signals")?;
        handlers.is_watching = true;
    }
    Ok(())
}

/// From now on a signal to stop only calls `stop`, on another thread, so that the command can save
/// its work and return. It replaces any earlier one, and must not block.
pub fn on_stop(stop: impl Fn() + Send + 'static) -> anyhow::Result<()> {
    handlers().stop = Some(Box::new(stop));
    watch()
}

/// Has `hook` called, on another thread, before a signal ends the program.
pub fn before_exit(hook: impl Fn() + Send + 'static) -> anyhow::Result<()> {
    handlers().before_exit.push(Box::new(hook));
    watch()
}

fn handlers() -> MutexGuard<'static, Handlers> {
    HANDLERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The watch has a thread of its own, since any other may be busy, or blocked by a full pipe.
fn spawn_watcher() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut signals = runtime.block_on(async { sys::StopSignals::catch() })?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        loop {
            handle(runtime.block_on(signals.next()));
        }
    })?;
    Ok(())
}

fn handle(number: i32) {
    let handlers = handlers();
    if let Some(stop) = &handlers.stop {
        return stop();
    }
    for hook in &handlers.before_exit {
        hook();
    }
    logging::flush();
    process::exit(128 + number);
}
