//! Where the study commands write: a terminal, a pipe or a file.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use kado_rules::BySide;
use kado_rules::record::Record;
use kado_view::Diagram;

use crate::common::output;

/// Whether standard output is a terminal that takes escape codes.
pub fn is_screen() -> bool {
    io::stdout().is_terminal() && env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// The position that `record` has reached, in colour if that is welcome.
pub fn diagram(record: &Record) -> Diagram<'_> {
    let colour = is_screen() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    Diagram::of(&record.game).names(BySide::from_fn(|side| record.player(side))).colour(colour)
}

/// Replaces the file whole or not at all. `-` is standard output.
pub fn save(path: &Path, text: &str) -> anyhow::Result<()> {
    if path == "-" {
        return output::line(text.strip_suffix('\n').unwrap_or(text));
    }
    let write = || {
        // A device or a pipe must be written to, and a link followed, not replaced.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return std::fs::write(path, text);
        }
        let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
        file.write_all(text.as_bytes())?;
        file.commit()
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
