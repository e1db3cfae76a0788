//! Asking the engine about every position of a game.

use std::cmp::Ordering;
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use kado_engine::solver::{Goal, Solver};
use kado_engine::{Budget, Engine, Level, Limits, Options, Stop};
use kado_rules::{Game, Move, Position};

use super::verdict::Appraisal;

/// How many times a position's share a proof of its outcome may take. Each ply back costs several
/// times the last, so few positions use that much.
const PROOF_SHARE: u32 = 4;
/// The solver's nodes that take about as long as one of the search's.
const SOLVER_NODES_PER_NODE: u64 = 2;
/// A position's share when only a game clock limits it.
const FALLBACK_TIME: Duration = Duration::from_secs(1);

/// One appraisal for each position of `game`, the last included. It works backward, so that what
/// is found later in the game speeds up the searches before it.
pub fn appraise(game: &Game, options: Options, limits: &Limits) -> Vec<Appraisal> {
    let nodes = limits.nodes.or(options.level.map(Level::nodes));
    let time = limits.move_time.or(nodes.is_none().then_some(FALLBACK_TIME));
    let mut solver =
        Some(Solver::with_network(options.hash_mib.div_ceil(2), options.threads, &options.network));
    let mut engine = Engine::new(options);
    let turns = game.history().map(|(position, mv)| (position, Some(mv)));
    let turns: Vec<_> = turns.chain([(*game.position(), None)]).collect();
    let mut values: Vec<Appraisal> = Vec::new();
    let progress = ProgressBar::new(turns.len() as u64);
    for (position, played) in progress.wrap_iter(turns.iter().rev()) {
        let mut value = match values.last() {
            Some(next) if *played == Some(Move::Pass) && position.moves() == [Move::Pass] => {
                next.before(Move::Pass)
            }
            _ => search(&mut engine, position, limits),
        };
        if value.outcome.is_none() {
            let budget = Budget {
                deadline: time.map(|time| Instant::now() + time * PROOF_SHARE),
                nodes: nodes
                    .map(|n| n.saturating_mul(u64::from(PROOF_SHARE) * SOLVER_NODES_PER_NODE)),
                ..Budget::default()
            };
            // Once a proof is out of reach, the earlier ones are too.
            solver.take_if(|solver| !prove_outcome(solver, position, &budget, &mut value));
        }
        values.push(value);
    }
    progress.finish_and_clear();
    values.reverse();
    values
}

fn search(engine: &mut Engine, position: &Position, limits: &Limits) -> Appraisal {
    match engine.analyze(position, 1, limits, &Stop::new(), |_| {}).lines.pop() {
        Some(best) => Appraisal::new(best.margin, best.proven, best.line),
        None => Appraisal::new(position.margin() as f32, true, Vec::new()),
    }
}

/// Whether the outcome was proven. If so, `value` is brought into line with it.
fn prove_outcome(
    solver: &mut Solver,
    position: &Position,
    budget: &Budget,
    value: &mut Appraisal,
) -> bool {
    let proof = solver.solve(position, Goal::Outcome, budget);
    if !proof.settles(Goal::Outcome) {
        return false;
    }
    let outcome = proof.lower.cmp(&0);
    value.outcome = Some(outcome);
    value.margin = value.margin.clamp(proof.lower as f32, proof.upper as f32);
    value.proven = proof.lower == proof.upper;
    if let Some(best) = proof.best.filter(|_| outcome != Ordering::Less)
        && value.line.first() != Some(&best)
    {
        value.line = vec![best];
    }
    true
}
