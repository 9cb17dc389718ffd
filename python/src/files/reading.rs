//! `read` and `verify`.

use std::path::{Path, PathBuf};

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use sudoku_gen::{Board, Checks, Error, Grid, Reader, Size, Symbols, Verifier};

use super::records;
use crate::arguments::{self, Argument, LONGEST_SIDE, whole, whole_or};
use crate::arrays;
use crate::calls::Threads;
use crate::steps::from_json;

/// How many records are read between two looks for Ctrl-C.
const STRETCH: usize = 1_024;

/// The boards of a file in any common form, or of a folder of parts or a split, and their given solutions.
///
/// If it gives none, the solutions are `None`. A missing one among others is a board of zeros.
/// `puzzle_column` and `solution_column` name the columns, keys or arrays that have them. Only text
/// without named columns needs `size`.
///
/// >>> sg.write("few.csv.gz", sg.Puzzles(seed=1, count=5))
/// 5
/// >>> x, y = sg.read("few.csv.gz")
/// >>> x.shape, y.shape
/// ((5, 9, 9), (5, 9, 9))
#[pyfunction]
#[pyo3(signature = (
    path, *, puzzle_column = None, solution_column = None, size = None, r#box = None, symbols = None
))]
pub fn read<'py>(
    py: Python<'py>,
    path: PathBuf,
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    symbols: Option<&str>,
) -> PyResult<Bound<'py, PyAny>> {
    let size = arguments::size(size, r#box)?;
    let symbols = arguments::symbols(symbols)?;
    let options = ReadOptions { puzzle_column, solution_column, size, symbols };
    check_exists(py, &path)?;
    let (size, boards, solutions) = Threads::new(None)?.run(py, |workers| {
        let mut size = Size::CLASSIC;
        let mut boards = vec![];
        let mut solutions = vec![];
        for (at, record) in options.open(&path)?.boards().enumerate() {
            let record = record?;
            size = record.puzzle.size();
            if record.solution.is_some() || record.lacks_solution || !solutions.is_empty() {
                solutions.resize(boards.len(), 0);
                solutions.extend(record.solution.unwrap_or_else(|| Board::empty(size)).cells());
            }
            boards.extend(record.puzzle.cells());
            if at.is_multiple_of(STRETCH) && workers.is_cancelled() {
                return Err(Error::Cancelled);
            }
        }
        Ok((size, boards, Some(solutions).filter(|all| !all.is_empty())))
    })?;
    let solutions = solutions.map(|all| arrays::batch(py, size, all)).transpose()?;
    (arrays::batch(py, size, boards)?, solutions).into_bound_py_any(py)
}

/// Checks boards, files and folders of parts together, as `sudoku verify` does.
///
/// The report is that of `--json`, with `is_clean`. For boards, a fault's `line` is the place in the
/// batch, from 1. `solutions` go with a single batch, and `memory` is in bytes.
///
/// >>> x, y = sg.Puzzles(seed=1)[:100]
/// >>> sg.verify(x, solutions=y)["is_clean"]
/// True
/// >>> sg.verify(x, sg.augment(x[:3]), up_to_symmetry=True)["duplicates"]
/// 3
#[pyfunction]
#[pyo3(signature = (
    *inputs, solutions = None, up_to_symmetry = false, distinct_solutions = false, count = None,
    first_digit = None, memory = None, puzzle_column = None, solution_column = None, size = None,
    r#box = None, symbols = None, threads = None
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn verify<'py>(
    inputs: &Bound<'py, PyTuple>,
    solutions: Argument<'_, 'py>,
    up_to_symmetry: bool,
    distinct_solutions: bool,
    count: Argument<'_, 'py>,
    first_digit: Argument<'_, 'py>,
    memory: Argument<'_, 'py>,
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    symbols: Option<&str>,
    threads: Argument<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = inputs.py();
    let size = arguments::size(size, r#box)?;
    let symbols = arguments::symbols(symbols)?;
    let mut checks = Checks::default();
    checks.up_to_symmetry = up_to_symmetry;
    checks.distinct_solutions = distinct_solutions;
    checks.count = count.map(|count| whole(count, "count", 0..=Grid::COUNT)).transpose()?;
    checks.first_digit = arguments::first_digit(first_digit, LONGEST_SIDE)?;
    let sizes = Checks::LEAST_MEMORY.into()..=u64::MAX.into();
    checks.memory = whole_or(memory, "memory", sizes, checks.memory)?;

    let inputs = inputs.iter().map(|input| match path_in(&input, size) {
        Some(path) => check_exists(py, &path).map(|()| Checked::Path(path)),
        None => records(&input, solutions, size).map(|reader| Checked::Boards(reader.into())),
    });
    let inputs = inputs.collect::<PyResult<Vec<_>>>()?;
    match (&inputs[..], solutions) {
        ([], _) => return Err(PyValueError::new_err("there is nothing to verify")),
        ([Checked::Boards(_)], _) | (_, None) => {}
        _ => return Err(PyValueError::new_err("solutions go with a single batch of boards")),
    }
    let options = ReadOptions { puzzle_column, solution_column, size, symbols };
    let report = Threads::new(threads)?.run(py, |workers| {
        let mut verifier = Verifier::new(checks, workers);
        inputs.into_iter().try_for_each(|input| input.add_to(&mut verifier, &options))?;
        verifier.finish()
    })?;
    let dictionary = from_json(py, serde_json::to_string(&report))?;
    dictionary.set_item("is_clean", report.is_clean()).map(|()| dictionary)
}

enum Checked {
    Path(PathBuf),
    Boards(Box<Reader>),
}

impl Checked {
    fn add_to(self, verifier: &mut Verifier, options: &ReadOptions) -> Result<(), Error> {
        match self {
            Self::Boards(boards) => verifier.add(*boards),
            Self::Path(path) if path.is_dir() => verifier.add_folder(path),
            Self::Path(path) => verifier.add(options.open(&path)?),
        }
    }
}

/// A string is a path, unless it is a board or nearly all cells.
fn path_in(input: &Bound<'_, PyAny>, size: Option<Size>) -> Option<PathBuf> {
    let is_board = input.cast::<PyString>().is_ok_and(|text| {
        let text = text.to_string_lossy();
        let cells = text
            .chars()
            .filter(|character| character.is_ascii_digit() || *character == '.')
            .count();
        cells >= 70 || Board::parse(&text, size).is_ok()
    });
    input.extract().ok().filter(|path: &PathBuf| !is_board || path.exists())
}

/// A file that is missing is an `OSError`, as in the rest of Python.
pub fn check_exists(py: Python<'_>, path: &Path) -> PyResult<()> {
    py.import("os")?.call_method1("stat", (path.as_os_str(),)).map(drop)
}

/// What the caller has said of the files.
struct ReadOptions {
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    size: Option<Size>,
    symbols: Option<Symbols>,
}

impl ReadOptions {
    fn open(&self, file: &Path) -> Result<Reader, Error> {
        let reader = self.puzzle_column.iter().fold(Reader::open(file)?, Reader::puzzle_column);
        let reader = self.solution_column.iter().fold(reader, Reader::solution_column);
        let reader = self.size.into_iter().fold(reader, Reader::size);
        Ok(self.symbols.into_iter().fold(reader, Reader::symbols))
    }
}
