//! An analysis as text, while it runs and at its end.

use std::time::{Duration, Instant};

use kado_engine::{Analysis, Line, Ownership};
use kado_rules::{Cell, Position, Side, codes};

use super::Answer;
use crate::commands::study::terminal::{self, signed};
use crate::common::output;

/// The most moves shown while the search runs, so that a screen can take them back.
const LIVE_LINES: usize = 12;
/// A screen is redrawn no more often than this.
const REDRAW: Duration = Duration::from_millis(50);
/// The moves of a line that fit in 80 columns. JSON has them all.
const SHOWN_MOVES: usize = 9;
/// The ownership from which a cell is drawn as one side's.
const LIKELY: f32 = 0.4;
const INCOMPLETE: &str =
    "The list is incomplete: the limit came before every move was examined, and one may be better.";

/// Shows the search as it grows: in place on a screen, and otherwise by a line each time that the
/// nodes have doubled.
pub struct Live {
    is_screen: bool,
    /// The rows of the screen that the next table replaces.
    rows: usize,
    drawn_at: Option<Instant>,
    nodes: u64,
}

impl Live {
    pub fn new() -> Self {
        Self { is_screen: terminal::is_screen(), rows: 0, drawn_at: None, nodes: 0 }
    }

    pub fn update(&mut self, analysis: &Analysis) -> anyhow::Result<()> {
        let Some(best) = analysis.lines.first() else { return Ok(()) };
        if !self.is_screen && analysis.nodes / 2 >= self.nodes {
            self.nodes = analysis.nodes.max(1);
            output::line(format_args!("depth {:>2}: {}", analysis.depth, row(best)))?;
        } else if self.is_screen
            && (best.proven || self.drawn_at.is_none_or(|at| at.elapsed() >= REDRAW))
        {
            // Wrapping is off meanwhile, so that the rows can be counted.
            let (erase, table) = (self.erase(), table(analysis, LIVE_LINES));
            (self.rows, self.drawn_at) = (table.lines().count(), Some(Instant::now()));
            output::line(format_args!("{erase}\x1b[?7l{table}\x1b[?7h"))?;
        }
        Ok(())
    }

    pub fn finish(self, position: &Position, answer: &Answer) -> anyhow::Result<()> {
        let Answer { analysis, ownership } = answer;
        if !analysis.lines.is_empty() {
            output::line(self.erase() + &table(analysis, usize::MAX))?;
        }
        if !analysis.complete {
            output::line(INCOMPLETE)?;
        }
        ownership.iter().try_for_each(|ownership| output::line(map(position, ownership)))
    }

    fn erase(&self) -> String {
        if self.rows == 0 { String::new() } else { format!("\x1b[{}F\x1b[J", self.rows) }
    }
}

fn table(analysis: &Analysis, most: usize) -> String {
    let heading = format!(
        "after depth {} and {} nodes:\nmove      margin           win  line",
        analysis.depth, analysis.nodes
    );
    let rows = analysis.lines.iter().take(most).map(row);
    std::iter::once(heading).chain(rows).collect::<Vec<_>>().join("\n")
}

/// A move with its piece, its margin, what stands behind that, its chance of a win, and its line.
fn row(line: &Line) -> String {
    let source = match line {
        Line { proven: true, .. } => "proven",
        Line { from_book: true, .. } => "book",
        _ => "",
    };
    let piece = line.mv.placement().map_or("", |placement| placement.piece().name());
    let margin = signed(line.margin, line.proven);
    // Only a proof makes a result certain.
    let doubt = if line.proven { 0.0 } else { 1.0 };
    let win = (100.0 * line.chances.win).clamp(doubt, 100.0 - doubt);
    let (shown, rest) = line.line.split_at(line.line.len().min(SHOWN_MOVES));
    let (shown, more) = (codes(shown).join(" "), if rest.is_empty() { "" } else { " …" });
    format!("{} {piece:<2}   {margin:>6}  {source:<6}  {win:>3.0}%  {shown}{more}", line.mv)
}

/// The board, with a small letter on each empty cell that one side is likely to cover.
fn map(position: &Position, ownership: &Ownership) -> String {
    let mark = |cell: Cell| match ownership.at(cell) {
        _ if position.squares(Side::First).contains(cell) => " X",
        _ if position.squares(Side::Second).contains(cell) => " O",
        LIKELY.. => " x",
        share if share <= -LIKELY => " o",
        _ => " .",
    };
    let row = |y| {
        let marks: String = (1..=Cell::SPAN).filter_map(|x| Cell::new(x, y)).map(mark).collect();
        format!("{y:x} {marks}")
    };
    let rows = (1..=Cell::SPAN).map(row).collect::<Vec<_>>().join("\n");
    format!(
        "\n   1 2 3 4 5 6 7 8 9 a b c d e\n{rows}\n\
         In the end, x is likely to be the first side's and o the second's."
    )
}
