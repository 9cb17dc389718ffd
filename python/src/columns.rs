//! The functions that answer with a table: a dictionary of arrays, or for one board of values.

use numpy::{Element, PyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sudoku_gen::results::Rated;
use sudoku_gen::{Board, Field, batch};

use crate::arguments::{Argument, Keywords, Shape};
use crate::boards::Boards;
use crate::calls::{Threads, map_each};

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
#[pyo3(signature = (puzzles, *, size = None, r#box = None, threads = None, **rules))]
pub fn grade<'py>(
    puzzles: &Bound<'py, PyAny>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> Columns<'py> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::new(puzzles, Shape::new(size, r#box)?, rules)?;
    let grades = match boards.quick_one() {
        Some(puzzle) => vec![py.detach(|| puzzle.grade())],
        None => threads.run(py, |workers| batch::grade(&boards.all, workers))?,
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
    let rated = threads.run(py, |workers| batch::rate(&boards.all, workers))?;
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

pub struct ColumnDict<'py> {
    pub columns: Bound<'py, PyDict>,
    pub is_single: bool,
}

impl<'py> ColumnDict<'py> {
    fn of_puzzles(py: Python<'py>, boards: &Boards) -> PyResult<Self> {
        let table = Self { columns: PyDict::new(py), is_single: boards.is_single };
        table.objects(Field::Puzzle, boards.all.iter().map(Board::to_string)).map(|()| table)
    }

    pub fn numbers<T: Element + IntoPyObject<'py>>(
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
