//! What the threads of a solver share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::key::Key;
use super::memory::Memory;
use super::watch::Watch;

/// Many more than the nodes that are open at once.
const CLAIMS: usize = 4096;

/// All threads search the same tree. They part ways where every move has to be tried, by putting
/// off the moves that another has claimed (the scheme known as ABDADA).
pub(super) struct Team {
    pub memory: Memory,
    pub watch: Watch,
    /// Set when a thread has nothing left to do, which leaves nothing for the others.
    pub dismissed: AtomicBool,
    /// The checks of the nodes being searched. A lost or stale claim only costs time.
    claims: Box<[AtomicU64]>,
}

impl Team {
    pub fn new(bytes: usize) -> Self {
        Self {
            memory: Memory::new(bytes),
            watch: Watch::new(),
            dismissed: AtomicBool::new(false),
            claims: bytemuck::zeroed_slice_box(CLAIMS),
        }
    }

    #[inline(always)]
    pub fn is_claimed(&self, key: Key) -> bool {
        self.claims[key.slot(CLAIMS)].load(Relaxed) == key.check()
    }

    #[inline(always)]
    pub fn set_claimed(&self, key: Key, claimed: bool) {
        self.claims[key.slot(CLAIMS)].store(if claimed { key.check() } else { 0 }, Relaxed);
    }
}
