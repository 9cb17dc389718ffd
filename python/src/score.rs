//! `score`.

use std::io::sink;
use std::iter::repeat_n;
use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use sudoku_gen::options::Column;
use sudoku_gen::{Board, Field, Format, Layout, Reader, Writer, batch, stream};

use crate::arguments::{Argument, Keywords, Shape, named, wrong_type};
use crate::boards::Boards;
use crate::calls::{Threads, check_exists, exception};
use crate::columns::ColumnDict;
use crate::replies::{self, Samples};
use crate::rules::check_are_shared;
use crate::steps::from_json;

/// The columns `solved`, `cell_accuracy`, `blanks`, `right` and `unreadable`, for each answer.
///
/// Any valid completion solves a puzzle, and `right` counts its blanks that are filled rightly. An
/// answer is a board, a model's reply or a chat. One without a board is wrong, and no error. If some
/// puzzle has a list of samples, the column `index` gives each answer's puzzle.
///
/// Either may also be a path, and `answer_column` then names the answers' column. A file of results
/// needs only one path. Against HRM's folder, an array of shape (M, 81) or (M, 81, 11) holds tokens or
/// logits, and may end in padding.
///
/// With `report` or `by`, the result is the report of `sudoku score --json`, which has `pass_at_k`.
///
/// >>> x, y = sg.Puzzles(seed=1)[:2]
/// >>> scores = sg.score(x, [y[0], "timeout"])
/// >>> scores["solved"].tolist(), scores["cell_accuracy"].tolist()
/// ([True, False], [1.0, 0.0])
/// >>> sg.score(x, [[y[0], "timeout"], [y[1], y[1]]], report=True)["pass_at_k"]
/// {'1': 0.75, '2': 1.0}
#[pyfunction]
#[pyo3(signature = (
    puzzles, answers = None, *, answer_column = None, report = false, by = None, size = None, r#box = None,
    threads = None, **rules
))]
#[expect(clippy::too_many_arguments, reason = "they are keywords in Python")]
pub fn score<'py>(
    puzzles: &Bound<'py, PyAny>,
    answers: Option<Bound<'py, PyAny>>,
    answer_column: Option<String>,
    report: bool,
    by: Option<&str>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = puzzles.py();
    let (threads, shape) = (Threads::new(threads)?, Shape::new(size, r#box)?.with_variant(rules)?);
    let by = by.map(|by| named::<Column>(by, "by")).transpose()?;
    let source = puzzles.extract::<PathBuf>().ok();
    let source = source.filter(|path| path.exists() || !puzzles.is_instance_of::<PyString>());
    source.iter().try_for_each(|_| check_are_shared(rules))?;
    let open = |path: &PathBuf| {
        check_exists(py, path)?;
        let reader = py.detach(|| Reader::open(path)).map_err(|error| exception(error.into()))?;
        PyResult::Ok(answer_column.iter().fold(shape.tell(reader), Reader::answer_column))
    };
    let given = source.is_none().then(|| Boards::new(puzzles, shape, rules)).transpose()?;

    // For one puzzle, a string is the reply itself.
    let is_single = given.as_ref().is_some_and(|boards| boards.is_single);
    let value = answers.clone().unwrap_or_else(|| py.None().into_bound(py));
    let may_be_path = value.hasattr("__fspath__")? || answer_column.is_some() || !is_single;
    let file = match (&source, answers, value.extract::<PathBuf>()) {
        (Some(results), None, _) => {
            let [_, answers] = open(results)?.twice().map_err(|error| exception(error.into()))?;
            Some(answers)
        }
        (_, _, Ok(path)) if may_be_path => Some(open(&path)?),
        _ if answer_column.is_some() => {
            return Err(wrong_type(&value, "with answer_column, answers", "a path"));
        }
        _ => None,
    };
    let boards = || match (given, &source) {
        (Some(boards), _) => Ok(boards),
        (None, path) => Boards::in_file(py, path.as_deref().expect("there is a path"), shape),
    };
    let wants_report = report || by.is_some();
    let (puzzles, answers) = match (file, &source) {
        (Some(file), Some(path)) if wants_report => (open(path)?, file),
        (Some(file), None) if wants_report => (boards()?.all.into(), file),
        (file, _) => {
            let boards = boards()?;
            let samples = match file {
                Some(file) => replies::in_file(py, &boards, source.as_deref(), file)?,
                None => replies::in_memory(&boards, source.as_deref(), &value)?,
            };
            if !wants_report {
                return columns(py, boards, samples, threads);
            }
            match source.as_ref().filter(|_| samples.iter().all(|all| all.len() == 1)) {
                // The file may have the column to group by.
                Some(path) => (open(path)?, samples.concat().into()),
                None => (repeated(boards.all, &samples).into(), samples.concat().into()),
            }
        }
    };
    let card = threads.run(py, |workers| {
        let least = Layout::new(Format::Csv).columns([Field::Difficulty]);
        stream::score(
            [Ok(puzzles)],
            by.into_iter().fold(answers, Reader::by),
            Writer::new(sink(), least, workers),
        )
    })?;
    from_json(py, serde_json::to_string(&card))
}

/// Each item, once for each of its samples.
fn repeated<T: Clone>(items: impl IntoIterator<Item = T>, samples: &[Samples]) -> Vec<T> {
    items.into_iter().zip(samples).flat_map(|(item, all)| repeat_n(item, all.len())).collect()
}

fn columns(
    py: Python<'_>,
    boards: Boards,
    samples: Vec<Samples>,
    threads: Threads,
) -> PyResult<Bound<'_, PyAny>> {
    let has_samples = samples.iter().any(|all| all.len() > 1);
    let table =
        ColumnDict { columns: PyDict::new(py), is_single: boards.is_single && !has_samples };
    if has_samples {
        table.numbers(Field::Index, repeated(0i64.., &samples).into_iter())?;
    }
    let answers: Vec<Board> = samples.concat();
    let scores = match boards.quick_one().filter(|_| !has_samples) {
        Some(puzzle) => vec![py.detach(|| puzzle.score(&answers[0]))],
        None => threads
            .run(py, |workers| batch::score(&repeated(boards.all, &samples), &answers, workers))?,
    };
    table.numbers(Field::Solved, scores.iter().map(|score| score.solved == 1))?;
    table.numbers(Field::CellAccuracy, scores.iter().map(|score| score.cell_accuracy()))?;
    table.numbers("blanks", scores.iter().map(|score| score.blanks.cast_signed()))?;
    table.numbers("right", scores.iter().map(|score| score.right.cast_signed()))?;
    table.numbers("unreadable", answers.iter().map(|answer| answer.clues() == 0))?;
    Ok(table.columns.into_any())
}
