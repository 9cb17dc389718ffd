//! `reward`.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};
use sudoku_gen::{Board, Rules, Size};

use crate::arguments::{self, Argument, Keywords, of_box, wrong_type};
use crate::board_value::BoardValue;
use crate::boards::Boards;
use crate::calls::{blame, exception};
use crate::replies::batch;
use crate::rules::{self, RuleColumns};

/// A reward for each completion: 1.0 if it solves its puzzle, and otherwise 0.0.
///
/// A completion is read as `score` reads an answer. `puzzle` has one for each, or one for all. With
/// `partial` the reward is the share of blanks that are right, or 0.0 if a clue was changed or left
/// out. With `strict`, a completion must have exactly one `<answer>` tag, which holds only the grid.
/// A puzzle that is `None` gives `None`, unless it has `cages`, which make it a killer with no clues.
/// The puzzles may differ in size, and `box` may be a list with one for each. So may `variant`, `cages`
/// and `regions`. Other keywords are ignored, so TRL can call this as it is.
///
/// >>> x, y = sg.Puzzles(seed=1)[0]
/// >>> chat = [{"role": "assistant", "content": f"<answer>{y}</answer>"}]
/// >>> sg.reward([chat, "I give up."], puzzle=[x, x], prompts=None)
/// [1.0, 0.0]
#[pyfunction]
#[pyo3(signature = (completions, puzzle, *, partial = false, strict = false, size = None, r#box = None, **columns))]
pub fn reward(
    completions: &Bound<'_, PyAny>,
    puzzle: &Bound<'_, PyAny>,
    partial: bool,
    strict: bool,
    size: Argument<'_, '_>,
    r#box: Argument<'_, '_>,
    columns: Option<&Keywords<'_>>,
) -> PyResult<Vec<Option<f64>>> {
    let py = puzzle.py();
    // TRL passes each column of a dataset as a list, whatever that column means.
    let is_column = |value: &&Bound<'_, PyAny>| value.is_instance_of::<PyList>();
    let [size, shared_box] = [size, r#box].map(|value| value.filter(|value| !is_column(value)));
    let size = arguments::size(size, shared_box)?;
    let mut left_out = missing_puzzles(puzzle, completions);
    let Some(puzzle) = &with_stand_ins(puzzle, &mut left_out, columns, size)? else {
        return Ok(vec![None; left_out.len()]);
    };
    let is_missing = |at: usize| left_out.get(at) == Some(&true);
    let puzzles = Boards::of_any_sizes(puzzle, size);
    let mut puzzles = puzzles.map_err(|error| blame(py, "puzzle", error))?;
    let mut has_box =
        Vec::from_iter((0..puzzles.all.len()).map(|at| shared_box.is_some() || is_missing(at)));
    if let Some(boxes) = r#box.filter(is_column) {
        for (at, boxed) in (0..has_box.len()).zip(boxes.try_iter()?) {
            let cells = puzzles.all[at].cells();
            if let Ok(Ok(board)) = of_box(&boxed?).map(|size| Board::new(size, cells)) {
                (puzzles.all[at], has_box[at]) = (board, true);
            }
        }
    }
    rules::give(&mut puzzles.all, !puzzles.is_single, columns, &left_out)?;
    let assumed = puzzles.all.iter().zip(has_box).filter(|(_, has_box)| !has_box);
    Board::check_box(assumed.map(|(puzzle, _)| puzzle)).map_err(exception)?;
    let size_at =
        |at: usize| puzzles.all.get(at).or(puzzles.all.first()).map_or(puzzles.size, Board::size);
    let answers = match BoardValue::new(completions) {
        Ok(BoardValue::Text(_)) | Err(_) => Err(wrong_type(completions, "completions", "a list")),
        Ok(list) => batch(py, list, size_at, strict),
    }?;
    if answers.iter().any(|samples| samples.len() > 1) {
        return Err(PyValueError::new_err(
            "a puzzle has several answers; repeat the puzzle for each answer",
        ));
    }
    let answers =
        if puzzles.is_single { answers } else { puzzles.as_many(answers, "completions")? };
    let reward = |(at, (puzzle, samples)): (usize, (&Board, Vec<Board>))| {
        py.check_signals().map(|()| (!is_missing(at)).then(|| puzzle.reward(&samples[0], partial)))
    };
    puzzles.all.iter().cycle().zip(answers).enumerate().map(reward).collect()
}

/// For each completion, whether its puzzle is `None`. It is empty if `puzzle` is one board, whose blanks may be `None`.
fn missing_puzzles(puzzle: &Bound<'_, PyAny>, completions: &Bound<'_, PyAny>) -> Vec<bool> {
    let count = completions.len().unwrap_or(0);
    if puzzle.is_none() {
        return vec![true; count];
    }
    let Ok(BoardValue::Items(items)) = BoardValue::new(puzzle) else { return vec![] };
    let is_cell = |item: &Bound<'_, PyAny>| {
        !item.is_none() && item.len().ok().is_none_or(|length| length <= 2)
    };
    let is_batch = items.len() == count && !items.iter().any(is_cell);
    items.iter().filter(|_| is_batch).map(|item| item.is_none()).collect()
}

/// The puzzles, with a board in place of each missing one. A killer gets the empty board, and its flag in `is_missing` is
/// cleared. Any other row gets a stand-in, so that errors count the records rightly. It gives `None` if no row has a puzzle
/// or cages.
fn with_stand_ins<'py>(
    puzzle: &Bound<'py, PyAny>,
    is_missing: &mut [bool],
    columns: Option<&Keywords<'_>>,
    size: Option<Size>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    if !is_missing.contains(&true) {
        return Ok(Some(puzzle.clone()));
    }
    let (py, count) = (puzzle.py(), is_missing.len());
    let mut items = match puzzle.is_none() {
        true => vec![puzzle.clone(); count],
        false => puzzle.try_iter()?.collect::<PyResult<_>>()?,
    };
    let rules = RuleColumns::new(columns, count, true)?;
    for (at, item) in items.iter_mut().enumerate().filter(|(_, item)| item.is_none()) {
        if let Some(least) = Rules::size_of_cages(rules.row(at)) {
            *item = PyString::new(py, &".".repeat(size.unwrap_or(least).cells())).into_any();
            is_missing[at] = false;
        }
    }
    let Some(stand_in) = items.iter().find(|item| !item.is_none()) else { return Ok(None) };
    let filled = items.iter().map(|item| if item.is_none() { stand_in } else { item });
    Ok(Some(PyList::new(py, filled)?.into_any()))
}
