//! A position in a terminal.

use std::fmt::{self, Write};

use kado_rules::{BySide, Cell, Side};

use crate::Diagram;

const SYMBOLS: BySide<char> = BySide(['X', 'O']);
/// White on violet and black on orange, so that the sides differ in lightness too.
const PAINTS: BySide<&str> = BySide(["\x1b[97;48;5;92m", "\x1b[30;48;5;214m"]);
const FAINT: &str = "\x1b[2m";
const PLAIN: &str = "\x1b[0m";

/// `text` without the control characters that could command a terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).collect()
}

impl fmt::Display for Diagram<'_> {
    /// The code's coordinates are above and to the left, Pentobi's below and to the right.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.paint(f, FAINT, "   1 2 3 4 5 6 7 8 9 a b c d e")?;
        for y in 1..=Cell::SPAN {
            f.write_char('\n')?;
            self.paint(f, FAINT, format_args!("{y:x} "))?;
            for cell in (1..=Cell::SPAN).filter_map(|x| Cell::new(x, y)) {
                self.write_cell(f, cell)?;
            }
            self.paint(f, FAINT, format_args!(" {:>2}", Cell::SPAN + 1 - y))?;
        }
        f.write_char('\n')?;
        self.paint(f, FAINT, "   a b c d e f g h i j k l m n")?;
        f.write_str("\n\n")?;
        for side in Side::BOTH {
            self.write_side(f, side)?;
        }
        write!(f, "{} ({} rules)", self.status(), self.position.rules())
    }
}

impl Diagram<'_> {
    fn paint(&self, f: &mut fmt::Formatter, paint: &str, text: impl fmt::Display) -> fmt::Result {
        if self.colour { write!(f, "{paint}{text}{PLAIN}") } else { write!(f, "{text}") }
    }

    fn write_cell(&self, f: &mut fmt::Formatter, cell: Cell) -> fmt::Result {
        match Side::BOTH.into_iter().find(|&side| self.position.squares(side).contains(cell)) {
            Some(side) => {
                let pointer = if self.last.contains(cell) { '>' } else { ' ' };
                self.paint(f, PAINTS[side], format_args!("{pointer}{}", SYMBOLS[side]))
            }
            None if self.open_starts().any(|(_, start)| start == cell) => f.write_str(" +"),
            None => self.paint(f, FAINT, " ."),
        }
    }

    fn write_side(&self, f: &mut fmt::Formatter, side: Side) -> fmt::Result {
        self.paint(f, PAINTS[side], format_args!(" {}", SYMBOLS[side]))?;
        let hand: String =
            self.position.hand(side).iter().flat_map(|p| [' ', p.letter()]).collect();
        let hand = if hand.is_empty() { " empty" } else { &hand };
        write!(f, " {side:<6} {:>3}  hand:{hand}", self.position.score(side))?;
        if let Some(name) = self.names[side] {
            write!(f, "  ({})", printable(name))?;
        }
        f.write_char('\n')
    }
}

#[cfg(test)]
mod tests {
    use kado_rules::{Rules, record};

    use super::*;

    #[test]
    fn draws_the_board_the_hands_and_the_score() {
        let game = record::read_moves("56t2", Rules::Gpcc).unwrap();
        let text = Diagram::of(&game).to_string();
        let lines: Vec<&str> = text.lines().collect();
        assert_eq!(lines[5], "5  . . . .>X>X . . . . . . . . 10");
        assert_eq!(lines[10], "a  . . . . . . . . . + . . . .  5");
        assert_eq!(lines[17], " X first    5  hand: a b c d e f g h i j k l m n o p q r s u");
        assert_eq!(lines[19], "second to move (gpcc rules)");
    }

    #[test]
    fn a_name_cannot_command_the_terminal() {
        let game = record::read_moves("", Rules::Gpcc).unwrap();
        let diagram = Diagram::of(&game).names(BySide([Some("\x1b[2JAda"), None]));
        assert!(!diagram.to_string().contains('\x1b'));
        assert!(diagram.colour(true).to_string().contains(PAINTS[Side::First]));
    }
}
