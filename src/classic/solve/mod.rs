//! The solver. Its order of search is the same on every processor, but is not a promise.

mod candidates;
mod enumerate;
mod guess;
mod probe;
mod propagate;
mod shortcuts;
mod uniqueness;

pub use enumerate::{Enumeration, count_solutions};
pub use probe::survivors;
pub use uniqueness::Uniqueness;

use fearless_simd::{Level, dispatch};

use crate::base::search::depth_first;
use crate::board::{CellSet, Cells, Grid, Puzzle, Solved};
use candidates::Candidates;
use guess::{Blame, Guesses};
use propagate::propagate;

/// Where nobody has chosen a limit, counting stops here, after a fraction of a second.
pub const MOST_COUNTED: u64 = 1_000_000;

impl Puzzle {
    /// Solves the puzzle, and checks whether the solution is the only one.
    ///
    /// ```
    /// use sudoku_gen::{Puzzle, Solved};
    ///
    /// let puzzle: Puzzle =
    ///     "..3456789456789123789123456234567891567891234891234567345678912678912345912345678".parse()?;
    /// let Solved::Unique(grid) = puzzle.solve() else { unreachable!() };
    /// assert_eq!(grid.cells()[..3], [1, 2, 3]);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn solve(&self) -> Solved {
        Solver::default().solve(&self.0)
    }

    pub(crate) fn only_solution(&self) -> Option<Grid> {
        if let Solved::Unique(solution) = self.solve() { Some(solution) } else { None }
    }

    /// Every solution, found as it is asked for. The order may change between releases.
    ///
    /// ```
    /// use sudoku_gen::Puzzle;
    ///
    /// let puzzle: Puzzle =
    ///     "..3456789456789123789123456..4365897365897214897214365531642978642978531978531642".parse()?;
    /// assert_eq!(puzzle.solutions().count(), 2);
    /// assert_eq!(Puzzle::default().solutions().take(100).count(), 100);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn solutions(&self) -> impl Iterator<Item = Grid> + Send + use<> {
        let mut solver = Solver::default();
        solver.start(&self.0);
        solver.map(|solved| Grid(solved.cells()))
    }

    /// The number of solutions, or `limit` if there are at least that many.
    pub fn count_solutions(&self, limit: u64) -> u64 {
        let mut solver = Solver::default();
        solver.start(&self.0);
        (1..=limit).zip(solver).last().map_or(0, |(count, _)| count)
    }
}

/// Applies singles and locked candidates to the cells where each digit may stand, until they
/// give nothing more. Returns the cells that are still open, or `None` on a contradiction.
pub fn deduce(places: &mut [CellSet; 9]) -> Option<CellSet> {
    dispatch!(Level::new(), simd => {
        let mut digits = Candidates::of_places(places).load(simd);
        let open = propagate(simd, &mut digits)?;
        let board = Candidates::store(digits);
        *places = std::array::from_fn(|index| board.places(index));
        Some(open)
    })
}

/// A depth-first search that can be resumed, and reused for one puzzle after another.
pub struct Solver {
    level: Level,
    stack: Vec<Candidates>,
    blame: Blame,
}

impl Default for Solver {
    fn default() -> Self {
        Self { level: Level::new(), stack: vec![], blame: Blame::default() }
    }
}

impl Solver {
    pub fn start(&mut self, cells: &Cells) {
        self.start_at(dispatch!(self.level, simd => Candidates::new(simd, cells)));
        self.blame = Blame::default();
    }

    #[inline]
    fn start_at(&mut self, board: Candidates) {
        self.stack.clear();
        self.stack.push(board);
        self.blame.dead_ends = 0;
    }

    pub fn solve(&mut self, cells: &Cells) -> Solved {
        self.start(cells);
        match self.next().map(|board| Grid(board.cells())) {
            None => Solved::None,
            Some(grid) if self.next().is_none() => Solved::Unique(grid),
            Some(grid) => Solved::Multiple(grid),
        }
    }

    fn next_near(&mut self, hint: Option<&Candidates>) -> Option<Candidates> {
        dispatch!(self.level, simd => {
            depth_first(&mut Guesses { simd, blame: &mut self.blame, hint }, &mut self.stack)
        })
    }
}

impl Iterator for Solver {
    type Item = Candidates;

    fn next(&mut self) -> Option<Candidates> {
        self.next_near(None)
    }
}

#[cfg(test)]
pub mod tests;
