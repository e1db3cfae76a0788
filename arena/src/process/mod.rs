//! Engines as child processes.
//!
//! The referee never starts an engine itself. It starts a [keeper](keep), which starts the engine
//! and ends every descendant when the engine exits, when it is told to, or when the referee dies.

mod keeper;
mod tree;

use std::collections::VecDeque;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{env, fmt, thread};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

pub use keeper::{KEEP_COMMAND, keep};

/// How much of the end of standard error is kept, in bytes.
const STDERR_TAIL: usize = 2000;
/// How long the end of standard error may take to arrive once the keeper is gone.
const STDERR_WAIT: Duration = Duration::from_millis(500);

/// A running engine. Dropping it ends the engine and all that it started.
#[derive(Debug)]
pub(crate) struct Process {
    keeper: Child,
    /// Yields the end of standard error when that closes, which is when the keeper exits.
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

#[derive(Clone, Copy, Debug)]
pub(crate) enum Exit {
    Status(i32),
    Signal(Signal),
}

impl Process {
    /// Starts `words`, in the folder and environment that `prepare` sets. With `piped`, also gives
    /// the engine's output and input.
    pub fn spawn(
        words: &[String],
        piped: bool,
        prepare: impl FnOnce(&mut Command),
    ) -> io::Result<(Self, Option<(OwnedFd, OwnedFd)>)> {
        // This link still leads to the running program after its file has been replaced.
        let this_program =
            if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
        let stdio = || if piped { Stdio::piped() } else { Stdio::null() };
        let (stderr, stderr_input) = io::pipe()?;
        let (sender, closing) = mpsc::channel();
        thread::Builder::new().name("stderr".into()).spawn(move || sender.send(tail(stderr)))?;

        let mut command = Command::new(this_program);
        prepare(&mut command);
        let mut keeper = command
            .arg0("kado")
            .args([KEEP_COMMAND, &process::id().to_string()])
            .env(keeper::WORDS_VARIABLE, serde_json::to_string(words)?)
            // In a group of its own, the terminal's Ctrl-C does not reach the engine.
            .process_group(0)
            .stdin(stdio())
            .stdout(stdio())
            .stderr(stderr_input)
            .spawn()?;
        let ends = keeper.stdout.take().map(OwnedFd::from).zip(keeper.stdin.take().map(Into::into));
        let process =
            Self { keeper, closing, stderr: None, status: None, cpu_reported: Duration::ZERO };
        Ok((process, ends))
    }

    /// The CPU time of the engine and its descendants since the last call.
    pub fn take_cpu_time(&mut self) -> Option<Duration> {
        let total = tree::cpu_time_below(self.pid())?.max(self.cpu_reported);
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

    /// Signals fail only for processes that are gone, which is the aim.
    fn stop(&mut self) {
        if self.status.is_none() {
            let _ = kill(self.pid(), Signal::SIGTERM);
            let _ = kill(self.pid(), Signal::SIGCONT);
            self.status = self.keeper.wait().ok();
            // Finds something only if the keeper was killed, or the system hides its descendants.
            let _ = killpg(self.pid(), Signal::SIGKILL);
        }
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.keeper.id() as i32)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Exit {
    /// Whether it came of a signal that people and schedulers stop programs with.
    pub fn was_asked_for(self) -> bool {
        use Signal::{SIGHUP, SIGINT, SIGKILL, SIGTERM};
        matches!(self, Self::Signal(SIGHUP | SIGINT | SIGKILL | SIGTERM))
    }
}

impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Status(code) => write!(f, "it exited with status {code}"),
            Self::Signal(signal) => write!(f, "it was killed by {signal}"),
        }
    }
}

impl From<ExitStatus> for Exit {
    /// A keeper, like a shell, reports a death by signal as 128 more than the signal.
    fn from(status: ExitStatus) -> Self {
        let code = status.code().unwrap_or_default();
        let signal = Signal::try_from(status.signal().unwrap_or(code - 128));
        signal.map_or(Self::Status(code), Self::Signal)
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
