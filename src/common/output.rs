//! Output to streams and files, without the panic that `println!` has for a closed pipe or a full disk.

use std::fmt::Display;
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;
use atomic_write_file::AtomicWriteFile;
use serde::Serialize;

/// Writes `text` and a line end.
pub fn line(text: impl Display) -> anyhow::Result<()> {
    writeln!(io::stdout().lock(), "{text}").context("cannot write to standard output")
}

/// Writes `value` as JSON on one line.
pub fn json(value: &impl Serialize) -> anyhow::Result<()> {
    line(serde_json::to_string(value)?)
}

/// Replaces the file whole or not at all. `-` is standard output.
pub fn save(path: &Path, text: &str) -> anyhow::Result<()> {
    if path == "-" {
        return line(text.strip_suffix('\n').unwrap_or(text));
    }
    let write = || {
        // A device or a pipe must be written to, and a link followed, not replaced.
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return std::fs::write(path, text);
        }
        replace(path.canonicalize().as_deref().unwrap_or(path), text.as_bytes())
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Replaces the file in one step, so that a kill leaves the old one or the new.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(bytes)?;
    file.commit()
}

/// Tells the user something on standard error, which may be closed.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "kado: {text}");
}
