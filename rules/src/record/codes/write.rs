//! Writing code lists.

use crate::record::text::harmless;
use crate::record::{Record, Tag};
use crate::{Position, Rules, Side, Start};

/// A game that a list of moves cannot express: one with a setup, or with a move out of turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the game has a setup position or a move out of turn, which only a .blksgf can hold")]
pub struct SetupInCodes;

/// Writes games as lines of codes, with passes. Names and comments go on lines that begin with `#`.
pub fn write_codes(records: &[Record]) -> Result<String, SetupInCodes> {
    // A game is found by its first two moves, and one that lacks them needs a heading.
    let is_plain = |record: &Record| {
        record.game.moves().len() >= 2 && record.comments.is_empty() && header(record).is_empty()
    };
    let headed = match records {
        [only] => only.game.moves().is_empty(),
        _ => !records.iter().all(is_plain),
    };
    let mut text = String::new();
    for (number, record) in (1_usize..).zip(records) {
        if !fits(record) {
            return Err(SetupInCodes);
        }
        if headed {
            text.extend(["#game ", &number.to_string(), "\n"]);
        }
        text += &header(record);
        write_moves(&mut text, record);
    }
    Ok(harmless(text))
}

/// Whether the moves alone give the game, under the rules that they will be read by.
fn fits(record: &Record) -> bool {
    let initial = record.game.initial();
    let rules = record.rules_to_write(Rules::Gpcc).unwrap_or(Rules::Gpcc);
    *initial == Position::new(initial.rules(), initial.start(Side::First))
        && record.game.history().all(|(before, mv)| before.with_rules(rules).check(mv).is_ok())
}

fn header(record: &Record) -> String {
    let mut text = String::new();
    if let Some(rules) = record.rules_to_write(Rules::Gpcc) {
        text.extend(["#rules ", rules.name(), "\n"]);
    }
    if record.game.moves().is_empty() && record.game.initial().start(Side::First) != Start::TopLeft
    {
        text += "#start aa\n";
    }
    for (tag, _, name) in Tag::SPELLINGS {
        if let Some(value) = record.tags.get(&tag) {
            text.extend(["#", name, " ", &value.replace(['\n', '\r', '\0'], " "), "\n"]);
        }
    }
    text
}

fn write_moves(text: &mut String, record: &Record) {
    let moves = record.game.moves();
    for plies in 0..=moves.len() {
        let comment = record.comments.get(&plies);
        if plies > 0 {
            let ends_line = comment.is_some() || plies == moves.len();
            text.extend([&*moves[plies - 1].to_string(), if ends_line { "\n" } else { " " }]);
        }
        for line in comment.iter().flat_map(|comment| comment.split(['\n', '\r', '\0'])) {
            text.extend([if line.is_empty() { "#" } else { "# " }, line, "\n"]);
        }
    }
}
