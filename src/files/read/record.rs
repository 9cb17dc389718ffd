//! What a reader yields.

use crate::base::error::ReadError;
use crate::board::{Board, BoardRef, Puzzle, Rules, Size, Variant};
use crate::files::kept::KeptRows;

/// A puzzle or grid of an input, with the solution that the input gives for it.
///
/// Only the range of its cells has been checked. [`Grid::try_from`](crate::Grid) checks a grid, and
/// a [`Verifier`](crate::Verifier) checks everything. [`Reader::boards`](crate::Reader::boards)
/// gives records of any size, which hold a [`Board`] in place of each [`Puzzle`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record<B = Puzzle> {
    /// The puzzle. A grid is a puzzle with no blank.
    pub puzzle: B,
    /// The given solution. It may be wrong, so it is not a [`Grid`](crate::Grid).
    pub solution: Option<B>,
    /// The line where the record starts, from 1. In a binary format, this counts records.
    pub line: u64,
    /// True if the input has a column for solutions, but this record's is empty.
    pub lacks_solution: bool,
    /// The number of its [family](crate::Puzzles::family), if the input gives one.
    pub family: Option<u32>,
}

impl<B> Record<B> {
    #[inline]
    pub(crate) fn of(puzzle: B, solution: Option<B>, line: u64) -> Self {
        Self { puzzle, solution, line, lacks_solution: false, family: None }
    }

    /// True if the input gives no solution, and has no empty place for one either.
    pub(crate) fn has_no_solution_field(&self) -> bool {
        self.solution.is_none() && !self.lacks_solution
    }

    #[inline(always)]
    pub(crate) fn map<Other>(self, mut change: impl FnMut(B) -> Other) -> Record<Other> {
        let Self { puzzle, solution, line, lacks_solution, family } = self;
        Record {
            puzzle: change(puzzle),
            solution: solution.map(change),
            line,
            lacks_solution,
            family,
        }
    }
}

/// A puzzle or a grid, with no given solution.
impl<B: Into<Board>> From<B> for Record<Board> {
    fn from(puzzle: B) -> Self {
        Self::of(puzzle.into(), None, 0)
    }
}

/// A puzzle and its solution.
impl<P: Into<Board>, S: Into<Board>> From<(P, S)> for Record<Board> {
    fn from((puzzle, solution): (P, S)) -> Self {
        Self::of(puzzle.into(), Some(solution.into()), 0)
    }
}

impl From<Record> for Record<Board> {
    fn from(record: Record) -> Self {
        record.map(Board::from)
    }
}

/// A batch of records of one size.
#[derive(Default)]
pub struct Records {
    size: Size,
    /// The cells of all their boards.
    cells: Vec<u8>,
    /// Each record, with the start of a board's cells in place of the board.
    starts: Vec<Record<u32>>,
    /// The rules of each puzzle, up to the last variant.
    rules: Vec<Option<Rules>>,
    /// The values of the input's own columns, for each record.
    pub kept: KeptRows,
    /// The rows that were set aside, each with how many of the records came before it.
    pub unreadable: Vec<(usize, ReadError)>,
}

impl Records {
    pub fn with_capacity(size: Size, count: usize) -> Self {
        let (cells, starts) = (Vec::with_capacity(count * size.cells()), Vec::with_capacity(count));
        Self { size, cells, starts, ..Self::default() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// How many records and unreadable rows there are together.
    pub fn rows(&self) -> usize {
        self.len() + self.unreadable.len()
    }

    /// The size of the boards, if there are any.
    pub fn size(&self) -> Option<Size> {
        (!self.is_empty()).then_some(self.size)
    }

    #[inline]
    pub fn push(&mut self, record: Record<Board>) {
        if let Some(rules) = record.puzzle.rules() {
            self.give_rules(self.len(), rules.clone());
        }
        let Record { ref puzzle, ref solution, line, lacks_solution, family } = record;
        let borrowed = Record { puzzle, solution: solution.as_ref(), line, lacks_solution, family };
        self.push_with(record.puzzle.size(), borrowed, |board, cells| cells.extend(board.cells()));
    }

    pub fn give_rules(&mut self, at: usize, rules: Rules) {
        self.rules.resize(self.rules.len().max(at + 1), None);
        self.rules[at] = Some(rules);
    }

    /// The variant of each record that has one.
    pub fn variants(&self) -> impl Iterator<Item = Variant> {
        self.rules.iter().flatten().map(Rules::variant)
    }

    /// Makes each record without rules a diagonal sudoku, if that is `stated`. Any other variant must
    /// be the record's own.
    pub fn declare(&mut self, stated: Variant) -> Result<(), ReadError> {
        let shared = Rules::by_name_alone(stated, self.size);
        for at in 0..self.len() {
            let Record { puzzle, line, .. } = self.get(at);
            match (puzzle.variant(), &shared) {
                (None, Ok(rules)) => self.give_rules(at, rules.clone()),
                (None, Err(cause)) => return Err(ReadError::at(line, cause)),
                (Some(own), _) if own != stated => {
                    let cause = format!("this is a {own} sudoku, not a {stated}");
                    return Err(ReadError::at(line, cause));
                }
                (Some(_), _) => {}
            }
        }
        Ok(())
    }

    /// Adds a record whose boards are in another form. `append` appends the cells of one.
    #[inline]
    pub fn push_with<B>(
        &mut self,
        size: Size,
        record: Record<B>,
        append: impl Fn(B, &mut Vec<u8>),
    ) {
        self.size = size;
        self.starts.push(record.map(|board| {
            let start = self.cells.len() as u32;
            append(board, &mut self.cells);
            start
        }));
    }

    /// Adds the boards in `cells`, which have no solutions beside them.
    #[inline]
    pub fn push_cells(&mut self, size: Size, cells: &[u8], line_of: impl Fn(usize) -> u64) {
        let starts = (self.cells.len()..self.cells.len() + cells.len()).step_by(size.cells());
        let record = |(at, start)| Record::of(start as u32, None, line_of(at));
        self.starts.extend(starts.enumerate().map(record));
        self.cells.extend(cells);
        self.size = size;
    }

    /// Keeps the place of a row that cannot be read.
    pub fn set_aside(&mut self, error: ReadError) {
        self.unreadable.push((self.len(), error));
    }

    pub fn append(&mut self, more: Self) {
        let (before, offset) = (self.len(), self.cells.len() as u32);
        self.unreadable.extend(more.unreadable.into_iter().map(|(at, it)| (before + at, it)));
        self.kept.append(before, more.kept);
        if !more.rules.is_empty() {
            self.rules.resize(before, None);
            self.rules.extend(more.rules);
        }
        if before == 0 {
            (self.size, self.cells, self.starts) = (more.size, more.cells, more.starts);
        } else {
            self.starts.extend(more.starts.iter().map(|record| record.map(|start| offset + start)));
            self.cells.extend(more.cells);
        }
    }

    /// The line and the family of each record, for changing them.
    pub fn labels(&mut self) -> impl Iterator<Item = (&mut u64, &mut Option<u32>)> {
        self.starts.iter_mut().map(|record| (&mut record.line, &mut record.family))
    }

    /// Keeps the records whose verdict is true.
    pub fn retain(&mut self, verdicts: &[bool]) {
        self.kept.retain(verdicts);
        let [mut of_rules, mut of_starts] = [verdicts.iter(), verdicts.iter()];
        self.rules.retain(|_| of_rules.next() == Some(&true));
        self.starts.retain(|_| of_starts.next() == Some(&true));
    }

    /// The place of a record among the records and the unreadable rows together.
    #[inline]
    pub fn row_of(&self, at: usize) -> usize {
        at + self.unreadable.partition_point(|(before, _)| *before <= at)
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> Record<BoardRef<'_>> {
        let board =
            |start| BoardRef::plain(self.size, &self.cells[start as usize..][..self.size.cells()]);
        let mut record = self.starts[at].map(board);
        record.puzzle.rules = self.rules_at(at);
        record
    }

    #[inline]
    pub fn rules_at(&self, at: usize) -> Option<&Rules> {
        self.rules.get(at)?.as_ref()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Record<BoardRef<'_>>> {
        (0..self.len()).map(
            #[inline(always)]
            |at| self.get(at),
        )
    }

    pub fn into_boards(self) -> impl Iterator<Item = Record<Board>> {
        (0..self.len()).map(move |at| self.get(at).map(BoardRef::to_board))
    }

    /// The records, and among them an error in the place of each unreadable row.
    pub fn into_rows(mut self) -> impl Iterator<Item = Result<Record<Board>, ReadError>> {
        let mut unreadable = std::mem::take(&mut self.unreadable).into_iter().peekable();
        let (mut records, mut taken) = (self.into_boards(), 0);
        std::iter::from_fn(move || match unreadable.next_if(|(before, _)| *before == taken) {
            Some((_, error)) => Some(Err(error)),
            None => records.next().inspect(|_| taken += 1).map(Ok),
        })
    }
}
