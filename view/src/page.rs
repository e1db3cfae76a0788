//! What a web page needs to draw games.
//!
//! With [`embedded`] in its head, a page shows a game to step through by writing
//! `<kado-replay moves="65u0 a9u0" first="Ada" second="Bob" rules="gpcc"></kado-replay>`.
//! The attributes may be changed later.

use kado_rules::shape::Shape;
use kado_rules::{CellSet, Hand};

/// The look of the board, the graph and `<kado-replay>`.
pub const STYLE: &str = include_str!("../assets/board.css");

/// A JavaScript module that exports the board and the graph, and defines `<kado-replay>`.
pub fn script() -> String {
    let outline = |piece| {
        let offsets = Shape::upright(piece).offsets().map(<[i8; 2]>::from);
        format!("{piece}: {:?}", &offsets[..piece.size().into()])
    };
    let outlines: Vec<String> = Hand::FULL.iter().map(outline).collect();
    format!("const OUTLINES = {{{}}};\n{}", outlines.join(", "), include_str!("../assets/board.js"))
}

/// The style and the script as elements, for a page that is one file.
pub fn embedded() -> String {
    format!("<style>\n{STYLE}</style>\n<script type=\"module\">\n{}</script>\n", script())
}

/// Cells as the script takes them: `16 y + x` for each.
pub fn cell_numbers(cells: CellSet) -> Vec<usize> {
    cells.iter().map(kado_rules::Cell::index).collect()
}

/// `text` for an element or a quoted attribute of HTML or XML.
pub fn escape(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            // XML has no way to write these.
            '\0'..='\t' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(' '),
            _ => escaped.push(c),
        }
    }
    escaped
}
