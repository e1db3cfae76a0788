//! A review as text and as JSON.

use kado_engine::review::{Cost, Review, ReviewedMove};
use kado_rules::record::{Mark, Record};
use kado_rules::{BySide, CellSet, Hand, Move, Piece, Side, codes};
use serde_json::{Value, json};

use crate::commands::study::analyze::json::chances;
use crate::commands::study::terminal::tenths;

/// The moves of a line that fit in 80 columns. JSON has them all.
const SHOWN_MOVES: usize = 12;

/// The name that players give the move's piece.
pub fn piece(mv: Move) -> Option<&'static str> {
    mv.placement().map(|placement| placement.piece().name())
}

/// A table of the moves, a paragraph on each mistake, and the summary.
pub fn text(record: &Record, review: &Review) -> String {
    let mut lines = vec!["ply  side    move          loss  best       margin for first".to_owned()];
    lines.extend(review.moves.iter().filter(|reviewed| !reviewed.is_forced).map(row));
    for reviewed in &review.moves {
        if let Some(cost) = &reviewed.cost {
            lines.push(format!("\nPly {}: {}", reviewed.ply, reviewed.explanation().join("\n  ")));
            lines.push(format!("  played  {}", beginning(&cost.played_line)));
            lines.push(format!("  better  {}", beginning(&cost.best_line)));
        }
    }
    lines.push(String::new());
    lines.extend(review.summary(record));
    lines.join("\n")
}

fn row(reviewed: &ReviewedMove) -> String {
    let &ReviewedMove { ply, side, mv, .. } = reviewed;
    let (mark, best) = (reviewed.mark().map_or("", Mark::symbol), reviewed.best_move());
    let [name, best_name] =
        [mv, best].map(|mv| piece(mv).map_or(String::new(), |it| format!("({it})")));
    let (loss, margin) = (reviewed.loss_text(), reviewed.played.margin_text(side));
    let proven = if reviewed.played.proven { " proven" } else { "" };
    format!(
        "{ply:>3}  {side:<6}  {mv}{mark:<2} {name:<4}  {loss:>5}  {best} {best_name:<4}  {margin:>6}{proven}"
    )
}

fn beginning(line: &[Move]) -> String {
    let (shown, rest) = line.split_at(line.len().min(SHOWN_MOVES));
    codes(shown).join(" ") + if rest.is_empty() { "" } else { " …" }
}

pub fn json(record: &Record, review: &Review) -> Value {
    let describe = |reviewed: &ReviewedMove| {
        json!({
            "ply": reviewed.ply,
            "side": reviewed.side.to_string(),
            "move": reviewed.mv.to_string(),
            "piece": piece(reviewed.mv),
            "margin": tenths(reviewed.played.margin),
            "chances": chances(reviewed.played.chances),
            "refutation": codes(reviewed.refutation()),
            "best": reviewed.best_move().to_string(),
            "line": codes(&reviewed.best.line),
            "loss": tenths(reviewed.loss()),
            "proven": reviewed.is_loss_proven(),
            "mark": reviewed.mark().map(Mark::symbol),
            "cost": reviewed.cost.as_ref().map(describe_cost),
            "explanation": reviewed.explanation(),
        })
    };
    let position = record.game.position();
    json!({
        "rules": position.rules().name(),
        "score": Side::BOTH.map(|side| position.score(side)),
        "moves": review.moves.iter().map(describe).collect::<Vec<_>>(),
        "recorded_result": record.outcome().map(|outcome| outcome.to_string()),
        "turning_point": review.turning_point,
        "turning_point_sure": review.is_turning_point_sure,
        "other_turning_points": review.other_turning_points,
        "certain_from": review.certain_from,
    })
}

fn describe_cost(cost: &Cost) -> Value {
    let cells = |cells: CellSet| -> Vec<String> {
        cells.iter().map(|cell| format!("{:x}{:x}", cell.x(), cell.y())).collect()
    };
    let names = |BySide(hands): BySide<Hand>| {
        hands.map(|hand| hand.iter().rev().map(Piece::name).collect::<Vec<_>>())
    };
    json!({
        "proven": cost.proven,
        "best_line": codes(&cost.best_line),
        "played_line": codes(&cost.played_line),
        "best_score": cost.best_score.0,
        "played_score": cost.played_score.0,
        "corners_closed": cells(cost.corners_closed),
        "best_corners": cost.best_corners.0,
        "played_corners": cost.played_corners.0,
        "ground_lost": cells(cost.ground_lost),
        "ground_gained": cells(cost.ground_gained),
        "only_in_best": names(cost.only_in_best),
        "only_in_played": names(cost.only_in_played),
    })
}
