//! `kado gpcc` against a test host, over pipes and real sockets.

mod archive;
mod faults;
mod games;
mod host;
mod manual;
mod process;
