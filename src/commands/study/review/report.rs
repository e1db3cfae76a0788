//! A review as text, as JSON and as an annotated record.

use kado_engine::review::{Review, ReviewedMove};
use kado_rules::Side;
use kado_rules::record::{Mark, Record};
use kado_view::printable;
use serde_json::{Value, json};

use crate::commands::study::terminal::{codes, signed, tenths};

/// The side, with its player's name if the record has one.
pub fn player(record: &Record, side: Side) -> String {
    record.player(side).map_or(side.to_string(), |name| format!("{side} ({})", printable(name)))
}

/// The squares that a move lost, in whole ones if that is exact.
pub fn loss(reviewed: &ReviewedMove) -> String {
    format!("{:.*}", usize::from(!reviewed.is_loss_proven()), tenths(reviewed.loss()))
}

/// The first side's margin after a move.
pub fn margin(reviewed: &ReviewedMove) -> String {
    signed(reviewed.played.for_first(reviewed.side), reviewed.played.proven)
}

fn result(record: &Record, winner: Option<Side>) -> String {
    winner.map_or("a draw".into(), |side| format!("a win for {}", player(record, side)))
}

/// The result, the turning point and the ply of certainty, a sentence each.
pub fn summary(record: &Record, review: &Review) -> [String; 3] {
    let position = record.game.position();
    let [first, second] = Side::BOTH.map(|side| position.score(side));
    let outcome = result(record, review.winner);
    let state = match record.outcome() {
        Some(recorded) => result(record, recorded.winner) + recorded.manner(),
        None if position.is_finished() => outcome.clone(),
        None => "unfinished".into(),
    };
    let turning_point = review.turning_point.map_or("none was found".into(), |ply| {
        let reviewed = &review.moves[ply - 1];
        let (who, mv, best) = (player(record, reviewed.side), reviewed.mv, reviewed.best_move());
        format!("ply {ply}, where {who} played {mv} for {best} and lost {}", loss(reviewed))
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
    for reviewed in review.moves.iter().filter(|reviewed| !reviewed.is_forced) {
        let ReviewedMove { ply, side, mv, .. } = reviewed;
        let mark = reviewed.mark().map_or("", Mark::symbol);
        let proven = if reviewed.played.proven { " proven" } else { "" };
        let (loss, best, margin) = (loss(reviewed), reviewed.best_move(), margin(reviewed));
        lines.push(format!(
            "{ply:>3}  {side:<6}  {mv}{mark:<2}  {loss:>5}  {best}  {margin:>6}{proven}"
        ));
    }
    lines.push(String::new());
    lines.extend(summary(record, review));
    lines.join("\n")
}

pub fn json(record: &Record, review: &Review) -> Value {
    let describe = |reviewed: &ReviewedMove| {
        json!({
            "ply": reviewed.ply,
            "side": reviewed.side.to_string(),
            "move": reviewed.mv.to_string(),
            "margin": tenths(reviewed.played.margin),
            "best": reviewed.best_move().to_string(),
            "line": codes(&reviewed.best.line),
            "loss": tenths(reviewed.loss()),
            "proven": reviewed.is_loss_proven(),
        })
    };
    let position = record.game.position();
    json!({
        "rules": position.rules().name(),
        "score": Side::BOTH.map(|side| position.score(side)),
        "moves": review.moves.iter().map(describe).collect::<Vec<_>>(),
        "recorded_result": record.outcome().map(|outcome| outcome.to_string()),
        "turning_point": review.turning_point,
        "certain_from": review.certain_from,
    })
}

/// The record with a comment on each move, and the better line beside each marked one.
pub fn annotated(record: &Record, review: &Review) -> Record {
    let mut annotated = record.clone();
    // The margins hold under these rules, and a `.blksgf` that names none is read as `official`.
    annotated.names_rules = true;
    annotated.add_comment(0, &summary(record, review).join("\n"));
    for reviewed in review.moves.iter().filter(|reviewed| !reviewed.is_forced) {
        let proven = if reviewed.played.proven { ", proven" } else { "" };
        let mut notes =
            vec![format!("Ply {}: {} for first{proven}.", reviewed.ply, margin(reviewed))];
        if reviewed.best_move() != reviewed.mv {
            notes.push(format!(
                "{} loses {} against {}.",
                reviewed.mv,
                loss(reviewed),
                reviewed.best_move()
            ));
        }
        let is_turning_point = review.turning_point == Some(reviewed.ply);
        notes.extend(is_turning_point.then(|| "This is the turning point.".into()));
        let is_certain = review.certain_from == Some(reviewed.ply);
        notes.extend(is_certain.then(|| "The result is certain from here.".into()));
        annotated.add_comment(reviewed.ply, &notes.join(" "));
        annotated.marks.extend(reviewed.mark().map(|mark| (reviewed.ply, mark)));
        if reviewed.mark().is_some() || is_turning_point {
            let margin = signed(reviewed.best.for_first(reviewed.side), reviewed.best.proven);
            let comment = format!("Kado's choice: {margin} for first.");
            annotated.add_variation(reviewed.ply - 1, &reviewed.best.line, &comment);
        }
    }
    annotated
}
