//! Limits, the sharing of a move's effort, and stopping.

pub mod budget;
pub mod clock;
pub mod effort;
