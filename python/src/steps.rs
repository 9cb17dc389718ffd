//! `explain`, the steps that it gives, and `moves`.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use numpy::{PyArray1, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyIndexError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyTuple};
use sudoku_gen::options::StepLimit;
use sudoku_gen::steps::{self, Candidate};
use sudoku_gen::{Board, Technique, Variant, batch};

use crate::arguments::{Argument, FROM_ONE, Keywords, Shape, whole};
use crate::boards::Boards;
use crate::calls::{Threads, map_each};

/// The steps that solve each puzzle: all, the first `steps`, or with `hint` those up to the next placed digit.
///
/// A puzzle without exactly one solution has `None` in place of its list.
///
/// >>> x, y = sg.Puzzles(seed=1)[0]
/// >>> hint = sg.explain(x, hint=True)
/// >>> [(row, column, digit)] = hint[-1].place
/// >>> hint[-1].technique, bool(y[row - 1, column - 1] == digit)
/// ('hidden-single', True)
#[pyfunction]
#[pyo3(signature = (puzzles, steps = None, *, hint = false, size = None, r#box = None, threads = None, **rules))]
pub fn explain<'py>(
    puzzles: &Bound<'py, PyAny>,
    steps: Argument<'_, 'py>,
    hint: bool,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Bound<'py, PyAny>> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::new(puzzles, Shape::new(size, r#box)?, rules)?;
    let limit = match (steps, hint) {
        (None, false) => StepLimit::All,
        (None, true) => StepLimit::Hint,
        (Some(steps), false) => StepLimit::First(whole(steps, "steps", FROM_ONE)?),
        (Some(_), true) => return Err(PyValueError::new_err("give steps or hint, but not both")),
    };
    let explained = threads.run(py, |workers| batch::explain(&boards.all, limit, workers))?;
    let list = |puzzle: &Board, all: Vec<steps::Step>| {
        let places = 0..all.len();
        let explained = Py::new(py, Explained { puzzle: puzzle.clone(), all })?;
        PyResult::Ok(Vec::from_iter(places.map(|at| Step { of: explained.clone_ref(py), at })))
    };
    let lists = map_each(py, explained, |at, steps| {
        steps.map(|steps| list(&boards.all[at], steps)).transpose()?.into_bound_py_any(py)
    })?;
    boards.one_or_all(py, lists)
}

/// The row, column, digit and technique of each cell: the clues, and then the order of solving.
///
/// A batch of 9 x 9 gives the shape (N, 81, 4). Rows and columns count from 0. The technique is a place in
/// `TECHNIQUES`: 0 for a clue, and for a blank the hardest step since the cell before. A puzzle without
/// exactly one solution gives `None`, or in a batch zeros.
///
/// >>> x, y = sg.Puzzles(seed=1, clues=30)[:10]
/// >>> moves = sg.moves(x)
/// >>> row, column, digit, technique = moves[0, 30]
/// >>> moves.shape, bool(y[0, row, column] == digit), sg.TECHNIQUES[technique]
/// ((10, 81, 4), True, 'hidden-single')
#[pyfunction]
#[pyo3(signature = (puzzles, *, size = None, r#box = None, threads = None, **rules))]
pub fn moves<'py>(
    puzzles: &Bound<'py, PyAny>,
    size: Argument<'_, 'py>,
    r#box: Argument<'_, 'py>,
    threads: Argument<'_, 'py>,
    rules: Option<&Keywords<'py>>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let py = puzzles.py();
    let threads = Threads::new(threads)?;
    let boards = Boards::new(puzzles, Shape::new(size, r#box)?, rules)?;
    let all = threads.run(py, |workers| batch::moves(&boards.all, workers))?;
    let cells = boards.size.cells();
    let shape = match (boards.is_single, &all[..]) {
        (true, [None]) => return Ok(None),
        (true, _) => vec![cells, 4],
        (false, _) => vec![all.len(), cells, 4],
    };
    let all = all.into_iter().flat_map(|moves| moves.unwrap_or_else(|| vec![[0; 4]; cells]));
    let numbers = PyArray1::from_vec(py, Vec::from_iter(all).into_flattened());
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
    puzzle: Board,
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
        let size = self.puzzle.size();
        let keywords = [("box", (size.box_rows(), size.box_columns()))].into_py_dict(py)?;
        if let Some(rules) = self.puzzle.rules() {
            let name = if rules.variant() == Variant::Killer { "cages" } else { "regions" };
            keywords.set_item("variant", rules.variant().to_string())?;
            keywords.set_item(name, rules.to_string())?;
        }
        let explain =
            py.import("functools")?.call_method("partial", (explain,), Some(&keywords))?;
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

    /// The step's value on the scale of Sudoku Explainer. It is `None` at other sizes than 9 x 9.
    #[getter]
    fn se(&self) -> Option<f64> {
        Some(self.step().se.into()).filter(|&se| se > 0.0)
    }

    /// The step as it prints: a sentence, and below that a line for each node of any chains.
    #[getter]
    fn text(&self) -> String {
        self.step().text()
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
        self.text()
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
