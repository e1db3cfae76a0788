//! A position as the solver sees it.

use kado_rules::simd::Kernel;
use kado_rules::{Placement, Position, Rules};

use super::camp::Camp;
use super::table::Key;

/// Two camps. Its value is the points that `us`, to move, has still to earn, less those of `them`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Node {
    pub us: Camp,
    pub them: Camp,
    /// Whether a side's 21st piece ends the game.
    pub race: bool,
}

impl Node {
    pub fn new<K: Kernel>(kernel: K, position: &Position) -> Self {
        Self {
            us: Camp::new(kernel, position, position.to_move()),
            them: Camp::new(kernel, position, !position.to_move()),
            race: position.rules() == Rules::Icfpt,
        }
    }

    /// The points that `placement` earns at once.
    #[inline(always)]
    pub fn gain(&self, placement: Placement) -> i32 {
        let bonus = if self.us.is_finished_by(placement) { self.us.bonus(true) } else { 0 };
        i32::from(placement.piece().size()) + bonus
    }

    #[inline(always)]
    pub fn after<K: Kernel>(&self, kernel: K, placement: Placement) -> Self {
        if self.race && self.us.is_finished_by(placement) {
            return Self { us: Camp::default(), them: Camp::default(), race: true };
        }
        let mut mover = self.us.after(kernel, placement);
        mover.trim(kernel);
        Self { us: self.them.without(kernel, placement.cells()), them: mover, race: self.race }
    }

    /// The node after a forced pass. Only its own placements give a side corners, so a blocked
    /// side stays blocked.
    #[inline(always)]
    pub fn after_pass(&self) -> Self {
        Self { us: self.them, them: Camp::default(), race: self.race }
    }

    #[inline(always)]
    pub fn key(&self) -> Key {
        self.us.key().against(self.them.key(), self.race)
    }
}
