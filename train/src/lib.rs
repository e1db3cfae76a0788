//! Self-play and fitting for the network of Kado, a Blokus Duo engine.
//!
//! This is the inside of `kado train` and `kado tune`, and has no stable interface of its own.

#![doc(hidden)]

mod duel;
mod folder;
mod games;
mod model;
mod parallel;
mod rounds;
mod samples;
mod self_play;
mod spsa;

pub use duel::{Contestant, duel};
pub use folder::TrainError;
pub use rounds::{Event, Plan, RoundReport, Training};
pub use spsa::Spsa;
