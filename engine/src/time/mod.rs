//! Time management: the limits on a move, how search and solver share them, and stopping.

mod budget;
mod effort;
mod limits;

pub use budget::{Budget, Stop};
pub(crate) use effort::Effort;
pub use limits::{Clock, Limits};
