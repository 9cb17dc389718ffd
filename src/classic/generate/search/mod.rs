//! Local search, for puzzles that fresh attempts would hardly ever find.
//!
//! Puzzles that are alike in their clues tend to be alike in hardness and in number of clues. So
//! instead of starting afresh, the search makes a small change to a minimal puzzle, and keeps it
//! if the result looks closer to the goal:
//!
//! ```text
//! puzzle = a random minimal puzzle of the position's grid
//! repeat
//!     next = a move from puzzle                      `walk` keeps the solution, `swap` changes it
//!     score next by its surplus clues and hardness   `hardness` is a quick guess at the SE
//!     if next looks good enough, rate it truly; if it meets the goal, pad its clues and stop
//!     if next scores better, or by chance if it is a little worse, puzzle = next      `anneal`
//! ```
//!
//! For 18 clues no score helps, so `sparse` tries swaps systematically instead. `hardest` is
//! a search of its own, made of the same moves.
//!
//! All of this is frozen: a change to a move, a score or a schedule changes what seeds give. It
//! steers only by facts about puzzles, in whole numbers, so no processor or solver can change it.

mod anneal;
pub mod hardest;
mod hardness;
mod sparse;
mod swap;
mod walk;

use super::goal::{Goal, Verdict};
use super::removal::{Orbits, cells_of};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::{CellSet, Cells, UNITS};
use crate::classic::rate::Se;
use anneal::Schedule;
use swap::SwapWalk;
use walk::GridWalk;

/// Few grids have a puzzle with only this many clues, so the search must change the grid.
pub const SPARSE_CLUES: usize = 18;

/// Few grids have a puzzle with this SE or more, so the search must change the grid.
const NEEDS_OTHER_GRIDS: Se = Se(95);

/// A puzzle with one solution, held as that solution and the set of its clues.
#[derive(Clone, Copy)]
pub struct Clued {
    pub solution: Cells,
    pub clues: CellSet,
}

impl Clued {
    pub fn cells(&self) -> Cells {
        cells_of(&self.solution, self.clues)
    }

    pub fn count(&self) -> usize {
        self.clues.count_ones() as usize
    }

    /// Relabelled, so that its solution has the first box of `grid`.
    pub fn with_first_box_of(self, grid: &Cells) -> Self {
        let mut names = [0; 10];
        for cell in UNITS[18].map(usize::from) {
            names[usize::from(self.solution[cell])] = grid[cell];
        }
        Self { solution: self.solution.map(|digit| names[usize::from(digit)]), ..self }
    }
}

/// Whether the search for this goal changes the solution. Swaps would break a symmetry.
pub fn changes_the_grid(goal: &Goal, orbits: &Orbits) -> bool {
    orbits.size == 1 && (goal.clues == Some(SPARSE_CLUES) || goal.level() >= NEEDS_OTHER_GRIDS)
}

/// The search for one puzzle.
pub struct LocalSearch<'a> {
    goal: Goal,
    orbits: &'a Orbits,
    rng: Rng,
    /// The work that may still be done, in units of about ten microseconds. It never steers the
    /// search, so a larger bound finds the same puzzle.
    work: u64,
    cancel: &'a Cancel,
}

impl<'a> LocalSearch<'a> {
    pub fn new(goal: &Goal, orbits: &'a Orbits, rng: Rng, work: u64, cancel: &'a Cancel) -> Self {
        Self { goal: goal.tightened(), orbits, rng, work, cancel }
    }

    pub fn work_left(&self) -> u64 {
        self.work
    }

    /// Searches from one grid, for a limited number of moves. If no work is left afterwards, the
    /// caller must discard the result: with a larger bound it might have been another.
    pub fn start_at(&mut self, grid: &Cells) -> Result<Option<Clued>> {
        let mut walk = GridWalk::new(grid, self.orbits, &mut self.rng);
        let schedule = Schedule::new(&self.goal);
        if !changes_the_grid(&self.goal, self.orbits) {
            self.anneal(&mut walk, schedule)
        } else if self.goal.clues == Some(SPARSE_CLUES) {
            self.thin_out(walk)
        } else {
            self.anneal(&mut SwapWalk::new(walk.puzzle, self.orbits), schedule)
        }
    }

    /// Counts work against the bound. Returns whether any is left.
    fn spend(&mut self, work: u64) -> Result<bool> {
        self.work = self.work.saturating_sub(work);
        self.cancel.check().map(|()| self.work > 0)
    }

    /// Grades and rates a puzzle, but only as far as the goal needs.
    fn judge(&mut self, puzzle: &Clued) -> Result<Verdict> {
        let cells = puzzle.cells();
        let by_grade = self.goal.judge_grade(&cells);
        if by_grade != Verdict::Met || !self.goal.needs_steps() {
            return Ok(by_grade);
        }
        let (verdict, se) = self.goal.judge_steps(&cells, &puzzle.solution, self.cancel)?;
        // Rating takes far longer where it needs chains.
        self.spend(match se.0 {
            ..=65 => 4,
            66..=79 => 100,
            80..=94 => 1_000,
            _ => 5_000,
        })?;
        Ok(verdict)
    }

    /// Brings a puzzle up to the goal's number of clues, with clues that do not make it too
    /// easy. Returns it if it then meets the goal.
    fn pad(&mut self, mut puzzle: Clued, mut verdict: Verdict) -> Result<Option<Clued>> {
        let wanted = self.goal.clues.unwrap_or(puzzle.count());
        if verdict != Verdict::TooEasy && puzzle.count() < wanted {
            for orbit in self.orbits.shuffled(!puzzle.clues, &mut self.rng) {
                let more = Clued { clues: puzzle.clues | orbit, ..puzzle };
                if more.count() <= wanted && self.spend(1)? {
                    match self.judge(&more)? {
                        Verdict::TooEasy => {}
                        new => {
                            puzzle = more;
                            verdict = new;
                        }
                    }
                }
            }
        }
        Ok((verdict == Verdict::Met && puzzle.count() == wanted).then_some(puzzle))
    }
}
