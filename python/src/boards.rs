//! One board or a batch, from strings, arrays or any sequences.

use numpy::{
    Element, PyArray2, PyArrayDescrMethods, PyArrayDyn, PyArrayMethods, PyUntypedArray,
    PyUntypedArrayMethods,
};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PySlice, PyString, PyTuple};
use sudoku_gen::Puzzle;

use crate::arguments::wrong_type;
use crate::calls::{exception, map_each};

/// How many boards of an array are converted at a time.
const SLICE: usize = 4_096;

/// A list of more numbers than this is taken for a board, and not for a row.
const LONGEST_ROW: usize = 18;

const BOARD: &str = "a string of 81 cells, or whole numbers in a list or an array";

pub struct Boards {
    pub all: Vec<Puzzle>,
    /// It was given alone, and not in a batch.
    pub is_single: bool,
}

impl Boards {
    pub fn new(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        if let Some(board) = usual_board(value) {
            return Ok(Self { all: vec![board], is_single: true });
        }
        let value = BoardValue::new(value)?;
        match value.is_batch() {
            true => Ok(Self { all: value.batch(&Err)?, is_single: false }),
            false => Ok(Self { all: vec![value.board()?], is_single: true }),
        }
    }

    /// The solutions of these puzzles.
    pub fn solutions(&self, value: &Bound<'_, PyAny>) -> PyResult<Vec<Puzzle>> {
        let solutions = Self::new(value).map_err(|error| blame(value.py(), "solutions", error))?;
        self.as_many(solutions.all, "solutions")
    }

    pub fn as_many(&self, others: Vec<Puzzle>, name: &str) -> PyResult<Vec<Puzzle>> {
        let count = self.all.len();
        let found = others.len();
        let cause = || format!("the puzzles number {count}, but the {name} {found}");
        if count == found { Ok(others) } else { Err(PyValueError::new_err(cause())) }
    }
}

/// A short cut for a board as we return it, where the call costs as much as the work.
fn usual_board(value: &Bound<'_, PyAny>) -> Option<Puzzle> {
    let array = value
        .cast::<PyArray2<u8>>()
        .ok()
        .filter(|array| array.is_c_contiguous() && array.shape() == [9, 9])?;
    <[u8; 81]>::try_from(array.to_vec().ok()?).ok()?.try_into().ok()
}

/// The same kind of error, with a place before its message.
pub fn blame(py: Python<'_>, place: impl std::fmt::Display, error: PyErr) -> PyErr {
    let message = format!("{place}: {}", error.value(py));
    match error.is_instance_of::<PyValueError>(py) {
        true => PyValueError::new_err(message),
        false => PyErr::from_type(error.get_type(py), message),
    }
}

/// What stands for a record that cannot be read, given why.
type OnFault<'a> = &'a dyn Fn(PyErr) -> PyResult<Puzzle>;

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
            // Such as a tensor, or a column of a table.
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

    pub fn is_batch(&self) -> bool {
        let is_row = |item: &Bound<'_, PyAny>| match BoardValue::new(item) {
            Ok(BoardValue::Text(text)) => text.len() == 9,
            Ok(BoardValue::Numbers(array)) => array.len() <= LONGEST_ROW,
            Ok(BoardValue::Items(items)) => {
                items.len() <= LONGEST_ROW && items.first().is_none_or(is_number)
            }
            Err(_) => false,
        };
        match self {
            Self::Text(_) => false,
            Self::Numbers(array) => matches!(array.shape(), [_, 81] | [_, 9, 9]),
            Self::Items(items) => {
                !items.first().is_some_and(|first| is_number(first) || is_row(first))
            }
        }
    }

    pub fn batch(&self, on_fault: OnFault<'_>) -> PyResult<Vec<Puzzle>> {
        let settle = |py, at: usize, board: PyResult<Puzzle>| {
            board.or_else(|error| on_fault(blame(py, format_args!("record {at}"), error)))
        };
        match self {
            Self::Items(items) => match items.first() {
                Some(first) => map_each(first.py(), items, |at, item| {
                    settle(item.py(), at, BoardValue::new(item).and_then(|value| value.board()))
                }),
                None => Ok(vec![]),
            },
            Self::Numbers(array) if self.is_batch() => {
                let py = array.py();
                let count = array.shape()[0];
                let mut boards = vec![];
                boards.try_reserve_exact(count).map_err(|_| crate::arrays::no_room(count))?;
                for start in (0..count).step_by(SLICE) {
                    let slice = PySlice::new(py, start as isize, (start + SLICE) as isize, 1);
                    let cells = cells_of(array.get_item(slice)?.cast()?)?;
                    for (at, cells) in (start..).zip(cells.as_chunks().0) {
                        let board = Puzzle::try_from(*cells)
                            .or_else(|_| BoardValue::new(&array.get_item(at)?)?.board());
                        boards.push(settle(py, at, board)?);
                    }
                    // Other threads get their turn here too.
                    py.detach(|| ());
                    py.check_signals()?;
                }
                Ok(boards)
            }
            _ => Err(PyValueError::new_err(
                "a batch is a list of boards, or an array of shape (N, 9, 9) or (N, 81)",
            )),
        }
    }

    pub fn board(&self) -> PyResult<Puzzle> {
        let mut cells = Vec::with_capacity(81);
        match self {
            Self::Text(text) => return text.parse().map_err(exception),
            Self::Numbers(array) if !matches!(array.shape(), [81] | [9, 9]) => {
                return Err(PyValueError::new_err(format!(
                    "the shape is {:?}, but a board's is (9, 9) or (81,), with one more axis for a batch",
                    array.shape()
                )));
            }
            Self::Items(rows) if !rows.first().is_none_or(is_number) => {
                for (number, row) in (1..).zip(rows) {
                    BoardValue::new(row)?.add_cells(&mut cells)?;
                    if cells.len() != 9 * number {
                        let found = cells.len() - 9 * (number - 1);
                        return Err(PyValueError::new_err(format!(
                            "row {number} has {found} cells instead of 9"
                        )));
                    }
                }
            }
            _ => self.add_cells(&mut cells)?,
        }
        let wrong_length =
            |_| PyValueError::new_err(format!("{} cells instead of 81", cells.len()));
        Puzzle::try_from(<[u8; 81]>::try_from(&cells[..]).map_err(wrong_length)?).map_err(exception)
    }

    fn add_cells(&self, cells: &mut Vec<u8>) -> PyResult<()> {
        let refuse = |at: usize, found: &dyn std::fmt::Display| {
            PyValueError::new_err(format!("cell {} holds {found}, and not 0 to 9", at + 1))
        };
        match self {
            Self::Text(row) => {
                let board: Puzzle = format!("{row:.<81}").parse().map_err(exception)?;
                cells.extend(board.cells().iter().take(row.len()));
            }
            Self::Numbers(array) => {
                let found = cells_of(array)?;
                if let Some(at) = found.iter().position(|&cell| cell > 9) {
                    return Err(refuse(cells.len() + at, &array.call_method1("item", (at,))?));
                }
                cells.extend(found);
            }
            Self::Items(items) => {
                for item in items {
                    match item.extract() {
                        Ok(cell @ 0..=9) => cells.push(cell),
                        _ if is_number(item) => return Err(refuse(cells.len(), item)),
                        _ => {
                            return Err(wrong_type(
                                item,
                                &format!("cell {}", cells.len() + 1),
                                "a whole number",
                            ));
                        }
                    }
                }
            }
        }
        Ok(())
    }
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

/// A board as an array.
#[pyfunction]
pub fn to_array<'py>(board: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    crate::arrays::single(board.py(), BoardValue::new(board)?.board()?.into())
}

/// A board's 81 cells, as text.
#[pyfunction]
pub fn to_line(board: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(BoardValue::new(board)?.board()?.to_string())
}

/// A picture of a board.
#[pyfunction]
pub fn to_svg(board: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(BoardValue::new(board)?.board()?.to_svg())
}
