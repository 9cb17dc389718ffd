//! What filters, orders, checks and counts ask about a record. Each fact is worked out at most once.

use strum::{Display, VariantArray};

use super::engine::Engine;
use super::repeats::Entry;
use crate::base::error::Result;
use crate::base::names::parse_by_name;
use crate::board::{Board, BoardRef, Solved};
use crate::classic::grade::Grade;
use crate::classic::rate::{Rated, Se};
use crate::files::read::Record;

/// What makes a record a duplicate of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Dedupe {
    /// It has the same puzzle.
    Exact,
    /// It has an equivalent puzzle: one with the same [minlex form](crate::Puzzle::canonical).
    Symmetry,
    /// It has the same solution: the given one if that is right, or else the only one. A puzzle
    /// that has neither is compared exactly.
    Solution,
    /// It has an equivalent solution. A puzzle without one is compared by its minlex form.
    Class,
}

parse_by_name!(Dedupe);

pub struct Facts<'r, 'a> {
    pub engine: &'r mut Engine<'a>,
    pub record: Record<BoardRef<'r>>,
    solved: Option<Solved<Board>>,
    grade: Option<Grade>,
    rated: Option<Rated>,
}

impl<'r, 'a> Facts<'r, 'a> {
    #[inline]
    pub fn new(engine: &'r mut Engine<'a>, record: Record<BoardRef<'r>>) -> Self {
        Self { engine, record, solved: None, grade: None, rated: None }
    }

    /// For a board that has no given solution.
    pub fn of_board(engine: &'r mut Engine<'a>, board: &'r Board) -> Self {
        Self::new(engine, Record::of(board.view(), None, 0))
    }

    /// The solution, if there is exactly one.
    pub fn only_solution(&mut self) -> Result<Option<Board>> {
        let puzzle = self.record.puzzle;
        let solved = match self.solved.take() {
            Some(solved) => solved,
            None if puzzle.is_solved() => Solved::Unique(Board::of(puzzle.size, puzzle.cells)),
            None => self.engine.solve(puzzle)?,
        };
        Ok(match self.solved.insert(solved) {
            Solved::Unique(grid) => Some(grid.clone()),
            _ => None,
        })
    }

    /// The given solution if it is right, or else the only solution.
    pub fn known_solution(&mut self) -> Result<Option<Board>> {
        match self.record.solution.filter(|given| self.record.puzzle.is_solved_by(given.cells)) {
            Some(given) => Ok(Some(given.to_board())),
            None => self.only_solution(),
        }
    }

    /// Whether `verify` would find no fault in this record alone.
    pub fn is_valid(&mut self) -> Result<bool> {
        let Record { solution: given, lacks_solution, .. } = self.record;
        let is_given_rightly = |only: Board| given.is_none_or(|given| given.cells == only.cells());
        Ok(!lacks_solution && self.only_solution()?.is_some_and(is_given_rightly))
    }

    /// The grade, if the puzzle has exactly one solution.
    pub fn grade(&mut self) -> Result<Option<Grade>> {
        if self.grade.is_none() && self.only_solution()?.is_some() {
            self.grade = Some(self.engine.grade(self.record.puzzle));
        }
        Ok(self.grade)
    }

    /// The rating, if the puzzle is a plain 9 x 9, has exactly one solution, and has an SE of at most `most`.
    pub fn rated(&mut self, most: Se) -> Result<Option<Rated>> {
        if self.rated.is_none()
            && let Some(solution) = self.only_solution()?
        {
            self.rated = self.engine.rate(self.record.puzzle, &solution, most)?;
        }
        Ok(self.rated)
    }

    /// How many guesses the trace makes, if the puzzle has a solution. An error names the `index`.
    pub fn guesses(&mut self, index: u64) -> Result<Option<usize>> {
        // The solver shows far sooner than a trace that there is no solution.
        self.only_solution()?;
        if matches!(self.solved, Some(Solved::None)) {
            return Ok(None);
        }
        Ok(self.engine.trace(self.record.puzzle, Some(index))?.map(|trace| trace.guesses()))
    }

    /// The board that a kind of comparison looks at. It is `None` if that needs a solution and none is known, or
    /// needs a canonical form and the board has none.
    pub fn compared(&mut self, kind: Dedupe) -> Result<Option<Board>> {
        Ok(match kind {
            Dedupe::Exact => Some(self.record.puzzle.to_board()),
            Dedupe::Symmetry => self.engine.minlex_form(self.record.puzzle),
            Dedupe::Solution => self.known_solution()?,
            // A jigsaw's solution has no equivalents, unless it happens to fit the boxes.
            Dedupe::Class => self.known_solution()?.and_then(|grid| {
                let is_plain = self.record.puzzle.rules.is_none() || grid.view().is_solved();
                if is_plain { self.engine.quick_form(grid.view(), grid.view()) } else { Some(grid) }
            }),
        })
    }

    /// Like [`Self::compared`], but if no solution is known, the puzzle stands in for it.
    pub fn compared_or_puzzle(&mut self, kind: Dedupe) -> Result<Option<Board>> {
        match (self.compared(kind)?, kind) {
            (None, Dedupe::Solution) => self.compared(Dedupe::Exact),
            (None, Dedupe::Class) => self.compared(Dedupe::Symmetry),
            (board, _) => Ok(board),
        }
    }

    /// [`Self::compared_or_puzzle`] as an entry for finding repeats.
    #[inline]
    pub fn entry(&mut self, kind: Dedupe, place: u64) -> Result<Option<Entry>> {
        Ok(match kind {
            Dedupe::Exact => Some(Entry::of(self.record.puzzle, place)),
            _ => self.compared_or_puzzle(kind)?.map(|board| Entry::of(board.view(), place)),
        })
    }

    /// The record's family. Only the hardest puzzles come in families, and those are 9 x 9.
    pub fn family(&self) -> Option<u32> {
        self.record.family.filter(|_| self.record.puzzle.as_classic().is_some())
    }
}
