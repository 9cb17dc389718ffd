//! Working out what a layout shows of a puzzle, and no more.

use super::Batch;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Grid, Puzzle};
use crate::classic::solve::{Search, Solved};
use crate::files::encode::{Encoder, Field, Format, Layout, Remark, Row};
use crate::files::read::Record;
use crate::tasks::job_size::{GRADES_PER_JOB, RATINGS_PER_JOB, SOLUTIONS_PER_JOB};

/// It serves one job.
pub struct Solver<'a> {
    search: Search,
    layout: &'a Layout,
    cancel: &'a Cancel,
    needs_verdict: bool,
    needs_solution: bool,
}

impl<'a> Solver<'a> {
    pub fn new(layout: &'a Layout, cancel: &'a Cancel) -> Self {
        let (needs_verdict, needs_solution) =
            (layout.shows_verdict(), layout.shows(Field::Solution));
        Self { search: Search::default(), layout, cancel, needs_verdict, needs_solution }
    }

    pub fn job_size(layout: &Layout) -> usize {
        match (layout.shows_steps(), layout.shows_grade()) {
            (true, _) => RATINGS_PER_JOB,
            (_, true) => GRADES_PER_JOB,
            _ => SOLUTIONS_PER_JOB,
        }
    }

    pub fn row(&mut self, index: u64, puzzle: &Puzzle) -> Result<Row> {
        let flawed = |solution| Ok(Row::flawed(index, puzzle.0, solution, self.layout));
        match self.search.solve(&puzzle.0) {
            Solved::Unique(Grid(grid)) => {
                Row::judged(index, puzzle.0, grid, self.layout, self.cancel)
            }
            Solved::Multiple(Grid(grid)) => flawed(Some(grid)),
            Solved::None => flawed(None),
        }
    }

    /// Keeps a given solution unchecked, and solves only if a column needs it.
    pub fn row_as_given(&mut self, index: u64, record: &Record) -> Result<Row> {
        let given = record.solution.map(|solution| solution.0);
        if self.needs_verdict || (self.needs_solution && given.is_none()) {
            let solved = self.row(index, &record.puzzle)?;
            return Ok(Row { solution: given.or(solved.solution), ..solved });
        }
        Ok(Row::new(index, record.puzzle.0, given))
    }
}

impl Batch {
    /// Adds a row, and [remarks](Self::remark) on it.
    pub fn push_remarked(&mut self, encoder: &Encoder, row: &Row, line: u64) {
        if row.solution.is_some() || encoder.layout().can_lack_solution() {
            encoder.push(row, &mut self.chunk);
        }
        self.remark(encoder.layout(), row, line);
    }

    /// Counts a row's fault, and makes its remark a note if the layout has no place for it.
    pub fn remark(&mut self, layout: &Layout, row: &Row, line: u64) {
        let note = match row.remark {
            Remark::Silent => return,
            Remark::Multiple => "multiple solutions; one is written",
            _ if row.solution.is_some() || layout.can_lack_solution() => "none: no solution",
            _ => "none: no solution, so it is left out",
        };
        if layout.format != Format::Line && !layout.shows(Field::Remark) {
            self.notes.push((line, note.into()));
        }
        self.faults += u64::from(row.remark == Remark::None);
    }
}
