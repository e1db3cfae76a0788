//! Input, with the time at which it came.

use std::time::Instant;

/// The most bytes that one read takes.
pub(super) const READ_SIZE: usize = 8192;

/// The bytes of one read.
#[derive(Debug)]
pub(crate) struct Arrival {
    pub bytes: Vec<u8>,
    pub at: Instant,
}

impl Arrival {
    pub(super) fn now(bytes: &[u8]) -> Self {
        Self { bytes: bytes.to_vec(), at: Instant::now() }
    }
}
