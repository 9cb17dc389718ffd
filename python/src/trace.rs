//! `trace`.

use numpy::{PyArray1, PyArrayMethods};
use pyo3::prelude::*;
use sudoku_gen::batch;
use sudoku_gen::results::{Event, Trace};

use crate::arguments::{Argument, Keywords, Shape};
use crate::boards::Boards;
use crate::calls::{Threads, map_each};

/// A plain depth-first search for each puzzle, as an array (k, 4) of action, row, column and digit.
///
/// The action 0 fills a single, 1 guesses, and 2 takes the latest open guess back, with all that followed it. Rows and
/// columns count from 0. A batch gives a list of arrays, and a puzzle with no solution gives `None`. A trace of over
/// 100,000 events is an error.
///
/// >>> sg.trace("..23 2341 1432 3214").tolist()
/// [[0, 0, 0, 4], [0, 0, 1, 1]]
/// >>> x, _ = sg.Puzzles(seed=1, difficulty="easy", clues=30)[:3]
/// >>> [trace.shape for trace in sg.trace(x)]
/// [(51, 4), (51, 4), (51, 4)]
#[pyfunction]
#[pyo3(signature = (puzzles, *, size = None, r#box = None, threads = None, **rules))]
pub fn trace<'py>(
    puzzles: &Bound<'py, PyAny>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::new(puzzles, Shape::new(size, r#box)?, rules)?;
    let traces = threads.run(py, |workers| batch::trace(&boards.all, workers))?;
    let array = |trace: Trace| {
        let numbers = |it: &Event| [it.action as u8, it.row - 1, it.column - 1, it.digit];
        let numbers = Vec::from_iter(trace.events.iter().map(numbers)).into_flattened();
        PyArray1::from_vec(py, numbers).reshape([trace.events.len(), 4])
    };
    let arrays = map_each(py, traces, |_, trace| trace.map(array).transpose())?;
    boards.one_or_all(py, arrays)
}
