//! The process between the referee and an engine.
//!
//! A referee that is killed outright cannot clean up, and a process group does not hold a
//! descendant that starts a session of its own. A supervisor outlives the referee, and adopts
//! such descendants.

use std::fs::File;
use std::os::unix::process::parent_id;
use std::process::Command;
use std::time::Duration;
use std::{env, io, thread};

use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, wait, waitpid};
use nix::unistd::{Pid, dup2_stdin, dup2_stdout};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::procfs;
use crate::Error;

/// Holds the engine's words, as JSON. As arguments they would show each engine twice in `ps`.
pub(super) const WORDS_VARIABLE: &str = "KADO_SUPERVISE";
const REFEREE_CHECK: Duration = Duration::from_millis(50);

/// Runs one engine for the process `referee`, and gives its exit status as a shell would.
pub fn supervise(referee: u32) -> Result<u8, Error> {
    let words = env::var(WORDS_VARIABLE).ok().and_then(|words| serde_json::from_str(&words).ok());
    let words: Vec<String> = words.unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        return Err(Error::BadEntrant("only a referee calls this command".into()));
    };
    let mut signals =
        Signals::new([SIGCHLD, SIGHUP, SIGINT, SIGTERM]).map_err(Error::system("catch signals"))?;
    let orphaned = signals.handle();
    let watch = move || {
        while parent_id() == referee {
            thread::sleep(REFEREE_CHECK);
        }
        orphaned.close();
    };
    thread::Builder::new().spawn(watch).map_err(Error::system("start a thread"))?;

    let engine = start(program, arguments).map_err(Error::file("run", program.as_ref()))?;
    let mut child_events = signals.forever().take_while(|&signal| signal == SIGCHLD);
    let status = child_events.find_map(|_| reap(engine));
    if status.is_none() {
        let _ = kill(engine, Signal::SIGKILL);
    }
    end_descendants();
    if parent_id() != referee {
        // The referee's last step, for systems that hide descendants. It ends this process too.
        let _ = killpg(Pid::this(), Signal::SIGKILL);
    }
    Ok(status.unwrap_or(128 + SIGTERM as u8))
}

fn start(program: &str, arguments: &[String]) -> io::Result<Pid> {
    let nothing = File::options().read(true).write(true).open("/dev/null")?;
    let mut command = Command::new(program);
    command.args(arguments).env_remove(WORDS_VARIABLE);
    #[cfg(target_os = "linux")]
    bind_to_this_process(&mut command)?;
    let engine = command.spawn()?;
    // Held open here, the pipes would hide that the engine has closed them.
    dup2_stdin(&nothing)?;
    dup2_stdout(&nothing)?;
    Ok(Pid::from_raw(engine.id() as i32))
}

/// Makes orphaned descendants children of this process, and the engine die if this process does.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn bind_to_this_process(command: &mut Command) -> io::Result<()> {
    use std::os::unix::process::CommandExt;

    use nix::sys::prctl;

    prctl::set_child_subreaper(true)?;
    // SAFETY: between fork and exec the closure makes one system call, and neither locks nor
    // allocates.
    unsafe { command.pre_exec(|| Ok(prctl::set_pdeathsig(Signal::SIGKILL)?)) };
    Ok(())
}

/// Collects the children that have exited, and gives the engine's status if it is among them.
fn reap(engine: Pid) -> Option<u8> {
    loop {
        match waitpid(None, Some(WaitPidFlag::WNOHANG)).ok()? {
            WaitStatus::StillAlive => return None,
            WaitStatus::Exited(pid, code) if pid == engine => return Some(code as u8),
            WaitStatus::Signaled(pid, signal, _) if pid == engine => {
                return Some(128 + signal as u8);
            }
            _ => {}
        }
    }
}

/// Each death hands the next generation to this process, until none is left.
fn end_descendants() {
    loop {
        let children = procfs::children(Pid::this()).unwrap_or_default();
        let killed = children.iter().filter(|&&child| kill(child, Signal::SIGKILL).is_ok());
        if killed.count() == 0 || wait().is_err() {
            return;
        }
    }
}
