//! Boards as the arrays that Python gets.

use std::ptr::null_mut;

use numpy::npyffi::npy_intp;
use numpy::{
    PY_ARRAY_API, PyArray1, PyArray2, PyArray3, PyArrayDescrMethods, PyArrayMethods,
    PyReadwriteArray3, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyType;
use sudoku_gen::{Board, Size};

/// A batch, from the cells of one board after another. It takes over the vector's memory.
pub fn batch(py: Python<'_>, size: Size, cells: Vec<u8>) -> PyResult<Bound<'_, PyAny>> {
    let shape = [cells.len() / size.cells(), size.side(), size.side()];
    Ok(PyArray1::from_vec(py, cells).reshape(shape)?.into_any())
}

/// Python's `Board`.
#[expect(unsafe_code, reason = "the safe ways to an array of a subclass take longer than solving")]
pub fn single<'py>(py: Python<'py>, board: &Board) -> PyResult<Bound<'py, PyAny>> {
    static BOARD: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let class = BOARD.import(py, "sudoku_gen._board", "Board")?.as_type_ptr();
    let bytes = numpy::dtype::<u8>(py).into_dtype_ptr();
    let shape = &mut [board.size().side() as npy_intp; 2];
    // SAFETY: `Board` is a subclass of `ndarray`, and NumPy takes over the reference to `bytes`.
    // With no strides, data or flags, it allocates a byte for each cell, which nobody else has yet.
    unsafe {
        let array = PY_ARRAY_API.PyArray_NewFromDescr(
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
        let array = Bound::from_owned_ptr_or_err(py, array)?;
        let cells = board.cells();
        array.cast_unchecked::<PyArray2<u8>>().data().copy_from(cells.as_ptr(), cells.len());
        Ok(array)
    }
}

/// A batch to be filled. NumPy makes it, and so raises `MemoryError` if it is too large.
pub fn empty(py: Python<'_>, size: Size, count: usize) -> PyResult<Bound<'_, PyAny>> {
    py.import("numpy")?.call_method1("empty", ((count, size.side(), size.side()), "uint8"))
}

/// The memory of an array, borrowed for writing.
pub struct Room<'py>(PyReadwriteArray3<'py, u8>);

impl<'py> Room<'py> {
    pub fn new(array: &Bound<'py, PyAny>, size: Size) -> PyResult<Self> {
        let side = size.side();
        let array = array.cast::<PyArray3<u8>>().ok();
        let array =
            array.filter(|array| array.shape()[1..] == [side; 2] && array.is_c_contiguous());
        array.and_then(|array| array.try_readwrite().ok()).map(Self).ok_or_else(|| {
            PyValueError::new_err(format!(
                "only a writable, contiguous array of uint8 and shape (N, {side}, {side}) can be \
                filled, and by one call at a time",
            ))
        })
    }

    pub fn cells(&mut self) -> PyResult<&mut [u8]> {
        Ok(self.0.as_slice_mut()?)
    }
}
