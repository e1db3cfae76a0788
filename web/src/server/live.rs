//! The server of a tournament's live page.

use std::future::ready;

use axum::Router;
use axum::http::header::{CACHE_CONTROL, CONTENT_TYPE};
use axum::routing::get;
use tokio::net::TcpListener;

/// Serves `page` at `/` and the JSON `state` at `/state`, until the future is dropped.
///
/// Both are public and change nothing, so any name may lead to them.
pub async fn serve_live(
    listener: TcpListener,
    page: impl Fn() -> String + Clone + Send + Sync + 'static,
    state: impl Fn() -> String + Clone + Send + Sync + 'static,
) {
    let answer = |kind, body| ([(CONTENT_TYPE, kind), (CACHE_CONTROL, "no-store")], body);
    let routes = Router::new()
        .route("/", get(move || ready(answer("text/html; charset=utf-8", page()))))
        .route("/state", get(move || ready(answer("application/json", state()))));
    match super::connections::accept(listener, routes).await {}
}
