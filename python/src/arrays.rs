//! Boards as the arrays that Python gets.

use std::ptr::null_mut;

use numpy::{
    PY_ARRAY_API, PyArray1, PyArray2, PyArray3, PyArrayDescrMethods, PyArrayMethods,
    PyReadwriteArray3, PyUntypedArrayMethods,
};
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
#[expect(unsafe_code, reason = "the safe ways to an array of a subclass take longer than solving")]
pub fn single(py: Python<'_>, cells: Cells) -> PyResult<Bound<'_, PyAny>> {
    static BOARD: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let class = BOARD.import(py, "sudoku_gen._board", "Board")?.as_type_ptr();
    let bytes = numpy::dtype::<u8>(py).into_dtype_ptr();
    let shape = &mut [9, 9];
    // SAFETY: `Board` is a subclass of `ndarray`, and NumPy takes over the reference to `bytes`.
    // With no strides, data or flags, it allocates 81 contiguous bytes, which nobody else has yet.
    unsafe {
        let board = PY_ARRAY_API.PyArray_NewFromDescr(
            py,
            class,
            bytes,
            2,
            shape.as_mut_ptr(),
            null_mut(),
            null_mut(),
            0,
            null_mut(),
        );
        let board = Bound::from_owned_ptr_or_err(py, board)?;
        board.cast_unchecked::<PyArray2<u8>>().data().cast::<Cells>().write(cells);
        Ok(board)
    }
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
        let array = array.filter(|array| array.shape()[1..] == [9, 9] && array.is_c_contiguous());
        array.and_then(|array| array.try_readwrite().ok()).map(Self).ok_or_else(|| {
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
