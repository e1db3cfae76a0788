//! One thread's memory of the policy's leading moves. Each new depth asks for most of them again.

use crate::key::Key;
use crate::network::ranking::{LEADERS, Leaders};

/// About 2 MiB, of which the system supplies the part that is used.
const SLOTS: usize = 1 << 15;

/// The latest position to have hashed to each slot. It changes no result, only the time taken.
pub struct Shortlists {
    keys: Box<[u64; SLOTS]>,
    leaders: Box<[[i32; LEADERS]; SLOTS]>,
}

impl Shortlists {
    pub fn new() -> Self {
        Self { keys: bytemuck::zeroed_box(), leaders: bytemuck::zeroed_box() }
    }

    #[inline(always)]
    pub fn get(&self, key: Key) -> Option<Leaders> {
        let slot = key.0 as usize % SLOTS;
        (self.keys[slot] == key.0).then(|| Leaders(self.leaders[slot]))
    }

    #[inline(always)]
    pub fn put(&mut self, key: Key, leaders: Leaders) {
        let slot = key.0 as usize % SLOTS;
        (self.keys[slot], self.leaders[slot]) = (key.0, leaders.0);
    }
}
