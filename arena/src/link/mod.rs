//! Bytes to and from one player, over pipes or a socket, never blocking past a limit.

mod stopwatch;
mod tcp;
mod transcript;

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::net::TcpStream;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::thread;
use std::time::{Duration, Instant};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};

pub(crate) use stopwatch::Stopwatch;
pub(crate) use tcp::{accept, connect};
pub(crate) use transcript::Transcript;

use crate::Interrupt;
use crate::fault::{Fault, Halt};
use crate::results::End;

/// The most bytes that one answer may take, with any blank lines around it.
const MAX_ANSWER: usize = 64 * 1024;
/// The time over which a split message is spread: long enough for its bytes to be read apart.
const SPLIT_TIME: Duration = Duration::from_millis(50);

/// How `check` watches and stresses a link.
#[derive(Clone, Debug, Default)]
pub(crate) struct Probe {
    pub transcript: Transcript,
    /// Whether every message is sent a byte at a time.
    pub split: bool,
}

#[derive(Debug)]
pub(crate) struct Link {
    incoming: File,
    /// A socket has only `incoming`, for both directions.
    outgoing: Option<File>,
    interrupt: Interrupt,
    pub probe: Option<Probe>,
}

impl Link {
    pub fn pipes(incoming: OwnedFd, outgoing: OwnedFd, interrupt: Interrupt) -> io::Result<Self> {
        for pipe in [&incoming, &outgoing] {
            fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        }
        Ok(Self {
            incoming: incoming.into(),
            outgoing: Some(outgoing.into()),
            interrupt,
            probe: None,
        })
    }

    pub fn socket(stream: TcpStream, interrupt: Interrupt) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        stream.set_nodelay(true)?;
        Ok(Self { incoming: OwnedFd::from(stream).into(), outgoing: None, interrupt, probe: None })
    }

    pub fn is_socket(&self) -> bool {
        self.outgoing.is_none()
    }

    pub fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    /// Messages are far smaller than any buffer, so only a player who never reads can fill one.
    pub fn send(&mut self, message: &str) -> Result<(), Fault> {
        let mut outgoing = self.outgoing.as_ref().unwrap_or(&self.incoming);
        if let Some(probe) = &self.probe {
            probe.transcript.sent(message.as_bytes());
        }
        let written = if self.probe.as_ref().is_some_and(|probe| probe.split) {
            message.bytes().try_for_each(|byte| {
                thread::sleep(SPLIT_TIME / message.len() as u32);
                outgoing.write_all(&[byte])
            })
        } else {
            outgoing.write_all(message.as_bytes())
        };
        written.map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => Fault::illegal("it does not read what it is sent"),
            _ => self.closed("input"),
        })
    }

    /// Hands what arrives to `read` until that gives an answer. It is first called with no bytes,
    /// for an answer that came early. A player is late only if, with its time used up, there is
    /// nothing more to read.
    pub fn receive<T>(
        &mut self,
        watch: &mut Stopwatch,
        mut read: impl FnMut(&[u8]) -> Result<Option<T>, Fault>,
    ) -> Result<T, Halt> {
        let (mut buffer, mut count, mut total) = ([0; 1024], 0, 0);
        watch.resume(Instant::now());
        loop {
            if self.interrupt.is_raised() {
                return Err(Halt::Interrupted);
            }
            if let Some(answer) = read(&buffer[..count])? {
                return Ok(answer);
            }
            if total > MAX_ANSWER {
                return Err(Fault::illegal("it flooded its output: 64 KiB and no answer").into());
            }
            wait_for(&[self.as_fd()], watch.slice_ms());
            let now = Instant::now();
            count = self.read_now(&mut buffer)?;
            total += count;
            watch.look(now, count > 0);
            if count == 0 && watch.has_run_out() {
                return Err(Fault::new(End::Time, "no whole answer came in time").into());
            }
        }
    }

    /// Reads what has arrived, which may be nothing.
    pub fn read_now(&mut self, buffer: &mut [u8]) -> Result<usize, Fault> {
        match self.incoming.read(buffer) {
            Ok(count @ 1..) => {
                if let Some(probe) = &self.probe {
                    probe.transcript.received(&buffer[..count]);
                }
                Ok(count)
            }
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
            {
                Ok(0)
            }
            _ => Err(self.closed("output")),
        }
    }

    fn closed(&self, pipe: &str) -> Fault {
        let what = if self.is_socket() { "connection" } else { pipe };
        Fault::new(End::Crash, format!("it closed its {what}"))
    }
}

impl AsFd for Link {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.incoming.as_fd()
    }
}

impl Drop for Link {
    /// Closing a socket with bytes unread resets it, and the player may lose the last message.
    fn drop(&mut self) {
        if self.is_socket() {
            let _ = self.incoming.read(&mut [0; 1024]);
        }
    }
}

/// Waits until one of `sources` can be read, or for `ms` milliseconds, and says which can.
pub(crate) fn wait_for(sources: &[BorrowedFd<'_>], ms: u8) -> Vec<bool> {
    let mut polled: Vec<_> = sources.iter().map(|&fd| PollFd::new(fd, PollFlags::POLLIN)).collect();
    // A signal only ends the wait early, and every caller looks again.
    let _ = poll(&mut polled, ms);
    polled.iter().map(|source| source.any().unwrap_or(true)).collect()
}
