//! The opening book of Kado: its file, look-up, and growth through a searcher that it is handed.

mod book;
mod format;
mod key;
mod record;

pub use book::{Book, BookMove, Evidence};
pub use format::OpenError;
