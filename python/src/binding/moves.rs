//! Moves, as codes, actions and cells.

use kado_rules::{Move, Placement, record};
use numpy::PyArray1;
use pyo3::exceptions::{PyOverflowError, PyTypeError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use super::args::{self, value_error};
use crate::{actions, planes};

/// A move as Python sees it: it comes in as an action or in either notation, and goes out as a code.
#[derive(Clone, Copy)]
pub struct PyMove(pub Move);

impl<'py> FromPyObject<'_, 'py> for PyMove {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        if let Ok(text) = object.cast::<PyString>() {
            return record::read_move(text.to_str()?.trim()).map(Self).map_err(value_error);
        }
        match object.extract::<i64>() {
            Ok(action) => actions::to_move(action).map(Self).map_err(value_error),
            Err(error) if error.is_instance_of::<PyOverflowError>(object.py()) => {
                Err(value_error(format!("actions run from 0 to {}", actions::PASS)))
            }
            Err(_) => Err(PyTypeError::new_err(format!(
                "a move is a code (str) or an action (int), not {}",
                object.get_type().name()?
            ))),
        }
    }
}

impl<'py> IntoPyObject<'py> for PyMove {
    type Target = PyString;
    type Output = Bound<'py, PyString>;
    type Error = std::convert::Infallible;

    fn into_pyobject(self, py: Python<'py>) -> Result<Self::Output, Self::Error> {
        Ok(codes(py)[actions::of(self.0)].bind(py).clone())
    }
}

/// The code of each action. Lists of moves share these strings, and so allocate none.
pub fn codes(py: Python<'_>) -> &'static [Py<PyString>] {
    static CODES: PyOnceLock<Vec<Py<PyString>>> = PyOnceLock::new();
    CODES.get_or_init(py, || {
        actions::MOVES.iter().map(|mv| PyString::new(py, &mv.to_string()).unbind()).collect()
    })
}

pub fn list(moves: &[Move]) -> Vec<PyMove> {
    moves.iter().copied().map(PyMove).collect()
}

/// The number of a move that is given as a code or as Pentobi's list of cells.
#[pyfunction]
pub fn action(code: PyMove) -> usize {
    actions::of(code.0)
}

/// The code of an action, or of a move in either notation, with its lowest orientation.
#[pyfunction]
pub const fn code(action: PyMove) -> PyMove {
    action
}

/// A move as Pentobi writes it: "e8,d9,e9,f9,e10", or "pass".
#[pyfunction]
pub fn to_gtp(r#move: PyMove) -> String {
    r#move.0.placement().map_or_else(|| "pass".into(), Placement::cell_list)
}

/// The (row, column) of each cell that a move covers, from 0 at the top left, as in the planes.
#[pyfunction]
pub fn cells(r#move: PyMove) -> Vec<(usize, usize)> {
    r#move.0.placement().into_iter().flat_map(Placement::cells).map(planes::index).collect()
}

/// The image of each action under a symmetry.
#[pyfunction]
pub fn action_images(py: Python<'_>, symmetry: i64) -> PyResult<Bound<'_, PyArray1<i64>>> {
    let symmetry = args::symmetry(symmetry)?;
    let images = actions::MOVES.iter().map(|&mv| actions::of(symmetry.apply(mv)) as i64);
    Ok(PyArray1::from_iter(py, images))
}
