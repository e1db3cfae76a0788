//! Joining books.

use std::collections::HashMap;

use kado_rules::Rules;

use crate::draft::{Draft, SearchRecord};
use crate::key::Key;

/// Why two books cannot be joined.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a book searched under {1} rules cannot join one searched under {0} rules")]
pub struct MergeError(Rules, Rules);

/// Books being joined. The result does not depend on their order.
///
/// Books that were built apart may give one searcher different generations. It gets the highest of
/// them, so that its own searches are compared by their effort. That is known only at the end.
#[derive(Debug)]
pub struct Merger {
    whole: Draft,
    /// Each searcher's best search of each position, with no generation.
    searches: HashMap<(Key, u32), SearchRecord>,
    /// Each searcher's highest generation.
    generations: HashMap<u32, u16>,
}

impl Merger {
    /// Begins to join books that were searched under `rules`.
    pub fn new(rules: Rules) -> Self {
        Self { whole: Draft::new(rules), searches: HashMap::new(), generations: HashMap::new() }
    }

    /// Takes in the positions of `draft`.
    pub fn add(&mut self, draft: Draft) -> Result<(), MergeError> {
        if self.whole.rules != draft.rules {
            return Err(MergeError(self.whole.rules, draft.rules));
        }
        for (key, mut entry) in draft.entries {
            let searcher = entry.search.provenance.searcher;
            let generation = self.generations.entry(searcher).or_default();
            *generation = std::mem::take(&mut entry.search.provenance.generation).max(*generation);

            let best = self.searches.entry((key, searcher)).or_insert_with(|| entry.search.clone());
            *best = entry.search.clone().max(best.clone());
            let ours = self.whole.entries.entry(key).or_insert_with(|| entry.clone());
            ours.experience.merge(entry.experience);
            ours.unmerged = false;
        }
        Ok(())
    }

    /// All the positions, with the best search of each.
    pub fn finish(mut self) -> Draft {
        for ((key, searcher), mut search) in self.searches {
            search.provenance.generation = self.generations[&searcher];
            self.whole.entries.entry(key).and_modify(|ours| {
                ours.search = search.max(ours.search.clone());
            });
        }
        self.whole
    }
}
