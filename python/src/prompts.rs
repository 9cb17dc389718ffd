//! `prompt` and `completion`.

use pyo3::prelude::*;
use sudoku_gen::options::Symbols;
use sudoku_gen::{Format, Layout, batch};

use crate::arguments::{self, Argument, Keywords, Shape, named, wrong_value};
use crate::boards::Boards;
use crate::calls::Threads;

/// A request to solve each puzzle, as the column `prompt` has it. A batch gives a list.
///
/// `prompt` is your own text, with `{puzzle}` in it. `board`, `blank` and `symbols` say how the puzzle is spelled.
///
/// >>> sg.prompt("..23 2341 1432 3214", "Solve:\n{puzzle}", board="rows", blank="0")
/// 'Solve:\n0023\n2341\n1432\n3214'
#[pyfunction]
#[pyo3(signature = (
    puzzles, prompt = None, *, board = "line", blank = ".", symbols = None, size = None, r#box = None,
    threads = None, **rules
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn prompt<'py>(
    puzzles: &Bound<'py, PyAny>,
    prompt: Option<&str>,
    board: &str,
    blank: &str,
    symbols: Option<&str>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, threads) = (puzzles.py(), Threads::new(threads)?);
    let layout = table(board, arguments::symbols(symbols)?)?.prompt(prompt);
    let layout = layout.blank(blank.parse().unwrap_or_default()).map_err(wrong_value("blank"))?;
    let boards = Boards::new(puzzles, Shape::new(size, r#box)?, rules)?;
    boards.one_or_all(py, threads.run(py, |workers| batch::prompt(&boards.all, &layout, workers))?)
}

/// A right reply to each puzzle, as the column `completion` has it. A batch gives a list.
///
/// `think` is what it reasons with: `"steps"`, which is the default, `"trace"` or `"none"`. A puzzle with no solution
/// gives `None`.
///
/// >>> print(sg.completion("..23 2341 1432 3214", think="trace"))
/// <think>
/// r1c1=4 r1c2=1
/// </think>
/// <answer>
/// 4123234114323214
/// </answer>
#[pyfunction]
#[pyo3(signature = (
    puzzles, *, think = None, board = "line", symbols = None, size = None, r#box = None, threads = None, **rules
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn completion<'py>(
    puzzles: &Bound<'py, PyAny>,
    think: Option<&str>,
    board: &str,
    symbols: Option<&str>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, threads) = (puzzles.py(), Threads::new(threads)?);
    let layout = table(board, arguments::symbols(symbols)?)?.think(arguments::think(think)?);
    let boards = Boards::new(puzzles, Shape::new(size, r#box)?, rules)?;
    let completions =
        threads.run(py, |workers| batch::completion(&boards.all, &layout, workers))?;
    boards.one_or_all(py, completions)
}

fn table(board: &str, symbols: Option<Symbols>) -> PyResult<Layout> {
    Ok(Layout::new(Format::Jsonl).board(named(board, "board")?).symbols(symbols))
}
