//! A review as one HTML file.

use kado_engine::review::{Cost, Review, ReviewedMove};
use kado_rules::record::{Mark, Record};
use kado_rules::{CellSet, Move, Position, Side, codes};
use kado_view::page::{cell_numbers, document};
use maud::{Markup, html};
use serde_json::{Value, json};

use super::report::piece;
use crate::commands::study::terminal::tenths;

pub fn page(record: &Record, review: &Review) -> String {
    let [first, second] = Side::BOTH.map(|side| name(record, side));
    let course: Vec<_> = (0..review.margins.len()).map(|ply| point(review, ply)).collect();
    let body = html! {
        main.kado-page {
            h1 { (first) " against " (second) }
            p { @for sentence in review.summary(record) { (sentence) br; } }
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
            "Margins are the first side's, in squares. An outline on the board is the better move. "
            "Choose a mistake to see its two lines."
        }
    }
}

fn table(record: &Record, review: &Review) -> Markup {
    html! {
        table {
            thead { tr { @for title in ["Ply", "Move", "Loss", "Best", "Margin", ""] { th { (title) } } } }
            tbody {
                @for (reviewed, (position, _)) in review.moves.iter().zip(record.game.history()) {
                    @if !reviewed.is_forced { (row(record, review, reviewed)) }
                    @if let Some(cost) = &reviewed.cost { (reasons(&position, reviewed, cost)) }
                }
            }
        }
    }
}

fn row(record: &Record, review: &Review, reviewed: &ReviewedMove) -> Markup {
    let &ReviewedMove { ply, side, mv, .. } = reviewed;
    let better = Some(reviewed.best_move()).filter(|&best| best != mv);
    let turning =
        if review.is_turning_point_sure { "turning point" } else { "likely turning point" };
    let notes = [
        (review.turning_point == Some(ply)).then_some(turning),
        review.other_turning_points.contains(&ply).then_some("possible turning point"),
        (review.certain_from == Some(ply)).then_some("certain from here"),
        reviewed.played.proven.then_some("proven"),
        record.comments.get(&ply).map(String::as_str),
    ];
    html! {
        tr data-ply=(ply) data-better=[better] tabindex="0" {
            td { (ply) }
            td class={ "kado-side" (side as usize) } {
                (named(mv, reviewed.mark()))
            }
            td { (reviewed.loss_text()) }
            td { (named(reviewed.best_move(), None)) }
            td { (reviewed.played.margin_text(side)) }
            td { (notes.into_iter().flatten().collect::<Vec<_>>().join(" · ")) }
        }
    }
}

fn named(mv: Move, mark: Option<Mark>) -> Markup {
    html! { code { (mv) } b { (mark.map_or("", Mark::symbol)) } " (" (piece(mv).unwrap_or("pass")) ")" }
}

/// The row under a mistake that was made in `position`: why it is one, and its two lines.
fn reasons(position: &Position, reviewed: &ReviewedMove, cost: &Cost) -> Markup {
    let squares = json!(Side::BOTH.map(|side| cell_numbers(position.squares(side))));
    let line = |title: &str, moves: &[Move], corners: CellSet| {
        let pieces: Vec<_> = moves.iter().map(|&mv| piece(mv).unwrap_or("pass")).collect();
        html! {
            kado-line
                caption=(title)
                squares=(squares)
                side=(reviewed.side as usize)
                moves=(codes(moves).join(" "))
                pieces=(pieces.join(" "))
                corners=(json!(cell_numbers(corners)))
                ground=(json!(cell_numbers(cost.ground_lost))) {}
        }
    };
    html! {
        tr.kado-reasons {
            td colspan="6" {
                p { (reviewed.explanation().join(" ")) }
                div {
                    (line("Played", &cost.played_line, cost.corners_closed))
                    (line("Better", &cost.best_line, CellSet::EMPTY))
                    p { "Crosses are the corners that close. At the end of a line, the ground that is lost is outlined." }
                }
            }
        }
    }
}
