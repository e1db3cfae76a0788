//! A two-way stream of bytes that notes when each arrives.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::arrival::{Arrival, READ_SIZE};
use super::stdio;
use crate::MAX_LINE;

/// How long a TCP peer may leave its buffers full before it is given up on.
const WRITE_TIME: Duration = Duration::from_secs(10);

#[derive(Debug)]
enum Wire {
    Stdio(mpsc::Receiver<Arrival>),
    Tcp { stream: TcpStream, idle_time: Duration },
}

/// One peer. A failure to read counts as the peer closing.
#[derive(Debug)]
pub(crate) struct Link {
    wire: Wire,
    /// What was read while the player thought.
    backlog: VecDeque<Arrival>,
    backlog_bytes: usize,
    closed: bool,
    opened_at: Instant,
}

impl Link {
    fn new(wire: Wire) -> Self {
        Self {
            wire,
            backlog: VecDeque::new(),
            backlog_bytes: 0,
            closed: false,
            opened_at: Instant::now(),
        }
    }

    pub(super) fn stdio() -> io::Result<Self> {
        Ok(Self::new(Wire::Stdio(stdio::read_in_background()?)))
    }

    /// Standard output, with no input.
    pub fn stdout() -> Self {
        Self::new(Wire::Stdio(mpsc::channel(1).1))
    }

    pub(super) fn tcp(stream: TcpStream, idle_time: Duration) -> Self {
        Self::new(Wire::Tcp { stream, idle_time })
    }

    pub fn opened_at(&self) -> Instant {
        self.opened_at
    }

    pub fn is_stdio(&self) -> bool {
        matches!(self.wire, Wire::Stdio(_))
    }

    /// Whether a TCP peer is known to have closed.
    pub fn has_hung_up(&self) -> bool {
        self.closed && !self.is_stdio()
    }

    /// Whether the peer is on this machine.
    pub fn is_local(&self) -> bool {
        match &self.wire {
            Wire::Stdio(_) => true,
            Wire::Tcp { stream, .. } => {
                stream.peer_addr().is_ok_and(|peer| peer.ip().to_canonical().is_loopback())
            }
        }
    }

    /// The next bytes, or `None` once the peer has closed or been silent for too long.
    pub async fn read(&mut self) -> Option<Arrival> {
        if let Some(arrival) = self.backlog.pop_front() {
            self.backlog_bytes -= arrival.bytes.len();
            return Some(arrival);
        }
        let Wire::Tcp { idle_time, .. } = self.wire else { return self.receive().await };
        timeout(idle_time, self.receive()).await.unwrap_or_else(|_| {
            tracing::warn!("dropping a client that has been silent for {idle_time:?}");
            self.closed = true;
            None
        })
    }

    /// Reads on, keeping everything for [`Link::read`], until the peer closes or `urgent` says so.
    /// That is called once with no bytes, and then with each arrival. Cancelling loses nothing.
    pub async fn watch(&mut self, mut urgent: impl FnMut(&[u8]) -> bool) {
        if urgent(&[]) || self.backlog.iter().any(|arrival| urgent(&arrival.bytes)) {
            return;
        }
        while self.backlog_bytes <= MAX_LINE {
            let Some(arrival) = self.receive().await else { return };
            let is_urgent = urgent(&arrival.bytes);
            self.backlog_bytes += arrival.bytes.len();
            self.backlog.push_back(arrival);
            if is_urgent {
                return;
            }
        }
        // A peer that is this far ahead can wait until its bytes are wanted.
        std::future::pending::<()>().await;
    }

    async fn receive(&mut self) -> Option<Arrival> {
        let arrival = match &mut self.wire {
            _ if self.closed => None,
            Wire::Stdio(arrivals) => arrivals.recv().await,
            Wire::Tcp { stream, .. } => {
                let mut buffer = Vec::with_capacity(READ_SIZE);
                let read = stream.read_buf(&mut buffer).await;
                let count = read.inspect_err(|error| tracing::warn!("lost the peer: {error}"));
                count.ok().filter(|&count| count > 0).map(|_| Arrival::now(&buffer))
            }
        };
        self.closed = arrival.is_none();
        arrival
    }

    /// Sends `text` at once.
    pub async fn write(&mut self, text: &str) -> io::Result<()> {
        match &mut self.wire {
            Wire::Stdio(_) => stdio::write(text.as_bytes())?,
            Wire::Tcp { stream, .. } => {
                timeout(WRITE_TIME, stream.write_all(text.as_bytes())).await??;
            }
        }
        tracing::debug!("sent {text:?}");
        Ok(())
    }
}
