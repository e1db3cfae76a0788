//! The one-player puzzle of placing most squares, and the bounds that it puts on the game.

use kado_rules::CellSet;
use kado_rules::simd::Kernel;

use super::camp::Camp;
use super::worker::{Halt, Worker};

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
                let Some(corner) = camp.corners.iter().next() else { return Ok(0) };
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

    /// Clears `may_finish` if the hand cannot be placed even with no opponent.
    #[inline(always)]
    pub fn rule_out_finish(&mut self, camp: &mut Camp) -> Result<(), Halt> {
        let all = camp.hand.squares();
        camp.may_finish = camp.may_finish && self.pack(camp, all)? >= all;
        Ok(())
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

    /// A bound below `target` on the points of `loser` less those of `winner`, whoever is to move,
    /// if `loser` falls short even when left alone, against what `winner` can place out of its reach.
    ///
    /// Finding a packing is cheap and ruling one out is dear, so the two outbid each other until
    /// one cannot. For sides that are apart this is iterative deepening, and decides the node.
    #[inline(always)]
    pub fn cap(
        &mut self,
        loser: &Camp,
        winner: &Camp,
        race: bool,
        target: i32,
    ) -> Result<Option<i32>, Halt> {
        if target + winner.ceiling() <= 0 || race && loser.may_finish {
            return Ok(None);
        }
        let private = winner.without(self.kernel, loser.room);
        let mut bid = 0;
        loop {
            let sure = self.earn(&private, bid + 1 - target)?;
            if bid - sure >= target {
                return Ok(None);
            }
            bid = if loser.may_finish { loser.ceiling() } else { self.pack(loser, target + sure)? };
            if bid - sure < target {
                return Ok(Some(bid - sure));
            }
        }
    }
}
