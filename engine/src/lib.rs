//! A Blokus Duo engine: opening book, alpha-beta search and an exact solver.

mod budget;
pub mod solver;

pub use budget::{Budget, Stop};
