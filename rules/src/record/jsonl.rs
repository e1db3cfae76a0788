//! A tournament's `games.jsonl`: one JSON object for each game.

use serde::Deserialize;

use super::text::{LineCounter, is_blank};
use super::{Fault, MAX_LINE_BYTES, Record, RecordError, Tag, moves};
use crate::{Rules, Side};

#[derive(Deserialize)]
struct Entry {
    moves: Vec<String>,
    players: Option<[String; 2]>,
    rules: Option<String>,
    winner: Option<String>,
    end: Option<String>,
}

/// What may stand between objects, so that an array of them reads too.
fn is_filler(c: char) -> bool {
    is_blank(c) || "[,]".contains(c)
}

pub(super) fn is_json(text: &str) -> bool {
    let object = text.trim_start_matches(is_filler).strip_prefix('{');
    object.and_then(|fields| fields.trim_start().strip_prefix('"')).is_some_and(|key| {
        key.split_once('"').is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
    })
}

pub(super) struct Games<'a> {
    text: &'a str,
    rest: &'a str,
    lines: LineCounter<'a>,
    rules: Option<Rules>,
}

impl<'a> Games<'a> {
    pub(super) const fn new(text: &'a str, rules: Option<Rules>) -> Self {
        Self { text, rest: text, lines: LineCounter::new(text), rules }
    }

    fn next_entry(&mut self) -> Option<Result<Entry, Fault>> {
        let window = &self.rest[..self.rest.floor_char_boundary(MAX_LINE_BYTES)];
        let mut stream = serde_json::Deserializer::from_str(window).into_iter();
        let error = match stream.next()? {
            Ok(entry) => {
                self.rest = &self.rest[stream.byte_offset()..];
                return Some(Ok(entry));
            }
            Err(error) => error,
        };
        let fault = match error.is_eof() {
            true if window.len() < self.rest.len() => Fault::LineTooLong,
            true => Fault::CutShort("a JSON object is not closed"),
            false => {
                // The parser's own position counts from the object, not from the file.
                let message = error.to_string();
                let cause = message.rsplit_once(" at line ").map_or(&*message, |(cause, _)| cause);
                Fault::Json(cause.chars().take(120).collect())
            }
        };
        // The parser notices a cut-off line only in the line after it, which may be sound, so
        // reading resumes just before the error. Going back to the object's start would take
        // quadratic time on a file of unclosed objects.
        let read = self.rest.split_inclusive('\n').take(error.line().saturating_sub(3));
        self.rest = &self.rest[read.map(str::len).sum()..];
        self.rest = self.rest.find("\n{").map_or("", |next| &self.rest[next..]);
        Some(Err(fault))
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        self.rest = self.rest.trim_start_matches(is_filler);
        let line = self.lines.line_at(self.text.len() - self.rest.len());
        let record = self.next_entry()?.and_then(|entry| entry.replay(self.rules));
        Some(record.map_err(|fault| fault.at(line)))
    }
}

impl Entry {
    fn replay(self, rules: Option<Rules>) -> Result<Record, Fault> {
        let named = self.rules.as_deref().map(str::parse).transpose()?;
        let mut record = Record::blank(rules.or(named), Rules::Gpcc);
        for text in &self.moves {
            moves::play(&mut record.game, moves::read_move(text)?, text)?;
        }
        record.tags.extend(self.forfeit().map(|result| (Tag::Result, result)));
        let players = self.players.into_iter().flatten();
        record.tags.extend(Side::BOTH.map(Tag::player).into_iter().zip(players));
        Ok(record)
    }

    /// The result as SGF writes it, if the board does not tell it.
    fn forfeit(&self) -> Option<String> {
        let winner = if self.winner.as_deref()? == "first" { 'B' } else { 'W' };
        let reason = match self.end.as_deref()? {
            "normal" => return None,
            "resign" => "Resign",
            "time" => "Time",
            _ => "Forfeit",
        };
        Some(format!("{winner}+{reason}"))
    }
}
