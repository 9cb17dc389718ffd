//! What a worker checks in each record by itself.

use super::{Checks, FaultKind};
use crate::board::{Cells, Grid, first_clash, is_complete, is_solved};
use crate::classic::solve::{Solved, Solver};
use crate::classic::symmetry::quick_form;
use crate::files::read::Record;
use crate::tasks::repeats::Entry;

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
        self.grids = 0;
        self.last_line = 0;
        let mut solver = Solver::default();
        for record in &records {
            self.last_line = self.last_line.max(record.line);
            let cells = &record.puzzle.0;
            if is_solved(cells) {
                self.add(record, Some(cells), base, checks);
                continue;
            }
            let solution = only_solution(cells, &mut solver);
            let solution =
                solution.map_err(|(kind, why)| self.faults.push((kind, record.line, why)));
            self.add(record, solution.as_ref().ok(), base, checks);
        }
        self.records = records;
    }

    /// Checks a record against its only solution, if it has one, and makes its entries.
    #[inline]
    fn add(&mut self, record: &Record, solution: Option<&Cells>, base: u64, checks: Checks) {
        let cells = &record.puzzle.0;
        let place = base + record.line;
        let mut fault = |kind, reason| self.faults.push((kind, record.line, reason));
        if let Some(reason) =
            record.solution.as_ref().and_then(|given| wrong_solution(cells, &given.0))
        {
            fault(FaultKind::WrongSolution, reason);
        }
        if record.lacks_solution && solution.is_some() {
            fault(FaultKind::WrongSolution, "the place for its solution is empty".into());
        }
        let corner = solution.unwrap_or(cells)[0];
        if let Some(wanted) = checks.first_digit.filter(|&wanted| corner != wanted && corner != 0) {
            fault(FaultKind::WrongFirstDigit, format!("the first digit is {corner}, not {wanted}"));
        }

        let is_grid = is_complete(cells);
        self.grids += u64::from(is_grid);
        let entry = |cells| match solution {
            Some(solution) if checks.up_to_symmetry => {
                Entry::new(&quick_form(cells, solution), place)
            }
            _ => Entry::new(cells, place),
        };
        self.entries.push(entry(cells));
        if let Some(solution) = solution.filter(|_| !is_grid) {
            self.entries.push(entry(solution).marked_as_solution());
        }
    }
}

fn only_solution(cells: &Cells, solver: &mut Solver) -> Result<Cells, (FaultKind, String)> {
    match solver.solve(cells) {
        Solved::Unique(grid) => Ok(grid.0),
        Solved::Multiple(_) => Err((FaultKind::Multiple, "more than one solution".into())),
        Solved::None => Err(match first_clash(cells) {
            Some(clash) => (FaultKind::Invalid, clash),
            None => (FaultKind::Unsolvable, "no solution".into()),
        }),
    }
}

/// Why `given` does not solve the puzzle, or `None` if it does.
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
