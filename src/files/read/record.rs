//! What a reader yields.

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
