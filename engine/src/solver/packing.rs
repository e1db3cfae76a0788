//! The one-player puzzle of placing most squares, and the bounds that it puts on the game.

use kado_rules::CellSet;
use kado_rules::simd::{Kernel, Plane};

use super::camp::Camp;
use super::verdict::Verdict;
use super::worker::{Halt, Worker};

/// The most nodes for a packing that only spares search. In a wide room one can take far longer.
const PATIENCE: u64 = 1000;

impl<K: Kernel> Worker<'_, K> {
    /// Tests whether `camp`, left alone, can place `target` squares. The result is a lower bound
    /// on the most squares if it is at least `target`, and otherwise an upper bound.
    ///
    /// The order of a packing's pieces does not change its worth, so the search settles one
    /// corner at a time: some piece covers it now, or none ever does.
    fn pack(&mut self, camp: &Camp, target: i32) -> Result<i32, Halt> {
        let kernel = self.kernel;
        kernel.outlined(
            #[inline(always)]
            || {
                if camp.hand.squares() < target {
                    return Ok(camp.hand.squares());
                }
                // A corner that only the monomino fits is the quickest to settle.
                let cramped = camp.corners - kernel.load(camp.room).beside().store();
                let corners = if cramped.is_empty() { camp.corners } else { cramped };
                let Some(corner) = corners.iter().next() else { return Ok(0) };
                // A packing that has reached its target goes on greedily, for a better bound.
                let target = target.max(1);
                let key = camp.key();
                if let Some(squares) = self.team.memory.packing(key, target) {
                    return Ok(squares);
                }
                let before = self.visit()?;
                let corner = CellSet::from_iter([corner]);
                let first = self.list(&Camp { corners: corner, ..*camp });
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
                self.team.memory.keep_packing(key, target, most, self.nodes - before);
                Ok(most)
            },
        )
    }

    /// [`Worker::pack`] in points, with the bonus that any order of the pieces earns.
    #[inline(always)]
    fn earn(&mut self, camp: &Camp, target: i32) -> Result<i32, Halt> {
        let (all, bonus) = (camp.hand.squares(), camp.bonus(false));
        if target > all + bonus {
            return Ok(all + bonus);
        }
        let squares = self.pack(camp, target.min(all))?;
        Ok(if squares == all { all + bonus } else { squares })
    }

    /// A no for `loser` on `target`, whoever is to move, if it falls short even when left alone,
    /// against what `winner` can place out of its reach.
    #[inline(always)]
    pub fn cap(
        &mut self,
        loser: &Camp,
        winner: &Camp,
        race: bool,
        target: i32,
    ) -> Result<Option<Verdict>, Halt> {
        if target + winner.ceiling() <= 0 {
            return Ok(None);
        }
        let private = winner.without(self.kernel, loser.room);
        // Once the sides are apart, the packings are the game, and search is no way round them.
        let is_all = private == *winner && !(race && winner.may_finish);
        let nodes = if is_all { u64::MAX } else { PATIENCE };
        Ok(self
            .attempt(
                nodes,
                #[inline(always)]
                |worker| worker.outbid(loser, &private, race, target),
            )?
            .flatten())
    }

    /// Finding a packing is cheap and ruling one out is dear, so each side in turn has to beat the
    /// other's, until one cannot: iterative deepening of two puzzles, each only as far as matters.
    #[inline(always)]
    fn outbid(
        &mut self,
        loser: &Camp,
        private: &Camp,
        race: bool,
        target: i32,
    ) -> Result<Option<Verdict>, Halt> {
        let finish = if loser.may_finish { loser.hand.squares() } else { i32::MAX };
        let mut bid = 0;
        loop {
            let sure = self.earn(private, bid + 1 - target)?;
            if bid - sure >= target {
                return Ok(None);
            }
            let squares = self.pack(loser, finish.min(target + sure))?;
            let finishes = squares == finish;
            if finishes && race {
                // The game might end before the winner has placed what it is sure of.
                return Ok(None);
            }
            bid = if finishes { loser.ceiling() } else { squares };
            if bid - sure < target {
                return Ok(Some(Verdict::unopposed(bid - sure, finishes)));
            }
        }
    }
}
