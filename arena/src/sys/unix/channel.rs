//! Pipes and sockets as non-blocking descriptors, waited for with `poll`.

use std::fs::File;
use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::process::{ChildStdin, ChildStdout};

use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, poll};
use nix::sys::socket::{Shutdown, shutdown};

/// Bytes in both directions. A read or a write that would wait fails with `WouldBlock`.
#[derive(Debug)]
pub(crate) struct Channel {
    incoming: File,
    outgoing: Outgoing,
}

#[derive(Debug)]
enum Outgoing {
    Pipe(File),
    ClosedPipe,
    /// `incoming` serves both directions.
    Socket,
}

/// Something to wait for: bytes on a channel, or a client at a listener.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Source<'a>(BorrowedFd<'a>);

impl Channel {
    pub fn pipes(incoming: ChildStdout, outgoing: ChildStdin) -> io::Result<Self> {
        let (incoming, outgoing) = (OwnedFd::from(incoming), OwnedFd::from(outgoing));
        for pipe in [&incoming, &outgoing] {
            fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
        }
        Ok(Self { incoming: incoming.into(), outgoing: Outgoing::Pipe(outgoing.into()) })
    }

    pub fn socket(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        Ok(Self { incoming: OwnedFd::from(stream).into(), outgoing: Outgoing::Socket })
    }

    pub fn is_socket(&self) -> bool {
        matches!(self.outgoing, Outgoing::Socket)
    }

    /// Gives 0 once the other end has closed.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.incoming.read(buffer)
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match &mut self.outgoing {
            Outgoing::Pipe(pipe) => pipe.write_all(bytes),
            Outgoing::ClosedPipe => Err(io::ErrorKind::BrokenPipe.into()),
            Outgoing::Socket => self.incoming.write_all(bytes),
        }
    }

    /// Ends the other side's input, while its output can still be read.
    pub fn finish_writing(&mut self) {
        if self.is_socket() {
            // This fails only if the connection has already gone.
            let _ = shutdown(self.incoming.as_raw_fd(), Shutdown::Write);
        } else {
            self.outgoing = Outgoing::ClosedPipe;
        }
    }

    pub fn source(&self) -> Source<'_> {
        Source(self.incoming.as_fd())
    }
}

impl<'a> From<&'a TcpListener> for Source<'a> {
    fn from(listener: &'a TcpListener) -> Self {
        Self(listener.as_fd())
    }
}

/// Waits until one of `sources` can be read, or for `ms` milliseconds, and says which can.
pub(crate) fn wait_for(sources: &[Source<'_>], ms: u8) -> Vec<bool> {
    let mut polled: Vec<_> =
        sources.iter().map(|it| PollFd::new(it.0, PollFlags::POLLIN)).collect();
    // A signal only ends the wait early, and every caller looks again.
    let _ = poll(&mut polled, ms);
    polled.iter().map(|source| source.any().unwrap_or(true)).collect()
}
