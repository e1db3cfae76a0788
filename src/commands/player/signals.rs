//! Ending on a signal. Process 1 of a container gets no default action for one, so it needs this.

use std::{process, thread};

use anyhow::Context;
use tokio::signal::unix::{SignalKind, signal};

use crate::common::logging;

/// From now on SIGTERM and SIGINT end the program at once, with the status that a shell would
/// report for them. A player has nothing to save.
pub fn exit_when_told() -> anyhow::Result<()> {
    watch().context("cannot watch for signals")
}

/// It has a thread of its own, since the main one can be held up by a full standard output.
fn watch() -> std::io::Result<()> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
    let (mut terminate, mut interrupt) = {
        let _inside = runtime.enter();
        (signal(SignalKind::terminate())?, signal(SignalKind::interrupt())?)
    };
    thread::Builder::new().name("signals".into()).spawn(move || {
        let kind = runtime.block_on(async {
            tokio::select! {
                _ = terminate.recv() => SignalKind::terminate(),
                _ = interrupt.recv() => SignalKind::interrupt(),
            }
        });
        logging::flush();
        process::exit(128 + kind.as_raw_value());
    })?;
    Ok(())
}
