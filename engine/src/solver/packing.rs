//! The one-player puzzle: how many squares a camp can place if nobody gets in its way.

use kado_rules::CellSet;
use kado_rules::simd::Kernel;

use super::camp::Camp;
use super::search::{Halt, Search};
use super::table::Entry;

impl<K: Kernel> Search<'_, K> {
    /// Tests whether `camp` can place `target` squares. The result is a lower bound on the most
    /// squares if it is at least `target`, and otherwise an upper bound.
    ///
    /// The order of a packing's pieces does not change its worth, so the search settles one
    /// corner at a time: some piece covers it now, or none ever does.
    pub fn pack(&mut self, camp: &Camp, target: i32) -> Result<i32, Halt> {
        let kernel = self.kernel;
        kernel.outlined(
            #[inline(always)]
            || {
                if target <= 0 {
                    return Ok(0);
                }
                let Some(corner) = camp.corners.iter().next() else { return Ok(0) };
                if camp.hand.squares() < target {
                    return Ok(camp.hand.squares());
                }
                let key = camp.key();
                if let Some(value) = self.tables.packings.get(key).decides(target) {
                    return Ok(value);
                }
                let before = self.visit()?;
                let corner = CellSet::from_iter([corner]);
                let first = self.list(camp.room, corner, camp.hand);
                let mut most = 0;
                for index in first..self.moves.len() {
                    let placement = self.moves[index].placement;
                    let size = i32::from(placement.piece().size());
                    let mut rest = camp.after(kernel, placement);
                    rest.trim(kernel);
                    most = most.max(size + self.pack(&rest, target - size)?);
                    if most >= target {
                        break;
                    }
                }
                self.moves.truncate(first);
                if most < target {
                    most = most.max(self.pack(&camp.without(kernel, corner), target)?);
                }
                self.tables.packings.put(key, Entry::tested(target, most, 0, self.nodes - before));
                Ok(most)
            },
        )
    }

    /// The most squares that `camp` can place, by lowering an optimistic bound until it is met.
    pub fn most_squares(&mut self, camp: &Camp) -> Result<i32, Halt> {
        let mut bound = camp.hand.squares();
        loop {
            match self.pack(camp, bound)? {
                value if value >= bound => return Ok(bound),
                value => bound = value,
            }
        }
    }
}
