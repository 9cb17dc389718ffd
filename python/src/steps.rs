//! `explain`, the steps that it gives, and `moves`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use sudoku_gen::steps::{self, Candidate};
use sudoku_gen::{Puzzle, Technique, batch};

use crate::arguments::{Argument, FROM_ONE, whole};
use crate::boards::Boards;
use crate::calls::{Threads, exception, map_each};

/// The steps that solve each puzzle, or only the first `steps` of them.
///
/// A puzzle without exactly one solution has `None` in place of its list.
///
/// >>> x, y = sg.Puzzles(seed=1)[0]
/// >>> [hint] = sg.explain(x, steps=1)
/// >>> [(row, column, digit)] = hint.place
/// >>> hint.technique, bool(y[row - 1, column - 1] == digit)
/// ('hidden-single', True)
#[pyfunction]
#[pyo3(signature = (puzzles, steps = None, *, threads = None))]
pub fn explain<'py>(
    puzzles: &Bound<'py, PyAny>,
    steps: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::without_box(puzzles)?;
    let limit = steps.map(|steps| whole(steps, "steps", FROM_ONE)).transpose()?;
    let explained = threads.run(py, |workers| batch::explain(&boards.all, limit, workers))?;
    let list = |board, all: Vec<steps::Step>| {
        let (puzzle, count) = (Puzzle::try_from(board).map_err(exception)?, all.len());
        let explained = Py::new(py, Explained { puzzle, all })?;
        PyResult::Ok(Vec::from_iter((0..count).map(|at| Step { of: explained.clone_ref(py), at })))
    };
    let mut lists = map_each(py, explained, |at, steps| {
        steps.map(|steps| list(&boards.all[at], steps)).transpose()?.into_bound_py_any(py)
    })?;
    if boards.is_single { Ok(lists.remove(0)) } else { lists.into_bound_py_any(py) }
}

/// The row, column, digit and technique of each cell: the clues, and then the order of solving.
///
/// A batch gives the shape (N, 81, 4). Rows and columns count from 0. The technique is a place in
/// `TECHNIQUES`: 0 for a clue, and for a blank the hardest step since the cell before. A puzzle without
/// exactly one solution gives `None`, or in a batch zeros.
///
/// >>> x, y = sg.Puzzles(seed=1, clues=30)[:10]
/// >>> moves = sg.moves(x)
/// >>> row, column, digit, technique = moves[0, 30]
/// >>> moves.shape, bool(y[0, row, column] == digit), sg.TECHNIQUES[technique]
/// ((10, 81, 4), True, 'hidden-single')
#[pyfunction]
#[pyo3(signature = (puzzles, *, threads = None))]
pub fn moves<'py>(
    puzzles: &Bound<'py, PyAny>,
    threads: Argument<'_, 'py>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::without_box(puzzles)?;
    let all = threads.run(py, |workers| batch::moves(&boards.all, workers))?;
    let shape = match (boards.is_single, &all[..]) {
        (true, [None]) => return Ok(None),
        (true, _) => vec![81, 4],
        (false, _) => vec![all.len(), 81, 4],
    };
    let all = Vec::from_iter(all.into_iter().map(|moves| moves.unwrap_or([[0; 4]; 81])));
    let numbers = PyArray1::from_vec(py, all.into_flattened().into_flattened());
    Ok(Some(numbers.reshape(shape)?.into_any()))
}

/// The name for each number in `moves`.
pub fn techniques(py: Python<'_>) -> PyResult<Bound<'_, PyTuple>> {
    let names = (1..).map_while(Technique::from_number).map(<&str>::from);
    PyTuple::new(py, Vec::from_iter(["clue"].into_iter().chain(names)))
}

/// The steps of one puzzle. Its pickle is a call of `explain`, so its steps share one such call.
#[pyclass(frozen, module = "sudoku_gen._native")]
struct Explained {
    puzzle: Puzzle,
    all: Vec<steps::Step>,
}

#[pymethods]
impl Explained {
    fn __getitem__(this: Py<Self>, at: usize) -> PyResult<Step> {
        match at < this.get().all.len() {
            true => Ok(Step { of: this, at }),
            false => Err(PyIndexError::new_err("there is no such step")),
        }
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let explain = py.import("sudoku_gen")?.getattr("explain")?;
        (explain, (self.puzzle.to_string(), self.all.len())).into_bound_py_any(py)
    }
}

/// One step of a solution. It prints as a player would say it, and draws itself in a notebook.
///
/// Rows, columns and digits count from 1. Steps are equal if they do the same for the same reason.
#[pyclass(frozen, module = "sudoku_gen")]
pub struct Step {
    /// The puzzle and all its steps. The picture of this step shows the board after the earlier ones.
    of: Py<Explained>,
    at: usize,
}

impl Step {
    fn step(&self) -> &steps::Step {
        &self.of.get().all[self.at]
    }
}

#[pymethods]
impl Step {
    /// The name of its technique.
    #[getter]
    fn technique(&self) -> &'static str {
        self.step().technique.into()
    }

    /// The step's value on the scale of Sudoku Explainer.
    #[getter]
    fn se(&self) -> f64 {
        self.step().se.into()
    }

    /// The digits that it places, as (row, column, digit).
    #[getter]
    fn place(&self) -> Vec<(u8, u8, u8)> {
        triples(&self.step().place)
    }

    /// The candidates that it removes, as (row, column, digit).
    #[getter]
    fn remove(&self) -> Vec<(u8, u8, u8)> {
        triples(&self.step().remove)
    }

    /// The step with its reason, as `sudoku explain` gives it in JSON.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, serde_json::to_string(self.step()))
    }

    fn __eq__(&self, other: &Self) -> bool {
        self.step() == other.step()
    }

    fn __hash__(&self) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new()
            .hash_one((&self.step().place, &self.step().remove))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        (py.import("operator")?.getattr("getitem")?, (&self.of, self.at)).into_bound_py_any(py)
    }

    fn __str__(&self) -> String {
        self.step().to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Step {}>", self.__str__().lines().next().unwrap_or_default())
    }

    fn _repr_svg_(&self) -> String {
        let Explained { puzzle, all } = self.of.get();
        self.step().to_svg(puzzle, &all[..self.at])
    }

    fn _repr_html_(&self) -> String {
        let words = self.__str__().replace('&', "&amp;").replace('<', "&lt;");
        format!(r#"{}<p style="white-space: pre-wrap">{words}</p>"#, self._repr_svg_())
    }
}

fn triples(candidates: &[Candidate]) -> Vec<(u8, u8, u8)> {
    candidates
        .iter()
        .map(|candidate| (candidate.cell.row, candidate.cell.column, candidate.digit))
        .collect()
}

pub fn from_json(py: Python<'_>, json: serde_json::Result<String>) -> PyResult<Bound<'_, PyAny>> {
    py.import("json")?.call_method1("loads", (json.map_err(std::io::Error::from)?,))
}
