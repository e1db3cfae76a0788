//! Which games have been played.

use std::collections::BTreeMap;

/// A set of game numbers, at about a bit each when they lie close together.
#[derive(Clone, Debug, Default)]
pub(super) struct GameSet(BTreeMap<u64, u64>);

impl GameSet {
    /// Whether `game` is new.
    pub fn insert(&mut self, game: u64) -> bool {
        let is_new = !self.contains(game);
        *self.0.entry(game / 64).or_default() |= 1 << (game % 64);
        is_new
    }

    pub fn contains(&self, game: u64) -> bool {
        self.0.get(&(game / 64)).is_some_and(|word| word >> (game % 64) & 1 == 1)
    }

    pub fn count(&self) -> u64 {
        self.0.values().map(|word| u64::from(word.count_ones())).sum()
    }
}
