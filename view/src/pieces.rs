//! Pieces as text, with `@` on the cell that the four-character code locates.

use kado_rules::shape::{Offset, Shape};
use kado_rules::{Hand, Piece, Symmetry};

/// Pictures to a row, so that the widest row fits 80 columns.
const PER_ROW: usize = 8;

/// The pieces of `hand` in orientation 0, large ones first, each under its letter.
pub fn hand(hand: Hand) -> String {
    let upright = |piece| (format!("{piece}"), Shape::upright(piece).offsets());
    gallery(&hand.iter().rev().map(upright).collect::<Vec<_>>())
}

/// The distinct orientations of `piece`, each under the last half of its code.
pub fn orientations(piece: Piece) -> String {
    let turned = |symmetry: Symmetry| {
        let offsets = Shape::upright(piece).offsets().map(|offset| symmetry.offset(offset));
        (format!("{piece}{}", symmetry.number()), offsets)
    };
    gallery(&Shape::of(piece).map(Shape::orientation).map(turned).collect::<Vec<_>>())
}

fn gallery(pictures: &[(String, [Offset; 5])]) -> String {
    let mut lines = Vec::new();
    for row in pictures.chunks(PER_ROW) {
        let drawn: Vec<Vec<String>> = row.iter().map(|(label, cells)| draw(label, cells)).collect();
        for y in 0..drawn.iter().map(Vec::len).max().unwrap_or(0) {
            let part = |picture: &Vec<String>| {
                let width = picture.iter().map(String::len).max().unwrap_or(0) + 2;
                format!("{:width$}", picture.get(y).map_or("", String::as_str))
            };
            lines.push(drawn.iter().map(part).collect::<String>().trim_end().to_owned());
        }
        lines.push(String::new());
    }
    lines.join("\n")
}

fn draw(label: &str, cells: &[Offset; 5]) -> Vec<String> {
    let span = |axis: fn(Offset) -> i8| {
        let along = cells.map(axis).into_iter();
        along.clone().fold(0, i8::min)..=along.fold(0, i8::max)
    };
    let square = |cell| match cell {
        (0, 0) => "@ ",
        _ if cells.contains(&cell) => "# ",
        _ => "  ",
    };
    let row = |y| span(|cell| cell.0).map(|x| square((x, y))).collect();
    std::iter::once(label.to_owned()).chain(span(|cell| cell.1).map(row)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shows_each_distinct_orientation_with_its_anchor() {
        let domino = Piece::from_letter('b').unwrap();
        assert_eq!(orientations(domino), "b0  b2\n@   # @\n#\n");
        assert!(hand(Hand::FULL).lines().all(|line| line.len() <= 80));
    }
}
