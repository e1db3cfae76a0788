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
mod draft;
mod format;
mod graph;
mod growth;
mod key;
mod openings;
mod plan;
mod record;
mod searcher;
#[cfg(test)]
mod synthetic;
mod verify;

pub use book::{Book, BookMove, Evidence};
pub use format::OpenError;
pub use verify::{Census, Fault};

#[doc(hidden)]
pub use {
    draft::{Draft, MergeError},
    growth::{Growth, Progress},
    openings::{Balance, OpeningsError, balanced_openings},
    plan::{Aim, Shard},
    searcher::{Findings, Searcher, SearcherFault},
};
