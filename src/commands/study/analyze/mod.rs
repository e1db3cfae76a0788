//! `kado analyze`.

mod batch;

use std::num::NonZeroUsize;

use kado_engine::{Analysis, Line, Stop};
use kado_rules::Position;
use kado_view::Diagram;
use serde_json::{Value, json};

use super::terminal::{self, codes, signed, tenths};
use crate::common::output;
use crate::common::position::PositionArgs;
use crate::common::thinking::ThinkingArgs;

/// The most moves shown while the search runs, so that a screen can take them back.
const LIVE_LINES: usize = 12;
/// The moves of a line that fit in 80 columns. JSON has them all.
const SHOWN_MOVES: usize = 11;
const INCOMPLETE: &str = "\nThe list is incomplete: the limit came before every move was examined, and one may be better.";

/// Give the best moves, with their margins in squares and their lines
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kado analyze --moves \"65u0 a9u0\" --top 5 --move-time 5s
  kado analyze game.blksgf --ply 20 --json
  kado analyze --batch positions.txt --nodes 100000 > labels.jsonl")]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,

    /// How many moves to give
    #[arg(long, value_name = "N", default_value = "3")]
    top: NonZeroUsize,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Read a position a line, from POSITION or standard input, and print a JSON line for each.
    /// --threads positions are analysed at once [default: one for each core]
    #[arg(long, conflicts_with_all = ["moves", "game", "ply"])]
    batch: bool,

    #[command(flatten)]
    thinking: ThinkingArgs,
}

impl Args {
    pub fn run(self) -> anyhow::Result<()> {
        if self.batch {
            return batch::run(&self);
        }
        let position = *self.position.game()?.position();
        let (mut engine, limits) = (self.thinking.engine()?, self.thinking.limits());
        let (top, stop) = (self.top.get(), Stop::new());
        if self.json {
            let analysis = engine.analyze(&position, top, &limits, &stop, |_| {});
            return output::json(&to_json(&position, &analysis));
        }
        let status = Diagram::new(&position).status();
        output::line(format_args!("{status} ({} rules)", position.rules()))?;
        let mut live = Live { is_screen: terminal::is_screen(), rows: 0, depth: None };
        let analysis = engine.analyze(&position, top, &limits, &stop, |analysis| {
            if live.update(analysis).is_err() {
                // Nobody is reading. The last write reports it.
                stop.stop();
            }
        });
        if analysis.lines.is_empty() {
            return Ok(());
        }
        let caveat = if analysis.complete { "" } else { INCOMPLETE };
        output::line(live.erase() + &table(&analysis, usize::MAX) + caveat)
    }
}

/// Shows the search as it deepens: in place on a screen, and otherwise a line for each depth.
struct Live {
    is_screen: bool,
    rows: usize,
    depth: Option<u32>,
}

impl Live {
    fn update(&mut self, analysis: &Analysis) -> anyhow::Result<()> {
        let Some(best) = analysis.lines.first() else { return Ok(()) };
        if self.is_screen {
            // Wrapping is off meanwhile, so that the rows can be counted.
            let (erase, table) = (self.erase(), table(analysis, LIVE_LINES));
            self.rows = table.lines().count();
            output::line(format_args!("{erase}\x1b[?7l{table}\x1b[?7h"))
        } else if self.depth.replace(analysis.depth) == Some(analysis.depth) {
            Ok(())
        } else {
            output::line(format_args!("depth {:>2}: {}", analysis.depth, row(best)))
        }
    }

    fn erase(&self) -> String {
        if self.rows == 0 { String::new() } else { format!("\x1b[{}F\x1b[J", self.rows) }
    }
}

fn table(analysis: &Analysis, most: usize) -> String {
    let heading = format!(
        "after depth {} and {} nodes:\nmove  margin          line",
        analysis.depth, analysis.nodes
    );
    let rows = analysis.lines.iter().take(most).map(row);
    std::iter::once(heading).chain(rows).collect::<Vec<_>>().join("\n")
}

/// A move, its margin, what stands behind that, and its line.
fn row(line: &Line) -> String {
    let source = match line {
        Line { proven: true, .. } => "proven",
        Line { from_book: true, .. } => "book",
        _ => "",
    };
    let margin = signed(line.margin, line.proven);
    let (shown, rest) = line.line.split_at(line.line.len().min(SHOWN_MOVES));
    let more = if rest.is_empty() { "" } else { " …" };
    format!("{}  {margin:>6}  {source:<6}  {}{more}", line.mv, codes(shown).join(" "))
}

fn to_json(position: &Position, analysis: &Analysis) -> Value {
    let describe = |line: &Line| {
        json!({
            "move": line.mv.to_string(),
            "margin": if line.proven { json!(line.margin as i32) } else { json!(tenths(line.margin)) },
            "proven": line.proven,
            "book": line.from_book,
            "line": codes(&line.line),
        })
    };
    json!({
        "rules": position.rules().name(),
        "to_move": (!position.is_finished()).then(|| position.to_move().to_string()),
        "moves": analysis.lines.iter().map(describe).collect::<Vec<_>>(),
        "complete": analysis.complete,
        "depth": analysis.depth,
        "nodes": analysis.nodes,
    })
}
