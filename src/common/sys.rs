//! What differs by operating system.

#[cfg(unix)]
pub use unix::StopSignals;
#[cfg(windows)]
pub use windows::StopSignals;

#[cfg(unix)]
mod unix {
    use std::io;

    use nix::sys::signal::Signal::{self, SIGINT, SIGTERM, SIGXFSZ};
    use tokio::signal::unix::{self, SignalKind};

    /// The signals that ask a program to stop.
    pub struct StopSignals {
        interrupt: unix::Signal,
        terminate: unix::Signal,
    }

    impl StopSignals {
        /// Catches them for the rest of the program. It needs a tokio runtime.
        pub fn catch() -> io::Result<Self> {
            let catch = |signal: Signal| unix::signal(SignalKind::from_raw(signal as i32));
            // Once this is caught, a file over its size limit fails the write, as a full disk does.
            drop(catch(SIGXFSZ)?);
            Ok(Self { interrupt: catch(SIGINT)?, terminate: catch(SIGTERM)? })
        }

        /// The number of the next one.
        pub async fn next(&mut self) -> i32 {
            tokio::select! {
                _ = self.interrupt.recv() => SIGINT as i32,
                _ = self.terminate.recv() => SIGTERM as i32,
            }
        }
    }
}

#[cfg(windows)]
mod windows {
    use std::io;

    use tokio::signal::windows::{self, CtrlBreak, CtrlC, CtrlClose, CtrlShutdown};

    const SIGINT: i32 = 2;
    const SIGTERM: i32 = 15;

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
