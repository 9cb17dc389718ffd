//! The choice between the two engines. Tasks ask this for facts about boards of any size.

use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, Cells, Puzzle, Size, Solved};
use crate::classic::grade::Grade;
use crate::classic::solve::{self as classic, Enumeration, Solver};
use crate::general::ladder;
use crate::general::solve::{self as general, Completions};

/// The most solutions that the general engine finds at a time.
const WAVE: usize = 256;

pub struct Engine<'a> {
    pub size: Size,
    pub cancel: &'a Cancel,
    solver: Solver,
}

impl<'a> Engine<'a> {
    pub fn new(size: Size, cancel: &'a Cancel) -> Self {
        Self { size, cancel, solver: Solver::default() }
    }

    #[inline]
    pub fn solve(&mut self, cells: &[u8]) -> Result<Solved<Board>> {
        let Some(cells) = as_classic(cells) else {
            return general::solve(self.size, cells, self.cancel);
        };
        Ok(match self.solver.solve(cells) {
            Solved::None => Solved::None,
            Solved::Unique(grid) => Solved::Unique(grid.into()),
            Solved::Multiple(grid) => Solved::Multiple(grid.into()),
        })
    }

    /// The number of solutions, or `limit` if there are at least that many.
    pub fn count(&self, cells: &[u8], limit: u64) -> Result<u64> {
        match as_classic(cells) {
            Some(cells) => Ok(Puzzle(*cells).count_solutions(limit)),
            None => general::count_solutions(self.size, cells, limit, self.cancel),
        }
    }

    /// The same, but at 9 x 9 other workers help. Call it on a worker.
    pub fn count_with_help(&self, cells: &[u8], limit: u64) -> Result<u64> {
        match as_classic(cells) {
            Some(cells) => classic::count_solutions(cells, limit, self.cancel),
            None => self.count(cells, limit),
        }
    }

    /// Grades a puzzle that has one solution.
    pub fn grade(&self, cells: &[u8]) -> Grade {
        as_classic(cells).map_or_else(|| ladder::grade(self.size, cells), Grade::of)
    }

    /// It is `None` unless the puzzle has exactly one solution.
    pub fn grade_if_unique(&mut self, cells: &[u8]) -> Result<Option<Grade>> {
        Ok(matches!(self.solve(cells)?, Solved::Unique(_)).then(|| self.grade(cells)))
    }

    pub fn search(&self, cells: &[u8]) -> SolutionSearch {
        match as_classic(cells) {
            Some(cells) => SolutionSearch::Classic(Enumeration::new(cells).into()),
            None => SolutionSearch::General(Completions::new(self.size, cells)),
        }
    }
}

/// All solutions of one puzzle.
pub enum SolutionSearch {
    Classic(Box<Enumeration>),
    General(Completions),
}

impl SolutionSearch {
    /// Some more solutions, which are none only at the end. Call it on a worker.
    pub fn next_few(&mut self, cancel: &Cancel) -> Result<Vec<Board>> {
        match self {
            Self::Classic(enumeration) => {
                let mut grids = vec![];
                while grids.is_empty() && !enumeration.is_done() {
                    grids = enumeration.wave_of_grids();
                }
                Ok(grids.into_iter().map(Board::of_classic).collect())
            }
            Self::General(completions) => {
                std::iter::from_fn(|| completions.next(cancel).transpose()).take(WAVE).collect()
            }
        }
    }
}

#[inline]
pub fn as_classic(cells: &[u8]) -> Option<&Cells> {
    cells.try_into().ok()
}
