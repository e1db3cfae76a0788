//! Long work that releases the GIL and still heeds Ctrl-C.
//!
//! Python runs signal handlers only when its main thread asks. So the work goes to another thread,
//! and the caller's waits for it and asks.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use kado_engine::Stop;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

const POLL: Duration = Duration::from_millis(20);
/// Searches recurse, with move lists on the stack. This is what a main thread gets.
pub const STACK_BYTES: usize = 8 << 20;

/// The next message, or the exception that a signal's handler raises meanwhile.
pub fn receive<T: Send>(py: Python<'_>, receiver: &mut Receiver<T>) -> PyResult<T> {
    loop {
        // A receiver may be sent to another thread, but not shared with one.
        let receiver = &mut *receiver;
        match py.detach(move || receiver.recv_timeout(POLL)) {
            Ok(message) => return Ok(message),
            Err(RecvTimeoutError::Timeout) => py.check_signals()?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("Kado's thread ended without an answer"));
            }
        }
    }
}

/// The result of `work`, which must return soon after it is told to stop.
pub fn run<T: Send>(py: Python<'_>, work: impl FnOnce(&Stop) -> T + Send) -> PyResult<T> {
    let (stop, (sender, mut receiver)) = (&Stop::new(), mpsc::channel());
    thread::scope(|scope| {
        let builder = thread::Builder::new().stack_size(STACK_BYTES);
        let worker = builder.spawn_scoped(scope, move || drop(sender.send(work(stop))))?;
        let result = receive(py, &mut receiver);
        stop.stop();
        py.detach(|| drop(worker.join()));
        result
    })
}
