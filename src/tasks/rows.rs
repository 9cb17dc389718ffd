//! From a puzzle to a finished row. The engine is asked only for what the layout shows.

use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Cells, Grid, Puzzle};
use crate::classic::grade::Grade;
use crate::classic::rate::Rated;
use crate::classic::solve::{MOST_COUNTED, Solved, Solver};
use crate::files::encode::{Chunk, Encoder, Field, Format, Layout, NoteKind, Remark, Row};
use crate::files::read::Record;

/// The row of a puzzle that is known to have just this solution.
pub fn unique_row(
    index: u64,
    puzzle: Cells,
    solution: Cells,
    layout: &Layout,
    cancel: &Cancel,
) -> Result<Row> {
    let grade = layout.shows_grade().then(|| Grade::of(&puzzle));
    let rated = layout.shows_steps().then(|| Rated::of(&puzzle, &solution, cancel)).transpose()?;
    Ok(Row { grade, rated, ..Row::new(index, puzzle, Some(solution)) })
}

/// The row of a puzzle that has no solution, or has several of which this is one.
pub fn flawed_row(index: u64, puzzle: Cells, solution: Option<Cells>, layout: &Layout) -> Row {
    let remark = if solution.is_some() { Remark::Multiple } else { Remark::None };
    let solution_count = layout
        .shows(Field::SolutionCount)
        .then(|| Puzzle(puzzle).count_solutions(MOST_COUNTED + 1))
        .filter(|&count| count <= MOST_COUNTED);
    Row { remark, solution_count, ..Row::new(index, puzzle, solution) }
}

/// Makes the rows of one job, for puzzles of which nothing is known yet.
pub struct RowMaker<'a> {
    solver: Solver,
    layout: &'a Layout,
    cancel: &'a Cancel,
    needs_uniqueness: bool,
    needs_solution: bool,
}

impl<'a> RowMaker<'a> {
    pub fn new(layout: &'a Layout, cancel: &'a Cancel) -> Self {
        Self {
            solver: Solver::default(),
            layout,
            cancel,
            needs_uniqueness: layout.needs_uniqueness(),
            needs_solution: layout.shows(Field::Solution),
        }
    }

    pub fn solved(&mut self, index: u64, &Puzzle(puzzle): &Puzzle) -> Result<Row> {
        match self.solver.solve(&puzzle) {
            Solved::Unique(Grid(grid)) => unique_row(index, puzzle, grid, self.layout, self.cancel),
            Solved::Multiple(Grid(grid)) => Ok(flawed_row(index, puzzle, Some(grid), self.layout)),
            Solved::None => Ok(flawed_row(index, puzzle, None, self.layout)),
        }
    }

    /// Keeps a given solution unchecked, and solves only if a column needs that.
    pub fn as_given(&mut self, index: u64, record: &Record) -> Result<Row> {
        let given = record.solution.map(|solution| solution.0);
        if self.needs_uniqueness || (self.needs_solution && given.is_none()) {
            let solved = self.solved(index, &record.puzzle)?;
            return Ok(Row { solution: given.or(solved.solution), ..solved });
        }
        Ok(Row::new(index, record.puzzle.0, given))
    }
}

/// Adds a row unless it lacks a solution that the layout needs, and [reports](report_flaw) on it.
pub fn push_and_report(encoder: &Encoder, row: &Row, line: u64, chunk: &mut Chunk) {
    if row.solution.is_some() || encoder.layout().can_lack_solution() {
        encoder.push(row, chunk);
    }
    report_flaw(encoder.layout(), row, line, chunk);
}

/// Counts a row with no solution as a fault. If the layout has no place for the row's remark, it
/// becomes a note.
pub fn report_flaw(layout: &Layout, row: &Row, line: u64, chunk: &mut Chunk) {
    let (kind, text) = match row.remark {
        Remark::Silent => return,
        Remark::Multiple => (NoteKind::MultipleSolutions, "multiple solutions; one is written"),
        Remark::None if row.solution.is_some() || layout.can_lack_solution() => {
            (NoteKind::NoSolution, "none: no solution")
        }
        Remark::None => (NoteKind::LeftOut, "none: no solution, so it is left out"),
    };
    if layout.format != Format::Line && !layout.shows(Field::Remark) {
        chunk.note(kind, line, text);
    }
    chunk.faults += u64::from(row.remark == Remark::None);
}
