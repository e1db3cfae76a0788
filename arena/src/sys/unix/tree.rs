//! The referee's hold on an engine and its descendants.
//!
//! The referee never starts an engine itself. It starts a [supervisor](super::supervise), which
//! starts the engine and ends every descendant when the engine exits, when it is told to, or when
//! the referee dies.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::Duration;
use std::{env, fmt, io};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

use super::{procfs, supervisor};
use crate::sys::SUPERVISE_COMMAND;

/// An engine and all that it starts.
#[derive(Debug)]
pub(crate) struct ProcessTree {
    supervisor: Child,
}

/// How an engine ended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Exit {
    Status(i32),
    Signal(Signal),
}

impl ProcessTree {
    /// Also gives the engine's output and input, if `prepare` asks for pipes.
    pub fn spawn(
        words: &[String],
        prepare: impl FnOnce(&mut Command),
    ) -> io::Result<(Self, Option<(ChildStdout, ChildStdin)>)> {
        // This link still leads to the running program after its file has been replaced.
        let this_program =
            if cfg!(target_os = "linux") { "/proc/self/exe".into() } else { env::current_exe()? };
        let mut command = Command::new(this_program);
        prepare(&mut command);
        let mut supervisor = command
            .arg0("kado")
            .args([SUPERVISE_COMMAND, &process::id().to_string()])
            .env(supervisor::WORDS_VARIABLE, serde_json::to_string(words)?)
            // In a group of its own, the terminal's Ctrl-C does not reach the engine.
            .process_group(0)
            .spawn()?;
        let pipes = supervisor.stdout.take().zip(supervisor.stdin.take());
        Ok((Self { supervisor }, pipes))
    }

    /// The user and system time of the whole tree so far, where the system tells it.
    pub fn cpu_time(&self) -> Option<Duration> {
        procfs::cpu_time_below(self.pid())
    }

    /// Ends whatever still runs, and gives the engine's status.
    pub fn end(&mut self) -> Option<ExitStatus> {
        // Signals fail only for processes that are gone, which is the aim.
        let _ = kill(self.pid(), Signal::SIGTERM);
        let _ = kill(self.pid(), Signal::SIGCONT);
        let status = self.supervisor.wait().ok();
        // Finds something only if the supervisor was killed, or the system hides its descendants.
        let _ = killpg(self.pid(), Signal::SIGKILL);
        status
    }

    fn pid(&self) -> Pid {
        Pid::from_raw(self.supervisor.id() as i32)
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
    /// A supervisor, like a shell, reports a death by signal as 128 more than the signal.
    fn from(status: ExitStatus) -> Self {
        let code = status.code().unwrap_or_default();
        let signal = Signal::try_from(status.signal().unwrap_or(code - 128));
        signal.map_or(Self::Status(code), Self::Signal)
    }
}
