//! A position as a picture that stands alone. `assets/board.js` draws the same look in a page.

use std::fmt::{self, Write};

use kado_rules::shape::Shape;
use kado_rules::{BySide, Cell, CellSet, Side};
use maud::html;

use crate::Diagram;

/// The side of a cell, in the picture's units.
const UNIT: i32 = 30;
/// How far a piece's outline lies within its cells. The rounded stroke fills most of that.
const INSET: i32 = 4;
const MAX_NAME_CHARS: usize = 24;
const FILLS: BySide<&str> = BySide(["#5b3cc4", "#f6a93b"]);
const INKS: BySide<&str> = BySide(["#ffffff", "#5c3400"]);
/// A dot for the first side and a diamond for the second, from the centre of a cell.
const MARKS: BySide<&str> =
    BySide(["m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m0-5.5l5.5 5.5l-5.5 5.5l-5.5-5.5z"]);

impl Diagram<'_> {
    /// The board, the hands and the score as an SVG document.
    pub fn svg(&self) -> String {
        Picture(self).to_string()
    }
}

struct Picture<'a>(&'a Diagram<'a>);

impl fmt::Display for Picture<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let caption = format!("{} ({} rules)", self.0.status(), self.0.position.rules());
        writeln!(
            f,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="760" height="500" viewBox="0 0 760 500" font-family="sans-serif" font-size="13" stroke-linejoin="round">
<title>Blokus Duo: {caption}</title>
<rect width="760" height="500" rx="12" fill="#faf8f4"/>
<text x="240" y="486" text-anchor="middle" fill="#26222e">{caption}</text>"##
        )?;
        write_grid(f)?;
        for side in Side::BOTH {
            self.write_pieces(f, side)?;
            self.write_hand(f, side)?;
        }
        f.write_str("</svg>")
    }
}

fn write_grid(f: &mut fmt::Formatter) -> fmt::Result {
    f.write_str(r##"<path fill="#e6e1d7" d=""##)?;
    for (x, y) in CellSet::BOARD.iter().map(corner) {
        write!(f, "M{} {}h28v28h-28z", x + 1, y + 1)?;
    }
    f.write_str("\"/>\n<g fill=\"#6f6979\" font-size=\"11\" text-anchor=\"middle\">")?;
    for n in 1..=Cell::SPAN {
        let (x, y) = (i32::from(n) * UNIT + 15, i32::from(n) * UNIT + 19);
        let (column, row) = (char::from(b'a' + n - 1), Cell::SPAN + 1 - n);
        write!(f, r#"<text x="{x}" y="23">{n:x}</text><text x="19" y="{y}">{n:x}</text>"#)?;
        write!(f, r#"<text x="{x}" y="464">{column}</text><text x="462" y="{y}">{row}</text>"#)?;
    }
    f.write_str("</g>\n")
}

impl Picture<'_> {
    fn write_pieces(&self, f: &mut fmt::Formatter, side: Side) -> fmt::Result {
        let (squares, fill) = (self.0.position.squares(side), FILLS[side]);
        for (x, y) in self.0.open_starts().filter(|start| start.0 == side).map(|s| corner(s.1)) {
            let (x, y) = (x + UNIT / 2, y + UNIT / 2);
            writeln!(f, r#"<path fill="{fill}" d="M{x} {y}{}"/>"#, MARKS[side])?;
        }
        writeln!(
            f,
            r#"<path fill="{fill}" stroke="{fill}" stroke-width="6" d="{}"/>"#,
            joined(squares)?
        )?;
        for (cells, opacity) in [(squares - self.0.last, 0.3), (squares & self.0.last, 1.0)] {
            write!(f, r#"<path fill="{}" fill-opacity="{opacity}" d=""#, INKS[side])?;
            for (x, y) in cells.iter().map(corner) {
                write!(f, "M{} {}{}", x + UNIT / 2, y + UNIT / 2, MARKS[side])?;
            }
            f.write_str("\"/>\n")?;
        }
        Ok(())
    }

    fn write_hand(&self, f: &mut fmt::Formatter, side: Side) -> fmt::Result {
        let (position, top) = (self.0.position, 44 + 214 * side as i32);
        let name = self.0.names[side].unwrap_or_default().chars().take(MAX_NAME_CHARS);
        let name: String = name.map(|c| if is_xml(c) { c } else { ' ' }).collect();
        writeln!(
            f,
            r##"<path fill="{}" d="M496 {}{}"/><text x="508" y="{top}" fill="#26222e">{side} {}</text><text x="742" y="{top}" text-anchor="end" font-size="18" font-weight="bold" fill="#26222e">{}</text>"##,
            FILLS[side],
            top - 4,
            MARKS[side],
            html!((name)).into_string(),
            position.score(side),
        )?;
        write!(f, r#"<path fill="{}" d=""#, FILLS[side])?;
        for piece in position.hand(side) {
            let slot = 20 - piece.index() as i32;
            let (left, top) = (506 + slot % 6 * 43, top + 32 + slot / 6 * 46);
            for (x, y) in Shape::upright(piece).offsets() {
                write!(f, "M{} {}h7v7h-7z", left + 8 * i32::from(x), top + 8 * i32::from(y))?;
            }
        }
        f.write_str("\"/>\n")
    }
}

/// Whether XML can hold `c`. It has no escape for the others.
const fn is_xml(c: char) -> bool {
    !matches!(c, '\0'..='\t' | '\x0b'..='\x1f' | '\u{fffe}' | '\u{ffff}')
}

/// The top left of `cell`.
fn corner(cell: Cell) -> (i32, i32) {
    (i32::from(cell.x()) * UNIT, i32::from(cell.y()) * UNIT)
}

/// A path of squares that reach to their neighbours. Squares of one colour share an edge only
/// within a piece, so each piece comes out whole.
fn joined(squares: CellSet) -> Result<String, fmt::Error> {
    let mut path = String::new();
    let short = UNIT - 2 * INSET;
    for cell in squares {
        let has = |dx, dy| cell.offset(dx, dy).is_some_and(|next| squares.contains(next));
        let (x, y) = corner(cell);
        let [wide, tall] = [has(1, 0), has(0, 1)].map(|joins| if joins { UNIT } else { short });
        let across = if has(1, 0) && has(1, 1) { tall } else { short };
        for (width, height) in [(wide, across), (short, tall)] {
            write!(path, "M{} {}h{width}v{height}h-{width}z", x + INSET, y + INSET)?;
        }
    }
    Ok(path)
}

#[cfg(test)]
mod tests {
    use kado_rules::{Rules, record};

    use super::*;

    #[test]
    fn names_stay_text() {
        let game = record::read_moves("55a0", Rules::Gpcc).unwrap();
        let svg = Diagram::of(&game).names(BySide([Some("<b>&\x01"), None])).svg();
        assert!(svg.contains("first &lt;b&gt;&amp; </text>"));
        assert!(svg.contains("M154 154h22v22h-22z"));
    }
}
