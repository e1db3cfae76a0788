//! An analysis as JSON.

use kado_engine::{Chances, Line};
use kado_rules::{Position, codes};
use serde_json::{Value, json};

use super::Answer;
use crate::commands::study::terminal::tenths;

pub fn describe(position: &Position, Answer { analysis, ownership }: &Answer) -> Value {
    let mut value = json!({
        "rules": position.rules().name(),
        "to_move": (!position.is_finished()).then(|| position.to_move().to_string()),
        "moves": analysis.lines.iter().map(line).collect::<Vec<_>>(),
        "complete": analysis.complete,
        "depth": analysis.depth,
        "nodes": analysis.nodes,
    });
    if let Some(ownership) = ownership {
        value["ownership"] = json!(ownership.rows().map(|row| row.map(thousandths)));
    }
    value
}

fn line(line: &Line) -> Value {
    let mut value = json!({
        "move": line.mv.to_string(),
        "piece": line.mv.placement().map(|placement| placement.piece().name()),
        "margin": if line.proven { json!(line.margin as i32) } else { json!(tenths(line.margin)) },
        "proven": line.proven,
        "book": line.from_book,
        "chances": chances(line.chances),
        "line": codes(&line.line),
    });
    if let Some(visits) = line.visits {
        value["visits"] = visits.into();
    }
    value
}

pub fn chances(Chances { win, draw, loss }: Chances) -> Value {
    json!({ "win": thousandths(win), "draw": thousandths(draw), "loss": thousandths(loss) })
}

fn thousandths(share: f32) -> f64 {
    (f64::from(share) * 1000.0).round() / 1000.0
}
