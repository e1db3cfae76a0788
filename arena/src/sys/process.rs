//! Engines as child processes.

use std::collections::VecDeque;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::os::{Channel, Exit, ProcessTree};

/// How much of the end of standard error is kept, in bytes.
const STDERR_TAIL: usize = 2000;
/// How long the end of standard error may take to arrive once the processes are gone.
const STDERR_WAIT: Duration = Duration::from_millis(500);

/// A running engine. Dropping it ends the engine and all that it started.
#[derive(Debug)]
pub(crate) struct Process {
    tree: ProcessTree,
    /// Yields the end of standard error when that closes, which is when the whole tree is gone.
    closing: Receiver<String>,
    stderr: Option<String>,
    status: Option<ExitStatus>,
    cpu_reported: Duration,
}

/// What an engine leaves behind.
#[derive(Debug)]
pub(crate) struct Remains {
    /// How it ended, if it did so by itself.
    pub exit: Option<Exit>,
    pub stderr: String,
}

impl Process {
    /// Starts `words`, in the folder and environment that `prepare` sets. With `piped`, also gives
    /// a channel to the engine's input and output.
    pub fn spawn(
        words: &[String],
        piped: bool,
        prepare: impl FnOnce(&mut Command),
    ) -> io::Result<(Self, Option<Channel>)> {
        let stdio = || if piped { Stdio::piped() } else { Stdio::null() };
        let (stderr, stderr_input) = io::pipe()?;
        let (sender, closing) = mpsc::channel();
        thread::Builder::new().name("stderr".into()).spawn(move || sender.send(tail(stderr)))?;

        let (tree, pipes) = ProcessTree::spawn(words, |command| {
            prepare(command);
            command.stdin(stdio()).stdout(stdio()).stderr(stderr_input);
        })?;
        let process =
            Self { tree, closing, stderr: None, status: None, cpu_reported: Duration::ZERO };
        let channel = pipes.map(|(output, input)| Channel::pipes(output, input)).transpose()?;
        Ok((process, channel))
    }

    /// The CPU time of the engine and its descendants since the last call.
    pub fn take_cpu_time(&mut self) -> Option<Duration> {
        let total = self.tree.cpu_time()?.max(self.cpu_reported);
        Some(total.saturating_sub(std::mem::replace(&mut self.cpu_reported, total)))
    }

    /// Whether the engine has exited, or does within `time`.
    pub fn exits_within(&mut self, time: Duration) -> bool {
        if self.stderr.is_none() {
            self.stderr = match self.closing.recv_timeout(time) {
                Err(RecvTimeoutError::Timeout) => None,
                closed => Some(closed.unwrap_or_default()),
            };
        }
        self.stderr.is_some()
    }

    /// Ends the engine, unless it exits within `patience`.
    pub fn end(mut self, patience: Duration) -> Remains {
        let by_itself = self.exits_within(patience);
        self.stop();
        self.exits_within(STDERR_WAIT);
        let exit = self.status.filter(|_| by_itself).map(Exit::from);
        Remains { exit, stderr: self.stderr.take().unwrap_or_default() }
    }

    fn stop(&mut self) {
        if self.status.is_none() {
            self.status = self.tree.end();
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// Reads to the end, so that the engine never waits on a full pipe, and keeps the last of it.
fn tail(mut stderr: impl Read) -> String {
    let (mut kept, mut buffer) = (VecDeque::new(), [0; 16_384]);
    loop {
        match stderr.read(&mut buffer) {
            Ok(count @ 1..) => kept.extend(&buffer[count.saturating_sub(STDERR_TAIL)..count]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return String::from_utf8_lossy(kept.make_contiguous()).trim().to_owned(),
        }
        kept.drain(..kept.len().saturating_sub(STDERR_TAIL));
    }
}
