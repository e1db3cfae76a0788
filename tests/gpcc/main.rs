//! `kado gpcc` against a test host, over pipes and real sockets.

mod archive;
mod faults;
#[cfg(unix)]
mod full_streams;
mod games;
mod host;
mod manual;
mod process;
