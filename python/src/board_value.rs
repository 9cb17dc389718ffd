//! From strings, arrays or any sequences to boards.
//!
//! Wherever the size is `None`, the value's shape or length gives the size. A value that fits no size is
//! judged as 9 x 9.

use numpy::{
    Element, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray, PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PySlice, PyString, PyTuple};
use sudoku_gen::{Board, Size};

use crate::arguments::{LONGEST_SIDE, wrong_type};
use crate::calls::{blame, exception, map_each, no_room};

/// How many boards of an array are converted at a time.
const SLICE: usize = 4_096;

const BOARD: &str = "a string of cells, or whole numbers in a list or an array";

/// What stands for a record that cannot be read, given why.
type OnFault<'a> = &'a dyn Fn(PyErr) -> PyResult<Board>;

pub enum BoardValue<'py> {
    Text(String),
    Numbers(Bound<'py, PyUntypedArray>),
    Items(Vec<Bound<'py, PyAny>>),
}

impl<'py> BoardValue<'py> {
    pub fn new(value: &Bound<'py, PyAny>) -> PyResult<Self> {
        if let Ok(text) = value.cast::<PyString>() {
            return Ok(Self::Text(text.to_string_lossy().into()));
        }
        if let Ok(bytes) = value.cast::<PyBytes>() {
            return Ok(Self::Text(String::from_utf8_lossy(bytes.as_bytes()).into()));
        }
        if let Ok(list) = value.cast::<PyList>() {
            return Ok(Self::Items(list.iter().collect()));
        }
        if let Ok(tuple) = value.cast::<PyTuple>() {
            return Ok(Self::Items(tuple.iter().collect()));
        }
        let array = match value.cast::<PyUntypedArray>() {
            Ok(array) => array.clone(),
            // A tensor or a column of a table can be turned into an array.
            Err(_) if value.hasattr("__array__")? => {
                value.py().import("numpy")?.call_method1("asarray", (value,))?.cast_into()?
            }
            Err(_) if is_sequence(value) => {
                return map_each(value.py(), value.try_iter()?, |_, item| item).map(Self::Items);
            }
            Err(_) => return Err(wrong_type(value, "a board", BOARD)),
        };
        match array.dtype().kind() {
            b'i' | b'u' => Ok(Self::Numbers(array)),
            b'O' | b'S' | b'T' | b'U' if array.ndim() > 0 => {
                Self::new(&array.call_method0("tolist")?)
            }
            _ => Err(pyo3::exceptions::PyTypeError::new_err(format!(
                "a board must be {BOARD}, not an array of {}",
                array.dtype()
            ))),
        }
    }

    pub fn is_batch(&self, size: Option<Size>) -> bool {
        match self {
            Self::Text(_) => false,
            Self::Numbers(array) => match array.shape() {
                [_, rest @ ..] => {
                    size_of_shape(rest, size).is_some()
                        && size_of_shape(array.shape(), size).is_none()
                }
                [] => false,
            },
            Self::Items(items) => !items.first().is_some_and(|first| {
                is_number(first)
                    || Self::new(first).is_ok_and(|first| first.is_row(items.len(), size))
            }),
        }
    }

    /// The size that an array shows, even if it has no boards.
    pub fn size_of_batch(&self) -> Option<Size> {
        let Self::Numbers(array) = self else { return None };
        size_of_shape(array.shape().get(1..)?, None)
    }

    pub fn batch(&self, size: Option<Size>, on_fault: OnFault<'_>) -> PyResult<Vec<Board>> {
        let settle = |py, at: usize, board: PyResult<Board>| {
            board.or_else(|error| on_fault(blame(py, format_args!("record {at}"), error)))
        };
        match self {
            Self::Items(items) => match items.first() {
                Some(first) => map_each(first.py(), items, |at, item| {
                    settle(item.py(), at, BoardValue::new(item).and_then(|value| value.board(size)))
                }),
                None => Ok(vec![]),
            },
            Self::Numbers(array) if self.is_batch(size) => {
                let py = array.py();
                let size = size.or(self.size_of_batch()).unwrap_or_default();
                let count = array.shape()[0];
                let mut boards = vec![];
                boards.try_reserve_exact(count).map_err(|_| no_room(count))?;
                for start in (0..count).step_by(SLICE) {
                    let slice = PySlice::new(py, start as isize, (start + SLICE) as isize, 1);
                    let cells = cells_of(array.get_item(slice)?.cast()?)?;
                    for (at, cells) in (start..).zip(cells.chunks(size.cells())) {
                        let board = Board::new(size, cells)
                            .or_else(|_| BoardValue::new(&array.get_item(at)?)?.board(Some(size)));
                        boards.push(settle(py, at, board)?);
                    }
                    // Other threads get their turn here too.
                    py.detach(|| ());
                    py.check_signals()?;
                }
                Ok(boards)
            }
            _ => {
                let size = size.unwrap_or_default();
                let (side, cells) = (size.side(), size.cells());
                Err(PyValueError::new_err(format!(
                    "a batch is a list of boards, or an array of shape (N, {side}, {side}) or (N, {cells})",
                )))
            }
        }
    }

    pub fn board(&self, size: Option<Size>) -> PyResult<Board> {
        let shown = match self {
            Self::Text(text) => return Board::parse(text, size).map_err(exception),
            Self::Numbers(array) => {
                size_of_shape(array.shape(), size).ok_or_else(|| wrong_shape(array, size))?.into()
            }
            Self::Items(cells) if cells.first().is_none_or(is_number) => {
                size_of_shape(&[cells.len()], size)
            }
            Self::Items(rows) => return board_of_rows(rows, size),
        };
        let size = size.or(shown).unwrap_or_default();
        let mut cells = Vec::with_capacity(size.cells());
        self.add_cells(size, &mut cells)?;
        Board::new(size, &cells).map_err(exception)
    }

    /// How many cells the value has, if it is flat.
    fn length(&self) -> Option<usize> {
        match self {
            Self::Text(text) => Some(text.len()),
            Self::Numbers(array) => (array.ndim() <= 1).then(|| array.len()),
            Self::Items(items) => items.first().is_none_or(is_number).then_some(items.len()),
        }
    }

    /// Whether this value, the first of `count` items, is a row and not a board. A list of numbers of a wrong
    /// length counts as a row, so that the error names its length.
    fn is_row(&self, count: usize, size: Option<Size>) -> bool {
        let Some(length) = self.length() else { return false };
        if size_of_shape(&[count, length], size).is_some() {
            return true;
        }
        match self {
            Self::Text(_) => length == size.unwrap_or_default().side(),
            _ => length <= LONGEST_SIDE && size_of_shape(&[length], size).is_none(),
        }
    }

    fn add_cells(&self, size: Size, cells: &mut Vec<u8>) -> PyResult<()> {
        let side = size.side();
        let refuse = |at: usize, found: &dyn std::fmt::Display| {
            let hint = match found.to_string() == (side + 1).to_string() {
                true => "; if the cells have an offset of 1, as HRM's tokens do, subtract it",
                false => "",
            };
            let cell = at + 1;
            PyValueError::new_err(format!("cell {cell} holds {found}, and not 0 to {side}{hint}"))
        };
        match self {
            // A row of the wrong length is refused for that, whatever it holds.
            Self::Text(row) if row.chars().count() != side => cells.extend(row.chars().map(|_| 0)),
            Self::Text(row) => {
                let board = Board::parse(&row.repeat(side), Some(size)).map_err(exception)?;
                cells.extend(&board.cells()[..side]);
            }
            Self::Numbers(array) => {
                let found = cells_of(array)?;
                if let Some(at) = found.iter().position(|&cell| usize::from(cell) > side) {
                    return Err(refuse(cells.len() + at, &array.call_method1("item", (at,))?));
                }
                cells.extend(found);
            }
            Self::Items(items) => {
                for item in items {
                    match item.extract::<u8>() {
                        Ok(cell) if usize::from(cell) <= side => cells.push(cell),
                        _ if is_number(item) => return Err(refuse(cells.len(), item)),
                        _ => {
                            let name = format!("cell {}", cells.len() + 1);
                            return Err(wrong_type(item, &name, "a whole number"));
                        }
                    }
                }
            }
        }
        Ok(())
    }
}

fn board_of_rows(rows: &[Bound<'_, PyAny>], size: Option<Size>) -> PyResult<Board> {
    let width = BoardValue::new(&rows[0])?.length().unwrap_or(0);
    let size = size.or(size_of_shape(&[rows.len(), width], None)).unwrap_or_default();
    let side = size.side();
    let mut cells = Vec::with_capacity(size.cells());
    for (number, row) in (1..).zip(rows) {
        let before = cells.len();
        BoardValue::new(row)?.add_cells(size, &mut cells)?;
        let found = cells.len() - before;
        if found != side {
            let cause = format!("row {number} has {found} cells instead of {side}");
            return Err(PyValueError::new_err(cause));
        }
    }
    Board::new(size, &cells).map_err(exception)
}

/// The size of one board that has this shape, square or flat. It must fit the `given` one.
fn size_of_shape(shape: &[usize], given: Option<Size>) -> Option<Size> {
    let side = match *shape {
        [rows, columns] if rows == columns => rows,
        [cells] if cells.isqrt().pow(2) == cells => cells.isqrt(),
        _ => return None,
    };
    given.or_else(|| Size::new(side).ok()).filter(|size| size.side() == side)
}

fn wrong_shape(array: &Bound<'_, PyUntypedArray>, size: Option<Size>) -> PyErr {
    let size = size.unwrap_or_default();
    let (shape, side, cells) = (array.shape(), size.side(), size.cells());
    PyValueError::new_err(format!(
        "the shape is {shape:?}, but at {size} a board's is ({side}, {side}) or ({cells},), with \
        one more axis for a batch"
    ))
}

/// Not a mapping, nor one of our own sequences or their batches, which may be all but endless.
fn is_sequence(value: &Bound<'_, PyAny>) -> bool {
    let has = |name: &str| value.hasattr(name).unwrap_or(false);
    has("__getitem__") && has("__len__") && !["keys", "_source", "__next__"].into_iter().any(has)
}

/// Arrays have `__index__` too, but only they have a length.
fn is_number(value: &Bound<'_, PyAny>) -> bool {
    value.is_instance_of::<pyo3::types::PyInt>()
        || (!value.is_instance_of::<PyList>()
            && value.len().is_err()
            && value.hasattr("__index__").unwrap_or(false))
}

/// All numbers of an array in reading order, with 255 for any that no byte holds.
fn cells_of(array: &Bound<'_, PyUntypedArray>) -> PyResult<Vec<u8>> {
    fn plain<T: Element>(array: &Bound<'_, PyAny>) -> Option<Vec<T>> {
        array.cast::<PyArrayDyn<T>>().ok().filter(|array| array.is_c_contiguous())?.to_vec().ok()
    }
    if let Some(cells) = plain::<u8>(array) {
        return Ok(cells);
    }
    let numbers = match plain::<i64>(array) {
        None => plain(&array.call_method1("astype", ("int64", "C"))?),
        numbers => numbers,
    };
    let numbers = numbers.ok_or_else(|| wrong_type(array, "a board", BOARD))?;
    Ok(numbers.into_iter().map(|number| number.try_into().unwrap_or(u8::MAX)).collect())
}
