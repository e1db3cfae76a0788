//! Reading books.

use std::path::Path;

use anyhow::Context;
use kado_book::{Book, Draft};

use crate::common::input;

/// The book at `path`, or else the built-in one.
pub fn open(path: Option<&Path>) -> anyhow::Result<Book> {
    let Some(path) = path else { return Ok(Book::builtin()) };
    Book::from_bytes(&input::bytes(path)?).with_context(|| path.display().to_string())
}

/// The book at `path`, ready to be changed.
pub fn open_draft(path: &Path) -> anyhow::Result<Draft> {
    open(Some(path))?.to_draft().with_context(|| format!("{} is unsound", path.display()))
}
