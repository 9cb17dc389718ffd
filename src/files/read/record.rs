//! What a reader yields.

use std::io::{self, Read};

use crate::base::spill::{Spill, read_array};
use crate::board::{Cells, Grid, Puzzle, is_complete};

/// A puzzle or grid of an input, with the solution that the input gives for it.
///
/// Nothing about it has been checked but its cells' range. [`Grid::try_from`] checks a grid, and
/// a [`Verifier`](crate::Verifier) checks everything.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The puzzle. A grid is a puzzle with no blank.
    pub puzzle: Puzzle,
    /// The given solution. It may be wrong, so it is not a [`Grid`].
    pub solution: Option<Puzzle>,
    /// Where it starts, from 1, or 0 if it was not read. In a binary format, this counts records.
    pub line: u64,
    /// The input has a place for its solution, and that is empty.
    pub lacks_solution: bool,
}

impl Record {
    pub(crate) fn new(puzzle: Cells, solution: Option<Cells>, line: u64) -> Self {
        Self { puzzle: Puzzle(puzzle), solution: solution.map(Puzzle), line, lacks_solution: false }
    }

    pub(crate) fn is_grid(&self) -> bool {
        is_complete(&self.puzzle.0)
    }

    /// True if the input gives no solution, and has no empty place for one either.
    pub(crate) fn has_no_solution_field(&self) -> bool {
        self.solution.is_none() && !self.lacks_solution
    }

    /// Appends it to temporary storage.
    pub(crate) fn store(&self, spill: &mut Spill) -> io::Result<()> {
        spill.write(&[self.solution.is_some().into(), self.lacks_solution.into()])?;
        spill.write(&self.line.to_le_bytes())?;
        spill.write(&self.puzzle.0)?;
        self.solution.map_or(Ok(()), |solution| spill.write(&solution.0))
    }

    /// Reads back what [`Self::store`] wrote.
    pub(crate) fn load(stored: &mut impl Read) -> io::Result<Self> {
        let [has_solution, lacks_solution] = read_array(stored)?.map(|flag| flag == 1);
        let line = u64::from_le_bytes(read_array(stored)?);
        let puzzle = read_array(stored)?;
        let solution = has_solution.then(|| read_array(stored)).transpose()?;
        Ok(Self { lacks_solution, ..Self::new(puzzle, solution, line) })
    }
}

impl From<Puzzle> for Record {
    fn from(puzzle: Puzzle) -> Self {
        Self::new(puzzle.0, None, 0)
    }
}

impl From<Grid> for Record {
    fn from(grid: Grid) -> Self {
        Puzzle::from(grid).into()
    }
}

/// A puzzle and its solution.
impl<Board: Into<Puzzle>> From<(Puzzle, Board)> for Record {
    fn from((puzzle, solution): (Puzzle, Board)) -> Self {
        Self::new(puzzle.0, Some(solution.into().0), 0)
    }
}
