//! The page and the handler over HTTP.

mod assets;
mod connections;
mod guard;
pub mod live;
mod pool;
mod routes;
mod uploads;

use std::io;
use std::sync::Arc;

use axum::middleware;
use kado_engine::{Limits, Options};
use kado_rules::record::Record;
use tokio::net::TcpListener;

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
    serve_record(listener, settings, None).await
}

/// Like [`serve`], and the page opens on `record` if there is one.
pub async fn serve_record(
    listener: TcpListener,
    settings: Settings,
    record: Option<Record>,
) -> io::Result<()> {
    let Settings { engine, limits, searches, hosts } = settings;
    let app = assets::routes(engine.level, record)
        .merge(routes::api(engine, limits, searches))
        .layer(middleware::from_fn_with_state(Arc::from(hosts), guard::guard));
    match connections::accept(listener, app).await {}
}
