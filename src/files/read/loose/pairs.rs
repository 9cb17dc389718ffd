//! Joining a puzzle to a solution that stands apart from it.
//!
//! Labels pair them. Without labels, a grid that follows a puzzle and keeps its clues is its
//! solution, and from then on puzzles and solutions must alternate.

use std::collections::VecDeque;

use super::label::Label;
use crate::board::keeps_clues;
use crate::files::read::cells::is_nearly_grid;
use crate::files::read::error::{ParseError, Parsed};
use crate::files::read::options::Role;
use crate::files::read::record::Record;

/// How many numbered puzzles may come before their solutions, as they do in a book.
const MOST_WAITING: usize = 4_096;

#[derive(Clone, Copy, Default)]
enum Alternation {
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
    pub is_eager: bool,
    /// Puzzles that a solution may yet follow, with the numbers in their labels.
    waiting: VecDeque<(Record, Option<u64>)>,
    pattern: Alternation,
    /// How many boards have come, and how many of them were solutions of others.
    pub boards: u64,
    pub joined: u64,
}

impl Pairs {
    /// Which waiting puzzle this board is the solution of.
    pub fn puzzle_of(&self, board: &Record, label: Label) -> Option<usize> {
        let last = self.waiting.len().checked_sub(1)?;
        let (puzzle, number) = self.waiting.back()?;
        if !board.has_no_solution_field() || label.role == Role::Puzzle {
            return None;
        }
        if label.role == Role::Solution && (label.is_bare || board.is_grid()) {
            let is_named = |(puzzle, number): &(Record, Option<u64>)| {
                *number == label.number && puzzle.has_no_solution_field()
            };
            let is_next =
                puzzle.has_no_solution_field() && (last == 0 || number.zip(label.number).is_none());
            return self.waiting.iter().rposition(is_named).or(is_next.then_some(last));
        }
        let fits = || {
            puzzle.puzzle.clues() > 0
                && !puzzle.is_grid()
                && keeps_clues(&puzzle.puzzle.0, &board.puzzle.0)
        };
        (board.is_grid()
            && puzzle.has_no_solution_field()
            && (matches!(self.pattern, Alternation::Alternating(_)) || fits()))
        .then_some(last)
    }

    pub fn push(&mut self, board: Record, label: Label, out: &mut Vec<Record>) -> Parsed {
        self.boards += 1;
        match self.puzzle_of(&board, label) {
            Some(at) => self.join(at, board, label, out),
            None => self.start(board, label, out),
        }
    }

    /// [`Self::push`] for the records of `out` from `start` on, which have no labels.
    pub fn push_run(&mut self, out: &mut Vec<Record>, mut start: usize) -> Parsed {
        let are_grids = self.waiting.is_empty();
        if matches!(self.pattern, Alternation::Irregular)
            && (are_grids || self.is_eager)
            && out.len() > start
            && out[start..].iter().all(|record| record.is_grid() == are_grids)
        {
            // Among boards of one kind, only the last can take part in a pair.
            self.boards += (out.len() - 1 - start) as u64;
            start = out.len() - 1;
        }
        out.split_off(start)
            .into_iter()
            .try_for_each(|board| self.push(board, Label::default(), out))
    }

    pub fn end(&mut self, out: &mut Vec<Record>) -> Parsed {
        let verdict = self.check_last_is_solved();
        self.release(usize::MAX, out);
        verdict
    }

    /// Hands on the first `count` of the waiting puzzles as they are.
    pub fn release(&mut self, count: usize, out: &mut Vec<Record>) {
        let released = self.waiting.drain(..count.min(self.waiting.len()));
        out.extend(released.filter(|_| !self.is_eager).map(|(record, _)| record));
    }

    fn join(&mut self, at: usize, solution: Record, label: Label, out: &mut Vec<Record>) -> Parsed {
        self.pattern = match self.pattern {
            _ if label.role == Role::Solution => Alternation::Irregular,
            Alternation::Unrelated(line) => {
                let cause = "this grid does not solve the puzzle before it";
                return Err(ParseError::at(line, cause)
                    .and(format_args!("line {} shows that it should", solution.line)));
            }
            Alternation::Alternating(line) => Alternation::Alternating(line),
            _ => Alternation::Alternating(solution.line),
        };
        self.joined += 1;
        self.waiting[at].0.solution = Some(solution.puzzle);
        self.release(
            self.waiting.iter().take_while(|(puzzle, _)| !puzzle.has_no_solution_field()).count(),
            out,
        );
        Ok(())
    }

    fn start(&mut self, board: Record, label: Label, out: &mut Vec<Record>) -> Parsed {
        self.check_last_is_solved()?;
        let may_have_solution =
            board.has_no_solution_field() && (label.role == Role::Puzzle || !board.is_grid());
        let is_puzzles_turn = self.boards % 2 == 1;
        self.pattern = match self.pattern {
            Alternation::Alternating(line)
                if board.has_no_solution_field() && !may_have_solution =>
            {
                return Err(ParseError::at(board.line, "this grid follows no puzzle")
                    .and(as_shown_by(line)));
            }
            pattern @ (Alternation::Alternating(_) | Alternation::Irregular) => pattern,
            _ if !board.has_no_solution_field()
                || is_nearly_grid(&board.puzzle.0) == is_puzzles_turn =>
            {
                Alternation::Irregular
            }
            Alternation::Starting if !is_puzzles_turn => Alternation::Unrelated(board.line),
            pattern => pattern,
        };
        let number = label.number.filter(|_| label.role == Role::Puzzle && may_have_solution);
        let kept = if number.is_some() { MOST_WAITING - 1 } else { 0 };
        self.release(self.waiting.len().saturating_sub(kept), out);
        if self.is_eager || !may_have_solution {
            out.push(board);
        }
        if may_have_solution {
            self.waiting.push_back((board, number));
        }
        Ok(())
    }

    fn check_last_is_solved(&self) -> Parsed {
        match (self.pattern, self.waiting.back()) {
            (Alternation::Alternating(line), Some((puzzle, _)))
                if puzzle.has_no_solution_field() =>
            {
                Err(ParseError::at(puzzle.line, "no complete grid follows this puzzle")
                    .and(as_shown_by(line)))
            }
            _ => Ok(()),
        }
    }
}

fn as_shown_by(line: u64) -> String {
    format!(
        "line {line} shows that each puzzle is followed by its solution, so add or remove a board"
    )
}
