//! Blokus Duo tournaments: referee, match server, statistics and reports.
//!
//! [`stats`] is the library's interface. The rest serves the `kado` program, whose commands and
//! result folders are the stable way to use it.

pub mod stats;
