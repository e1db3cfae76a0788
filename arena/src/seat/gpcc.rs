//! The host's end of the match protocol.

use kado_protocol::gpcc::{AnswerReader, Code, Dialect, Message};
use kado_rules::Side;

use super::{STRAY_OUTPUT_ADVICE, Turn};
use crate::fault::{Fault, Halt};
use crate::link::{Link, Stopwatch};

const HELLO_BYTES: usize = 3;
/// How much of a player's latest output is kept, to quote a line that is no answer.
const RECENT_BYTES: usize = 2048;
const QUOTED_BYTES: usize = 60;

#[derive(Debug)]
pub(crate) struct GpccPlayer {
    dialect: Dialect,
    answers: AnswerReader,
    /// With the line ends that `answers` skips.
    recent: Vec<u8>,
}

impl GpccPlayer {
    fn new(dialect: Dialect) -> Self {
        Self { dialect, answers: AnswerReader::default(), recent: Vec::new() }
    }

    /// Sends the hello, whose answer goes to [`GpccPlayer::read_hello`].
    pub fn send_hello(link: &mut Link, dialect: Dialect) -> Result<Self, Fault> {
        link.send(&Message::Hello.to_string())?;
        Ok(Self::new(dialect))
    }

    /// The team id, once it has come, with `?` for a byte that is not printable.
    ///
    /// The contest hosts take any three bytes for the answer. So does this, unless they are plainly
    /// the beginning of some other text, which would lose the game at its first move.
    pub fn read_hello(&mut self, bytes: &[u8]) -> Result<Option<String>, Fault> {
        self.push(bytes);
        let Some((&hello, rest)) = self.answers.pending().split_first_chunk::<HELLO_BYTES>() else {
            return Ok(None);
        };
        let mut later = AnswerReader::default();
        later.push(rest);
        if hello[0] != b'1' && !rest.is_empty() && !matches!(later.clone().code(), Some(Ok(_))) {
            let line = self.line_from(&hello).unwrap_or(&hello);
            return Err(stray_output(line, "does not answer the hello, as 1 and a team id would"));
        }
        self.answers = later;
        let shown = |&byte: &u8| if byte.is_ascii_graphic() { char::from(byte) } else { '?' };
        Ok(Some(hello[1..].iter().map(shown).collect()))
    }

    /// Keeps bytes that came unasked: like the contest host, the referee takes them for the next
    /// answer.
    pub fn push(&mut self, bytes: &[u8]) {
        self.answers.push(bytes);
        self.recent.extend(bytes);
        self.recent.drain(..self.recent.len().saturating_sub(RECENT_BYTES));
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
        link.receive(watch, |bytes| self.read_code(bytes))
    }

    pub(super) fn end(link: &mut Link) -> Result<(), Fault> {
        link.send(&Message::End.to_string())
    }

    fn read_code(&mut self, bytes: &[u8]) -> Result<Option<Code>, Fault> {
        self.push(bytes);
        let Some(&code) = self.answers.pending().first_chunk::<4>() else { return Ok(None) };
        self.answers.code().transpose().map_err(|why| match self.line_from(&code) {
            Some(line) if line.len() > code.len() => stray_output(line, "is not a move code"),
            _ => Fault::illegal(why.to_string()),
        })
    }

    /// The player's output from `beginning` to the end of that line.
    fn line_from(&self, beginning: &[u8]) -> Option<&[u8]> {
        let at = self.recent.windows(beginning.len()).position(|bytes| bytes == beginning)?;
        self.recent[at..].split(|byte| b"\r\n".contains(byte)).next()
    }
}

fn stray_output(line: &[u8], complaint: &str) -> Fault {
    let quoted = line[..line.len().min(QUOTED_BYTES)].escape_ascii();
    Fault::illegal(format!("\"{quoted}\" {complaint}; {STRAY_OUTPUT_ADVICE}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn hello(bytes: &[u8]) -> Result<Option<String>, String> {
        GpccPlayer::new(Dialect::Y2014).read_hello(bytes).map_err(|fault| fault.cause)
    }

    #[test]
    fn any_three_bytes_are_a_hello() {
        for (bytes, id) in [
            (&b"1KD"[..], "KD"),
            (b"0AB\r\n", "AB"),
            (b"0AB56t2", "AB"),
            (b"\0 \xff", "??"),
            (b"1KDmore", "KD"),
        ] {
            assert_eq!(hello(bytes), Ok(Some(id.into())));
        }
        assert_eq!(hello(b"0A\n"), Ok(None));
    }

    #[test]
    fn a_line_of_other_text_is_quoted_whole() {
        assert!(hello(b"debug: hi\n1KD").unwrap_err().starts_with("\"debug: hi\" does not answer"));
        let cause = |bytes: &[u8]| {
            let mut player = GpccPlayer::new(Dialect::Y2014);
            player.read_hello(b"1KD").unwrap();
            player.read_code(bytes).unwrap_err().cause
        };
        assert!(cause(b"debug: hi\n56t2").starts_with("\"debug: hi\" is not a move code; debug"));
        assert!(cause(b"56t9\n").ends_with("orientations run from 0 to 7"));
    }
}
