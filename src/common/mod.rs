//! What several commands share.

pub mod logging;
pub mod output;
pub mod position;
pub mod thinking;

use std::fmt;

/// An error in how the program was called that the argument parser cannot see: exit status 2.
#[derive(Debug)]
pub struct WrongCall(pub String);

impl fmt::Display for WrongCall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for WrongCall {}
