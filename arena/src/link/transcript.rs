//! The last messages exchanged with a player: the evidence for a forfeit.

use std::collections::VecDeque;
use std::fmt;
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::lock;

const MAX_MESSAGES: usize = 12;
const MAX_MESSAGE_BYTES: usize = 120;

/// The end of a conversation. Clones share it, so it can still be read after its link has gone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transcript(Arc<Mutex<VecDeque<Entry>>>);

/// What one side sent before the other spoke again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Message {
    /// When the referee wrote or read its last byte, in seconds since the game began. The greeting
    /// comes before that, so its time is negative.
    pub at: f64,
    pub from: Speaker,
    /// Printable ASCII, with any other byte escaped. A long message is cut short, and says so.
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Speaker {
    Referee,
    Program,
}

#[derive(Debug)]
struct Entry {
    at: Instant,
    from: Speaker,
    bytes: Vec<u8>,
    left_out: usize,
}

impl Transcript {
    pub(super) fn add(&self, from: Speaker, bytes: &[u8], at: Instant) {
        let mut entries = lock(&self.0);
        // A program's message may come in pieces; the referee writes each of its own whole.
        let unfinished = entries.pop_back_if(|last| [last.from, from] == [Speaker::Program; 2]);
        let mut entry = unfinished.unwrap_or(Entry { at, from, bytes: Vec::new(), left_out: 0 });
        let kept = bytes.len().min(MAX_MESSAGE_BYTES - entry.bytes.len());
        entry.bytes.extend(&bytes[..kept]);
        entry.left_out += bytes.len() - kept;
        entry.at = at;
        entries.push_back(entry);
        if entries.len() > MAX_MESSAGES {
            entries.pop_front();
        }
    }

    /// The messages, oldest first, timed from `began`.
    pub fn messages(&self, began: Instant) -> Vec<Message> {
        let message = |&Entry { at, from, ref bytes, left_out }: &Entry| {
            let [after, before] = [at - began, began - at].map(|time| time.as_micros() as f64);
            let text = match left_out {
                0 => bytes.escape_ascii().to_string(),
                _ => format!("{}... ({left_out} more bytes)", bytes.escape_ascii()),
            };
            Message { at: (after - before) / 1e6, from, text }
        };
        lock(&self.0).iter().map(message).collect()
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:7.3} s  {}: \"{}\"", self.at, self.from, self.text)
    }
}

impl fmt::Display for Speaker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::Speaker::{Program, Referee};
    use super::*;

    /// Each piece comes with its milliseconds, and the game begins at 1000.
    fn lines(pieces: &[(u64, Speaker, &str)]) -> Vec<String> {
        let (transcript, zero) = (Transcript::default(), Instant::now());
        for &(ms, from, text) in pieces {
            transcript.add(from, text.as_bytes(), zero + Duration::from_millis(ms));
        }
        transcript.messages(zero + Duration::from_secs(1)).iter().map(Message::to_string).collect()
    }

    #[test]
    fn a_message_in_pieces_has_the_time_of_its_last() {
        let pieces = [(500, Referee, "25"), (1100, Program, "5"), (2250, Program, "\x1b\n")];
        assert_eq!(
            lines(&pieces),
            [" -0.500 s  referee: \"25\"", "  1.250 s  program: \"5\\x1b\\n\""]
        );
    }

    #[test]
    fn a_transcript_is_bounded() {
        let flood = "x".repeat(1000);
        let lines = lines(&[[(0, Referee, "0"), (0, Program, flood.as_str())]; 100].concat());
        assert_eq!(lines.len(), MAX_MESSAGES);
        assert!(lines[MAX_MESSAGES - 1].ends_with("x... (880 more bytes)\""));
    }
}
