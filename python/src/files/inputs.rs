//! What a function is given to read: files, folders or boards.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};
use sudoku_gen::options::Symbols;
use sudoku_gen::results::ReadError;
use sudoku_gen::{Board, Checks, Reader, Record, Size};

use crate::arguments::{self, Argument, Keywords, Shape, whole_or};
use crate::boards::Boards;
use crate::calls::{check_exists, map_each};
use crate::rules::check_are_shared;

/// A string with this many digits and dots is a board, though it may be damaged.
const NEARLY_ALL_CELLS: usize = 70;

pub enum Given {
    Path(PathBuf),
    Boards(Box<Reader>),
}

impl Given {
    /// A list of paths stands for each of them.
    pub fn all<'py>(
        values: impl IntoIterator<Item = Bound<'py, PyAny>>,
        solutions: Argument<'_, 'py>,
        shape: Shape,
        rules: Option<&Keywords<'_>>,
    ) -> PyResult<Vec<Self>> {
        let mut inputs = vec![];
        for value in values {
            let Some(paths) = paths_in(&value, shape.size) else {
                inputs.push(Self::Boards(records(&value, solutions, shape, rules)?.into()));
                continue;
            };
            for path in paths {
                check_exists(value.py(), &path)?;
                inputs.push(Self::Path(path));
            }
        }
        if !matches!(inputs[..], [] | [Self::Boards(_)]) {
            check_are_shared(rules)?;
        }
        Ok(inputs)
    }

    pub fn path(&self) -> Option<&Path> {
        if let Self::Path(path) = self { Some(path) } else { None }
    }

    pub fn open(self, options: &ReadOptions) -> Result<Reader, ReadError> {
        match self {
            Self::Path(path) => options.open(&path),
            Self::Boards(reader) => Ok(*reader),
        }
    }
}

/// Boards with their solutions, if those are given. A board of zeros stands for none.
pub fn records(
    boards: &Bound<'_, PyAny>,
    solutions: Argument<'_, '_>,
    shape: Shape,
    rules: Option<&Keywords<'_>>,
) -> PyResult<Reader> {
    let py = boards.py();
    let boards = Boards::new(boards, shape, rules)?;
    let mut given =
        solutions.map(|given| boards.solutions(given)).transpose()?.into_iter().flatten();
    let records = map_each(py, boards.all, |_, board| {
        let mut record = Record::<Board>::from(board);
        record.solution = given.next().filter(|solution| solution.clues() > 0);
        record.lacks_solution = solutions.is_some() && record.solution.is_none();
        Ok(record)
    });
    records.map(Reader::from)
}

fn paths_in(value: &Bound<'_, PyAny>, size: Option<Size>) -> Option<Vec<PathBuf>> {
    if !value.is_instance_of::<PyList>() && !value.is_instance_of::<PyTuple>() {
        return path_in(value, size).map(|path| vec![path]);
    }
    let existing =
        |item: PyResult<Bound<'_, PyAny>>| path_in(&item.ok()?, size).filter(|path| path.exists());
    let paths: Option<Vec<_>> = value.try_iter().ok()?.map(existing).collect();
    paths.filter(|paths| !paths.is_empty())
}

/// A string is a path, unless it is a board or nearly all cells.
fn path_in(input: &Bound<'_, PyAny>, size: Option<Size>) -> Option<PathBuf> {
    let is_board = input.cast::<PyString>().is_ok_and(|text| {
        let text = text.to_string_lossy();
        let cells =
            text.chars().filter(|character| character.is_ascii_digit() || *character == '.');
        cells.count() >= NEARLY_ALL_CELLS || Board::parse(&text, size).is_ok()
    });
    input.extract().ok().filter(|path: &PathBuf| !is_board || path.exists())
}

/// The keyword `memory` in bytes, or the default bound.
pub fn memory(value: Argument<'_, '_>) -> PyResult<u64> {
    whole_or(
        value,
        "memory",
        Checks::LEAST_MEMORY.into()..=u64::MAX.into(),
        Checks::default().memory,
    )
}

/// What the caller has said of the files.
pub struct ReadOptions {
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    pub shape: Shape,
    pub symbols: Option<Symbols>,
}

impl ReadOptions {
    pub fn new(
        [puzzle_column, solution_column]: [Option<String>; 2],
        [size, boxed]: [Argument<'_, '_>; 2],
        symbols: Option<&str>,
        rules: Option<&Keywords<'_>>,
    ) -> PyResult<Self> {
        let shape = Shape::new(size, boxed)?.with_variant(rules)?;
        Ok(Self { puzzle_column, solution_column, shape, symbols: arguments::symbols(symbols)? })
    }

    pub fn open(&self, file: &Path) -> Result<Reader, ReadError> {
        let reader = self.puzzle_column.iter().fold(Reader::open(file)?, Reader::puzzle_column);
        let reader = self.solution_column.iter().fold(reader, Reader::solution_column);
        let reader = self.shape.tell(reader);
        Ok(self.symbols.into_iter().fold(reader, Reader::symbols))
    }
}
