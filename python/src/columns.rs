//! The functions that answer with a table: a dictionary of arrays, or for one board of values.

use std::path::PathBuf;

use numpy::{Element, PyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};
use sudoku_gen::{Board, Field, Rated};

use crate::arguments::{Argument, Shape};
use crate::boards::Boards;
use crate::calls::{Threads, map_each};
use crate::replies;

type Columns<'py> = PyResult<Bound<'py, PyDict>>;

/// The columns `puzzle`, `clues`, `difficulty` and `rating`, which is the grade from 1 to 15.
///
/// A puzzle without exactly one solution has `None` for a difficulty, and in a batch NaN for a
/// rating.
///
/// >>> x, _ = sg.Puzzles(seed=1, difficulty="hard")[:2]
/// >>> sg.grade(x)["difficulty"].tolist()
/// ['hard', 'hard']
#[pyfunction]
#[pyo3(signature = (puzzles, *, size = None, r#box = None, threads = None))]
pub fn grade<'py>(
    puzzles: &Bound<'py, PyAny>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
) -> Columns<'py> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::new(puzzles, Shape::new(size, r#box)?)?;
    let grades = match boards.quick_one() {
        Some(puzzle) => vec![py.detach(|| puzzle.grade())],
        None => threads.run(py, |workers| workers.grade_boards(&boards.all))?,
    };
    let table = ColumnDict::of_puzzles(py, &boards)?;
    table.numbers(Field::Clues, boards.all.iter().map(|board| board.clues() as i64))?;
    table.objects(
        Field::Difficulty,
        grades.iter().map(|grade| grade.map(|grade| <&str>::from(grade.difficulty()))),
    )?;
    let ratings = grades.iter().map(|grade| grade.map(|grade| grade.rating()));
    match grades.contains(&None) {
        true => table.decimals(Field::Rating, ratings.map(|rating| rating.map(f64::from)))?,
        false => table.numbers(Field::Rating, ratings.flatten().map(i64::from))?,
    }
    Ok(table.columns)
}

/// The columns `puzzle`, `se`, `technique` and `order`.
///
/// They are the value on the scale of Sudoku Explainer, the technique of the hardest step, and
/// the blank cells in the order of filling. Without exactly one solution they are `None`, or NaN
/// for `se` in a batch.
///
/// >>> x, _ = sg.Puzzles(seed=1, technique="x-wing")[0]
/// >>> sg.rate(x)["se"], sg.rate(x)["technique"]
/// (3.2, 'x-wing')
#[pyfunction]
#[pyo3(signature = (puzzles, *, threads = None))]
pub fn rate<'py>(puzzles: &Bound<'py, PyAny>, threads: Argument<'_, 'py>) -> Columns<'py> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::without_box(puzzles)?;
    let puzzles = boards.classic("rate")?;
    let rated = threads.run(py, |workers| workers.rate(&puzzles))?;
    let order = |rated: Rated| Vec::from_iter(rated.order().map(|cell| cell.to_string())).join(" ");
    let table = ColumnDict::of_puzzles(py, &boards)?;
    table.decimals(Field::Se, rated.iter().map(|rated| rated.map(|rated| rated.se().into())))?;
    table.objects(
        Field::Technique,
        rated.iter().map(|rated| rated.and_then(|rated| rated.technique()).map(<&str>::from)),
    )?;
    table.objects(Field::Order, rated.iter().map(|rated| rated.map(order)))?;
    Ok(table.columns)
}

/// The columns `solved`, `cell_accuracy`, `blanks`, `right` and `unreadable`, for each answer.
///
/// Any valid completion solves a puzzle, and `right` counts its blanks that are filled rightly. An
/// answer is a board, a model's reply or a chat. One without a board is wrong, and no error.
/// Either may also be a path, and `answer_column` then names the answers' column. Against HRM's folder,
/// an array of shape (M, 81) or (M, 81, 11) holds tokens or logits, and may end in padding.
///
/// >>> x, y = sg.Puzzles(seed=1)[:2]
/// >>> scores = sg.score(x, [y[0], "timeout"])
/// >>> scores["solved"].tolist(), scores["cell_accuracy"].tolist()
/// ([True, False], [1.0, 0.0])
#[pyfunction]
#[pyo3(signature = (
    puzzles, answers, *, answer_column = None, size = None, r#box = None, threads = None
))]
pub fn score<'py>(
    puzzles: &Bound<'py, PyAny>,
    answers: &Bound<'py, PyAny>,
    answer_column: Option<String>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
) -> Columns<'py> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let shape = Shape::new(size, r#box)?;
    let path = puzzles.extract::<PathBuf>().ok();
    let path = path.filter(|path| path.exists() || !puzzles.is_instance_of::<PyString>());
    let boards = match &path {
        Some(path) => Boards::in_file(py, path, shape)?,
        None => Boards::new(puzzles, shape)?,
    };
    let answers = replies::answers(&boards, path.as_deref(), answers, answer_column)?;
    let scores = match boards.quick_one() {
        Some(puzzle) => vec![py.detach(|| puzzle.score(&answers[0]))],
        None => threads.run(py, |workers| workers.score_boards(&boards.all, &answers))?,
    };
    let table = ColumnDict { columns: PyDict::new(py), is_single: boards.is_single };
    table.numbers(Field::Solved, scores.iter().map(|score| score.solved == 1))?;
    table.numbers(Field::CellAccuracy, scores.iter().map(|score| score.cell_accuracy()))?;
    table.numbers("blanks", scores.iter().map(|score| score.blanks.cast_signed()))?;
    table.numbers("right", scores.iter().map(|score| score.right.cast_signed()))?;
    table.numbers("unreadable", answers.iter().map(|answer| answer.clues() == 0))?;
    Ok(table.columns)
}

struct ColumnDict<'py> {
    columns: Bound<'py, PyDict>,
    is_single: bool,
}

impl<'py> ColumnDict<'py> {
    fn of_puzzles(py: Python<'py>, boards: &Boards) -> PyResult<Self> {
        let table = Self { columns: PyDict::new(py), is_single: boards.is_single };
        table.objects(Field::Puzzle, boards.all.iter().map(Board::to_string)).map(|()| table)
    }

    fn numbers<T: Element + IntoPyObject<'py>>(
        &self,
        name: impl ToString,
        mut values: impl Iterator<Item = T>,
    ) -> PyResult<()> {
        match self.is_single {
            true => self.columns.set_item(name.to_string(), values.next()),
            false => self
                .columns
                .set_item(name.to_string(), PyArray1::from_iter(self.columns.py(), values)),
        }
    }

    fn decimals(&self, name: Field, values: impl Iterator<Item = Option<f64>>) -> PyResult<()> {
        match self.is_single {
            true => self.objects(name, values),
            false => self.numbers(name, values.map(|value| value.unwrap_or(f64::NAN))),
        }
    }

    fn objects(&self, name: Field, values: impl Iterator<Item: IntoPyObject<'py>>) -> PyResult<()> {
        let py = self.columns.py();
        self.numbers(name, map_each(py, values, |_, value| value.into_py_any(py))?.into_iter())
    }
}
