//! What differs by operating system.

#[cfg(unix)]
pub use unix::{StopSignals, address_space_limit, share_one_heap};
#[cfg(windows)]
pub use windows::{StopSignals, address_space_limit, share_one_heap};

#[cfg(unix)]
mod unix {
    use std::io;

    use nix::libc;
    use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
    use nix::sys::signal::Signal::{self, SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
    use tokio::signal::unix::{self, SignalKind};

    /// The signals that ask a program to stop.
    pub struct StopSignals {
        interrupt: unix::Signal,
        terminate: unix::Signal,
        /// `None` under `nohup`.
        hangup: Option<unix::Signal>,
    }

    impl StopSignals {
        /// Catches them for the rest of the program. It needs a tokio runtime.
        pub fn catch() -> io::Result<Self> {
            let catch = |signal: Signal| unix::signal(SignalKind::from_raw(signal as i32));
            // Once this is caught, a file over its size limit fails the write, as a full disk does.
            drop(catch(SIGXFSZ)?);
            let hangup = (!is_ignored(SIGHUP)).then(|| catch(SIGHUP)).transpose()?;
            Ok(Self { interrupt: catch(SIGINT)?, terminate: catch(SIGTERM)?, hangup })
        }

        /// The number of the next one.
        pub async fn next(&mut self) -> i32 {
            tokio::select! {
                _ = self.interrupt.recv() => SIGINT as i32,
                _ = self.terminate.recv() => SIGTERM as i32,
                Some(()) = async { self.hangup.as_mut()?.recv().await } => SIGHUP as i32,
            }
        }
    }

    #[allow(unsafe_code, reason = "no safe call reads a signal's action")]
    fn is_ignored(signal: Signal) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal as i32, std::ptr::null(), &raw mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }

    /// `ulimit -v`, in bytes.
    #[allow(clippy::useless_conversion, reason = "a limit has 32 bits on some systems")]
    pub fn address_space_limit() -> Option<u64> {
        let (soft, _) = getrlimit(Resource::RLIMIT_AS).ok()?;
        (soft != RLIM_INFINITY).then(|| soft.into())
    }

    /// Stops glibc from reserving 64 MiB of address space for the heap of each thread.
    #[allow(unsafe_code, reason = "no safe call sets this")]
    pub fn share_one_heap() {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: it takes two numbers, and only changes how later allocations are made.
        unsafe {
            libc::mallopt(libc::M_ARENA_MAX, 1);
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::io;

    use tokio::signal::windows::{self, CtrlBreak, CtrlC, CtrlClose, CtrlShutdown};

    const SIGINT: i32 = 2;
    const SIGTERM: i32 = 15;

    /// Windows has no `ulimit -v`.
    pub const fn address_space_limit() -> Option<u64> {
        None
    }

    /// Only glibc needs this.
    pub const fn share_one_heap() {}

    /// The console's events that ask a program to stop.
    pub struct StopSignals(CtrlC, CtrlBreak, CtrlClose, CtrlShutdown);

    impl StopSignals {
        /// Catches them for the rest of the program. It needs a tokio runtime.
        pub fn catch() -> io::Result<Self> {
            Ok(Self(
                windows::ctrl_c()?,
                windows::ctrl_break()?,
                windows::ctrl_close()?,
                windows::ctrl_shutdown()?,
            ))
        }

        /// The number that Unix gives the signal most like the next event.
        pub async fn next(&mut self) -> i32 {
            tokio::select! {
                _ = self.0.recv() => SIGINT,
                _ = self.1.recv() => SIGINT,
                _ = self.2.recv() => SIGTERM,
                _ = self.3.recv() => SIGTERM,
            }
        }
    }
}
