//! The functions that take or make files.

mod converting;
mod inputs;
mod reading;
mod writing;

pub use converting::convert;
pub use inputs::check_exists;
pub use reading::{read, stats, verify};
pub use writing::write;

use pyo3::prelude::*;
use sudoku_gen::{Reader, Record};

use crate::arguments::{Argument, Shape};
use crate::boards::Boards;
use crate::calls::map_each;

/// Boards with their solutions, if those are given. A board of zeros stands for none.
fn records(
    boards: &Bound<'_, PyAny>,
    solutions: Argument<'_, '_>,
    shape: Shape,
) -> PyResult<Reader> {
    let py = boards.py();
    let boards = Boards::new(boards, shape)?;
    let mut given =
        solutions.map(|given| boards.solutions(given)).transpose()?.into_iter().flatten();
    let records = map_each(py, boards.all, |_, board| {
        let mut record = Record::from(board);
        record.solution = given.next().filter(|solution| solution.clues() > 0);
        record.lacks_solution = solutions.is_some() && record.solution.is_none();
        Ok(record)
    });
    records.map(Reader::of_boards)
}
