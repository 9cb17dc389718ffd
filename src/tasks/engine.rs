//! The choice between the two engines. Tasks ask an [`Engine`] about boards of any size, and never
//! call `classic` or `general` to solve, grade, rate or rearrange one.

use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, Puzzle, Size, Solved};
use crate::classic::grade::Grade;
use crate::classic::rate::steps::Step;
use crate::classic::rate::{Rated, Se};
use crate::classic::solve::{self as classic, Enumeration, Solver};
use crate::classic::symmetry::{Arrangement, Minlex, quick_form, random_arrangement};
use crate::general::solve::{self as general, Completions};
use crate::general::{ladder, transform};

pub use classic::MOST_COUNTED;

/// The most solutions that the general engine finds at a time.
const WAVE: usize = 256;

/// The tools of one job. A method that only the classic engine has returns `None` at other sizes.
pub struct Engine<'a> {
    pub size: Size,
    pub cancel: &'a Cancel,
    solver: Solver,
    minlex: Option<Box<Minlex>>,
}

impl<'a> Engine<'a> {
    pub fn new(size: Size, cancel: &'a Cancel) -> Self {
        Self { size, cancel, solver: Solver::default(), minlex: None }
    }

    /// The board, for a `feature` that only the classic engine has.
    pub fn classic(&self, cells: &[u8], feature: &str) -> Result<Puzzle> {
        self.size.only_classic(feature)?;
        Puzzle::try_from(&Board::of(self.size, cells))
    }

    #[inline]
    pub fn solve(&mut self, cells: &[u8]) -> Result<Solved<Board>> {
        match self.size.as_classic(cells) {
            Some(cells) => Ok(self.solver.solve(cells).map(Board::from)),
            None => general::solve(self.size, cells, self.cancel),
        }
    }

    /// The number of solutions, or `limit` if there are at least that many.
    pub fn count(&self, cells: &[u8], limit: u64) -> Result<u64> {
        match self.size.as_classic(cells) {
            Some(cells) => Ok(Puzzle(*cells).count_solutions(limit)),
            None => general::count_solutions(self.size, cells, limit, self.cancel),
        }
    }

    /// Like [`Self::count`], but at 9 x 9 other workers help. Call it on a worker.
    pub fn count_with_help(&self, cells: &[u8], limit: u64) -> Result<u64> {
        match self.size.as_classic(cells) {
            Some(cells) => classic::count_solutions(cells, limit, self.cancel),
            None => self.count(cells, limit),
        }
    }

    pub fn search(&self, cells: &[u8]) -> SolutionSearch {
        match self.size.as_classic(cells) {
            Some(cells) => SolutionSearch::Classic(Enumeration::new(cells).into()),
            None => SolutionSearch::General(Completions::new(self.size, cells)),
        }
    }

    /// Grades a puzzle that has one solution.
    pub fn grade(&self, cells: &[u8]) -> Grade {
        self.size.as_classic(cells).map_or_else(|| ladder::grade(self.size, cells), Grade::of)
    }

    /// Rates a puzzle that has one solution, and gives each step to `take`. It is `None` if the SE is above `most`.
    pub fn rate(
        &self,
        cells: &[u8],
        solution: &Board,
        most: Se,
        take: &mut dyn FnMut(Step),
    ) -> Result<Option<Rated>> {
        match self.size.as_classic(cells).zip(solution.classic()) {
            Some((cells, solution)) => Rated::up_to(most, cells, solution, self.cancel, take),
            None => Ok(None),
        }
    }

    pub fn minlex_form(&mut self, cells: &[u8]) -> Option<Board> {
        let cells = self.size.as_classic(cells)?;
        Some(Board::of_classic(self.minlex.get_or_insert_default().form(cells)))
    }

    /// A canonical form that is found sooner than the minlex form, but needs the only solution.
    pub fn quick_form(&self, cells: &[u8], solution: &[u8]) -> Option<Board> {
        Some(Board::of_classic(quick_form(
            self.size.as_classic(cells)?,
            self.size.as_classic(solution)?,
        )))
    }

    /// Turns a puzzle into its minlex form, and moves its solution alike.
    pub fn make_canonical(&mut self, puzzle: &mut Board, solution: Option<&mut Board>) {
        if let Some(cells) = puzzle.classic() {
            rearrange(&self.minlex.get_or_insert_default().arrangement(cells), puzzle, solution);
        }
    }
}

/// Turns a puzzle into one of its [random equivalents](Board::equivalent), and moves its solution alike.
#[inline]
pub fn make_equivalent(
    puzzle: &mut Board,
    solution: Option<&mut Board>,
    [seed, index, copy]: [u64; 3],
) {
    if puzzle.size().is_classic() {
        return rearrange(&random_arrangement(seed, index, copy), puzzle, solution);
    }
    for board in solution.into_iter().chain([puzzle]) {
        *board = transform::equivalent(board, seed, index, copy);
    }
}

#[inline]
fn rearrange(arrangement: &Arrangement, puzzle: &mut Board, solution: Option<&mut Board>) {
    for board in solution.into_iter().chain([puzzle]) {
        if let Some(cells) = board.classic() {
            *board = Board::of_classic(arrangement.apply(cells));
        }
    }
}

/// All solutions of one puzzle.
pub enum SolutionSearch {
    Classic(Box<Enumeration>),
    General(Completions),
}

impl SolutionSearch {
    /// The next few solutions. The list is empty only at the end. Call it on a worker.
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
