//! Making a TCP connection to a player, from either end, within its start-up time.

use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::time::{Duration, Instant};
use std::{io, thread};

use kado_protocol::Address;

use super::Stopwatch;
use crate::Interrupt;
use crate::fault::{Fault, Halt};
use crate::interrupt::POLL_INTERVAL;
use crate::results::End;
use crate::sys::wait_for;

/// The longest single try, during which an interrupt goes unnoticed.
const ATTEMPT: Duration = Duration::from_secs(2);

/// Keeps trying, since a program that plays one game at a time may be about to listen again.
pub(crate) fn connect(
    address: &Address,
    time: Duration,
    interrupt: &Interrupt,
) -> Result<TcpStream, Halt> {
    let began = Instant::now();
    loop {
        match attempt(address, time.clamp(POLL_INTERVAL, ATTEMPT)) {
            Ok(stream) => return Ok(stream),
            Err(_) if interrupt.is_raised() => return Err(Halt::Interrupted),
            Err(_) if began.elapsed() < time => thread::sleep(POLL_INTERVAL),
            Err(error) => {
                let cause = format!("cannot connect to {address}: {error}");
                return Err(Fault::new(End::Crash, cause).into());
            }
        }
    }
}

fn attempt(address: &Address, time: Duration) -> io::Result<TcpStream> {
    let mut outcome = Err(io::ErrorKind::NotFound.into());
    for address in address.parts().to_socket_addrs()? {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, time));
    }
    outcome
}

/// Waits for a connection to a listener that does not block, unless the player `has_exited`.
pub(crate) fn accept(
    listener: &TcpListener,
    watch: &mut Stopwatch,
    interrupt: &Interrupt,
    mut has_exited: impl FnMut() -> bool,
) -> Result<TcpStream, Halt> {
    loop {
        wait_for(&[listener.into()], watch.slice_ms());
        watch.count_slice(Instant::now(), false);
        match listener.accept() {
            Ok((stream, _)) => return Ok(stream),
            Err(_) if interrupt.is_raised() => return Err(Halt::Interrupted),
            Err(_) if watch.has_run_out() || has_exited() => {
                return Err(Fault::new(End::Crash, "it did not connect").into());
            }
            Err(_) => {}
        }
    }
}
