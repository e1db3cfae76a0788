//! The page's files, which are inside the program.

use axum::Router;
use axum::body::Bytes;
use axum::http::header::CONTENT_TYPE;
use axum::routing::get;
use kado_engine::Level;
use kado_rules::record::Record;
use maud::html;

/// The place in `index.html` where each back end puts its own elements.
const BACK_END: &str = "<!-- back end -->";

macro_rules! files {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("../../assets/", $name)))),*] };
}

#[rustfmt::skip]
const FILES: &[(&str, &str)] = files![
    "api.js", "base.css", "controls.js", "dom.js", "evaluation.js", "files.js", "games.js",
    "held.js", "http.js", "icon.svg", "kept.js", "layout.css", "main.js", "moves.js", "overlays.js",
    "pointers.js", "seats.js", "session.js", "shelf.js", "start.js", "status.js", "study.css",
    "study.js", "table.css", "table.js", "thinker.js", "watchdog.js", "words.js", "workers.js",
];

/// `level` is that of a visitor's first game, and `record` a game for the page to open on.
pub fn routes(level: Option<Level>, record: Option<Record>) -> Router {
    let record = record.map(|mut record| {
        record.names_rules = true;
        record.to_sgf()
    });
    let settings =
        html!(meta name="kado-server" data-level=[level.map(Level::number)] data-record=[record];);
    let page = include_str!("../../assets/index.html").replace(BACK_END, &settings.into_string());
    let files = FILES.iter().chain(kado_view::page::FILES);
    let files = files.map(|&(name, text)| (name, Bytes::from(text)));
    files.chain([("", page.into())]).fold(Router::new(), |router, (name, body)| {
        router.route(&format!("/{name}"), get(([(CONTENT_TYPE, media_type(name))], body)))
    })
}

fn media_type(name: &str) -> &'static str {
    match name.rsplit('.').next() {
        Some("js") => "text/javascript; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/html; charset=utf-8",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_of_the_page_is_served() {
        for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets")).unwrap() {
            let name = file.unwrap().file_name();
            assert!(name == "index.html" || FILES.iter().any(|file| name == file.0), "{name:?}");
        }
    }
}
