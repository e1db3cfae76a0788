//! Playing and studying a game: book, then search, then solver.

pub mod analysis;
pub mod choice;
pub mod level;
pub mod mirror;
