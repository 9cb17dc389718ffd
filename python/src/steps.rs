//! `explain`, and the steps that it gives.

use std::sync::Arc;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use sudoku_gen::Puzzle;
use sudoku_gen::steps::{self, Candidate};

use crate::arguments::{Argument, FROM_ONE, whole};
use crate::boards::Boards;
use crate::calls::{Threads, map_each};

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
    let boards = Boards::new(puzzles)?;
    let limit = steps.map(|steps| whole(steps, "steps", FROM_ONE)).transpose()?;
    let explained = threads.run(py, |workers| workers.explain(&boards.all, limit))?;
    let list = |puzzle, all: Arc<[steps::Step]>| {
        Vec::from_iter((0..all.len()).map(|at| Step { puzzle, all: all.clone(), at }))
    };
    let mut lists = map_each(py, explained, |at, steps| {
        steps.map(|steps| list(boards.all[at], steps.into())).into_bound_py_any(py)
    })?;
    if boards.is_single { Ok(lists.remove(0)) } else { lists.into_bound_py_any(py) }
}

/// One step of a solution. It prints as a player would say it, and draws itself in a notebook.
///
/// Rows, columns and digits count from 1.
#[pyclass(frozen, module = "sudoku_gen")]
pub struct Step {
    puzzle: Puzzle,
    /// Its picture shows the board after the steps before it.
    all: Arc<[steps::Step]>,
    at: usize,
}

#[pymethods]
impl Step {
    /// The name of its technique.
    #[getter]
    fn technique(&self) -> &'static str {
        self.all[self.at].technique.into()
    }

    /// Its value on the scale of Sudoku Explainer.
    #[getter]
    fn se(&self) -> f64 {
        self.all[self.at].se.into()
    }

    /// The digits that it places, as (row, column, digit).
    #[getter]
    fn place(&self) -> Vec<(u8, u8, u8)> {
        triples(&self.all[self.at].place)
    }

    /// The candidates that it removes, as (row, column, digit).
    #[getter]
    fn remove(&self) -> Vec<(u8, u8, u8)> {
        triples(&self.all[self.at].remove)
    }

    /// The step with its reason, as `sudoku explain` gives it in JSON.
    fn to_dict<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        from_json(py, serde_json::to_string(&self.all[self.at]))
    }

    fn __str__(&self) -> String {
        self.all[self.at].to_string()
    }

    fn __repr__(&self) -> String {
        format!("<Step {}>", self.__str__().lines().next().unwrap_or_default())
    }

    fn _repr_svg_(&self) -> String {
        self.all[self.at].to_svg(&self.puzzle, &self.all[..self.at])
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
