//! The other side of a puzzle.

use kado_engine::puzzle::Defence;
use kado_engine::{Budget, Engine, Stop};
use kado_rules::{Position, codes};
use serde_json::{Value, json};

/// About ten seconds of solving, which is far more than a puzzle of `kado puzzles` needs.
const MAX_NODES: u64 = 10_000_000;

/// What the defender does in `position`, or null if that cannot be proven.
pub fn defend(engine: &mut Engine, position: &Position, stop: &Stop) -> Value {
    let budget = Budget { nodes: Some(MAX_NODES), stop: stop.clone(), ..Budget::default() };
    match engine.defend(position, &budget) {
        Some(Defence::Resists { reply, answers }) => {
            json!({ "line": codes(&[reply]), "answers": codes(&answers) })
        }
        Some(Defence::Refutes { line, margin } | Defence::Yields { line, margin }) => {
            json!({ "line": codes(&line), "margin": -margin })
        }
        None => Value::Null,
    }
}
