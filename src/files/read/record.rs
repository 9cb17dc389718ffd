//! What a reader yields.

use crate::base::error::ReadError;
use crate::board::{Board, Cells, Grid, Puzzle, Size, is_complete};

/// A puzzle or grid of an input, with the solution that the input gives for it.
///
/// Nothing about it has been checked but its cells' range. [`Grid::try_from`] checks a grid, and
/// a [`Verifier`](crate::Verifier) checks everything. [`Reader::boards`](crate::Reader::boards)
/// gives records of any size, which hold a [`Board`] in place of each [`Puzzle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record<B = Puzzle> {
    /// The puzzle. A grid is a puzzle with no blank.
    pub puzzle: B,
    /// The given solution. It may be wrong, so it is not a [`Grid`].
    pub solution: Option<B>,
    /// Where it starts, from 1, or 0 if it was not read. In a binary format, this counts records.
    pub line: u64,
    /// The input has a place for its solution, and that is empty.
    pub lacks_solution: bool,
    /// The number of its [family](crate::Puzzles::family), if the input gives one.
    pub family: Option<u32>,
}

impl Record {
    pub(crate) fn new(puzzle: Cells, solution: Option<Cells>, line: u64) -> Self {
        Self {
            puzzle: Puzzle(puzzle),
            solution: solution.map(Puzzle),
            line,
            lacks_solution: false,
            family: None,
        }
    }

    pub(crate) fn is_grid(&self) -> bool {
        is_complete(&self.puzzle.0)
    }
}

impl<B> Record<B> {
    /// True if the input gives no solution, and has no empty place for one either.
    pub(crate) fn has_no_solution_field(&self) -> bool {
        self.solution.is_none() && !self.lacks_solution
    }

    #[inline]
    pub(crate) fn map<Other>(self, change: impl Fn(B) -> Other) -> Record<Other> {
        let Self { puzzle, solution, line, lacks_solution, family } = self;
        Record {
            puzzle: change(puzzle),
            solution: solution.map(change),
            line,
            lacks_solution,
            family,
        }
    }

    #[inline]
    fn view<'a>(&'a self, cells: impl Fn(&'a B) -> &'a [u8]) -> Record<&'a [u8]> {
        let &Self { line, lacks_solution, family, .. } = self;
        let solution = self.solution.as_ref().map(&cells);
        Record { puzzle: cells(&self.puzzle), solution, line, lacks_solution, family }
    }
}

impl Record<Board> {
    /// It must be 9 x 9.
    #[inline]
    pub(crate) fn into_classic(self) -> Record {
        self.map(|board| Puzzle(*board.classic().expect("the record is 9 x 9")))
    }
}

impl From<Board> for Record<Board> {
    fn from(puzzle: Board) -> Self {
        Self { puzzle, solution: None, line: 0, lacks_solution: false, family: None }
    }
}

impl From<Puzzle> for Record {
    fn from(puzzle: Puzzle) -> Self {
        Self::new(puzzle.0, None, 0)
    }
}

impl From<Grid> for Record {
    fn from(grid: Grid) -> Self {
        Puzzle::from(grid).into()
    }
}

/// A puzzle and its solution.
impl<Board: Into<Puzzle>> From<(Puzzle, Board)> for Record {
    fn from((puzzle, solution): (Puzzle, Board)) -> Self {
        Self::new(puzzle.0, Some(solution.into().0), 0)
    }
}

/// Some records of one size, so that one of its two lists is empty. Tasks see both as slices.
#[derive(Default)]
pub struct Records {
    pub classic: Vec<Record>,
    others: Vec<Record<Board>>,
    /// The rows that were set aside, each with how many of the records came before it.
    pub unreadable: Vec<(usize, ReadError)>,
}

impl Records {
    pub fn with_capacity(count: usize) -> Self {
        Self { classic: Vec::with_capacity(count), ..Self::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.classic.len() + self.others.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The records and the unreadable rows together.
    pub fn rows(&self) -> usize {
        self.len() + self.unreadable.len()
    }

    pub fn size(&self) -> Option<Size> {
        let other = self.others.first().map(|record| record.puzzle.size());
        other.or(self.classic.first().map(|_| Size::CLASSIC))
    }

    #[inline]
    pub fn push(&mut self, record: Record<Board>) {
        match record.puzzle.classic() {
            Some(_) => self.classic.push(record.into_classic()),
            None => self.others.push(record),
        }
    }

    /// Adds the records of `more`. `place` gives the line and any family for an index into those.
    pub fn append_renumbered(&mut self, more: Self, place: impl Fn(u64) -> (u64, Option<u32>)) {
        fn placed<B>(old: Record<B>, (line, family): (u64, Option<u32>)) -> Record<B> {
            Record { line, family: family.or(old.family), ..old }
        }
        self.classic.extend((0..).zip(more.classic).map(|(at, old)| placed(old, place(at))));
        self.others.extend((0..).zip(more.others).map(|(at, old)| placed(old, place(at))));
    }

    /// Keeps those for which `keeps` says so. It is asked once for each, in order.
    pub fn retain(&mut self, mut keeps: impl FnMut() -> bool) {
        self.classic.retain(|_| keeps());
        self.others.retain(|_| keeps());
    }

    #[inline]
    pub fn get(&self, at: usize) -> Record<&[u8]> {
        match self.classic.get(at) {
            Some(record) => record.view(|puzzle| &puzzle.0),
            None => self.others[at].view(Board::cells),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Record<&[u8]>> {
        (0..self.len()).map(|at| self.get(at))
    }

    pub fn into_boards(self) -> impl Iterator<Item = Record<Board>> {
        self.classic.into_iter().map(|record| record.map(Board::from)).chain(self.others)
    }
}
