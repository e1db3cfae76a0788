//! Sockets that do not block, and pipes made to look like them.
//!
//! Windows can poll only sockets, and a child's pipes always block, so each pipe gets a thread.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::os::windows::io::{AsSocket, BorrowedSocket};
use std::process::{ChildStdin, ChildStdout};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender, TrySendError};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

/// How many reads or writes may queue for a pipe. A whole game's messages fit.
const QUEUE: usize = 256;

/// Bytes in both directions. A read or a write that would wait fails with `WouldBlock`.
#[derive(Debug)]
pub(crate) enum Channel {
    Socket(TcpStream),
    Pipes { incoming: Inbox, outgoing: Option<SyncSender<Vec<u8>>> },
}

/// What a pipe's thread has read.
#[derive(Debug)]
pub(crate) struct Inbox {
    arrivals: Receiver<Vec<u8>>,
    unread: RefCell<VecDeque<u8>>,
}

/// Something to wait for: bytes on a channel, or a client at a listener.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Source<'a> {
    Socket(BorrowedSocket<'a>),
    Pipe(&'a Inbox),
}

impl Channel {
    pub fn pipes(mut output: ChildStdout, mut input: ChildStdin) -> io::Result<Self> {
        let (arrived, arrivals) = mpsc::sync_channel(QUEUE);
        thread::Builder::new().name("stdout".into()).spawn(move || {
            let mut buffer = [0; 1024];
            while let Ok(count @ 1..) = output.read(&mut buffer)
                && arrived.send(buffer[..count].to_vec()).is_ok()
            {}
        })?;
        let (outgoing, unsent) = mpsc::sync_channel::<Vec<u8>>(QUEUE);
        thread::Builder::new()
            .name("stdin".into())
            .spawn(move || unsent.iter().try_for_each(|bytes| input.write_all(&bytes)))?;
        let incoming = Inbox { arrivals, unread: RefCell::default() };
        Ok(Self::Pipes { incoming, outgoing: Some(outgoing) })
    }

    pub fn socket(stream: TcpStream) -> io::Result<Self> {
        stream.set_nonblocking(true)?;
        Ok(Self::Socket(stream))
    }

    pub fn is_socket(&self) -> bool {
        matches!(self, Self::Socket(_))
    }

    /// Gives 0 once the other end has closed.
    pub fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Socket(stream) => stream.read(buffer),
            Self::Pipes { incoming, .. } => {
                if !incoming.is_ready_within(Duration::ZERO) {
                    return Err(ErrorKind::WouldBlock.into());
                }
                incoming.unread.get_mut().read(buffer)
            }
        }
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Self::Socket(stream) => stream.write_all(bytes),
            Self::Pipes { outgoing, .. } => {
                match outgoing.as_ref().map(|queue| queue.try_send(bytes.to_vec())) {
                    Some(Ok(())) => Ok(()),
                    Some(Err(TrySendError::Full(_))) => Err(ErrorKind::WouldBlock.into()),
                    _ => Err(ErrorKind::BrokenPipe.into()),
                }
            }
        }
    }

    /// Lets the other end see its input close, while reading goes on.
    pub fn finish_writing(&mut self) {
        match self {
            // It fails only if the other end has gone.
            Self::Socket(stream) => drop(stream.shutdown(Shutdown::Write)),
            Self::Pipes { outgoing, .. } => *outgoing = None,
        }
    }

    pub fn source(&self) -> Source<'_> {
        match self {
            Self::Socket(stream) => Source::Socket(stream.as_socket()),
            Self::Pipes { incoming, .. } => Source::Pipe(incoming),
        }
    }
}

impl Inbox {
    /// Whether there are bytes to read or the pipe has closed, now or within `time`.
    fn is_ready_within(&self, time: Duration) -> bool {
        let mut unread = self.unread.borrow_mut();
        if !unread.is_empty() {
            return true;
        }
        self.arrivals.recv_timeout(time).map(|bytes| unread.extend(bytes))
            != Err(RecvTimeoutError::Timeout)
    }
}

impl<'a> From<&'a TcpListener> for Source<'a> {
    fn from(listener: &'a TcpListener) -> Self {
        Self::Socket(listener.as_socket())
    }
}

/// Waits until one of `sources` can be read, or for `ms` milliseconds, and says which can. A pipe
/// ends the wait early only if it is the only source.
pub(crate) fn wait_for(sources: &[Source<'_>], ms: u8) -> Vec<bool> {
    let time = Duration::from_millis(ms.into());
    if let [Source::Pipe(inbox)] = sources {
        return vec![inbox.is_ready_within(time)];
    }
    let sockets = sources.iter().filter_map(|source| match source {
        Source::Socket(socket) => Some(PollFd::new(socket, PollFlags::IN)),
        Source::Pipe(_) => None,
    });
    let mut polled: Vec<_> = sockets.collect();
    // Polling fails at once if there is no socket.
    if poll(&mut polled, Timespec::try_from(time).ok().as_ref()).is_err() {
        thread::sleep(time);
    }
    let mut news = polled.iter().map(|socket| !socket.revents().is_empty());
    let is_ready = |source: &Source<'_>| match source {
        Source::Socket(_) => news.next() == Some(true),
        Source::Pipe(inbox) => inbox.is_ready_within(Duration::ZERO),
    };
    sources.iter().map(is_ready).collect()
}
