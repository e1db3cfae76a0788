//! Standard output and error, without the panic that `println!` has for a closed pipe or a full disk.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Context;
use serde::Serialize;

/// Writes `text` and a line end.
pub fn line(text: impl Display) -> anyhow::Result<()> {
    bytes(format!("{text}\n").as_bytes())
}

/// Writes `value` as JSON on one line.
pub fn json(value: &impl Serialize) -> anyhow::Result<()> {
    line(serde_json::to_string(value)?)
}

/// Writes `bytes` at once.
pub fn bytes(bytes: &[u8]) -> anyhow::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(bytes).and_then(|()| stdout.flush()).context("cannot write to standard output")
}

/// Tells the user something on standard error, which may be closed.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr(), "kado: {text}");
}
