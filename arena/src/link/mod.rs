//! Bytes to and from one player, over pipes or a socket, never blocking past a limit.

mod stopwatch;
mod tcp;
mod transcript;

use std::io::{self, ErrorKind};
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

pub(crate) use stopwatch::Stopwatch;
pub(crate) use tcp::{accept, connect};
pub(crate) use transcript::{Message, Speaker, Transcript};

use crate::Interrupt;
use crate::fault::{Fault, Halt};
use crate::results::End;
use crate::sys::{Channel, Source, wait_for};

/// The most bytes that one answer may take, with any blank lines around it.
const MAX_ANSWER: usize = 64 * 1024;
/// The time over which a split message is spread: long enough for its bytes to be read apart.
const SPLIT_TIME: Duration = Duration::from_millis(50);

/// How a link is watched and, in a check, stressed.
#[derive(Clone, Debug, Default)]
pub(crate) struct Probe {
    pub transcript: Transcript,
    /// Whether every message is sent a byte at a time.
    pub split: bool,
}

#[derive(Debug)]
pub(crate) struct Link {
    channel: Channel,
    interrupt: Interrupt,
    pub probe: Probe,
}

impl Link {
    pub fn new(channel: Channel, interrupt: Interrupt) -> Self {
        Self { channel, interrupt, probe: Probe::default() }
    }

    pub fn socket(stream: TcpStream, interrupt: Interrupt) -> io::Result<Self> {
        stream.set_nodelay(true)?;
        Ok(Self::new(Channel::socket(stream)?, interrupt))
    }

    pub fn is_socket(&self) -> bool {
        self.channel.is_socket()
    }

    pub fn source(&self) -> Source<'_> {
        self.channel.source()
    }

    pub fn interrupt(&self) -> &Interrupt {
        &self.interrupt
    }

    /// Messages are far smaller than any buffer, so only a player who never reads can fill one.
    pub fn send(&mut self, message: &str) -> Result<(), Fault> {
        let written = if self.probe.split {
            message.bytes().try_for_each(|byte| {
                thread::sleep(SPLIT_TIME / message.len() as u32);
                self.channel.write_all(&[byte])
            })
        } else {
            self.channel.write_all(message.as_bytes())
        };
        self.probe.transcript.add(Speaker::Referee, message.as_bytes(), Instant::now());
        written.map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => Fault::illegal("it does not read what it is sent"),
            _ => self.closed("input"),
        })
    }

    /// Lets the player see the end of its input. What it sends can still be read.
    pub fn finish_writing(&mut self) {
        self.channel.finish_writing();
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
            wait_for(&[self.source()], watch.slice_ms());
            let now = Instant::now();
            count = self.read_now(&mut buffer)?;
            total += count;
            watch.count_slice(now, count > 0);
            if count == 0 && watch.has_run_out() {
                return Err(Fault::new(End::Time, "no whole answer came in time").into());
            }
        }
    }

    /// Reads what has arrived, which may be nothing.
    pub fn read_now(&mut self, buffer: &mut [u8]) -> Result<usize, Fault> {
        match self.channel.read(buffer) {
            Ok(count @ 1..) => {
                self.probe.transcript.add(Speaker::Program, &buffer[..count], Instant::now());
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

impl Drop for Link {
    /// Closing a socket with bytes unread resets it, and the player may lose the last message.
    fn drop(&mut self) {
        if self.is_socket() {
            let _ = self.channel.read(&mut [0; 1024]);
        }
    }
}
