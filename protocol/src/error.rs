//! Why playing by a protocol ended badly.

use std::io;
use std::time::Duration;

use crate::Address;
use crate::gpcc::HostError;

/// Why [`gpcc::play`](crate::gpcc::play) or [`gtp::play`](crate::gtp::play) gave up.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says it")]
pub enum Error {
    #[error("cannot start a thread or a timer")]
    Start(#[source] io::Error),
    #[error("cannot listen on {address}")]
    Listen { address: Address, source: io::Error },
    #[error("no server spoke at {address} within {waited:?}")]
    Connect { address: Address, waited: Duration, source: io::Error },
    #[error("cannot write to standard output")]
    Output(#[source] io::Error),
    #[error("the connection closed before the end of {cut_off} of {games} games")]
    CutOff { cut_off: u64, games: u64 },
    #[error("the setup command {command:?} failed: {cause}")]
    Setup { command: String, cause: String },
    #[error(transparent)]
    Host(#[from] HostError),
}
