//! A Blokus Duo engine: an opening book, then alpha-beta search, then an exact solver.
//!
//! It is a plain blocking library, with its book and its network inside.
//!
//! ```
//! use std::time::Instant;
//!
//! use kado_engine::{Engine, Limits, Options, Stop};
//! use kado_rules::{Game, Rules, Start};
//!
//! let mut engine = Engine::new(Options::default());
//! let limits = Limits { nodes: Some(1000), ..Limits::default() };
//! let mut game = Game::new(Rules::Official, Start::TopLeft);
//! while !game.position().is_finished() {
//!     let choice = engine.choose(game.position(), &limits, Instant::now(), &Stop::new());
//!     game.play(choice.mv)?;
//! }
//! # Ok::<(), kado_rules::IllegalMove>(())
//! ```

mod analysis;
mod appraiser;
mod budget;
mod choice;
mod clock;
mod effort;
mod engine;
mod flood;
mod key;
mod level;
mod lines;
mod mirror;
mod score;
mod shortlists;
pub mod solver;

#[doc(hidden)]
pub mod network;
#[doc(hidden)]
pub mod search;
#[doc(hidden)]
pub mod survey;

pub use analysis::{Analysis, Line};
pub use budget::{Budget, Stop};
pub use choice::{Choice, Stage};
pub use clock::{Clock, Limits};
pub use engine::{Engine, Options};
pub use kado_book::Book;
pub use level::Level;
pub use network::Network;
pub use network::file::NetworkError;
#[doc(hidden)]
pub use score::Score;
#[doc(hidden)]
pub use search::Rated;
