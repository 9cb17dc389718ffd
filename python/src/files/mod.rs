//! `read`, `write` and `verify`.

mod reading;
mod writing;

pub use reading::{read, verify};
pub use writing::write;

use pyo3::prelude::*;
use sudoku_gen::Record;

use crate::arguments::Argument;
use crate::boards::Boards;

/// Boards with their solutions, if those are given. A board of zeros stands for none.
fn records(boards: &Bound<'_, PyAny>, solutions: Argument<'_, '_>) -> PyResult<Vec<Record>> {
    let boards = Boards::new(boards)?;
    let mut records = Vec::from_iter(boards.all.iter().copied().map(Record::from));
    let solutions = solutions.map(|it| boards.solutions(it)).transpose()?;
    for (record, solution) in records.iter_mut().zip(solutions.into_iter().flatten()) {
        record.solution = Some(solution).filter(|it| it.clues() > 0);
        record.lacks_solution = record.solution.is_none();
    }
    Ok(records)
}
