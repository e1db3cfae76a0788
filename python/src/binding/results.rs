//! The engine's answers, as the dataclasses of `kado._results`.

use std::cmp::Ordering;

use kado_engine::review::{Review, ReviewedMove};
use kado_engine::solver::Proof;
use kado_engine::{Analysis, Choice, Line};
use kado_rules::Move;
use kado_rules::record::Mark;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use super::moves::{self, PyMove};

pub type Answer<'py> = PyResult<Bound<'py, PyAny>>;

fn build<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> Answer<'py> {
    py.import("kado._results")?.call_method1(class, fields)
}

pub fn choice<'py>(py: Python<'py>, choice: &Choice) -> Answer<'py> {
    let &Choice { mv, margin, proven, stage, depth, nodes, .. } = choice;
    build(py, "Choice", (PyMove(mv), margin, proven, stage.to_string(), depth, nodes))
}

pub fn analysis<'py>(py: Python<'py>, analysis: &Analysis) -> Answer<'py> {
    let line = |Line { mv, margin, proven, from_book, line, .. }: &Line| {
        build(py, "Line", (PyMove(*mv), margin, proven, from_book, moves::list(line)))
    };
    let lines = analysis.lines.iter().map(line).collect::<PyResult<Vec<_>>>()?;
    build(py, "Analysis", (lines, analysis.depth, analysis.nodes, analysis.complete))
}

pub fn solution<'py>(py: Python<'py>, proof: &Proof, line: &[Move]) -> Answer<'py> {
    let outcome = proof.outcome().map(|outcome| match outcome {
        Ordering::Greater => "win",
        Ordering::Equal => "draw",
        Ordering::Less => "loss",
    });
    let &Proof { lower, upper, best, nodes } = proof;
    let (best, line) = (best.map(PyMove), moves::list(line));
    build(py, "Solution", (proof.margin(), outcome, best, line, lower, upper, nodes))
}

pub fn review<'py>(py: Python<'py>, review: &Review) -> Answer<'py> {
    let reviewed = |mv: &ReviewedMove| {
        let (played, best) = (PyMove(mv.mv), PyMove(mv.best_move()));
        let (margin, loss, proven) = (mv.played.margin, mv.loss(), mv.is_loss_proven());
        let mark = mv.mark().map_or("", Mark::symbol);
        let fields = (mv.ply, mv.side as usize, played, margin, best, loss, proven, mark);
        build(py, "ReviewedMove", fields)
    };
    let moves = review.moves.iter().map(reviewed).collect::<PyResult<Vec<_>>>()?;
    build(py, "Review", (moves, review.turning_point, review.certain_from))
}
