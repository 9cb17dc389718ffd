//! The boards that a function is given: one, or a batch.

use std::path::Path;

use numpy::{PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use sudoku_gen::{Board, Error, Reader, Record, Size};

use crate::arguments::{self, Argument, Keywords, Shape};
use crate::board_value::BoardValue;
use crate::calls::{Threads, blame, check_exists, exception};
use crate::rules;

/// Up to this side, no search of a plain sudoku is long enough to need a thread that watches for Ctrl-C.
const LARGEST_QUICK: usize = 9;

pub struct Boards {
    pub all: Vec<Board>,
    /// The size of the first board.
    pub size: Size,
    /// True if one board was given alone, and not in a batch.
    pub is_single: bool,
    has_box: bool,
}

impl Boards {
    /// Boards of one size, with the rules that the keywords give. Without a size, they must show theirs.
    pub fn new(
        value: &Bound<'_, PyAny>,
        Shape { size, has_box, .. }: Shape,
        rules: Option<&Keywords<'_>>,
    ) -> PyResult<Self> {
        rules::check_names(rules)?;
        let mut boards = Self { has_box, ..Self::of_one_size(value, size)? };
        rules::give(&mut boards.all, !boards.is_single, rules, &[])?;
        boards.check_box(&[]).map(|()| boards)
    }

    /// The boards for a function that is only for 9 x 9. Their box is not checked, since the function refuses
    /// other sizes anyway.
    pub fn without_box(value: &Bound<'_, PyAny>) -> PyResult<Self> {
        Self::of_one_size(value, None)
    }

    fn of(all: Vec<Board>, size: Size, is_single: bool) -> Self {
        Self { all, size, is_single, has_box: false }
    }

    /// Refuses a box that was only assumed, if these and their `solutions` have another.
    fn check_box(&self, solutions: &[Board]) -> PyResult<()> {
        // A jigsaw's solution fits no box.
        let has_rules =
            !solutions.is_empty() && self.all.iter().any(|board| board.rules().is_some());
        if self.has_box || self.size == Size::default() || has_rules {
            return Ok(());
        }
        Board::check_box(self.all.iter().chain(solutions)).map_err(exception)
    }

    fn of_one_size(value: &Bound<'_, PyAny>, size: Option<Size>) -> PyResult<Self> {
        let boards = Self::of_any_sizes(value, size)?;
        let Some(at) = boards.all.iter().position(|board| board.size() != boards.size) else {
            return Ok(boards);
        };
        let (found, first) = (boards.all[at].size(), boards.size);
        Err(PyValueError::new_err(format!("record {at}: it is {found}, but the first is {first}")))
    }

    pub fn of_any_sizes(value: &Bound<'_, PyAny>, size: Option<Size>) -> PyResult<Self> {
        if let Some(board) = usual_board(value).filter(|_| size.is_none()) {
            return Ok(Self::of(vec![board], Size::CLASSIC, true));
        }
        let value = BoardValue::new(value)?;
        if value.is_batch(size) {
            let all = value.batch(size, &Err)?;
            let size = all.first().map(Board::size).or(size).or(value.size_of_batch());
            return Ok(Self::of(all, size.unwrap_or_default(), false));
        }
        let board = value.board(size)?;
        Ok(match rows_as_boards(&board).filter(|_| size.is_none()) {
            Some(all) => Self { size: all[0].size(), all, is_single: false, has_box: false },
            None => Self { size: board.size(), all: vec![board], is_single: true, has_box: false },
        })
    }

    /// The puzzles of a file or a folder, to be scored.
    pub fn in_file(py: Python<'_>, path: &Path, shape: Shape) -> PyResult<Self> {
        check_exists(py, path)?;
        let all: Vec<Board> = Threads::new(None)?.run(py, |workers| {
            let splits = shape.tell(Reader::open(path)?).for_scoring().splits();
            let records = splits
                .into_iter()
                .collect::<Result<Vec<_>, _>>()?
                .into_iter()
                .flat_map(Reader::boards);
            let puzzle = |record: Result<Record<Board>, _>| match workers.is_cancelled() {
                true => Err(Error::Cancelled),
                false => Ok(record.map_err(Error::Read)?.puzzle),
            };
            records.map(puzzle).collect()
        })?;
        let size = all.first().map(Board::size).unwrap_or_default();
        Ok(Self::of(all, size, false))
    }

    /// The solutions of these puzzles.
    pub fn solutions(&self, value: &Bound<'_, PyAny>) -> PyResult<Vec<Board>> {
        let solutions = Self::of_one_size(value, Some(self.size));
        let solutions = solutions.map_err(|error| blame(value.py(), "solutions", error))?.all;
        self.check_box(&solutions)?;
        self.as_many(solutions, "solutions")
    }

    pub fn as_many<T>(&self, others: Vec<T>, name: &str) -> PyResult<Vec<T>> {
        let count = self.all.len();
        let found = others.len();
        let cause = || format!("there are {count} puzzles, but {found} {name}");
        if count == found { Ok(others) } else { Err(PyValueError::new_err(cause())) }
    }

    /// The answer for a single board, or else the list of all answers.
    pub fn one_or_all<'py>(
        &self,
        py: Python<'py>,
        mut answers: Vec<impl IntoPyObject<'py>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if self.is_single {
            answers.pop().into_bound_py_any(py)
        } else {
            answers.into_bound_py_any(py)
        }
    }

    /// The board, if it is single and is answered sooner than a worker wakes.
    pub fn quick_one(&self) -> Option<&Board> {
        self.all.first().filter(|board| {
            self.is_single && self.size.side() <= LARGEST_QUICK && board.rules().is_none()
        })
    }
}

/// A short cut for a 9 x 9 array like those that we return. For one board, the general way would cost as much
/// as solving.
fn usual_board(value: &Bound<'_, PyAny>) -> Option<Board> {
    let array = value
        .cast::<PyArray2<u8>>()
        .ok()
        .filter(|array| array.is_c_contiguous() && array.shape() == [9, 9])?;
    Board::new(Size::CLASSIC, &array.to_vec().ok()?).ok()
}

/// Sixteen flat boards of 4 x 4 have the shape of one 16 x 16. They are taken as sixteen if each
/// has a clue, and none is above 4.
fn rows_as_boards(board: &Board) -> Option<Vec<Board>> {
    let small = Size::of_box(2, 2).ok().filter(|small| small.cells() == board.size().side())?;
    let of_row = |row| Board::new(small, row).ok().filter(|board| board.clues() > 0);
    board.cells().chunks(small.cells()).map(of_row).collect()
}

/// A board as an array.
#[pyfunction]
#[pyo3(signature = (board, size = None))]
pub fn to_array<'py>(
    board: &Bound<'py, PyAny>,
    size: Argument<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let size = arguments::size(size, None)?;
    crate::arrays::single(board.py(), &BoardValue::new(board)?.board(size)?)
}

/// A board's cells, as text.
#[pyfunction]
pub fn to_line(board: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(BoardValue::new(board)?.board(None)?.to_string())
}

/// A picture of a board.
#[pyfunction]
pub fn to_svg(board: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(BoardValue::new(board)?.board(None)?.to_svg())
}
