//! What filters, orders and counts ask of a record. Each fact is worked out once, if at all.

use super::convert::Dedupe;
use super::engine::{Engine, as_classic};
use super::repeats::Entry;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, Size, Solved, is_solved, solves};
use crate::classic::grade::Grade;
use crate::classic::rate::{Rated, Se};
use crate::classic::symmetry::{Minlex, quick_form};
use crate::files::read::Record;

/// The tools of one job.
pub struct Examiner<'a> {
    engine: Engine<'a>,
    minlex: Minlex,
}

impl<'a> Examiner<'a> {
    pub fn new(size: Size, cancel: &'a Cancel) -> Self {
        Self { engine: Engine::new(size, cancel), minlex: Minlex::default() }
    }

    #[inline]
    pub fn facts<'r>(&'r mut self, record: Record<&'r [u8]>) -> Facts<'r, 'a> {
        Facts { tools: self, record, solved: None, grade: None, rated: None }
    }
}

pub struct Facts<'r, 'a> {
    tools: &'r mut Examiner<'a>,
    pub record: Record<&'r [u8]>,
    solved: Option<Solved<Board>>,
    grade: Option<Grade>,
    rated: Option<Rated>,
}

impl Facts<'_, '_> {
    /// Whether `verify` would find no fault in it by itself.
    pub fn is_valid(&mut self) -> Result<bool> {
        let Record { solution: given, lacks_solution, .. } = self.record;
        let is_given_rightly = |only: Board| given.is_none_or(|given| given == only.cells());
        Ok(!lacks_solution && self.only_solution()?.is_some_and(is_given_rightly))
    }

    /// It is `None` unless the puzzle has exactly one solution.
    pub fn grade(&mut self) -> Result<Option<Grade>> {
        if self.grade.is_none() && self.only_solution()?.is_some() {
            self.grade = Some(self.tools.engine.grade(self.record.puzzle));
        }
        Ok(self.grade)
    }

    /// The same, and also if the SE is past `most`, or the board is not 9 x 9.
    pub fn rated(&mut self, most: Se) -> Result<Option<Rated>> {
        if self.rated.is_none()
            && let Some(puzzle) = as_classic(self.record.puzzle)
            && let Some(solution) = self.only_solution()?.as_ref().and_then(Board::classic)
        {
            self.rated = Rated::up_to(most, puzzle, solution, self.tools.engine.cancel)?;
        }
        Ok(self.rated)
    }

    /// What it is compared by. It is `None` if that needs a solution and none is known, or needs a
    /// canonical form and the board is not 9 x 9.
    #[inline]
    pub fn entry(&mut self, kind: Dedupe, place: u64) -> Result<Option<Entry>> {
        let puzzle = self.record.puzzle;
        Ok(match kind {
            Dedupe::Exact => Some(Entry::of(puzzle, place)),
            Dedupe::Symmetry => {
                as_classic(puzzle).map(|cells| Entry::new(&self.tools.minlex.form(cells), place))
            }
            Dedupe::Solution => self.known_solution()?.map(|grid| Entry::of(grid.cells(), place)),
            Dedupe::Class => {
                let grid = self.known_solution()?.and_then(|grid| grid.classic().copied());
                grid.map(|grid| Entry::new(&quick_form(&grid, &grid), place))
            }
        })
    }

    /// The same, but without a solution the puzzle itself is compared.
    #[inline]
    pub fn entry_or_puzzle(&mut self, kind: Dedupe, place: u64) -> Result<Option<Entry>> {
        match (self.entry(kind, place)?, kind) {
            (None, Dedupe::Solution) => self.entry(Dedupe::Exact, place),
            (None, Dedupe::Class) => self.entry(Dedupe::Symmetry, place),
            (entry, _) => Ok(entry),
        }
    }

    /// Only the hardest puzzles, which are 9 x 9, come in families.
    pub fn family(&self) -> Option<u32> {
        self.record.family.filter(|_| self.tools.engine.size.is_classic())
    }

    /// The given solution if it is right, or else the only one.
    pub fn known_solution(&mut self) -> Result<Option<Board>> {
        let size = self.tools.engine.size;
        match self.record.solution.filter(|given| solves(size, given, self.record.puzzle)) {
            Some(given) => Ok(Some(Board::of(size, given))),
            None => self.only_solution(),
        }
    }

    fn only_solution(&mut self) -> Result<Option<Board>> {
        let (size, puzzle) = (self.tools.engine.size, self.record.puzzle);
        let solved = match self.solved.take() {
            Some(solved) => solved,
            None if is_solved(size, puzzle) => Solved::Unique(Board::of(size, puzzle)),
            None => self.tools.engine.solve(puzzle)?,
        };
        Ok(match self.solved.insert(solved) {
            Solved::Unique(grid) => Some(grid.clone()),
            _ => None,
        })
    }
}
