//! What a player sends: its team id, then one code for each prompt.

use std::fmt::{self, Write};
use std::str::FromStr;

use kado_rules::{Move, NotationError};

use crate::excerpt;

/// A team id: two printable ASCII characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Team([u8; 2]);

/// A text that is not a team id.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a team id: it must be two printable ASCII characters, and no space")]
pub struct BadTeam(String);

impl Team {
    /// `KD`.
    pub const KADO: Self = Self(*b"KD");

    fn from_bytes(bytes: &[u8]) -> Result<Self, BadTeam> {
        let id = bytes.try_into().ok().filter(|_| bytes.iter().all(u8::is_ascii_graphic));
        id.map(Self).ok_or_else(|| BadTeam(excerpt(bytes)))
    }
}

impl FromStr for Team {
    type Err = BadTeam;

    fn from_str(text: &str) -> Result<Self, BadTeam> {
        Self::from_bytes(text.as_bytes())
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.0))
    }
}

/// A move as a player spelled it. A symmetric piece has several codes, and a host relays the one
/// that it was given. It displays in lower case, and a pass as `0000`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Code {
    spelling: [u8; 4],
    mv: Move,
}

impl Code {
    pub(super) fn from_bytes(spelling: [u8; 4]) -> Result<Self, NotationError> {
        Ok(Self { spelling, mv: String::from_utf8_lossy(&spelling).parse()? })
    }

    /// The move that it stands for.
    pub const fn mv(self) -> Move {
        self.mv
    }

    /// Whether the contest host would take this spelling: it refuses capitals and `----`.
    pub fn suits_contest_host(self) -> bool {
        self.spelling.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase())
    }
}

impl From<Move> for Code {
    fn from(mv: Move) -> Self {
        let mut spelling = [0; 4];
        spelling.copy_from_slice(mv.to_string().as_bytes());
        Self { spelling, mv }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.mv == Move::Pass {
            return self.mv.fmt(f);
        }
        self.spelling.iter().try_for_each(|byte| f.write_char(byte.to_ascii_lowercase().into()))
    }
}

/// What is wrong with a player's answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AnswerError {
    /// The answer to the hello, as far as it was read.
    #[error("{0:?} does not answer the hello: that takes 1 and a team id of two characters")]
    NotAHello(String),
    /// The answer to a prompt.
    #[error(transparent)]
    NotACode(#[from] NotationError),
}

/// Reads a player's answers however their bytes are split or joined. Like the contest host, it
/// skips CR and LF anywhere, and nothing else.
#[derive(Clone, Debug, Default)]
pub struct AnswerReader {
    pending: Vec<u8>,
}

impl AnswerReader {
    /// Adds bytes that have arrived.
    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend(bytes.iter().filter(|byte| !b"\r\n".contains(byte)));
    }

    /// The bytes that no answer has used yet.
    pub fn pending(&self) -> &[u8] {
        &self.pending
    }

    /// The answer to the hello, once it is whole or plainly wrong.
    pub fn team(&mut self) -> Option<Result<Team, AnswerError>> {
        let team = match self.pending[..] {
            [] | [b'1'] | [b'1', _] => return None,
            [b'1', a, b, ..] => Team::from_bytes(&[a, b]).ok(),
            _ => None,
        };
        let answer = team.ok_or_else(|| AnswerError::NotAHello(excerpt(&self.pending)));
        self.pending.drain(..self.pending.len().min(3));
        Some(answer)
    }

    /// The answer to a prompt, once its four characters have come.
    pub fn code(&mut self) -> Option<Result<Code, AnswerError>> {
        let spelling = *self.pending.first_chunk()?;
        self.pending.drain(..spelling.len());
        Some(Code::from_bytes(spelling).map_err(AnswerError::from))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reader(bytes: &[u8]) -> AnswerReader {
        let mut reader = AnswerReader::default();
        reader.push(bytes);
        reader
    }

    #[test]
    fn answers_may_be_split_and_joined() {
        let mut answers = reader(b"1K");
        assert_eq!(answers.team(), None);
        answers.push(b"D\r\n56\nt");
        assert_eq!(answers.team(), Some(Ok(Team(*b"KD"))));
        assert_eq!(answers.code(), None);
        answers.push(b"20000");
        assert_eq!(answers.code().unwrap().unwrap().to_string(), "56t2");
        assert_eq!(answers.code().unwrap().unwrap().mv(), Move::Pass);
        assert_eq!(answers.pending(), b"");
    }

    #[test]
    fn a_space_is_not_skipped() {
        assert!(reader(b" 56t2").code().unwrap().is_err());
        assert!(reader(b"1 KD").team().unwrap().is_err());
    }

    #[test]
    fn a_wrong_hello_is_known_by_its_first_byte() {
        assert_eq!(reader(b"K").team(), Some(Err(AnswerError::NotAHello("K".into()))));
    }

    #[test]
    fn a_code_keeps_its_orientation_and_loses_its_capitals() {
        for (sent, relayed, suits) in
            [(b"AAu7", "aau7", false), (b"----", "0000", false), (b"55u3", "55u3", true)]
        {
            let code = reader(sent).code().unwrap().unwrap();
            assert_eq!((code.to_string().as_str(), code.suits_contest_host()), (relayed, suits));
        }
    }
}
