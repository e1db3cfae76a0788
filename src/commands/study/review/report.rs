//! A review as text, as JSON and as an annotated record.

use kado_rules::Side;
use kado_rules::record::{Mark, Record};
use kado_view::printable;
use serde_json::{Value, json};

use super::verdict::{Judged, Review};
use crate::commands::study::terminal::{codes, signed, tenths};

/// The side, with its player's name if the record has one.
pub fn player(record: &Record, side: Side) -> String {
    record.player(side).map_or(side.to_string(), |name| format!("{side} ({})", printable(name)))
}

/// The squares that a move lost, in whole ones if that is exact.
pub fn loss(judged: &Judged) -> String {
    format!("{:.*}", usize::from(!judged.is_loss_proven()), tenths(judged.loss()))
}

/// The first side's margin after a move.
pub fn margin(judged: &Judged) -> String {
    signed(judged.played.for_first(judged.side), judged.played.proven)
}

/// The result, the turning point and the ply of certainty, a sentence each.
pub fn summary(record: &Record, review: &Review) -> [String; 3] {
    let position = record.game.position();
    let [first, second] = Side::BOTH.map(|side| position.score(side));
    let outcome =
        review.winner.map_or("a draw".into(), |side| format!("a win for {}", player(record, side)));
    let state = if position.is_finished() { &outcome } else { "unfinished" };
    let turning_point = review.turning_point.map_or("none was found".into(), |ply| {
        let judged = &review.moves[ply - 1];
        let (who, mv, best) = (player(record, judged.side), judged.mv, judged.best_move());
        format!("ply {ply}, where {who} played {mv} for {best} and lost {}", loss(judged))
    });
    [
        format!("Result: {state}, {first} to {second} under {} rules.", position.rules()),
        format!("Turning point: {turning_point}."),
        review.certain_from.map_or("The result is not yet certain.".into(), |ply| {
            format!("Certain from ply {ply}: every position from there on is proven {outcome}.")
        }),
    ]
}

pub fn text(record: &Record, review: &Review) -> String {
    let mut lines = vec!["ply  side    move     loss  best  margin for first".to_owned()];
    for judged in review.moves.iter().filter(|judged| !judged.is_forced) {
        let Judged { ply, side, mv, .. } = judged;
        let mark = judged.mark().map_or("", Mark::symbol);
        let proven = if judged.played.proven { " proven" } else { "" };
        let (loss, best, margin) = (loss(judged), judged.best_move(), margin(judged));
        lines.push(format!(
            "{ply:>3}  {side:<6}  {mv}{mark:<2}  {loss:>5}  {best}  {margin:>6}{proven}"
        ));
    }
    lines.push(String::new());
    lines.extend(summary(record, review));
    lines.join("\n")
}

pub fn json(record: &Record, review: &Review) -> Value {
    let describe = |judged: &Judged| {
        json!({
            "ply": judged.ply,
            "side": judged.side.to_string(),
            "move": judged.mv.to_string(),
            "margin": tenths(judged.played.margin),
            "best": judged.best_move().to_string(),
            "line": codes(&judged.best.line),
            "loss": tenths(judged.loss()),
            "proven": judged.is_loss_proven(),
        })
    };
    let position = record.game.position();
    json!({
        "rules": position.rules().name(),
        "score": Side::BOTH.map(|side| position.score(side)),
        "moves": review.moves.iter().map(describe).collect::<Vec<_>>(),
        "turning_point": review.turning_point,
        "certain_from": review.certain_from,
    })
}

/// The record with a comment on each move, and the better line beside each marked one.
pub fn annotated(record: &Record, review: &Review) -> Record {
    let mut annotated = record.clone();
    annotated.add_comment(0, &summary(record, review).join("\n"));
    for judged in review.moves.iter().filter(|judged| !judged.is_forced) {
        let proven = if judged.played.proven { ", proven" } else { "" };
        let mut notes = vec![format!("Ply {}: {} for first{proven}.", judged.ply, margin(judged))];
        if judged.best_move() != judged.mv {
            notes.push(format!(
                "{} loses {} against {}.",
                judged.mv,
                loss(judged),
                judged.best_move()
            ));
        }
        let is_turning_point = review.turning_point == Some(judged.ply);
        notes.extend(is_turning_point.then(|| "This is the turning point.".into()));
        let is_certain = review.certain_from == Some(judged.ply);
        notes.extend(is_certain.then(|| "The result is certain from here.".into()));
        annotated.add_comment(judged.ply, &notes.join(" "));
        annotated.marks.extend(judged.mark().map(|mark| (judged.ply, mark)));
        if judged.mark().is_some() || is_turning_point {
            let margin = signed(judged.best.for_first(judged.side), judged.best.proven);
            let comment = format!("Kado's choice: {margin} for first.");
            annotated.add_variation(judged.ply - 1, &judged.best.line, &comment);
        }
    }
    annotated
}
