//! What a solve will cost.

use kado_rules::{Position, Side};

use super::Goal;

/// About how many nodes it takes to settle `goal`, with empty tables.
pub fn estimated_nodes(position: &Position, goal: Goal) -> u64 {
    let [first, second] = Side::BOTH.map(|side| position.placements_of(side).len() as f64);
    let outcome = ((first + second) / 40.0 + 1.0).powi(7);
    (outcome * if goal == Goal::Margin { 4.0 } else { 1.0 }) as u64
}
