//! Fitting a network to games.
//!
//! The forward pass is the engine's own, in integers, so the network that plays is the one that was
//! fitted. The gradients are written by hand, which lets the large products run in 8 bits too.

mod layer;
mod model;
mod optimiser;
mod parameter;
mod policy;
mod product;
mod replay;
mod second_look;
mod value;

pub use model::{Losses, Model, Schedule};
pub use replay::Replay;
