//! Joining a puzzle to the solution that follows it.
//!
//! A label such as `Solution` pairs the two. So does a grid that keeps the clues of the puzzle before it, and
//! from then on puzzles and solutions must alternate.

use super::label::Label;
use crate::board::{Board, Size, is_complete, keeps_clues};
use crate::files::read::error::{Parsed, ReadError, fail};
use crate::files::read::names::Role;
use crate::files::read::record::{Record, Records};

#[derive(Clone, Copy, Default, PartialEq)]
enum PairOrder {
    /// No record has come, or only a puzzle.
    #[default]
    Starting,
    /// Puzzles and grids alternate, but the grid at this line is no solution, nor any since.
    Unrelated(u64),
    Irregular,
    /// Each puzzle is followed by its solution, as the grid at this line showed.
    Alternating(u64),
}

#[derive(Default)]
pub struct Pairs {
    /// Hand each puzzle on at once, and drop the solution that follows it.
    is_eager: bool,
    /// The puzzle that a solution may yet follow, with the number in its label.
    waiting: Option<(Record<Board>, Option<u64>)>,
    pattern: PairOrder,
    /// How many boards have come, and how many of them were solutions of others.
    pub boards: u64,
    pub joined: u64,
}

impl Pairs {
    pub fn new(is_eager: bool) -> Self {
        Self { is_eager, ..Self::default() }
    }

    /// Whether a record is the solution of the waiting puzzle.
    pub fn is_solution(&self, record: &Record<Board>, label: Label) -> bool {
        let Some((Record { puzzle, .. }, _)) = &self.waiting else { return false };
        let is_grid = is_complete(record.puzzle.cells());
        // There are so few 4 x 4 grids that one may keep a puzzle's clues by chance.
        let fits = || {
            (self.boards == 1 || puzzle.size().side() > 4)
                && puzzle.clues() > 0
                && keeps_clues(puzzle.cells(), record.puzzle.cells())
        };
        record.has_no_solution_field()
            && match label.role {
                Some(Role::Puzzle) => false,
                Some(Role::Solution) => label.is_bare || is_grid,
                None => is_grid && (matches!(self.pattern, PairOrder::Alternating(_)) || fits()),
            }
    }

    /// [`Self::push`] for each board in `cells`. Most files have only grids or only puzzles, and those
    /// need no checks.
    pub fn push_run(
        &mut self,
        size: Size,
        cells: &[u8],
        line_of: impl Fn(usize) -> u64,
        out: &mut Records,
    ) -> Parsed {
        let are_like_last = match self.waiting {
            None => is_complete(cells),
            Some(_) => cells.chunks(size.cells()).all(|board| board.contains(&0)),
        };
        let mut unchecked = 0;
        if self.pattern == PairOrder::Irregular && are_like_last {
            self.release(out);
            unchecked = cells.len() / size.cells() - 1;
            self.boards += unchecked as u64;
            out.push_cells(size, &cells[..unchecked * size.cells()], &line_of);
        }
        cells.chunks(size.cells()).enumerate().skip(unchecked).try_for_each(|(at, board)| {
            let record = Record { line: line_of(at), ..Board::of(size, board).into() };
            self.push(record, Label::default(), out)
        })
    }

    pub fn push(&mut self, record: Record<Board>, label: Label, out: &mut Records) -> Parsed {
        let is_solution = self.is_solution(&record, label);
        self.boards += 1;
        if is_solution { self.join(record, label, out) } else { self.start(record, label, out) }
    }

    /// Hands on the waiting puzzle as it is.
    pub fn release(&mut self, out: &mut Records) {
        if let Some((puzzle, _)) = self.waiting.take().filter(|_| !self.is_eager) {
            out.push(puzzle);
        }
    }

    /// At the end of the file, or at the next puzzle.
    pub fn end(&mut self, out: &mut Records) -> Parsed {
        if let (PairOrder::Alternating(line), Some((puzzle, _))) = (self.pattern, &self.waiting) {
            let error = ReadError::at(puzzle.line, "no complete grid follows this puzzle");
            return Err(error.and(as_shown_by(line)));
        }
        self.release(out);
        Ok(())
    }

    fn join(&mut self, solution: Record<Board>, label: Label, out: &mut Records) -> Parsed {
        let Some((puzzle, number)) = &mut self.waiting else { return Ok(()) };
        if let Some((own, other)) = label.number.zip(*number).filter(|(own, other)| own != other) {
            let cause = format!("solution {own} follows puzzle {other}");
            return fail(solution.line, cause + "; put each solution right after its puzzle");
        }
        self.pattern = match self.pattern {
            _ if label.role == Some(Role::Solution) => PairOrder::Irregular,
            PairOrder::Unrelated(line) => {
                let error = ReadError::at(line, "this grid does not solve the puzzle before it");
                return Err(error.and(format_args!("line {} shows that it should", solution.line)));
            }
            PairOrder::Alternating(line) => PairOrder::Alternating(line),
            _ => PairOrder::Alternating(solution.line),
        };
        puzzle.solution = Some(solution.puzzle);
        self.joined += 1;
        self.release(out);
        Ok(())
    }

    fn start(&mut self, record: Record<Board>, label: Label, out: &mut Records) -> Parsed {
        self.end(out)?;
        let is_alone = record.has_no_solution_field();
        let is_grid = is_complete(record.puzzle.cells());
        let may_get_solution = is_alone && (label.role == Some(Role::Puzzle) || !is_grid);
        let is_puzzles_turn = self.boards % 2 == 1;
        // A grid that has lost a few cells still takes a grid's turn.
        let is_nearly_grid = || 8 * record.puzzle.clues() >= 7 * record.puzzle.cells().len();
        self.pattern = match self.pattern {
            PairOrder::Alternating(line) if is_alone && !may_get_solution => {
                let error = ReadError::at(record.line, "this grid follows no puzzle");
                return Err(error.and(as_shown_by(line)));
            }
            pattern @ (PairOrder::Alternating(_) | PairOrder::Irregular) => pattern,
            _ if !is_alone || is_nearly_grid() == is_puzzles_turn => PairOrder::Irregular,
            PairOrder::Starting if !is_puzzles_turn => PairOrder::Unrelated(record.line),
            pattern => pattern,
        };
        if !may_get_solution {
            out.push(record);
            return Ok(());
        }
        if self.is_eager {
            out.push(record.clone());
        }
        self.waiting = Some((record, label.number.filter(|_| label.role.is_some())));
        Ok(())
    }
}

fn as_shown_by(line: u64) -> String {
    format!(
        "line {line} shows that each puzzle is followed by its solution, so add or remove a board"
    )
}
