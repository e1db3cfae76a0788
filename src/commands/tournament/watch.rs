//! `--watch`: the server of the live page.

use std::net::SocketAddr;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use kado_arena::Watch;
use kado_protocol::Address;
use tokio::runtime::{Builder, Runtime};

/// Long enough for each viewer to ask once more, and so to see the final standings.
const LAST_CALL: Duration = Duration::from_millis(750);

/// Serves the page until it is dropped.
pub struct LivePage {
    pub watch: Watch,
    pub address: SocketAddr,
    /// One thread for all viewers, so that they can never take more than one core from the games.
    _runtime: Runtime,
}

impl LivePage {
    pub fn start(address: &Address, title: String) -> anyhow::Result<Self> {
        let runtime = Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
        let listener = runtime.block_on(address.bind());
        let listener =
            listener.with_context(|| format!("cannot listen on {address} for --watch"))?;
        let (address, watch) = (listener.local_addr()?, Watch::new(title));
        let (page, state) = (watch.clone(), watch.clone());
        runtime.spawn(kado_web::serve_live(listener, move || page.page(), move || state.state()));
        Ok(Self { watch, address, _runtime: runtime })
    }
}

impl Drop for LivePage {
    fn drop(&mut self) {
        if self.watch.end() {
            thread::sleep(LAST_CALL);
        }
    }
}
