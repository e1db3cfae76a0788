//! What the study commands read from and write to: a terminal, a pipe or a file.

use std::env;
use std::io::{self, BufRead, IsTerminal, Read};

use kado_rules::BySide;
use kado_rules::record::{Fault, MAX_LINE_BYTES, Record};
use kado_view::Diagram;

use crate::common::sys;

/// Whether standard output is a terminal that takes escape codes.
pub fn is_screen() -> bool {
    io::stdout().is_terminal()
        && env::var_os("TERM").is_none_or(|term| term != "dumb")
        && sys::enable_escape_codes()
}

/// The position that `record` has reached, in colour if that is welcome.
pub fn diagram(record: &Record) -> Diagram<'_> {
    let colour = is_screen() && env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    Diagram::of(&record.game).names(BySide::from_fn(|side| record.player(side))).colour(colour)
}

/// A margin with its sign, in whole squares if it is exact.
pub fn signed(margin: f32, proven: bool) -> String {
    format!("{:+.*}", usize::from(!proven), tenths(margin))
}

/// A margin to a tenth of a square, for output.
pub fn tenths(margin: f32) -> f64 {
    // Adding zero turns a negative zero into a plain one.
    (f64::from(margin) * 10.0).round() / 10.0 + 0.0
}

/// The next line, if the input has not ended. One that is too long is an error.
pub fn read_line(input: &mut impl BufRead) -> anyhow::Result<Option<String>> {
    let mut line = Vec::new();
    let length = input.take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)?;
    anyhow::ensure!(length <= MAX_LINE_BYTES, Fault::LineTooLong);
    let text = String::from_utf8_lossy(&line);
    Ok((length > 0).then(|| text.trim_start_matches('\u{feff}').trim().to_owned()))
}
