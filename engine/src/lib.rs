//! A Blokus Duo engine: an opening book, then a search on a neural network, then an exact solver.
//!
//! It is a plain blocking library, with its book and its network inside.
//!
//! ```
//! use kado_engine::{Engine, Limits, Options};
//! use kado_rules::{Game, Rules, Start};
//!
//! let mut engine = Engine::new(Options::default());
//! let limits = Limits { nodes: Some(1000), ..Limits::default() };
//! let mut game = Game::new(Rules::Official, Start::TopLeft);
//! while !game.position().is_finished() {
//!     let choice = engine.best_move(game.position(), &limits);
//!     game.play(choice.mv)?;
//! }
//! # Ok::<(), kado_rules::IllegalMove>(())
//! ```

mod engine;
mod hash;
mod play;
mod score;
pub mod solver;
mod time;

// The trainer's view of the engine's insides, which has no stable interface.
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod features;
#[cfg(not(feature = "train"))]
mod features;
#[cfg(feature = "train")]
#[doc(hidden)]
pub mod network;
#[cfg(not(feature = "train"))]
mod network;
#[doc(hidden)]
pub mod search;

pub use engine::{Engine, Options};
pub use kado_book::Book;
pub use network::Network;
pub use network::file::NetworkError;
pub use play::{Analysis, Choice, Level, Line, Request, Stage, review};
#[doc(hidden)]
pub use play::{BookSearcher, SparringPartner};
#[doc(hidden)]
pub use score::Score;
pub use time::{Budget, Clock, Limits, Stop};
