//! `kado book verify`.

use std::path::PathBuf;

use anyhow::bail;
use kado_book::{Book, Census};
use kado_rules::{Position, Start};

use super::file::open;
use crate::common::output;

/// The most faults that are listed.
const LISTED: usize = 20;

/// Check a book's checksum, its moves and its backed-up values, and say what it holds
#[derive(Debug, clap::Args)]
#[command(after_help = "Example:\n  kado book verify my.book")]
pub struct Verify {
    /// The book [default: the built-in one]
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,

    /// The same, as other commands take it
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    book: Option<PathBuf>,
}

impl Verify {
    pub fn run(self) -> anyhow::Result<()> {
        let path = self.file.or(self.book);
        let book = open(path.as_deref())?;
        let name = path.map_or("the built-in book".into(), |path| path.display().to_string());
        match book.verify() {
            Ok(census) => {
                output::line(format_args!("{name} is sound\n{}", summary(&book, &census)))
            }
            Err(faults) => {
                faults.iter().take(LISTED).try_for_each(output::line)?;
                bail!("{name} is unsound in {} of its positions, first {}", faults.len(), faults[0])
            }
        }
    }
}

fn summary(book: &Book, census: &Census) -> String {
    let empty = Position::new(book.rules(), Start::TopLeft);
    let first_moves = book.moves(&empty);
    let answered = first_moves.iter().filter(|first| first.explored).count();
    let main_line = first_moves.first().map_or(0, |best| best.line.len());
    let by_ply: Vec<String> = census.positions_by_ply.iter().map(usize::to_string).collect();
    let rows = [
        ("rules", book.rules().to_string()),
        ("positions", book.len().to_string()),
        ("  after 0, 1, 2, … plies", by_ply.join(" ")),
        ("  proven", census.proven.to_string()),
        ("  from an older network", census.outdated.to_string()),
        ("fewest nodes in a search", census.least_effort.to_string()),
        ("first moves answered", format!("{answered} of {}", empty.placements().len())),
        ("plies in the main line", main_line.to_string()),
    ];
    rows.map(|(label, value)| format!("{label:26}{value}")).join("\n")
}
