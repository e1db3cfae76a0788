//! `kado book show`.

use std::path::PathBuf;

use kado_book::{Book, BookMove};
use kado_rules::{Game, Move};
use kado_view::Diagram;
use serde_json::json;

use super::file::open;
use crate::common::output;
use crate::common::position::PositionArgs;

/// The moves that are listed as text, unless --top says otherwise.
const LISTED: usize = 12;

/// Draw a position, with the book's moves, their values and their main lines
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  kado book show\n  kado book show --moves 66t0 --book my.book")]
pub struct Show {
    #[command(flatten)]
    position: PositionArgs,

    /// A book file, instead of the built-in book
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,

    /// List only the best N moves [default: 12, or all with --json]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

impl Show {
    pub fn run(self) -> anyhow::Result<()> {
        let book = open(self.book.as_deref())?;
        let game = self.position.game()?;
        if self.json {
            output::json(&as_json(&book, &game, self.top.unwrap_or(usize::MAX)))
        } else {
            output::line(Diagram::of(&game))?;
            output::line(as_text(&book, &game, self.top.unwrap_or(LISTED)))
        }
    }
}

fn codes(line: &[Move]) -> Vec<String> {
    line.iter().map(Move::to_string).collect()
}

fn as_json(book: &Book, game: &Game, top: usize) -> serde_json::Value {
    let position = game.position();
    let describe = |known: &BookMove| {
        json!({
            "move": known.mv.to_string(),
            "margin": known.margin,
            "proven": known.proven,
            "explored": known.explored,
            "line": codes(&known.line),
        })
    };
    let evidence = book.evidence(position);
    json!({
        "positions": book.len(),
        "rules": position.rules().name(),
        "nodes": evidence.map(|evidence| evidence.effort),
        "total_nodes": evidence.map(|evidence| evidence.total_effort),
        "moves": book.moves(position).iter().take(top).map(describe).collect::<Vec<_>>(),
    })
}

fn as_text(book: &Book, game: &Game, top: usize) -> String {
    let (position, size) = (game.position(), book.len());
    let Some(evidence) = book.evidence(position) else {
        return format!("\nThis is not among the book's {size} positions.");
    };
    let moves = book.moves(position);
    let mut lines = vec![
        format!("\nOne of the book's {size} positions, searched with {} nodes.", evidence.effort),
        format!("{} nodes stand behind its value.\n", evidence.total_effort),
        "move  margin  value       line".to_owned(),
    ];
    lines.extend(moves.iter().take(top).map(|known| {
        let BookMove { mv, margin, proven, explored, line, .. } = known;
        let source = match (proven, explored) {
            (true, _) => "proven",
            (false, true) => "backed up",
            (false, false) => "unexplored",
        };
        format!("{mv}  {margin:+6.2}  {source:10}  {}", codes(line).join(" "))
    }));
    if moves.len() > top {
        lines.push(format!("and {} more", moves.len() - top));
    }
    lines.join("\n")
}
