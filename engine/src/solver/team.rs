//! What the threads of a solver share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use kado_rules::{Move, Placement};

use super::key::Key;
use super::memory::Memory;
use super::watch::Watch;

/// Many more than the nodes that are open at once.
const CLAIMS: usize = 4096;

/// All threads search the same tree. They follow each other into the moves that may end a node, and
/// part ways where every move has to be tried, by putting off those that another has claimed (the
/// scheme known as ABDADA).
pub(super) struct Team {
    pub memory: Memory,
    pub watch: Watch,
    /// Set when a thread has nothing left to do, which leaves nothing for the others.
    pub dismissed: AtomicBool,
    /// For the nodes being searched, 48 bits of the check and the bits of the move to follow. A
    /// lost or stale claim only costs time.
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

    /// Tells that a thread is in the node, and which move the others should join it in, if any.
    #[inline(always)]
    pub fn claim(&self, key: Key, lead: Option<Placement>) {
        let word = key.check() << 16 | u64::from(Move::from(lead).bits());
        self.claims[key.slot(CLAIMS)].store(word, Relaxed);
    }

    #[inline(always)]
    pub fn release(&self, key: Key) {
        self.claims[key.slot(CLAIMS)].store(0, Relaxed);
    }

    /// The move that the node is claimed with, which is a pass if there is none to follow.
    #[inline(always)]
    pub fn lead(&self, key: Key) -> Option<Move> {
        let word = self.claims[key.slot(CLAIMS)].load(Relaxed);
        u16::try_from(word ^ key.check() << 16).ok().and_then(Move::from_bits)
    }
}
