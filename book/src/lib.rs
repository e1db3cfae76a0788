//! The opening book of Kado: its file, look-up, and growth through a searcher that it is handed.
//!
//! ```
//! use kado_book::Book;
//! use kado_rules::{Position, Rules, Start};
//!
//! let position = Position::new(Rules::Official, Start::BottomRight);
//! for known in Book::builtin().moves(&position) {
//!     assert!(position.check(known.mv).is_ok());
//!     assert_eq!(known.line[0], known.mv);
//! }
//! ```

mod book;
mod builder;
mod draft;
mod fault;
mod format;
mod graph;
mod key;
mod merge;
pub mod mirror;
mod openings;
mod options;
mod plan;
mod practical;
mod record;
mod searcher;
#[cfg(test)]
mod synthetic;
mod verify;
mod walk;

pub use book::{Book, BookMove, Evidence};
pub use fault::Fault;
pub use format::OpenError;
pub use verify::Census;

pub use {
    builder::{Builder, Progress},
    draft::Draft,
    merge::{MergeError, Merger},
    openings::{Balance, OpeningsError, balanced_openings},
    options::{BuildOptions, Renew},
    searcher::{Opponent, SearchResult, Searcher, SearcherFault},
};
