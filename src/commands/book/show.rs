//! `kado book show`.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use kado_book::{Book, BookMove};
use kado_engine::repertoire::{self, Extent};
use kado_rules::record::{Node, Record, Tag};
use kado_rules::{Game, Side, codes};
use kado_view::Diagram;
use serde_json::json;

use super::file::open;
use crate::common::destination::{Destination, Kind};
use crate::common::output;
use crate::common::position::PositionArgs;

/// The moves that are listed as text, unless --top says otherwise.
const LISTED: usize = 12;

/// Draw a position, with the book's moves, their values and their main lines
///
/// Of a move and its mirror image, only one is listed.
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:
  kado book show
  kado book show --moves 66t0 --book my.book
  kado book show --moves 65u0 --sgf repertoire.blksgf --side second --top 5 --plies 8")]
pub struct Show {
    #[command(flatten)]
    position: PositionArgs,

    /// A book file, instead of the built-in book
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,

    /// List only the best N moves [default: 12, or all with --json or --sgf]
    #[arg(long, value_name = "N")]
    top: Option<usize>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Write the book's lines from the position as a .blksgf tree, instead of listing its moves
    #[arg(long, value_name = "FILE", conflicts_with = "json")]
    sgf: Option<PathBuf>,

    /// End the tree's lines after N plies from the position
    #[arg(long, value_name = "N", requires = "sgf")]
    plies: Option<usize>,

    /// Make the tree a repertoire for this side, which gets only its best move
    #[arg(long, requires = "sgf")]
    side: Option<Owner>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Owner {
    First,
    Second,
}

impl Show {
    pub fn run(self) -> anyhow::Result<()> {
        let book = open(self.book.as_deref())?;
        let game = self.position.game()?;
        if let Some(path) = &self.sgf {
            self.write_tree(&book, game, path)
        } else if self.json {
            output::json(&as_json(&book, &game, self.top.unwrap_or(usize::MAX)))
        } else {
            output::line(Diagram::of(&game))?;
            output::line(as_text(&book, &game, self.top.unwrap_or(LISTED)))
        }
    }

    fn write_tree(&self, book: &Book, game: Game, path: &Path) -> anyhow::Result<()> {
        let destination = Destination::open(path, Kind::Sgf)?.apart_from(self.position.path())?;
        let position = game.position();
        ensure!(book.evidence(position).is_some(), "the position is not in the book");
        let extent = Extent {
            moves: self.top.unwrap_or(usize::MAX),
            plies: self.plies.unwrap_or(usize::MAX),
            owner: self.side.map(|owner| Side::BOTH[owner as usize]),
        };
        let mut tree = repertoire::tree(book, position, extent);
        for &mv in game.moves().iter().rev() {
            let mut node = Node::new(mv);
            node.children = tree;
            tree = vec![node];
        }
        let mut record = Record::new(game);
        record.tags.insert(Tag::Title, "Lines from Kado's opening book".into());
        record.set_tree(tree)?;
        destination.save(record.to_sgf())
    }
}

fn as_json(book: &Book, game: &Game, top: usize) -> serde_json::Value {
    let position = game.position();
    let describe = |known: &BookMove| {
        json!({
            "move": known.mv.to_string(),
            "mirror": repertoire::mirror_image(position, known.mv).map(|image| image.to_string()),
            "margin": known.margin,
            "practical": known.practical,
            "played": known.played,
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
        "moves": repertoire::distinct_moves(book, position).iter().take(top).map(describe).collect::<Vec<_>>(),
    })
}

fn as_text(book: &Book, game: &Game, top: usize) -> String {
    let (position, size) = (game.position(), book.len());
    let Some(evidence) = book.evidence(position) else {
        return format!("\nThis is not among the book's {size} positions.");
    };
    let moves = repertoire::distinct_moves(book, position);
    let mut lines = vec![
        format!("\nOne of the book's {size} positions, searched with {} nodes.", evidence.effort),
        format!("{} nodes stand behind its value.\n", evidence.total_effort),
        "move     mirror  margin  practical  played  value       line".to_owned(),
    ];
    lines.extend(moves.iter().take(top).map(|known| {
        let BookMove { mv, margin, practical, played, proven, explored, line, .. } = known;
        let source = match (proven, explored) {
            (true, _) => "proven",
            (false, true) => "backed up",
            (false, false) => "unexplored",
        };
        let piece = mv.placement().map_or("", |placement| placement.piece().name());
        let image =
            repertoire::mirror_image(position, *mv).map_or(String::new(), |it| it.to_string());
        format!(
            "{mv} {piece:<2}  {image:<6}  {margin:+6.2}  {practical:+9.2}  {played:6}  {source:10}  {}",
            codes(line).join(" ")
        )
    }));
    if moves.len() > top {
        lines.push(format!("and {} more", moves.len() - top));
    }
    lines.join("\n")
}
