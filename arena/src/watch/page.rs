//! The live page, and the state that its script asks for.

use maud::{Markup, html};
use serde_json::{Value, json};

use super::{Board, Scene};
use crate::progress::{Progress, Row};
use crate::tally::RANKING_RULE;
use crate::text::counted;

const STYLE: &str = include_str!("../../assets/watch.css");
const SCRIPT: &str = include_str!("../../assets/watch.js");
const HEADINGS: [&str; 7] = ["#", "Name", "W", "D", "L", "Score", ""];

pub(super) fn document(title: &str, scene: &Scene) -> String {
    let body = html! {
        main #boards aria-label="Games" {}
        aside {
            p #lost role="alert" hidden { "No connection. Trying again…" }
            #panel { (panel(title, scene)) }
        }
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
        @if scene.unseen > 0 {
            p { "Also in progress: " (counted(scene.unseen as u64, "game")) "." }
        }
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
            table style={ "--rows: " (progress.table.len()) } {
                tr { @for heading in HEADINGS { th { (heading) } } }
                @for row in &progress.table { (table_row(row)) }
            }
            p.faint { (RANKING_RULE) }
        }
    }
}

fn table_row(Row { place, name, results, presence }: &Row) -> Markup {
    let score = results.score().map_or("-".into(), |score| format!("{:.0}%", score * 100.0));
    html! {
        tr {
            td { (place) }
            td { (name) }
            @for count in [results.wins, results.draws, results.losses] { td { (count) } }
            td { (score) }
            td data-presence=(presence) { (presence) }
        }
    }
}
