//! Boards as the arrays that Python gets.

use numpy::{PyArray1, PyArray3, PyArrayMethods, PyReadwriteArray3, PyUntypedArrayMethods};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;

pub type Cells = [u8; 81];

/// A batch. It takes over the vector's memory.
pub fn batch(py: Python<'_>, boards: Vec<Cells>) -> PyResult<Bound<'_, PyAny>> {
    let shape = [boards.len(), 9, 9];
    Ok(PyArray1::from_vec(py, boards.into_flattened()).reshape(shape)?.into_any())
}

/// A `Board`.
pub fn single(py: Python<'_>, cells: Cells) -> PyResult<Bound<'_, PyAny>> {
    static BOARD: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let board = BOARD.import(py, "sudoku_gen._board", "Board")?;
    PyArray1::from_slice(py, &cells)
        .reshape([9, 9])?
        .call_method1(pyo3::intern!(py, "view"), (board,))
}

/// A batch to be filled. NumPy makes it, and so raises `MemoryError` if it is too large.
pub fn empty(py: Python<'_>, count: usize) -> PyResult<Bound<'_, PyArray3<u8>>> {
    Ok(py.import("numpy")?.call_method1("empty", ((count, 9, 9), "uint8"))?.cast_into()?)
}

pub fn no_room(count: usize) -> PyErr {
    PyMemoryError::new_err(format!("no room for {count} boards"))
}

/// The memory of an array, borrowed for writing.
pub struct Room<'py>(PyReadwriteArray3<'py, u8>);

impl<'py> Room<'py> {
    pub fn new(array: &Bound<'py, PyAny>) -> PyResult<Self> {
        let array = array.cast::<PyArray3<u8>>().ok();
        let array = array.filter(|it| it.shape()[1..] == [9, 9] && it.is_c_contiguous());
        array.and_then(|it| it.try_readwrite().ok()).map(Self).ok_or_else(|| {
            PyValueError::new_err(
                "only a writable, contiguous array of uint8 and shape (N, 9, 9) can be filled, \
                and by one call at a time",
            )
        })
    }

    pub fn boards(&mut self) -> PyResult<&mut [Cells]> {
        Ok(self.0.as_slice_mut()?.as_chunks_mut().0)
    }
}
