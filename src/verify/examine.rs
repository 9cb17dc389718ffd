//! What a worker checks in each record by itself.

use super::canonical::canonical;
use super::seen::Entry;
use super::{Checks, FaultKind};
use crate::board::{Cells, Grid, first_clash, is_complete, is_solved};
use crate::read::Record;
use crate::solve::{Search, Solved};

/// What a worker found in a batch.
#[derive(Default)]
pub struct Findings {
    pub records: Vec<Record>,
    pub entries: Vec<Entry>,
    /// Each with its line and its reason.
    pub faults: Vec<(FaultKind, u64, String)>,
    pub grids: u64,
    pub last_line: u64,
}

impl Findings {
    /// A record's place is `base` plus its line.
    pub fn examine(&mut self, records: Vec<Record>, base: u64, checks: Checks) {
        self.entries.clear();
        (self.grids, self.last_line) = (0, 0);
        let mut search = Search::default();
        for record in &records {
            self.last_line = self.last_line.max(record.line);
            let mut fault = |fault, reason| self.faults.push((fault, record.line, reason));
            let solution = only_solution(&record.puzzle.0, &mut search)
                .map_err(|(kind, why)| fault(kind, why))
                .ok();
            if let Some(reason) =
                record.solution.and_then(|given| wrong_solution(&record.puzzle.0, &given.0))
            {
                fault(FaultKind::WrongSolution, reason);
            }
            if record.lacks_solution && solution.is_some() {
                fault(FaultKind::WrongSolution, "the place for its solution is empty".into());
            }
            let corner = solution.map_or(record.puzzle.0[0], |cells| cells[0]);
            if let Some(wanted) =
                checks.first_digit.filter(|&wanted| corner != wanted && corner != 0)
            {
                fault(
                    FaultKind::WrongFirstDigit,
                    format!("the first digit is {corner}, not {wanted}"),
                );
            }
            let (cells, place, is_grid) =
                (&record.puzzle.0, base + record.line, is_complete(&record.puzzle.0));
            self.grids += u64::from(is_grid);
            let Some(solution) = solution else {
                self.entries.push(Entry::new(cells, place));
                continue;
            };
            let form = |cells: &Cells| {
                if checks.up_to_symmetry { canonical(cells, &solution) } else { *cells }
            };
            self.entries.push(Entry::new(&form(cells), place));
            if !is_grid {
                self.entries.push(Entry::of_solution(&form(&solution), place));
            }
        }
        self.records = records;
    }
}

#[inline]
fn only_solution(cells: &Cells, search: &mut Search) -> Result<Cells, (FaultKind, String)> {
    if is_solved(cells) {
        return Ok(*cells);
    }
    match search.solve(cells) {
        Solved::Unique(grid) => Ok(grid.0),
        Solved::Multiple(_) => Err((FaultKind::Multiple, "more than one solution".into())),
        Solved::None => Err(match first_clash(cells) {
            Some(clash) => (FaultKind::Invalid, clash),
            None => (FaultKind::Unsolvable, "no solution".into()),
        }),
    }
}

/// Why `given` does not solve the puzzle. If it does, and no other grid does, it is the one.
fn wrong_solution(puzzle: &Cells, given: &Cells) -> Option<String> {
    if let Err(error) = Grid::try_from(*given) {
        return Some(format!("the given solution is wrong: {error}"));
    }
    let cell = (0..81).find(|&cell| puzzle[cell] != 0 && puzzle[cell] != given[cell])?;
    Some(format!(
        "the given solution changes the clue in row {}, column {}",
        cell / 9 + 1,
        cell % 9 + 1
    ))
}
