//! What an engine sends.

use crate::{MAX_LINE, excerpt};

/// An engine's answer to one command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    /// Whether it began with `=` and not `?`.
    pub success: bool,
    /// What followed the status and the id, without white space at either end.
    pub text: String,
}

/// Why an engine's output is not a response.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum ResponseError {
    #[error("{0:?} is not a GTP response, which begins with = or ?")]
    NoStatus(String),
    #[error("a GTP response is longer than 1 MB")]
    TooLong,
}

/// Reads an engine's responses however their bytes are split or joined, with LF or CRLF.
#[derive(Clone, Debug, Default)]
pub struct ResponseReader {
    pending: Vec<u8>,
    /// No response ends within this many bytes.
    searched: usize,
}

impl ResponseReader {
    /// Adds bytes that have arrived.
    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend(bytes.iter().filter(|&&byte| byte != b'\r'));
    }

    /// The bytes that no response has used yet.
    pub fn pending(&self) -> &[u8] {
        &self.pending
    }

    /// The next response, once its closing blank line has come. After an error nothing more can
    /// be read.
    pub fn response(&mut self) -> Result<Option<Response>, ResponseError> {
        let blank = self.pending.len() - self.pending.trim_ascii_start().len();
        self.pending.drain(..blank);
        let success = match self.pending.first() {
            None => return Ok(None),
            Some(b'=') => true,
            Some(b'?') => false,
            Some(_) => return Err(ResponseError::NoStatus(excerpt(self.pending.trim_ascii()))),
        };
        let Some(end) = self.pending[self.searched..].windows(2).position(|pair| pair == b"\n\n")
        else {
            self.searched = self.pending.len() - 1;
            return if self.searched < MAX_LINE { Ok(None) } else { Err(ResponseError::TooLong) };
        };
        let end = std::mem::take(&mut self.searched) + end;
        let after_status = String::from_utf8_lossy(&self.pending[1..end]);
        let text = after_status.trim_start_matches(|c: char| c.is_ascii_digit()).trim().to_owned();
        self.pending.drain(..end + 2);
        Ok(Some(Response { success, text }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn responses_may_be_split_anywhere() {
        let bytes = b"= \n\n\n=12 7\r\nb\r\n\r\n? no\n\n=\n\n";
        for size in 1..=bytes.len() {
            let (mut reader, mut read) = (ResponseReader::default(), Vec::new());
            for chunk in bytes.chunks(size) {
                reader.push(chunk);
                while let Some(Response { success, text }) = reader.response().unwrap() {
                    read.push(format!("{success} {text}"));
                }
            }
            assert_eq!(read, ["true ", "true 7\nb", "false no", "true "]);
        }
    }

    #[test]
    fn chatter_and_floods_are_refused() {
        let mut reader = ResponseReader::default();
        reader.push(b"thinking\n");
        assert_eq!(reader.response(), Err(ResponseError::NoStatus("thinking".into())));

        let mut reader = ResponseReader::default();
        reader.push(&vec![b'='; MAX_LINE + 1]);
        assert_eq!(reader.response(), Err(ResponseError::TooLong));
    }
}
