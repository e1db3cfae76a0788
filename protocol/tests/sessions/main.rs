//! Both protocols over TCP, between a scripted host and a player made for each test.

mod closing_pass;
mod cut_off;
mod faulty_players;
mod host;
mod late_answers;
mod script;

use std::sync::mpsc;

use kado_protocol::Task;

/// Blocks as a pondering player does, and tells whether `task` was stopped.
fn wait_for_stop(task: &Task) -> bool {
    let (stop, stopped) = mpsc::channel();
    task.on_stop(move || stop.send(()).unwrap());
    stopped.recv().is_ok()
}
