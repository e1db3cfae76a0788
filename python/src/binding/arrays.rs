//! Arrays that are filled for the caller, who may supply them.

use kado_rules::Position;
use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDyn, PyReadonlyArray1, PyUntypedArray};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::args::value_error;
use crate::{actions, planes};

pub type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;
pub type Out<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

/// `out`, if it has this type and shape and can be written, or else a new array.
pub fn prepare<'py, T: Element>(
    py: Python<'py>,
    out: Out<'_, 'py>,
    shape: &[usize],
) -> PyResult<Array<'py, T>> {
    let Some(out) = out else {
        // NumPy's own function raises MemoryError, where the crate's would panic.
        let array = py.import("numpy")?.call_method1("zeros", (shape, numpy::dtype::<T>(py)))?;
        return Ok(array.cast_into()?);
    };
    let Ok(array) = out.cast::<PyArrayDyn<T>>() else {
        let found = match out.cast::<PyUntypedArray>() {
            Ok(array) => array.dtype().to_string(),
            Err(_) => out.get_type().name()?.to_string(),
        };
        let wanted = numpy::dtype::<T>(py);
        return Err(PyTypeError::new_err(format!("expected an array of {wanted}, not {found}")));
    };
    if array.shape() != shape {
        let (wanted, found) = (PyTuple::new(py, shape)?, PyTuple::new(py, array.shape())?);
        return Err(value_error(format!("expected an array of shape {wanted}, not {found}")));
    }
    if !array.is_c_contiguous() || array.try_readwrite().is_err() {
        return Err(value_error("the array to fill must be C-contiguous and writeable"));
    }
    Ok(array.clone())
}

pub fn prepare_masks<'py>(
    py: Python<'py>,
    out: Out<'_, 'py>,
    count: usize,
) -> PyResult<Array<'py, bool>> {
    prepare(py, out, &[count, actions::COUNT])
}

pub fn prepare_planes<'py>(
    py: Python<'py>,
    out: Out<'_, 'py>,
    count: usize,
) -> PyResult<Array<'py, u8>> {
    let [rows, columns, channels] = planes::SHAPE;
    prepare(py, out, &[count, rows, columns, channels])
}

/// Lets `write` at the entries of `array`.
pub fn fill<T: Element>(array: &Array<'_, T>, write: impl FnOnce(&mut [T])) -> PyResult<()> {
    write(array.try_readwrite()?.as_slice_mut()?);
    Ok(())
}

/// Fills a row of `array` for each position, without the GIL.
fn fill_rows<'a, T: Element>(
    array: &Array<'_, T>,
    positions: impl Iterator<Item = &'a Position> + Send,
    write: fn(&Position, &mut [T]),
) -> PyResult<()> {
    let row = array.shape()[1..].iter().product();
    fill(array, |entries| {
        array.py().detach(|| {
            positions.zip(entries.chunks_mut(row)).for_each(|(position, row)| write(position, row));
        });
    })
}

pub fn fill_masks<'a>(
    array: &Array<'_, bool>,
    positions: impl Iterator<Item = &'a Position> + Send,
) -> PyResult<()> {
    fill_rows(array, positions, actions::write_mask)
}

pub fn fill_planes<'a>(
    array: &Array<'_, u8>,
    positions: impl Iterator<Item = &'a Position> + Send,
) -> PyResult<()> {
    fill_rows(array, positions, |position, row| planes::write(position, position.to_move(), row))
}

/// The numbers in a sequence, or in a flat array of any type of integer.
pub fn integers(name: &str, values: &Bound<'_, PyAny>) -> PyResult<Vec<i64>> {
    if let Ok(array) = values.extract::<PyReadonlyArray1<i64>>()
        && let Ok(slice) = array.as_slice()
    {
        return Ok(slice.to_vec());
    }
    let array = values.py().import("numpy")?.call_method1("asarray", (values,))?;
    let array = array.cast_into::<PyUntypedArray>()?;
    if array.ndim() != 1 {
        return Err(value_error(format!("{name} must have 1 dimension, not {}", array.ndim())));
    }
    if !array.is_empty() && !b"iu".contains(&array.dtype().kind()) {
        return Err(PyTypeError::new_err(format!(
            "{name} must be integers, not {}",
            array.dtype()
        )));
    }
    Ok(array.call_method1("astype", ("int64",))?.cast_into::<PyArray1<i64>>()?.to_vec()?)
}
