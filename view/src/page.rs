//! What a web page needs to draw games.
//!
//! A [`document`] shows a game to step through with
//! `<kado-replay moves="65u0 a9u0" first="Ada" second="Bob" rules="gpcc"></kado-replay>`.
//! The attributes may be changed later.

use kado_rules::shape::Shape;
use kado_rules::{CellSet, Hand};
use maud::{DOCTYPE, Markup, PreEscaped, html};

/// The look of the board, the graph and `<kado-replay>`.
pub const STYLE: &str = include_str!("../assets/board.css");
/// The JavaScript module `graph.js`, which imports `board.js`.
pub const GRAPH_SCRIPT: &str = include_str!("../assets/graph.js");

/// The JavaScript module `board.js`.
pub fn board_script() -> String {
    let outline = |piece| {
        let offsets = Shape::upright(piece).offsets().map(<[i8; 2]>::from);
        format!("{piece}: {:?}", &offsets[..piece.size().into()])
    };
    let outlines: Vec<String> = Hand::FULL.iter().map(outline).collect();
    format!("const OUTLINES = {{{}}};\n{}", outlines.join(", "), include_str!("../assets/board.js"))
}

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
                (PreEscaped(embedded()))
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
pub fn embedded() -> String {
    let modules = [
        &board_script(),
        GRAPH_SCRIPT,
        include_str!("../assets/replay.js"),
        include_str!("../assets/review.js"),
    ];
    let lines = modules.iter().flat_map(|module| module.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let elements = html! {
        style { (PreEscaped(STYLE)) (PreEscaped(include_str!("../assets/review.css"))) }
        script type="module" { (PreEscaped(script)) }
    };
    elements.into_string()
}

/// Cells as the scripts take them: `16 y + x` for each.
pub fn cell_numbers(cells: CellSet) -> Vec<usize> {
    cells.iter().map(kado_rules::Cell::index).collect()
}

/// `text` for an element, or for an attribute in double quotes.
pub fn escape(text: &str) -> String {
    html!((text)).into_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_document_escapes_its_title_and_fetches_nothing() {
        let page = document("<b>&", "p > b {}", "1 < 2", &html!(p { "<i>" }));
        for part in ["<title>&lt;b&gt;&amp;</title>", "p > b {}", "1 < 2", "<p>&lt;i&gt;</p>"] {
            assert!(page.contains(part), "{part}");
        }
        assert!(page.contains("customElements.define") && !page.contains("\nimport "));
    }
}
