//! Standard input and output.

use std::io::{self, ErrorKind, Read, Write};
use std::thread;

use tokio::sync::mpsc;

use super::arrival::{Arrival, READ_SIZE};
use crate::sys::{self, Standard};

/// Reads standard input on a thread, since files and terminals can't be read without blocking.
/// The channel closes when the input does.
pub(super) fn read_in_background() -> io::Result<mpsc::Receiver<Arrival>> {
    let (arrivals, receiver) = mpsc::channel(16);
    thread::Builder::new().name("stdin".into()).spawn(move || {
        let (mut stdin, mut buffer) = (io::stdin(), [0; READ_SIZE]);
        // An error is the end too: it is how a terminal or a serial line hangs up.
        while let Ok(count @ 1..) = patiently(Standard::Input, || stdin.read(&mut buffer)) {
            if arrivals.blocking_send(Arrival::now(&buffer[..count])).is_err() {
                break;
            }
        }
    })?;
    Ok(receiver)
}

/// Writes on the calling thread: handing the bytes to another would add to the answer's time.
pub(super) fn write(mut bytes: &[u8]) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    while !bytes.is_empty() {
        match patiently(Standard::Output, || stdout.write(bytes))? {
            0 => return Err(ErrorKind::WriteZero.into()),
            count => bytes = &bytes[count..],
        }
    }
    patiently(Standard::Output, || stdout.flush())
}

/// Does `step` as if `stream` blocked, even if the parent process has made it non-blocking.
fn patiently<T>(stream: Standard, mut step: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    loop {
        match step() {
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
            {
                sys::wait_for(stream);
            }
            result => return result,
        }
    }
}
