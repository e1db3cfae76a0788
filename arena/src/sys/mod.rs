//! All that differs by operating system: polling, process control and CPU times.
//!
//! Each system's folder gives the same names, and [`Process`] is written once on top of them.

mod process;
#[cfg(unix)]
mod unix;

#[cfg(unix)]
use unix as os;

pub use os::supervise;
pub(crate) use os::{
    Channel, Exit, Source, allow_open_files, is_executable, lengthen_queue, split_command, wait_for,
};
pub(crate) use process::Process;

/// The hidden command under which the program must call [`supervise`], with the argument that
/// follows.
pub const SUPERVISE_COMMAND: &str = "supervise";
