//! The bytes exchanged with a player, for showing to its author.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use crate::lock;

const MAX_TURNS: usize = 12;
const MAX_TURN_BYTES: usize = 120;

/// The end of a conversation. Clones share it, so it can still be read after its link has gone.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transcript(Arc<Mutex<VecDeque<Turn>>>);

#[derive(Debug)]
struct Turn {
    speaker: &'static str,
    bytes: Vec<u8>,
    left_out: usize,
}

impl Transcript {
    pub(super) fn sent(&self, bytes: &[u8]) {
        self.add("referee", bytes);
    }

    pub(super) fn received(&self, bytes: &[u8]) {
        self.add("program", bytes);
    }

    fn add(&self, speaker: &'static str, bytes: &[u8]) {
        let mut turns = lock(&self.0);
        let unfinished = turns.pop_back_if(|turn| turn.speaker == speaker);
        let mut turn = unfinished.unwrap_or(Turn { speaker, bytes: Vec::new(), left_out: 0 });
        let kept = bytes.len().min(MAX_TURN_BYTES - turn.bytes.len());
        turn.bytes.extend(&bytes[..kept]);
        turn.left_out += bytes.len() - kept;
        turns.push_back(turn);
        if turns.len() > MAX_TURNS {
            turns.pop_front();
        }
    }

    /// One line for each time that a side spoke, with every odd byte escaped.
    pub fn lines(&self) -> Vec<String> {
        let line = |Turn { speaker, bytes, left_out }: &Turn| match left_out {
            0 => format!("{speaker}: \"{}\"", bytes.escape_ascii()),
            _ => format!("{speaker}: \"{}\" and {left_out} more bytes", bytes.escape_ascii()),
        };
        lock(&self.0).iter().map(line).collect()
    }
}
