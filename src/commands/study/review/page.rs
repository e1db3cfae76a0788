//! A review as one HTML file.

use kado_engine::review::{Review, ReviewedMove};
use kado_rules::Side;
use kado_rules::record::{Mark, Record};
use kado_view::page::{cell_numbers, document};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::report::{loss, margin, summary};
use crate::commands::study::terminal::{codes, tenths};

pub fn page(record: &Record, review: &Review) -> String {
    let [first, second] = Side::BOTH.map(|side| name(record, side));
    let course: Vec<_> = (0..review.margins.len()).map(|ply| point(review, ply)).collect();
    let body = html! {
        main.kado-page {
            h1 { (first) " against " (second) }
            p { @for sentence in summary(record, review) { (sentence) br; } }
            @if let Some(remarks) = record.comments.get(&0) { p.kado-remarks { (remarks) } }
            kado-review course=(json!(course)) {
                div { (replay(record, review)) }
                div { (graph()) (table(record, review)) }
            }
        }
    };
    document(&format!("{first} against {second}: a review by Kado"), "", "", &body)
}

/// The graph's point after `ply` moves.
fn point(review: &Review, ply: usize) -> Value {
    let (margin, proven) = review.margins[ply];
    let mark = ply.checked_sub(1).and_then(|index| review.moves[index].mark());
    json!({
        "margin": tenths(margin),
        "proven": proven,
        "mark": mark.map(Mark::symbol),
        "turning": review.turning_point == Some(ply),
    })
}

fn name(record: &Record, side: Side) -> String {
    record.player(side).map_or(side.to_string(), str::to_owned)
}

fn replay(record: &Record, review: &Review) -> Markup {
    let initial = record.game.initial();
    let setup = json!(Side::BOTH.map(|side| cell_numbers(initial.squares(side))));
    html! {
        kado-replay
            moves=(codes(record.game.moves()).join(" "))
            first=(name(record, Side::First))
            second=(name(record, Side::Second))
            rules=(initial.rules())
            setup=(setup)
            to-move=(initial.to_move())
            ply=(review.turning_point.unwrap_or(review.moves.len())) {}
    }
}

fn graph() -> Markup {
    html! {
        svg.kado-graph role="img" aria-label="A graph of the expected margin after each move" {}
        p.kado-remarks {
            "Above the line the first side is ahead. A filled point is proven. "
            "Margins are the first side's, in squares. An outline on the board is the better move."
        }
    }
}

fn table(record: &Record, review: &Review) -> Markup {
    html! {
        table {
            thead { tr { @for title in ["Ply", "Move", "Loss", "Best", "Margin", ""] { th { (title) } } } }
            tbody {
                @for reviewed in review.moves.iter().filter(|reviewed| !reviewed.is_forced) {
                    (row(record, review, reviewed))
                }
            }
        }
    }
}

fn row(record: &Record, review: &Review, reviewed: &ReviewedMove) -> Markup {
    let &ReviewedMove { ply, side, mv, .. } = reviewed;
    let better = Some(reviewed.best_move()).filter(|&best| best != mv);
    let notes = [
        (review.turning_point == Some(ply)).then_some("turning point"),
        (review.certain_from == Some(ply)).then_some("certain from here"),
        reviewed.played.proven.then_some("proven"),
        record.comments.get(&ply).map(String::as_str),
    ];
    html! {
        tr data-ply=(ply) data-better=[better] tabindex="0" {
            td { (ply) }
            td class={ "kado-side" (side as usize) } {
                code { (mv) } " " b { (reviewed.mark().map_or("", Mark::symbol)) }
            }
            td { (loss(reviewed)) }
            td { code { (reviewed.best_move()) } }
            td { (margin(reviewed)) }
            td { (notes.into_iter().flatten().collect::<Vec<_>>().join(" · ")) }
        }
    }
}
