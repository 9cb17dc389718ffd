//! The choice between the two engines. Tasks ask an [`Engine`] about boards of any size or variant, and never
//! call `classic` or `general` to solve, grade, explain or rearrange one.

use indicatif::HumanCount;

use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::board::{Board, BoardRef, Puzzle, Solved};
use crate::classic::grade::Grade;
use crate::classic::rate::steps::{Step, Steps};
use crate::classic::rate::{Rated, Se};
use crate::classic::solve::{self as classic, Enumeration, Solver};
use crate::classic::symmetry::{Arrangement, Minlex, quick_form, random_arrangement};
use crate::general::solve::{self as general, Completions};
use crate::general::steps::LadderSteps;
use crate::general::trace::{TooLong, Trace};
use crate::general::{ladder, transform};

pub use classic::MOST_COUNTED;

/// The most solutions that the general engine finds at a time.
const WAVE: usize = 256;

/// The tools of one job. A method that only the classic engine has returns `None` for other boards.
pub struct Engine<'a> {
    pub cancel: &'a Cancel,
    solver: Solver,
    minlex: Option<Box<Minlex>>,
}

impl<'a> Engine<'a> {
    pub fn new(cancel: &'a Cancel) -> Self {
        Self { cancel, solver: Solver::default(), minlex: None }
    }

    #[inline]
    pub fn solve(&mut self, puzzle: BoardRef<'_>) -> Result<Solved<Board>> {
        match puzzle.as_classic() {
            Some(cells) => Ok(self.solver.solve(cells).map(Board::from)),
            None => general::solve(puzzle, self.cancel),
        }
    }

    /// The number of solutions, or `limit` if there are at least that many.
    pub fn count(&self, puzzle: BoardRef<'_>, limit: u64) -> Result<u64> {
        match puzzle.as_classic() {
            Some(cells) => Ok(Puzzle(*cells).count_solutions(limit)),
            None => general::count_solutions(puzzle, limit, self.cancel),
        }
    }

    /// Like [`Self::count`], but at 9 x 9 other workers help. Call it on a worker.
    pub fn count_with_help(&self, puzzle: BoardRef<'_>, limit: u64) -> Result<u64> {
        match puzzle.as_classic() {
            Some(cells) => classic::count_solutions(cells, limit, self.cancel),
            None => self.count(puzzle, limit),
        }
    }

    pub fn search(&self, puzzle: BoardRef<'_>) -> SolutionSearch {
        match puzzle.as_classic() {
            Some(cells) => SolutionSearch::Classic(Enumeration::new(cells).into()),
            None => SolutionSearch::General(Completions::new(puzzle)),
        }
    }

    /// Grades a puzzle that has one solution.
    pub fn grade(&self, puzzle: BoardRef<'_>) -> Grade {
        puzzle.as_classic().map_or_else(|| ladder::grade(puzzle), Grade::of)
    }

    /// Rates a puzzle that has one solution. It is `None` if the SE is above `most`.
    pub fn rate(&self, puzzle: BoardRef<'_>, solution: &Board, most: Se) -> Result<Option<Rated>> {
        match puzzle.as_classic().zip(solution.classic()) {
            Some((cells, solution)) => Rated::up_to(most, cells, solution, self.cancel),
            None => Ok(None),
        }
    }

    /// The steps of a puzzle that has one solution.
    pub fn steps(&self, puzzle: BoardRef<'_>, solution: &Board) -> StepSearch {
        match puzzle.as_classic().zip(solution.classic()) {
            Some((cells, solution)) => StepSearch::Classic(Steps::new(cells, solution).into()),
            None => StepSearch::General(LadderSteps::new(puzzle, solution).into()),
        }
    }

    /// A number that puts steps in order: by their SE if they have one, and otherwise by their grade.
    pub fn hardness(step: &Step) -> u8 {
        match step.se {
            Se::NONE => ladder::grade_of_technique(step.technique).rating(),
            se => se.tenths(),
        }
    }

    /// It is `None` if the puzzle has no solution. The error for a trace that is too long names the `index`.
    pub fn trace(&self, puzzle: BoardRef<'_>, index: Option<u64>) -> Result<Option<Trace>> {
        self.cancel.check()?;
        Trace::of(puzzle).map_err(|TooLong| {
            let place = index.map(|index| format!(" at index {index}")).unwrap_or_default();
            Error::Impossible(format!(
                "the trace of the puzzle{place} is longer than the limit of {} events; \
                easier puzzles, or more clues, give shorter traces",
                HumanCount(Trace::MOST_EVENTS as u64)
            ))
        })
    }

    pub fn minlex_form(&mut self, puzzle: BoardRef<'_>) -> Option<Board> {
        let cells = puzzle.as_classic()?;
        Some(Board::of_classic(self.minlex.get_or_insert_default().form(cells)))
    }

    /// A canonical form that is found sooner than the minlex form, but needs the only solution.
    pub fn quick_form(&self, puzzle: BoardRef<'_>, solution: BoardRef<'_>) -> Option<Board> {
        Some(Board::of_classic(quick_form(puzzle.as_classic()?, solution.as_classic()?)))
    }

    /// Turns a puzzle into its minlex form, and moves its solution alike.
    pub fn make_canonical(&mut self, puzzle: &mut Board, solution: Option<&mut Board>) {
        if let Some(cells) = puzzle.classic() {
            rearrange(&self.minlex.get_or_insert_default().arrangement(cells), puzzle, solution);
        }
    }
}

/// Turns a puzzle into one of its [random equivalents](Board::equivalent), and moves its solution alike. It must
/// be plain sudoku.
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

/// The steps of one puzzle, each found as it is asked for.
pub enum StepSearch {
    Classic(Box<Steps>),
    General(Box<LadderSteps>),
}

impl StepSearch {
    pub fn try_next(&mut self, cancel: &Cancel) -> Result<Option<Step>> {
        match self {
            Self::Classic(steps) => steps.try_next(cancel),
            Self::General(steps) => cancel.check().map(|()| steps.next()),
        }
    }

    /// Takes whatever steps are left to find the puzzle's SE, if it is 9 x 9.
    pub fn into_se(self, cancel: &Cancel) -> Result<Option<Se>> {
        let Self::Classic(mut steps) = self else { return Ok(None) };
        while steps.try_next(cancel)?.is_some() {}
        Ok(steps.rating())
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
