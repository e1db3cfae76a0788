//! The rules of Blokus Duo: cells, pieces, positions, move generation and notations.
//!
//! ```
//! use kado_rules::{Game, Rules, Start};
//!
//! let mut game = Game::new(Rules::Official, Start::TopLeft);
//! assert_eq!(game.position().placements().len(), 414);
//! game.play("56t2".parse()?)?;
//! assert!(game.play("11a0".parse()?).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default feature `record` adds the readers and writers of game records.

mod cell;
mod cell_set;
mod game;
mod layout;
mod legality;
mod movegen;
mod notation;
mod perft;
mod piece;
mod placement;
mod position;
mod rule_set;
mod side;
mod symmetry;
mod unique;
mod variant;

#[cfg(feature = "record")]
pub mod record;
pub mod shape;
pub mod simd;
pub mod stencil;

pub use cell::Cell;
pub use cell_set::{CellSet, Cells};
pub use game::Game;
pub use layout::{Flaw, FlawKind, Layout, LayoutError};
pub use legality::IllegalMove;
pub use movegen::Placements;
pub use notation::{NotationError, codes};
pub use perft::perft;
pub use piece::{Hand, Piece, Pieces};
pub use placement::{Move, Placement};
pub use position::{Position, Start};
pub use rule_set::{Rules, UnknownRules};
pub use side::{BySide, Side};
pub use symmetry::Symmetry;
pub use unique::{TooManyPositions, unique_positions};
pub use variant::Variant;
