//! What a worker checks in each record by itself.

use super::matches::{AMONG_PUZZLES, SOLVED_PUZZLE};
use super::{Checks, FaultKind};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Board, BoardRef, Solved, first_clash, is_complete, why_unsolved};
use crate::files::read::{Record, Records};
use crate::tasks::engine::Engine;
use crate::tasks::repeats::Entry;

/// What a worker found in a batch.
#[derive(Default)]
pub struct Findings {
    pub entries: Vec<Entry>,
    /// Each with its line and its reason.
    pub faults: Vec<(FaultKind, u64, String)>,
    pub grids: u64,
    pub last_line: u64,
}

impl Findings {
    /// A record's place is `base` plus its line.
    pub fn examine(
        &mut self,
        records: &Records,
        base: u64,
        checks: Checks,
        cancel: &Cancel,
    ) -> Result<()> {
        let size = records.size().unwrap_or_default();
        size.check_first_digit(checks.first_digit.filter(|_| !records.is_empty()))?;
        if checks.up_to_symmetry {
            records
                .iter()
                .try_for_each(|record| record.puzzle.only_classic("checking up to symmetry"))?;
        }
        self.entries.clear();
        self.grids = 0;
        self.last_line = 0;
        for (_, error) in &records.unreadable {
            let line = error.line.unwrap_or(0);
            self.last_line = self.last_line.max(line);
            self.faults.push((FaultKind::Unreadable, line, format!("unreadable: {}", error.cause)));
        }
        let mut engine = Engine::new(cancel);
        for record in records.iter() {
            self.last_line = self.last_line.max(record.line);
            if record.puzzle.is_solved() {
                self.add(&engine, record, Some(record.puzzle), base, checks);
                continue;
            }
            let solution = only_solution(record.puzzle, engine.solve(record.puzzle)?);
            let solution =
                solution.map_err(|(kind, why)| self.faults.push((kind, record.line, why)));
            self.add(&engine, record, solution.as_ref().ok().map(Board::view), base, checks);
        }
        Ok(())
    }

    /// Checks a record against its only solution, if it has one, and makes its entries.
    #[inline(always)]
    fn add(
        &mut self,
        engine: &Engine<'_>,
        record: Record<BoardRef<'_>>,
        solution: Option<BoardRef<'_>>,
        base: u64,
        checks: Checks,
    ) {
        let puzzle = record.puzzle;
        let place = base + record.line;
        let mut fault = |kind, reason| self.faults.push((kind, record.line, reason));
        if let Some(reason) = record.solution.and_then(|given| wrong_solution(puzzle, given.cells))
        {
            fault(FaultKind::WrongSolution, reason);
        }
        if record.lacks_solution && solution.is_some() {
            fault(FaultKind::WrongSolution, "the place for its solution is empty".into());
        }
        let corner = solution.unwrap_or(puzzle).cells[0];
        if let Some(wanted) = checks.first_digit.filter(|&wanted| corner != wanted && corner != 0) {
            fault(FaultKind::WrongFirstDigit, format!("the first digit is {corner}, not {wanted}"));
        }

        let is_grid = is_complete(puzzle.cells);
        self.grids += u64::from(is_grid);
        let symmetric = solution.filter(|_| checks.up_to_symmetry);
        let entry =
            |board: BoardRef<'_>| match symmetric.and_then(|grid| engine.quick_form(board, grid)) {
                Some(form) => Entry::of(form.view(), place),
                None => Entry::of(board, place),
            };
        match solution.filter(|_| !is_grid).map(entry) {
            Some(solution) => self.entries.extend([
                entry(puzzle).of_sort(SOLVED_PUZZLE),
                solution.marked_as_solution(),
                solution.of_sort(AMONG_PUZZLES),
            ]),
            // The usual record is a grid, and needs no call.
            None if symmetric.is_none() => self.entries.push(Entry::of(puzzle, place)),
            None => self.entries.push(entry(puzzle)),
        }
    }
}

fn only_solution(
    puzzle: BoardRef<'_>,
    solved: Solved<Board>,
) -> Result<Board, (FaultKind, String)> {
    match solved {
        Solved::Unique(grid) => Ok(grid),
        Solved::Multiple(_) => Err((FaultKind::Multiple, "more than one solution".into())),
        Solved::None => Err(match first_clash(puzzle) {
            Some(clash) => (FaultKind::Invalid, clash),
            None => (FaultKind::Unsolvable, "no solution".into()),
        }),
    }
}

/// Why `given` does not solve the puzzle, or `None` if it does.
fn wrong_solution(
    puzzle @ BoardRef { size, cells, .. }: BoardRef<'_>,
    given: &[u8],
) -> Option<String> {
    if let Some(why) = why_unsolved(puzzle.with_cells(given)) {
        return Some(format!("the given solution is wrong: {why}"));
    }
    let cell = cells.iter().zip(given).position(|(&clue, &digit)| clue != 0 && clue != digit)?;
    let (row, column) = (cell / size.side() + 1, cell % size.side() + 1);
    Some(format!("the given solution changes the clue in row {row}, column {column}"))
}
