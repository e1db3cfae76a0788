//! Replaying a code list: where its games begin, and which stray words were meant as moves.

use std::collections::BTreeMap;
use std::mem::take;

use super::tokens::{Kind, Suspicion, Token, Tokens};
use crate::record::{Fault, Record, RecordError, Tag, moves};
use crate::{Game, Move, Rules, Side, Start};

pub(in crate::record) struct Games<'a> {
    tokens: Tokens<'a>,
    rules: Option<Rules>,
    /// What stood since the last move. The next move tells which game it belongs to.
    pending: Pending<'a>,
    /// Whether the last game ended in a fault, with some of its moves unread.
    broken_off: bool,
}

#[derive(Default)]
struct Pending<'a> {
    /// Each line with its line end.
    comment: String,
    tags: BTreeMap<Tag, &'a str>,
    rules: Option<Rules>,
    stray: Option<(Suspicion, RecordError)>,
}

impl<'a> Games<'a> {
    pub(in crate::record) fn new(text: &'a str, rules: Option<Rules>) -> Self {
        Self { tokens: Tokens::new(text), rules, pending: Pending::default(), broken_off: false }
    }

    fn read_game(&mut self) -> Result<Option<Record>, RecordError> {
        let mut record = Record::blank(self.rules, Rules::Gpcc);
        let mut declared = false;
        loop {
            let begun = !record.game.moves().is_empty();
            if (begun || declared) && matches!(self.tokens.peek(0), Some(Kind::NewGame)) {
                break;
            }
            if begun && self.at_next_game(&record.game) {
                return Ok(Some(record));
            }
            let Some(Token { line, kind }) = self.tokens.next() else { break };
            match kind {
                Kind::Move { mv, text, .. } => self.play(&mut record, mv, &text, line)?,
                Kind::Stray(Suspicion::Certain, fault) => return Err(fault.at(line)),
                Kind::Stray(suspicion, fault) => self.pending.suspect(suspicion, fault.at(line)),
                Kind::Comment { text, own_line: true } => self.pending.comment.extend([text, "\n"]),
                Kind::Comment { text, .. } => record.add_comment(record.game.moves().len(), text),
                Kind::Tag(tag, value) => _ = self.pending.tags.insert(tag, value),
                Kind::Rules(name) => {
                    self.pending.rules = Some(name.parse().map_err(|e| Fault::from(e).at(line))?);
                }
                Kind::Start(start) if !begun => {
                    record.game = Game::new(record.game.initial().rules(), start);
                }
                Kind::Start(_) => {}
                Kind::NewGame => declared = true,
            }
        }
        let begun = !record.game.moves().is_empty();
        self.settle(&mut record);
        match self.pending.stray.take() {
            Some((Suspicion::NearMiss, error)) if !record.game.position().is_finished() => {
                Err(error)
            }
            Some((Suspicion::Strong, error)) if is_under_way(&record.game) => Err(error),
            _ => Ok((begun || declared).then_some(record)),
        }
    }

    /// Whether the next move cannot continue `game`, and opens another.
    fn at_next_game(&mut self, game: &Game) -> bool {
        let Some(&Kind::Move { mv, opens_line, .. }) = self.tokens.peek(0) else { return false };
        self.tokens.at_opening()
            && game.position().check(mv).is_err()
            && (opens_line || game.position().is_finished())
    }

    fn play(
        &mut self,
        record: &mut Record,
        mv: Move,
        text: &str,
        line: usize,
    ) -> Result<(), RecordError> {
        let begun = !record.game.moves().is_empty();
        if !begun && text == "----" {
            // Before the first move, this is a heading's underline and no pass.
            return Ok(());
        }
        self.settle(record);
        let stray = self.pending.stray.take();
        let game = &mut record.game;
        let played = match stray {
            Some((suspicion, error)) if suspicion >= Suspicion::Strong && is_under_way(game) => {
                return Err(error);
            }
            _ => moves::play(game, mv, text).map_err(|fault| fault.at(line)),
        };
        let Some((suspicion, error)) = stray else { return played };
        let position = game.position();
        let took_a_turn = match &played {
            Err(_) => begun && position.with_to_move(!position.to_move()).check(mv).is_ok(),
            // After a lost first move the second reads as an opening from `aa`, and no reply fits.
            Ok(()) if !begun && position.start(Side::First) != Start::TopLeft => {
                suspicion >= Suspicion::Fair && !self.has_reply(game)
            }
            Ok(()) => false,
        };
        if took_a_turn { Err(error) } else { played }
    }

    fn has_reply(&mut self, game: &Game) -> bool {
        let next = (0..Tokens::LOOK_AHEAD).find_map(|n| match self.tokens.peek(n)? {
            Kind::Move { mv, .. } => Some(*mv),
            _ => None,
        });
        next.is_some_and(|mv| game.position().check(mv).is_ok())
    }

    /// Gives `record` the comments and tags that were waiting.
    fn settle(&mut self, record: &mut Record) {
        let plies = record.game.moves().len();
        if let Some(comment) = take(&mut self.pending.comment).strip_suffix('\n') {
            record.add_comment(plies, comment);
        }
        let tags = take(&mut self.pending.tags).into_iter();
        record.tags.extend(tags.map(|(tag, value)| (tag, value.into())));
        if let Some(rules) = self.pending.rules.take().filter(|_| plies == 0) {
            let start = record.game.initial().start(Side::First);
            record.game = Game::new(self.rules.unwrap_or(rules), start);
            record.names_rules = true;
        }
    }

    /// Passes over the rest of a faulty game.
    fn skip_game(&mut self) {
        self.pending = Pending::default();
        while let Some(kind) = self.tokens.peek(0) {
            if matches!(kind, Kind::NewGame)
                || matches!(kind, Kind::Move { opens_line: true, .. }) && self.tokens.at_opening()
            {
                return;
            }
            self.tokens.next();
        }
    }
}

impl Iterator for Games<'_> {
    type Item = Result<Record, RecordError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.broken_off {
            self.skip_game();
        }
        let game = self.read_game();
        self.broken_off = game.is_err();
        game.transpose()
    }
}

impl Pending<'_> {
    /// Keeps the first word that is nearly a code, or else the last and most suspect one.
    fn suspect(&mut self, suspicion: Suspicion, error: RecordError) {
        let held = self.stray.as_ref().map(|stray| stray.0);
        if held.is_none_or(|held| held <= suspicion && held < Suspicion::NearMiss) {
            self.stray = Some((suspicion, error));
        }
    }
}

fn is_under_way(game: &Game) -> bool {
    !game.moves().is_empty() && !game.position().is_finished()
}
