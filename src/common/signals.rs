//! Stopping on Ctrl-C, SIGTERM and their like.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, process, thread};

use anyhow::Context;

use super::{logging, sys};

type Handler = Box<dyn Fn(i32) + Send>;

/// What a signal does, given its number. `None` until the watch has begun.
static HANDLER: Mutex<Option<Handler>> = Mutex::new(None);

/// From now on a signal to stop only calls `stop`, on another thread, so that the command can save
/// its work and return. It replaces any earlier one, and must not block.
pub fn on_stop(stop: impl Fn() + Send + 'static) -> anyhow::Result<()> {
    set(Box::new(move |_| stop()))
}

/// From now on a signal to stop ends the program at once, with the status that a shell would report
/// for it. Process 1 of a container needs this, since it ignores any signal that it does not catch.
pub fn exit_on_stop() -> anyhow::Result<()> {
    set(Box::new(|number| {
        logging::flush();
        process::exit(128 + number);
    }))
}

fn set(new: Handler) -> anyhow::Result<()> {
    let mut handler = handler();
    if handler.is_none() {
        watch().context("cannot watch for signals")?;
    }
    *handler = Some(new);
    Ok(())
}

fn handler() -> MutexGuard<'static, Option<Handler>> {
    HANDLER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The watch has a thread of its own, since any other may be busy, or blocked by a full pipe.
fn watch() -> io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let mut signals = runtime.block_on(async { sys::StopSignals::catch() })?;
    thread::Builder::new().name("signals".into()).spawn(move || {
        loop {
            let number = runtime.block_on(signals.next());
            handler().iter().for_each(|handler| handler(number));
        }
    })?;
    Ok(())
}
