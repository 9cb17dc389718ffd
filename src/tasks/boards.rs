//! Solving, grading and rearranging one board of any size.

use super::engine::{Engine, make_equivalent};
use super::facts::Facts;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, Solved};
use crate::classic::grade::Grade;

/// On a large board a search can be long. These methods cannot be cancelled, but the functions of
/// [`batch`](crate::batch) can.
impl Board {
    /// Finds a solution, and says whether it is the only one.
    pub fn solve(&self) -> Solved<Self> {
        self.with_engine(|engine| engine.solve(self.view()))
    }

    /// The number of solutions, or `limit` if there are at least that many.
    pub fn count_solutions(&self, limit: u64) -> u64 {
        self.with_engine(|engine| engine.count(self.view(), limit))
    }

    /// The grade, or `None` unless the puzzle has exactly one solution.
    pub fn grade(&self) -> Option<Grade> {
        self.with_engine(|engine| Facts::of_board(engine, self).grade())
    }

    /// Whether this is a valid grid that keeps the clues and the rules of `puzzle`. It needs no search.
    pub fn solves(&self, puzzle: &Self) -> bool {
        self.size() == puzzle.size() && puzzle.view().is_solved_by(self.cells())
    }

    /// A random equivalent: the board with its digits relabelled and its lines swapped, and perhaps transposed if
    /// its boxes are square.
    ///
    /// This is copy number `copy` of record number `index`, both from 0, as
    /// [augmenting](crate::Conversion::augment) makes it from `seed`. The same numbers move a solution alike.
    ///
    /// # Errors
    ///
    /// If the board has [rules](Self::rules), which such moves would break.
    pub fn equivalent(&self, seed: u64, index: u64, copy: u64) -> Result<Self> {
        self.view().only_plain("augmenting")?;
        let mut board = self.clone();
        make_equivalent(&mut board, None, [seed, index, copy]);
        Ok(board)
    }

    /// Nobody can cancel this work, so it cannot fail.
    pub(super) fn with_engine<T>(&self, work: impl FnOnce(&mut Engine<'_>) -> Result<T>) -> T {
        work(&mut Engine::new(&Cancel::default())).expect("it is not cancelled")
    }
}
