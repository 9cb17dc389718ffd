//! `read`, `verify` and `stats`.

use std::path::PathBuf;

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use sudoku_gen::options::StatsOptions;
use sudoku_gen::{Board, Checks, Error, Grid, Rules, Size, Stats, Variant, Verifier};

use super::inputs::{self, Given, ReadOptions};
use crate::arguments::{self, Argument, Keywords, LONGEST_SIDE, names, whole};
use crate::arrays;
use crate::calls::{Threads, check_exists};
use crate::rules::{self, check_are_shared};
use crate::steps::from_json;

/// How many records are read between two looks for Ctrl-C.
const STRETCH: usize = 1_024;

/// The boards of a file in any common form, or of a folder of parts or a split, and their given solutions.
///
/// Several paths are read one after another. That is the way to merge the splits of a folder, which as a
/// whole is refused.
///
/// If it gives none, the solutions are `None`. A missing one among others is a board of zeros.
/// `puzzle_column` and `solution_column` name the columns, keys or arrays that have them. Only text
/// without named columns needs `size`. With `keep_going`, bad rows are left out, and a warning counts them.
///
/// Killers and jigsaws come with a third array, as from `Puzzles`. Arrays cannot say that a sudoku is diagonal, so that
/// needs `variant="diagonal"`. All records must be of one variant.
///
/// >>> sg.write("few.csv.gz", sg.Puzzles(seed=1, count=5))
/// 5
/// >>> x, y = sg.read("few.csv.gz")
/// >>> x.shape, y.shape
/// ((5, 9, 9), (5, 9, 9))
#[pyfunction]
#[pyo3(signature = (
    path, *more, keep_going = false, puzzle_column = None, solution_column = None, size = None,
    r#box = None, symbols = None, **rules
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn read<'py>(
    path: &Bound<'py, PyAny>,
    more: Vec<PathBuf>,
    keep_going: bool,
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    symbols: Option<&str>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    let options =
        ReadOptions::new([puzzle_column, solution_column], [size, r#box], symbols, rules)?;
    check_are_shared(rules)?;
    let py = path.py();
    let mut paths =
        path.extract::<Vec<PathBuf>>().or_else(|_| path.extract().map(|path| vec![path]))?;
    paths.extend(more);
    paths.iter().try_for_each(|path| check_exists(py, path))?;
    let (mut first_bad_row, mut bad_rows) = (None, 0);
    let (mut variant, mut all_rules) = (None, vec![]);
    let (size, boards, solutions) = Threads::new(None)?.run(py, |workers| {
        let mut size = Size::CLASSIC;
        let mut boards = vec![];
        let mut solutions = vec![];
        for path in &paths {
            for (at, record) in options.open(path)?.keep_going(keep_going).boards().enumerate() {
                let record = match record {
                    Err(error) if keep_going && error.is_of_row => {
                        first_bad_row.get_or_insert(error);
                        bad_rows += 1;
                        continue;
                    }
                    record => record?,
                };
                let before = std::mem::replace(&mut size, record.puzzle.size());
                if before != size && !boards.is_empty() {
                    let cause = format!("is {size}, but the inputs before it are {before}");
                    return Err(Error::Invalid(format!("{}: {cause}", path.display())));
                }
                let own = record.puzzle.rules().map(Rules::variant);
                let is_unsaid = own == Some(Variant::Diagonal) && options.shape.variant.is_none();
                if std::mem::replace(&mut variant, own) != own && !boards.is_empty() || is_unsaid {
                    let cause = "arrays hold one variant only, and diagonal sudoku needs variant=\"diagonal\"";
                    return Err(Error::Invalid(format!("{}:{}: {cause}", path.display(), record.line)));
                }
                all_rules.extend(record.puzzle.rules().cloned());
                if record.solution.is_some() || record.lacks_solution || !solutions.is_empty() {
                    solutions.resize(boards.len(), 0);
                    solutions.extend(record.solution.unwrap_or_else(|| Board::empty(size)).cells());
                }
                boards.extend(record.puzzle.cells());
                if at.is_multiple_of(STRETCH) && workers.is_cancelled() {
                    return Err(Error::Cancelled);
                }
            }
        }
        Ok((size, boards, Some(solutions).filter(|all| !all.is_empty())))
    })?;
    if let Some(first) = first_bad_row {
        let text = format!("unreadable rows left out: {bad_rows}; the first is {first}");
        py.import("warnings")?.call_method1("warn", (text,))?;
    }
    let solutions = solutions.map(|all| arrays::batch(py, size, all)).transpose()?;
    let boards = arrays::batch(py, size, boards)?;
    match rules::to_array(py, size, variant, all_rules.iter())? {
        Some(rules) => (boards, solutions, rules).into_bound_py_any(py),
        None => (boards, solutions).into_bound_py_any(py),
    }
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
    first_digit = None, keep_going = false, memory = None,
    puzzle_column = None, solution_column = None, size = None,
    r#box = None, symbols = None, threads = None, **rules
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn verify<'py>(
    inputs: &Bound<'py, PyTuple>,
    solutions: Argument<'_, 'py>,
    up_to_symmetry: bool,
    distinct_solutions: bool,
    count: Argument<'_, 'py>,
    first_digit: Argument<'_, 'py>,
    keep_going: bool,
    memory: Argument<'_, 'py>,
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    symbols: Option<&str>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = inputs.py();
    let options =
        ReadOptions::new([puzzle_column, solution_column], [size, r#box], symbols, rules)?;
    let mut checks = Checks::default();
    checks.up_to_symmetry = up_to_symmetry;
    checks.distinct_solutions = distinct_solutions;
    checks.count = count.map(|count| whole(count, "count", 0..=Grid::COUNT)).transpose()?;
    checks.first_digit = arguments::first_digit(first_digit, LONGEST_SIDE)?;
    checks.keep_going = keep_going;
    checks.memory = inputs::memory(memory)?;

    let inputs = Given::all(inputs, solutions, options.shape, rules)?;
    match (&inputs[..], solutions) {
        ([], _) => return Err(PyValueError::new_err("there is nothing to verify")),
        ([Given::Boards(_)], _) | (_, None) => {}
        _ => return Err(PyValueError::new_err("solutions go with a single batch of boards")),
    }
    let report = Threads::new(threads)?.run(py, |workers| {
        let mut verifier = Verifier::new(checks, workers);
        for input in inputs {
            match input {
                Given::Path(path) if path.is_dir() => verifier.add_folder(path)?,
                input => verifier.add(input.open(&options)?)?,
            }
        }
        verifier.finish()
    })?;
    let dictionary = from_json(py, serde_json::to_string(&report))?;
    dictionary.set_item("is_clean", report.is_clean()).map(|()| dictionary)
}

/// What boards, files and the splits of folders hold, and what each two share.
///
/// It is what `sudoku stats --json` prints. `columns` chooses among `clues`, `difficulty`, `rating`, `se`,
/// `technique` and `guesses`.
///
/// >>> sg.write("data", sg.Puzzles(seed=1, clues=30), splits={"train": 90, "test": 10})
/// 100
/// >>> stats = sg.stats("data")
/// >>> stats["inputs"][1]["clues"], stats["overlaps"][0]["shared_solutions"]
/// ({'30': 10}, 0)
#[pyfunction]
#[pyo3(signature = (
    *inputs, columns = None, keep_going = false, memory = None, puzzle_column = None,
    solution_column = None, size = None, r#box = None, symbols = None, threads = None, **rules
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn stats<'py>(
    inputs: &Bound<'py, PyTuple>,
    columns: Argument<'_, 'py>,
    keep_going: bool,
    memory: Argument<'_, 'py>,
    puzzle_column: Option<String>,
    solution_column: Option<String>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    symbols: Option<&str>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = inputs.py();
    let options =
        ReadOptions::new([puzzle_column, solution_column], [size, r#box], symbols, rules)?;
    let mut wanted = StatsOptions::default();
    wanted.columns = names(columns, "columns")?;
    wanted.keep_going = keep_going;
    wanted.memory = inputs::memory(memory)?;
    let inputs = Given::all(inputs, None, options.shape, rules)?;
    if inputs.is_empty() {
        return Err(PyValueError::new_err("there is nothing to count"));
    }
    let stats = Threads::new(threads)?.run(py, |workers| {
        Stats::of(inputs.into_iter().map(|input| input.open(&options)), &wanted, workers)
    })?;
    from_json(py, serde_json::to_string(&stats))
}
