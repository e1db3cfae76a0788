//! What several commands share.

pub mod destination;
pub mod input;
pub mod logging;
pub mod memory;
pub mod output;
pub mod position;
pub mod signals;
pub mod sys;
pub mod thinking;

use std::num::NonZeroUsize;
use std::{fmt, thread};

/// How many threads the machine runs at once.
pub fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// An error in how the program was called that the argument parser cannot see: exit status 2.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl fmt::Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}
