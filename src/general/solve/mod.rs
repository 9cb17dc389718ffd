//! The solver. It fills the singles, and searches the rest with clause learning.
//!
//! Plain backtracking can take hours on a 25 x 25 with 45% of its cells given, since it makes the
//! same mistake in countless branches. So each dead end is traced to its origin, which is kept as a
//! *clause*: a list of *literals*, each of which places a candidate or rules it out, and of
//! which at least one must hold.
//!
//! `cover` states the puzzle, `trail` makes guesses and works out what follows, `learn` traces a dead
//! end, `pigeonholes` finds the dead ends that only counting shows, and `search` chooses the guesses
//! and lists the solutions. Their order is the same on every processor, but is not a promise.

mod cover;
mod learn;
mod pigeonholes;
mod search;
mod trail;

use super::marks::SizedMarks;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, BoardRef, Size, Solved};
use search::Learner;

/// The solutions of one puzzle, one after another.
pub struct Completions {
    size: Size,
    /// The puzzle with its singles filled.
    cells: Vec<u8>,
    stage: Stage,
}

enum Stage {
    FilledBySingles,
    Searching(Box<Learner>),
    Ended,
}

impl Completions {
    pub fn new(puzzle: BoardRef<'_>) -> Self {
        Self::of_marks(puzzle.size, SizedMarks::new(puzzle))
    }

    pub fn of_marks(size: Size, mut marks: SizedMarks) -> Self {
        marks.fill_singles_and_cages();
        let stage = match marks.open {
            _ if marks.has_contradiction => Stage::Ended,
            0 => Stage::FilledBySingles,
            _ => Learner::new(&marks)
                .map_or(Stage::Ended, |learner| Stage::Searching(learner.into())),
        };
        Self { size, cells: marks.cells, stage }
    }

    /// Finds the next solution, and returns whether there is one.
    pub fn advance(&mut self, cancel: &Cancel) -> Result<bool> {
        let is_found = match &mut self.stage {
            Stage::Searching(learner) => {
                if learner.advance(cancel)? {
                    return Ok(true);
                }
                false
            }
            stage => matches!(stage, Stage::FilledBySingles),
        };
        self.stage = Stage::Ended;
        Ok(is_found)
    }

    pub fn next(&mut self, cancel: &Cancel) -> Result<Option<Board>> {
        if !self.advance(cancel)? {
            return Ok(None);
        }
        let mut grid = Board::of(self.size, &self.cells);
        if let Stage::Searching(learner) = &self.stage {
            learner.fill(grid.cells_mut());
        }
        Ok(Some(grid))
    }
}

pub fn solve(puzzle: BoardRef<'_>, cancel: &Cancel) -> Result<Solved<Board>> {
    let mut completions = Completions::new(puzzle);
    Ok(match completions.next(cancel)? {
        None => Solved::None,
        Some(grid) if completions.advance(cancel)? => Solved::Multiple(grid),
        Some(grid) => Solved::Unique(grid),
    })
}

/// The number of solutions, or `limit` if there are at least that many.
pub fn count_solutions(puzzle: BoardRef<'_>, limit: u64, cancel: &Cancel) -> Result<u64> {
    let mut completions = Completions::new(puzzle);
    let mut count = 0;
    while count < limit && completions.advance(cancel)? {
        count += 1;
    }
    Ok(count)
}

/// The solutions of a puzzle that has few, in ascending order.
pub fn all_solutions(puzzle: BoardRef<'_>) -> Vec<Board> {
    let mut completions = Completions::new(puzzle);
    let mut grids =
        Vec::from_iter(std::iter::from_fn(|| completions.next(&Cancel::default()).ok()?));
    grids.sort_by(|a, b| a.cells().cmp(b.cells()));
    grids
}
