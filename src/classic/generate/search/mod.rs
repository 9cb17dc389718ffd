//! Local search for a puzzle that fresh attempts would hardly ever find.
//!
//! It is frozen: a change to a move, a score or a schedule changes what seeds give. It steers
//! only by facts about puzzles, and in whole numbers, so no processor or solver can change it.

mod anneal;
mod hardness;
mod sparse;
mod swap;
mod walk;

use super::goal::{Goal, Verdict};
use super::removal::{Orbits, cells_of};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::{CellSet, Cells};
use crate::classic::rate::Se;
use anneal::Schedule;
use swap::Drift;
use walk::Walk;

/// Few grids have a puzzle with only this many clues.
pub const SPARSE_CLUES: usize = 18;

/// Few grids have a puzzle this hard.
const DRIFTING: Se = Se(95);

/// A puzzle with one solution, as that solution and the cells that it gives.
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
}

/// Whether the search for such a puzzle leaves the grid that it starts from.
pub fn changes_the_grid(goal: &Goal, orbits: &Orbits) -> bool {
    orbits.size == 1 && (goal.clues == Some(SPARSE_CLUES) || goal.level() >= DRIFTING)
}

/// The search for one puzzle.
pub struct Search<'a> {
    goal: Goal,
    orbits: &'a Orbits,
    rng: Rng,
    /// What is left of the bound, in about ten microseconds each. It only ever ends the search.
    work: u64,
    cancel: &'a Cancel,
}

impl<'a> Search<'a> {
    pub fn new(goal: &Goal, orbits: &'a Orbits, rng: Rng, work: u64, cancel: &'a Cancel) -> Self {
        Self { goal: goal.tightened(), orbits, rng, work, cancel }
    }

    pub fn work_left(&self) -> u64 {
        self.work
    }

    /// Searches from one grid, for a limited number of moves. What it returns once the work has
    /// run out may have been cut short, and is not to be used.
    pub fn start_at(&mut self, grid: &Cells) -> Result<Option<Clued>> {
        let mut walk = Walk::new(grid, self.orbits, &mut self.rng);
        let schedule = Schedule::new(&self.goal);
        if !changes_the_grid(&self.goal, self.orbits) {
            self.anneal(&mut walk, schedule)
        } else if self.goal.clues == Some(SPARSE_CLUES) {
            self.thin_out(walk)
        } else {
            self.anneal(&mut Drift::new(walk.puzzle, self.orbits), schedule)
        }
    }

    /// Returns whether any is left.
    fn spend(&mut self, work: u64) -> Result<bool> {
        self.work = self.work.saturating_sub(work);
        self.cancel.check().map(|()| self.work > 0)
    }

    fn judge(&mut self, puzzle: &Clued) -> Result<Verdict> {
        let cells = puzzle.cells();
        let by_grade = self.goal.judge_grade(&cells);
        if by_grade != Verdict::Met || !self.goal.needs_steps() {
            return Ok(by_grade);
        }
        let (verdict, se) = self.goal.judge_steps(&cells, &puzzle.solution, self.cancel)?;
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
                        new => (puzzle, verdict) = (more, new),
                    }
                }
            }
        }
        Ok((verdict == Verdict::Met && puzzle.count() == wanted).then_some(puzzle))
    }
}
