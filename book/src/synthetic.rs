//! Books of legal positions with made-up values, for tests.

use std::collections::hash_map;

use kado_rules::{Move, Placement, Rules};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::draft::{Draft, Entry, SearchRecord};
use crate::key::Line;
use crate::record::{Margin, Provenance};

/// A draft in which each position is one move on from a random earlier one. Moves are few, and
/// alike from one position to the next, so that transpositions occur.
pub(crate) fn synthetic(positions: usize, seed: u64) -> Draft {
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut draft = Draft::new(Rules::Gpcc);
    let mut frontier = vec![Line::default()];
    while draft.entries.len() < positions {
        let line = frontier.swap_remove(rng.random_range(0..frontier.len()));
        let hash_map::Entry::Vacant(slot) = draft.entries.entry(line.key()) else { continue };
        let placements = line.position(draft.rules).placements();
        let mut moves: Vec<Placement> = placements.iter().collect();
        moves.sort_unstable_by_key(|&placement| Move::Place(placement).bits().wrapping_mul(40_503));
        moves.truncate(4);
        moves.retain(|&placement| line.signature().file(placement) == placement);
        if moves.is_empty() {
            continue;
        }
        frontier.extend(moves.iter().map(|&placement| line.then(placement)));
        let valued = moves.iter().take(2).map(|&mv| (mv, Margin(rng.random_range(-200..200))));
        let search =
            SearchRecord::new(Provenance { effort: 1000, ..Provenance::default() }, valued);
        slot.insert(Entry::new(line, search));
    }
    draft
}
