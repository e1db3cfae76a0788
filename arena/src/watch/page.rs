//! The live page, and the state that its script asks for.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::{Board, Scene};
use crate::progress::{Presence, Progress};
use crate::tally::RANKING_RULE;
use crate::text::counted;

const STYLE: &str = include_str!("../../assets/watch.css");
const SCRIPT: &str = include_str!("../../assets/watch.js");

pub(super) fn document(title: &str, scene: &Scene) -> String {
    let body = html! {
        main #boards aria-label="Games" {}
        aside { p #lost role="alert" hidden { "No connection. Trying again…" } #panel { (panel(title, scene)) } }
        template #game {
            article {
                kado-replay {}
                p { time.kado-side0 {} output {} time.kado-side1 {} }
            }
        }
    };
    kado_view::page::document("Blokus Duo, live", STYLE, SCRIPT, &body)
}

pub(super) fn state(title: &str, scene: &Scene) -> String {
    let boards: Vec<Value> = scene.boards.iter().map(Board::to_json).collect();
    json!({ "boards": boards, "panel": panel(title, scene).into_string(), "over": scene.is_over })
        .to_string()
}

/// All but the boards.
fn panel(title: &str, scene: &Scene) -> Markup {
    html! {
        h1 { @if scene.is_over { "The run has ended" } @else { "Blokus Duo, live" } }
        p.faint { (title) }
        @if let Some(progress) = &scene.progress { (standings(progress)) }
        @if scene.unseen > 0 { p { "Also in progress: " (counted(scene.unseen as u64, "game")) "." } }
        @if !scene.results.is_empty() {
            h2 { "Latest results" }
            ul { @for result in &scene.results { li { (result) } } }
        }
    }
}

fn standings(progress: &Progress) -> Markup {
    html! {
        p.count {
            @if let Some(total) = progress.total {
                span { (progress.games) " of " (counted(total, "game")) }
                progress value=(progress.games) max=(total.max(1)) {}
            } @else { (counted(progress.games, "game")) }
        }
        @if let Some(missing) = progress.waiting_for() { p.missing { (missing) } }
        @if progress.table.is_empty() { p { "Nobody has connected yet." } } @else {
            table {
                tr { @for heading in ["#", "Name", "W", "D", "L", "Score", ""] { th { (heading) } } }
                @for row in &progress.table {
                    tr {
                        td { (row.place) }
                        td { (row.name) }
                        td { (row.results.wins) } td { (row.results.draws) } td { (row.results.losses) }
                        td { (row.results.score().map_or("-".into(), |it| format!("{:.0}%", it * 100.0))) }
                        td.playing[row.presence == Presence::Playing].missing[row.presence == Presence::Missing] {
                            (row.presence)
                        }
                    }
                }
            }
            p.faint { (RANKING_RULE) }
        }
    }
}
