//! Making the puzzle at one position: by fresh attempts, or by search where attempts cannot meet the filters.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use strum::VariantArray;

use super::families::{Demand, Families};
use super::goal::{Goal, Verdict};
use super::removal::cells_of;
use super::search::{Clued, LocalSearch, SPARSE_CLUES, changes_the_grid};
use super::{ClassicPuzzles, Solutions};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Cells, Grid, Purpose, Puzzle};
use crate::classic::grade::Difficulty;
use crate::classic::rate::Se;
use crate::classic::solve::Uniqueness;

/// How many puzzles a sequence has. Puzzle `n` may use grids `n`, `n + LENGTH` and so on, so no two puzzles
/// can have the same solution.
pub const LENGTH: u128 = 10u128.pow(18);

/// A puzzle keeps its first grid for this many removal orders, so that only the tightest filters make the
/// solutions less uniform. A symmetry makes each attempt cheaper, and so allows more attempts.
pub const ATTEMPTS_PER_GRID: u64 = 1_000;

/// Some grids have no puzzle that meets a tight filter, so this many are tried.
const GRIDS_PER_PUZZLE: u64 = 200;

/// The usual bound on a search, which takes under a minute. From the SE [`RARE`] on, the bound is eight times
/// as high.
const WORK: f64 = 3e6;
const RARE: Se = Se(94);

/// The work done so far. It sets the size of jobs and saves searching again, but never shows in
/// the output.
#[derive(Debug, Default)]
pub struct WorkSpent {
    attempts: AtomicU64,
    puzzles: AtomicU64,
    pub families: Families,
}

impl ClassicPuzzles {
    pub(crate) fn make(&self, position: u64, cancel: &Cancel) -> Result<(Puzzle, Grid)> {
        let goal = self.goal(position);
        self.check_goal(&goal, u128::from(position) + 1)?;
        let found = if self.recipe.hardest {
            let puzzle = self.member(position, &Demand::only(position), cancel)?.puzzle;
            Some((puzzle.cells(), puzzle.solution))
        } else if self.recipe.solutions != Solutions::One {
            self.flawed(position, goal.clues, cancel)?
        } else if self.recipe.searches() || goal.clues == Some(SPARSE_CLUES) {
            self.by_search(position, &goal, cancel)?
        } else if let found @ Some(_) = self.by_attempts(position, &goal, cancel)? {
            found
        } else {
            self.by_search(position, &goal, cancel)?
        };
        let (cells, solution) = found.ok_or_else(|| self.give_up(position, &goal))?;
        Ok((Puzzle(cells), Grid(solution)))
    }

    pub(super) fn goal(&self, position: u64) -> Goal {
        let key = |purpose: Purpose| purpose.key(self.key);
        let difficulties = match self.recipe.balance {
            true => Vec::from_iter(key(Purpose::Difficulties).deal(&mut self.balanced(), position)),
            false => self.recipe.difficulty.clone(),
        };
        let clues = key(Purpose::ClueCounts).deal(&mut self.recipe.clue_counts(), position);
        Goal {
            clues,
            difficulties,
            se: self.recipe.se.clone(),
            techniques: self.recipe.technique.clone(),
        }
    }

    /// The difficulties that a balanced sequence deals out.
    pub(super) fn balanced(&self) -> Vec<Difficulty> {
        if self.recipe.difficulty.is_empty() {
            Difficulty::VARIANTS
        } else {
            &self.recipe.difficulty
        }
        .into()
    }

    /// The grid that a position uses in this turn. After the last, they start over.
    pub(super) fn grid(&self, position: u64, turn: u64) -> Cells {
        self.grids.cells_at(u128::from(position) + u128::from(turn % GRIDS_PER_PUZZLE) * LENGTH)
    }

    /// Removes clues in one random order after another, until the result meets the goal.
    fn by_attempts(
        &self,
        position: u64,
        goal: &Goal,
        cancel: &Cancel,
    ) -> Result<Option<(Cells, Cells)>> {
        let mut rng = Purpose::Removal.key(self.key).child(position).rng();
        let per_grid = ATTEMPTS_PER_GRID * self.orbits.size as u64;
        for turn in 0..GRIDS_PER_PUZZLE {
            cancel.check()?;
            let solution = self.grid(position, turn);
            let mut uniqueness = Uniqueness::new(&solution);
            for attempt in 1..=per_grid {
                let clues = self.orbits.remove(&mut uniqueness, goal.clues, &mut rng);
                let cells = clues.map(|clues| cells_of(&solution, clues));
                if let Some(cells) = cells.filter(|cells| goal.judge_grade(cells) == Verdict::Met) {
                    self.count_work(turn * per_grid + attempt);
                    return Ok(Some((cells, solution)));
                }
            }
        }
        Ok(None)
    }

    fn by_search(
        &self,
        position: u64,
        goal: &Goal,
        cancel: &Cancel,
    ) -> Result<Option<(Cells, Cells)>> {
        let rng = Purpose::Search.key(self.key).child(position).rng();
        let bound =
            (self.recipe.effort * WORK * if goal.level() >= RARE { 8.0 } else { 1.0 }) as u64;
        let mut search = LocalSearch::new(goal, &self.orbits, rng, bound, cancel);
        for turn in 0.. {
            let mut found = search.start_at(&self.grid(position, turn))?;
            if search.work_left() == 0 {
                break;
            }
            if changes_the_grid(goal, &self.orbits) {
                found = found.and_then(|puzzle| self.made_distinct(puzzle, position));
            }
            if let Some(puzzle) = found {
                self.count_work(bound - search.work_left());
                return Ok(Some((puzzle.cells(), puzzle.solution)));
            }
        }
        Ok(None)
    }

    /// Keeps a changed solution apart from those of other positions.
    ///
    /// The solution is relabelled to the first box of this position's first grid, which no other first grid
    /// of the round has. But another position may move on to a later grid with that first box, so this
    /// returns `None` if the solution equals such a later grid.
    fn made_distinct(&self, puzzle: Clued, position: u64) -> Option<Clued> {
        let puzzle = puzzle.with_first_box_of(&self.grid(position, 0));
        let round = self.grids.round_length();
        let sharer =
            |turn| (u128::from(position) + round - u128::from(turn) * LENGTH % round) % round;
        let mut later = (1..GRIDS_PER_PUZZLE).map(|turn| self.grid(sharer(turn) as u64, turn));
        later.all(|grid| grid != puzzle.solution).then_some(puzzle)
    }

    pub(super) fn count_work(&self, attempts: u64) {
        self.spent.attempts.fetch_add(attempts, Relaxed);
        self.spent.puzzles.fetch_add(1, Relaxed);
    }

    /// About how many puzzles this many attempts make, judged by those made so far.
    pub(crate) fn made_in(&self, attempts: u64) -> u64 {
        attempts * self.spent.puzzles.load(Relaxed) / self.spent.attempts.load(Relaxed).max(1)
    }
}
