//! A memory of the policy's leading moves. Each new depth asks for most of them again.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::key::Key;
use crate::lines::{Line, Lines};
use crate::network::ranking::Leaders;

/// About 2 MiB, of which the system supplies the part that is used.
const SLOTS: usize = 1 << 15;

/// The latest position to have hashed to each slot. It changes no result, only the time taken.
/// Threads share it unlocked.
pub struct Shortlists {
    leaders: Lines,
    /// A key mixed with its leaders, so that a slot torn between two threads matches nothing.
    labels: Box<[AtomicU64]>,
}

impl Shortlists {
    pub fn new() -> Self {
        let leaders = Lines::new(SLOTS * size_of::<Line>());
        Self { labels: bytemuck::zeroed_slice_box(leaders.count()), leaders }
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Leaders> {
        let (label, line) = self.slot(key);
        let words = line.each_ref().map(|word| word.load(Relaxed));
        (label.load(Relaxed) == mix(key, words)).then(|| Leaders(bytemuck::cast(words)))
    }

    #[inline(always)]
    pub fn put(&self, key: Key, leaders: Leaders) {
        let ((label, line), words) = (self.slot(key), bytemuck::cast(leaders.0));
        label.store(mix(key, words), Relaxed);
        for (stored, word) in line.iter().zip(words) {
            stored.store(word, Relaxed);
        }
    }

    #[inline(always)]
    fn slot(&self, key: Key) -> (&AtomicU64, &Line) {
        let slot = key.slot(self.labels.len());
        (&self.labels[slot], self.leaders.get(slot))
    }
}

/// Short lists end in equal words, which would cancel in pairs unless each were turned.
#[inline(always)]
fn mix(key: Key, words: [u64; 8]) -> u64 {
    words.into_iter().fold(key.0, |mixed, word| mixed.rotate_left(7) ^ word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_whole_list_under_its_own_key_is_found() {
        let (shortlists, key) = (Shortlists::new(), Key(0x1234_5678_9abc_def0));
        let leaders = Leaders(std::array::from_fn(|i| i as i32));
        shortlists.put(key, leaders);
        assert_eq!(shortlists.get(key).map(|found| found.0), Some(leaders.0));
        assert!(shortlists.get(Key(key.0 ^ 1 << 40)).is_none());

        shortlists.slot(key).1[5].store(0, Relaxed);
        assert!(shortlists.get(key).is_none());
    }
}
