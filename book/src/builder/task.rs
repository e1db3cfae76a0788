//! The search of one position.

use kado_rules::{Placement, Position};

use crate::draft::SearchRecord;
use crate::key::Line;
use crate::record::{Margin, Provenance};
use crate::searcher::{SearchResult, Searcher, SearcherFault};

/// How many moves a position's first search values. With two, the best can be explored, which is
/// all that most positions see, and another is still known.
const FIRST_MOVES: usize = 2;
/// How many a search values once others are explored, when more are likely to follow.
const FURTHER_MOVES: usize = 3;

/// One search.
pub(super) struct Task {
    pub line: Line,
    pub position: Position,
    /// The filed moves that lead to positions of the book.
    pub explored: Vec<Placement>,
    pub provenance: Provenance,
}

impl Task {
    /// The best moves that are not explored, or `None` if the search was interrupted.
    pub fn run(&self, searcher: &mut impl Searcher) -> Result<Option<SearchRecord>, SearcherFault> {
        let signature = self.line.signature();
        let (open, excluded): (Vec<_>, Vec<_>) =
            self.position.placements().iter().partition(|&placement| {
                signature.file(placement) == placement && !self.explored.contains(&placement)
            });
        if open.is_empty() {
            return Ok(Some(SearchRecord::new(self.provenance, std::iter::empty())));
        }
        let top = if self.explored.is_empty() { FIRST_MOVES } else { FURTHER_MOVES };
        let effort = self.provenance.effort.into();
        let (solved, moves) = match searcher.search(&self.position, &excluded, top, effort) {
            None => return Ok(None),
            Some(SearchResult::Estimated(moves)) => (false, moves),
            Some(SearchResult::Solved(best, margin)) => {
                (true, vec![(signature.file(best), margin as f32)])
            }
        };
        let usable = |placement| open.contains(placement) || solved && excluded.contains(placement);
        if moves.is_empty() || !moves.iter().all(|(placement, _)| usable(placement)) {
            return Err(SearcherFault(self.line.placements().to_vec()));
        }
        let moves = moves.iter().map(|&(placement, margin)| (placement, Margin::new(margin)));
        Ok(Some(SearchRecord::new(Provenance { solved, ..self.provenance }, moves)))
    }
}
