//! `kado book merge`.

use std::path::PathBuf;

use anyhow::Context;
use kado_book::{Book, Merger};

use super::file::{open, open_draft};
use crate::common::destination::{Destination, Kind};
use crate::common::output;

/// Join books, such as the shards of one build, with the same result in any order
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  kado book merge part-*.book --out my.book")]
pub struct Merge {
    /// The books to join
    #[arg(value_name = "BOOK", required = true)]
    books: Vec<PathBuf>,

    /// The book to write, which may be one of them
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Merge {
    pub fn run(self) -> anyhow::Result<()> {
        let destination = Destination::claim(&self.out, Kind::Book)?;
        let mut merger = Merger::new(open(self.books.first().map(AsRef::as_ref))?.rules());
        for path in &self.books {
            merger.add(open_draft(path)?).with_context(|| path.display().to_string())?;
        }
        let book = Book::from_draft(&merger.finish());
        destination.save(book.as_bytes())?;
        let (name, positions, rules) = (self.out.display(), book.len(), book.rules());
        output::line(format_args!("{name}: {positions} positions ({rules} rules)"))
    }
}
