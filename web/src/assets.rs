//! The page's files, which are inside the program.

use axum::Router;
use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use kado_engine::Level;

const HTML: &str = "text/html; charset=utf-8";
const STYLE: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! asset {
    ($name:literal, $kind:expr) => {
        (concat!("/", $name), $kind, Bytes::from(include_str!(concat!("../assets/", $name))))
    };
}

/// `level` replaces the level of a visitor's first game.
pub fn routes(level: Option<Level>) -> Router {
    let level = level.map_or(String::new(), |level| level.number().to_string());
    let files = [
        ("/", HTML, include_str!("../assets/index.html").replace("{level}", &level).into()),
        ("/board.css", STYLE, kado_view::page::FILES[0].1.into()),
        ("/board.js", SCRIPT, kado_view::page::FILES[1].1.into()),
        ("/graph.js", SCRIPT, kado_view::page::FILES[2].1.into()),
        asset!("icon.svg", "image/svg+xml"),
        asset!("page.css", STYLE),
        asset!("api.js", SCRIPT),
        asset!("dom.js", SCRIPT),
        asset!("held.js", SCRIPT),
        asset!("input.js", SCRIPT),
        asset!("main.js", SCRIPT),
        asset!("session.js", SCRIPT),
        asset!("study.js", SCRIPT),
        asset!("table.js", SCRIPT),
    ];
    files.into_iter().fold(Router::new(), |router, (path, kind, body)| {
        router.route(path, get(([(CONTENT_TYPE, kind)], body)))
    })
}
