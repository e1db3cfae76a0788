//! A review as one HTML file.

use kado_rules::Side;
use kado_rules::record::{Mark, Record};
use kado_view::page::{cell_numbers, embedded, escape};
use serde_json::json;

use super::report::{loss, margin, summary};
use super::verdict::{Judged, Review};
use crate::commands::study::terminal::{codes, tenths};

pub fn page(record: &Record, review: &Review) -> String {
    let initial = record.game.initial();
    let name = |side: Side| record.player(side).map_or(side.to_string(), escape);
    let point = |&(margin, proven)| json!({ "margin": tenths(margin), "proven": proven });
    let course = json!(review.course.iter().map(point).collect::<Vec<_>>());
    let judged = review.moves.iter().filter(|judged| !judged.is_forced);
    format!(
        include_str!("page.html"),
        head = embedded(),
        first = name(Side::First),
        second = name(Side::Second),
        summary = summary(record, review).map(|line| escape(&line)).join("<br>\n"),
        remarks = record.comments.get(&0).map_or(String::new(), |text| escape(text)),
        moves = codes(record.game.moves()).join(" "),
        rules = initial.rules(),
        setup = json!(Side::BOTH.map(|side| cell_numbers(initial.squares(side)))),
        opener = initial.to_move(),
        ply = review.turning_point.unwrap_or(review.moves.len()),
        course = escape(&course.to_string()),
        rows = judged.map(|judged| row(record, review, judged)).collect::<Vec<_>>().join("\n"),
    )
}

fn row(record: &Record, review: &Review, judged: &Judged) -> String {
    let Judged { ply, side, mv, .. } = judged;
    let notes = [
        (review.turning_point == Some(*ply)).then_some("turning point"),
        (review.certain_from == Some(*ply)).then_some("certain from here"),
        judged.played.proven.then_some("proven"),
        record.comments.get(ply).map(String::as_str),
    ];
    format!(
        r#"<tr data-ply="{ply}" tabindex="0"><td>{ply}<td class="kado-side{}"><code>{mv}</code> <b>{}</b><td>{}<td><code>{}</code><td>{}<td>{}"#,
        *side as usize,
        judged.mark().map_or("", Mark::symbol),
        loss(judged),
        judged.best_move(),
        margin(judged),
        escape(&notes.into_iter().flatten().collect::<Vec<_>>().join(" · ")),
    )
}
