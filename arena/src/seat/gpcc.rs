//! The host's end of the match protocol.

use kado_protocol::gpcc::{AnswerReader, Code, Dialect, Message, Team};
use kado_rules::Side;

use super::Turn;
use crate::fault::{Fault, Halt};
use crate::link::{Link, Stopwatch};

#[derive(Debug)]
pub(crate) struct GpccPlayer {
    dialect: Dialect,
    answers: AnswerReader,
}

impl GpccPlayer {
    /// Sends the hello, whose answer goes to [`GpccPlayer::hear_hello`].
    pub fn hail(link: &mut Link, dialect: Dialect) -> Result<Self, Fault> {
        link.send(&Message::Hello.to_string())?;
        Ok(Self { dialect, answers: AnswerReader::default() })
    }

    pub fn hear_hello(&mut self, bytes: &[u8]) -> Result<Option<Team>, Fault> {
        self.hear(bytes);
        self.answers.team().transpose().map_err(|why| Fault::illegal(why.to_string()))
    }

    /// Keeps bytes that came unasked: like the contest host, the referee takes them for the next
    /// answer.
    pub fn hear(&mut self, bytes: &[u8]) {
        self.answers.push(bytes);
    }

    pub(super) fn unread(&self) -> &[u8] {
        self.answers.pending()
    }

    pub(super) fn answer(
        &mut self,
        link: &mut Link,
        turn: Turn<'_>,
        watch: &mut Stopwatch,
    ) -> Result<Code, Halt> {
        let start = turn.game.initial().start(Side::First);
        link.send(&Message::prompt(self.dialect, start, turn.codes).to_string())?;
        link.receive(watch, |bytes| {
            self.hear(bytes);
            self.answers.code().transpose().map_err(|why| Fault::illegal(why.to_string()))
        })
    }

    pub(super) fn end(link: &mut Link) -> Result<(), Fault> {
        link.send(&Message::End.to_string())
    }
}
