//! The search's transposition table, which also remembers evaluations. Threads share it unlocked.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use kado_rules::{Move, Placement};

use super::depth::Depth;
use crate::Score;
use crate::hash::cache_lines::CacheLines;
use crate::hash::key::Key;

/// What a stored score says about the true one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bound {
    /// Nothing: the position was only evaluated.
    None,
    Lower,
    Upper,
    Exact,
}

/// What is known of one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    pub evaluation: Score,
    pub score: Score,
    pub bound: Bound,
    /// From 0 to [`Entry::FINISHED`].
    pub depth: Depth,
    /// Two positions may share a key, so check that it is legal.
    pub best: Option<Placement>,
}

impl Entry {
    /// The depth of a finished game: more than any search has.
    pub const FINISHED: Depth = Depth::plies(127);

    /// Whether the stored score shows the true one to be at least `score`.
    #[inline]
    pub fn is_at_least(&self, score: Score) -> bool {
        matches!(self.bound, Bound::Lower | Bound::Exact) && self.score >= score
    }

    /// Whether the stored score shows the true one to be at most `score`.
    #[inline]
    pub fn is_at_most(&self, score: Score) -> bool {
        matches!(self.bound, Bound::Upper | Bound::Exact) && self.score <= score
    }

    /// The best guess at the true score.
    #[inline]
    pub fn estimate(&self) -> Score {
        if self.is_at_least(self.evaluation) || self.is_at_most(self.evaluation) {
            self.score
        } else {
            self.evaluation
        }
    }

    #[inline]
    fn pack(self) -> u64 {
        u64::from(self.evaluation.0 as u16)
            | u64::from(self.score.0 as u16) << 16
            | u64::from(Move::from(self.best).bits()) << 32
            | (self.bound as u64) << 48
            | (self.depth.0 as u64) << 50
    }

    #[inline]
    fn unpack(bits: u64) -> Self {
        Self {
            evaluation: Score((bits as i16).into()),
            score: Score(((bits >> 16) as i16).into()),
            best: Placement::from_trusted_bits((bits >> 32) as u16),
            bound: [Bound::None, Bound::Lower, Bound::Upper, Bound::Exact]
                [(bits >> 48) as usize % 4],
            depth: Depth((bits >> 50) as i32),
        }
    }
}

/// A label, then a packed [`Entry`]. The label is 48 bits of the key, mixed with the entry so that
/// a slot torn between two threads matches nothing, above the number of the search that wrote it.
type Slot = [AtomicU64; 2];

/// The buckets in use for each node that a search is expected to visit, and at least.
const BUCKETS_PER_NODE: u64 = 2;
const LEAST_BUCKETS: u64 = 4096;

/// A table of fixed size. Short searches use only its start, which then stays in the CPU's caches.
pub struct Table {
    /// A bucket of four slots each.
    lines: CacheLines,
    /// The buckets in use.
    used: usize,
    search: u16,
    /// Slots that were written before this search count as empty.
    oldest: u16,
}

impl Table {
    /// A table of about this many bytes, or smaller if memory is short.
    pub fn new(bytes: usize) -> Self {
        Self { lines: CacheLines::new(bytes), used: 1, search: 1, oldest: 1 }
    }

    /// Forgets everything, without touching the memory.
    pub fn clear(&mut self) {
        if self.search > u16::MAX / 2 {
            *self = Self::new(self.lines.bytes());
        } else {
            self.search += 1;
            (self.oldest, self.used) = (self.search, 1);
        }
    }

    /// Makes room for a search of about `nodes`, and marks the entries so far as the first to be
    /// replaced. Growing loses them, so it happens only for a search that is far longer.
    pub fn begin_search(&mut self, nodes: u64) {
        let wanted = nodes.saturating_mul(BUCKETS_PER_NODE).max(LEAST_BUCKETS);
        if wanted / 2 > self.used as u64 {
            self.used = wanted.min(self.lines.count() as u64) as usize;
        }
        self.search = self.search.saturating_add(1);
    }

    /// The slots where `key` may be.
    #[inline(always)]
    pub(super) fn bucket(&self, key: Key) -> &[Slot] {
        self.lines.get(key.slot(self.used)).as_chunks().0
    }

    #[inline(always)]
    fn label(key: Key, bits: u64) -> u64 {
        (key.0 ^ bits ^ bits << 48) >> 16
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<Entry> {
        self.bucket(key).iter().find_map(|[label, bits]| {
            let (label, bits) = (label.load(Relaxed), bits.load(Relaxed));
            (label >> 16 == Self::label(key, bits) && label as u16 >= self.oldest)
                .then(|| Entry::unpack(bits))
        })
    }

    /// Stores `entry` over the same position's, or else over the oldest and shallowest.
    #[inline]
    pub(super) fn put(&self, key: Key, entry: Entry) {
        let worth = |[label, bits]: &&Slot| {
            let (label, bits) = (label.load(Relaxed), bits.load(Relaxed));
            if (label as u16) < self.oldest {
                i32::MIN + 1
            } else if label >> 16 == Self::label(key, bits) {
                i32::MIN
            } else {
                let age = i32::from(self.search - label as u16);
                (Entry::unpack(bits).depth - Depth::plies(2 * age)).0
            }
        };
        if let Some([label, bits]) = self.bucket(key).iter().min_by_key(worth) {
            label.store(Self::label(key, entry.pack()) << 16 | u64::from(self.search), Relaxed);
            bits.store(entry.pack(), Relaxed);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: i32) -> Entry {
        let best = "56t2".parse::<Move>().unwrap().placement();
        Entry {
            evaluation: Score(-7),
            score: Score(-4000),
            bound: Bound::Upper,
            depth: Depth(depth),
            best,
        }
    }

    #[test]
    fn a_full_bucket_gives_up_its_shallowest_entry() {
        let table = Table::new(0);
        let depths = [Entry::FINISHED.0, 9, 1, 7, 3];
        let key = |i: usize| Key((i as u64 + 1) << 40);
        for (i, depth) in depths.into_iter().enumerate() {
            table.put(key(i), entry(depth));
        }
        for (i, depth) in depths.into_iter().enumerate() {
            assert_eq!(table.get(key(i)), (depth != 1).then(|| entry(depth)));
        }
    }

    #[test]
    fn the_part_in_use_grows_only_for_a_far_longer_search() {
        let mut table = Table::new(1 << 20);
        let used = [3000, 5000, 10, 7000, u64::MAX].map(|nodes| {
            table.begin_search(nodes);
            table.used
        });
        assert_eq!(used, [6000, 6000, 6000, 14_000, 1 << 14]);
    }

    #[test]
    fn clearing_forgets_however_often_it_is_done() {
        let mut table = Table::new(0);
        for _ in 0..70_000 {
            table.put(Key(1 << 40), entry(1));
            table.begin_search(1);
            assert!(table.get(Key(1 << 40)).is_some());
            table.clear();
            assert_eq!(table.get(Key(1 << 40)), None);
        }
    }
}
