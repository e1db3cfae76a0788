//! The Blokus Duo match protocol and GTP, both ends, over standard I/O and TCP.

mod address;
pub mod gpcc;
pub mod gtp;

pub use address::{Address, BadAddress};

/// The longest line that either end of GTP reads, in bytes.
pub const MAX_LINE: usize = 1_000_000;

/// A peer's bytes as an error message quotes them: cut short, and with bad UTF-8 replaced.
fn excerpt(bytes: &[u8]) -> String {
    const LONGEST: usize = 40;
    let text = String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]);
    if bytes.len() > LONGEST { format!("{text}…") } else { text.into_owned() }
}
