//! A Blokus Duo board in the browser, played by Kado.
//!
//! The page keeps the game, as the text of a record, and the server keeps nothing between requests.

mod api;
mod assets;
mod control;
mod game;
mod guard;
mod live;
mod pool;

use std::io;
use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::middleware;
use kado_engine::{Limits, Options};
use tokio::net::TcpListener;

#[doc(hidden)]
pub use crate::live::serve_live;
use crate::pool::Pool;

/// The size of the largest request, and so of the largest record that the page opens.
const MAX_REQUEST_BYTES: usize = 4 << 20;

/// How the server runs. Write `..Settings::default()` for the fields that you leave alone.
#[derive(Clone, Debug)]
pub struct Settings {
    /// Each search's engine. Its level is the one that the page suggests.
    pub engine: Options,
    /// Bounds on Kado's moves, beside those of the level that the page asks for.
    pub limits: Limits,
    /// How many searches may run at once.
    pub searches: usize,
    /// The names that the server answers to, beside `localhost` and numeric addresses.
    pub hosts: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            engine: Options::default(),
            limits: Limits::default(),
            searches: 2,
            hosts: Vec::new(),
        }
    }
}

/// Serves the page until the future is dropped.
pub async fn serve(listener: TcpListener, settings: Settings) -> io::Result<()> {
    let Settings { engine, limits, searches, hosts } = settings;
    let app = assets::routes(engine.level)
        .merge(api::routes(Pool::new(engine, searches), limits))
        .layer(DefaultBodyLimit::max(MAX_REQUEST_BYTES))
        .layer(middleware::from_fn_with_state(Arc::from(hosts), guard::guard));
    axum::serve(listener, app).await
}
