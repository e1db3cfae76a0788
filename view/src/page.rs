//! What a web page needs to draw games.
//!
//! A [`document`] shows a game to step through with
//! `<kado-replay moves="65u0 a9u0" first="Ada" second="Bob" rules="gpcc"></kado-replay>`.
//! The attributes may be changed later.

use kado_rules::CellSet;
use maud::{DOCTYPE, Markup, PreEscaped, html};

const STYLE: &str = include_str!("../assets/board.css");
const BOARD: &str = include_str!("../assets/board.js");
const GRAPH: &str = include_str!("../assets/graph.js");

/// The names and the texts of the files that draw the board and the graph, for a page to link.
pub const FILES: &[(&str, &str)] =
    &[("board.css", STYLE), ("board.js", BOARD), ("graph.js", GRAPH)];

/// A page that is one file, in which `body` may use `<kado-replay>` and `<kado-review>`.
///
/// `style` and the module `script` are the page's own. They are not escaped, so they must hold no
/// text of a user's.
pub fn document(title: &str, style: &str, script: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                (embedded())
                style { (PreEscaped(style)) }
                script type="module" { (PreEscaped(script)) }
            }
            body { (body) }
        }
    };
    page.into_string()
}

/// The styles and the scripts as elements. The modules are joined into one, so their imports of
/// each other are left out.
fn embedded() -> Markup {
    let modules =
        [BOARD, GRAPH, include_str!("../assets/replay.js"), include_str!("../assets/review.js")];
    let lines = modules.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    html! {
        style { (PreEscaped(STYLE)) (PreEscaped(include_str!("../assets/review.css"))) }
        script type="module" { (PreEscaped(script)) }
    }
}

/// Cells as the scripts take them: `16 y + x` for each.
pub fn cell_numbers(cells: CellSet) -> Vec<usize> {
    cells.iter().map(kado_rules::Cell::index).collect()
}

#[cfg(test)]
mod tests {
    use kado_rules::Hand;
    use kado_rules::shape::Shape;

    use super::*;

    #[test]
    fn the_script_has_the_pieces_of_the_rules() {
        for piece in Hand::FULL {
            let offsets = Shape::upright(piece).offsets().map(<[i8; 2]>::from);
            let line = format!("  {piece}: {:?},", &offsets[..piece.size().into()]);
            assert!(BOARD.contains(&line), "{line}");
        }
    }

    #[test]
    fn a_document_escapes_its_title_and_fetches_nothing() {
        let page = document("<b>&", "p > b {}", "1 < 2", &html!(p { "<i>" }));
        for part in ["<title>&lt;b&gt;&amp;</title>", "p > b {}", "1 < 2", "<p>&lt;i&gt;</p>"] {
            assert!(page.contains(part), "{part}");
        }
        assert!(page.contains("customElements.define") && !page.contains("\nimport "));
    }
}
