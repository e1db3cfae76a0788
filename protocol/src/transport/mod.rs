//! Standard I/O and TCP, as one kind of link.

mod address;
mod arrival;
mod link;
mod stdio;
mod tcp;

use std::time::Duration;

pub use address::{Address, BadAddress};
pub(crate) use arrival::Arrival;
pub(crate) use link::Link;
pub(crate) use tcp::{Dialer, Lobby};

use crate::Error;

/// Where a player meets its host or controller.
#[derive(Debug)]
pub struct Endpoint(pub(crate) Route);

#[derive(Debug)]
pub(crate) enum Route {
    Stdio(Link),
    Connect(Dialer),
    Listen { address: Address, idle_time: Duration },
}

impl Endpoint {
    /// Standard input and output. Requests are timed from this call on, so make it before any slow
    /// start-up.
    pub fn stdio() -> Result<Self, Error> {
        Ok(Self(Route::Stdio(Link::stdio().map_err(Error::Start)?)))
    }

    /// A server, which is tried again and again for `retry_time` until it has spoken.
    pub fn connect(address: Address, retry_time: Duration) -> Self {
        Self(Route::Connect(Dialer { address, retry_time }))
    }

    /// Clients, one after another. One that falls silent for `idle_time` makes way for the next.
    pub fn listen(address: Address, idle_time: Duration) -> Self {
        Self(Route::Listen { address, idle_time })
    }
}

/// Runs `future` on this thread, which then does nothing but I/O and so is never slow to answer.
pub(crate) fn block_on(future: impl Future<Output = Result<(), Error>>) -> Result<(), Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(Error::Start)?;
    let result = runtime.block_on(future);
    // A plain drop would wait for a name look-up that has been given up on.
    runtime.shutdown_background();
    result
}
