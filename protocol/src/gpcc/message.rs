//! What a host sends.

use std::collections::VecDeque;
use std::fmt;

use kado_rules::{NotationError, Start};

use super::{Code, Dialect};
use crate::excerpt;

/// One message from the host. It displays as its bytes on the wire.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Message {
    /// `0`: answer `1` and a team id.
    Hello,
    /// `2S`: place a first piece on this cell. In 2013 both sides get it.
    Open(Start),
    /// `3Smmmm`, in 2014: place a first piece on this cell, after this move.
    OpenAfter(Start, Code),
    /// `4mmmm` in 2014 and `3mmmm` in 2013: answer this move.
    Answer(Dialect, Code),
    /// `4mmmmmmmm`, in 2013: the hidden first move, and the third to answer.
    Reveal(Code, Code),
    /// `9`: the game is over.
    End,
}

impl Message {
    /// The prompt that follows `moves` (with passes), in a game whose first mover covers `start`.
    pub fn prompt(dialect: Dialect, start: Start, moves: &[Code]) -> Self {
        match (dialect, moves) {
            (_, []) => Self::Open(start),
            (Dialect::Y2014, &[first]) => Self::OpenAfter(!start, first),
            (Dialect::Y2013, [_]) => Self::Open(!start),
            (Dialect::Y2013, &[first, _, third]) => Self::Reveal(first, third),
            (_, &[.., last]) => Self::Answer(dialect, last),
        }
    }

    /// The message that `bytes` begin with, or `None` if it needs more. Each field is judged as
    /// soon as it is whole.
    fn parse(dialect: Dialect, bytes: &[u8]) -> Result<Option<Self>, MessageError> {
        let start = || {
            let read = |byte: &u8| match byte {
                b'5' => Ok(Start::TopLeft),
                b'A' | b'a' => Ok(Start::BottomRight),
                _ => Err(MessageError::NotAStart(excerpt(bytes))),
            };
            bytes.get(1).map(read).transpose()
        };
        let code = |at: usize| {
            let spelling = bytes.get(at..).and_then(|rest| rest.first_chunk().copied());
            let code = spelling.map(Code::from_bytes).transpose();
            code.map_err(|cause| MessageError::NotACode { message: excerpt(bytes), cause })
        };
        Ok(match (bytes.first(), dialect) {
            (None, _) => None,
            (Some(b'0'), _) => Some(Self::Hello),
            (Some(b'9'), _) => Some(Self::End),
            (Some(b'2'), _) => start()?.map(Self::Open),
            (Some(b'3'), Dialect::Y2014) => {
                start()?.zip(code(2)?).map(|(start, first)| Self::OpenAfter(start, first))
            }
            (Some(b'4'), Dialect::Y2013) => {
                code(1)?.zip(code(5)?).map(|(first, third)| Self::Reveal(first, third))
            }
            (Some(b'3' | b'4'), _) => code(1)?.map(|last| Self::Answer(dialect, last)),
            (Some(_), _) => return Err(MessageError::Unknown(excerpt(bytes))),
        })
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let letter = |start| if start == Start::TopLeft { '5' } else { 'A' };
        match *self {
            Self::Hello => write!(f, "0"),
            Self::Open(start) => write!(f, "2{}", letter(start)),
            Self::OpenAfter(start, first) => write!(f, "3{}{first}", letter(start)),
            Self::Answer(Dialect::Y2014, last) => write!(f, "4{last}"),
            Self::Answer(Dialect::Y2013, last) => write!(f, "3{last}"),
            Self::Reveal(first, third) => write!(f, "4{first}{third}"),
            Self::End => write!(f, "9"),
        }
    }
}

/// Why bytes from the host are not a message. Each variant carries them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum MessageError {
    #[error("malformed message {0:?}: a message begins with 0, 2, 3, 4 or 9")]
    Unknown(String),
    #[error("malformed message {0:?}: the start cell must be 5 or A")]
    NotAStart(String),
    #[error("malformed message {message:?}: {cause}")]
    NotACode { message: String, cause: NotationError },
}

/// Reads a host's messages however their bytes are split or joined, and skips white space between
/// them.
#[derive(Clone, Debug)]
pub struct MessageReader {
    dialect: Dialect,
    pending: VecDeque<u8>,
}

impl MessageReader {
    /// A reader with no bytes yet.
    pub fn new(dialect: Dialect) -> Self {
        Self { dialect, pending: VecDeque::new() }
    }

    /// Adds bytes that have arrived.
    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend(bytes);
    }

    /// The bytes that no message has used yet, from the first that is not white space.
    pub fn pending(&mut self) -> &[u8] {
        while self.pending.pop_front_if(|byte| byte.is_ascii_whitespace()).is_some() {}
        self.pending.make_contiguous()
    }

    /// The next message, once it is whole. After an error nothing more can be read.
    pub fn message(&mut self) -> Result<Option<Message>, MessageError> {
        let message = Message::parse(self.dialect, self.pending())?;
        self.pending.drain(..message.map_or(0, |message| message.to_string().len()));
        Ok(message)
    }
}
