//! What a worker makes of each record of a conversion.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::jobs::Job;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Puzzle, solves};
use crate::classic::symmetry::{Arrangement, Minlex, random_arrangement};
use crate::files::encode::{Encoder, Field, Format, Remark, Row};
use crate::files::read::Record;
use crate::tasks::convert::{Changes, add_clues};
use crate::tasks::write::Batch;
use crate::tasks::write::solver::Solver;

const FULLER: &str = "this record holds more than the first, which set the columns; \
    to keep it all, choose the columns puzzle and solution";

#[derive(Default)]
pub struct Counts {
    pub written: AtomicU64,
    pub too_many_clues: AtomicU64,
}

/// It serves one job.
pub struct Copier<'a> {
    changes: &'a Changes,
    encoder: &'a Encoder,
    solver: Solver<'a>,
    minlex: Minlex,
    /// If not, copies share their record's grade and rating, as equivalent puzzles do.
    judges_each_copy: bool,
}

impl<'a> Copier<'a> {
    pub fn new(changes: &'a Changes, encoder: &'a Encoder, cancel: &'a Cancel) -> Self {
        let layout = encoder.layout();
        let is_moved = changes.augment.is_some() || changes.is_canonical;
        let judges_each_copy = (changes.clues.is_some() && layout.shows_verdict())
            || (is_moved && layout.shows(Field::Order));
        let (solver, minlex) = (Solver::new(layout, cancel), Minlex::default());
        Self { changes, encoder, solver, minlex, judges_each_copy }
    }

    pub fn write(mut self, job: &Job, batch: &mut Batch, counts: &Counts) -> Result<()> {
        let (layout, mut written) = (self.encoder.layout(), 0);
        let (shows_solution, can_lack_solution) =
            (layout.shows(Field::Solution), layout.can_lack_solution());
        for (kept, at) in (job.kept..).zip(job.records.clone()) {
            let (index, record) = (job.group.indices[at], &job.group.records[at]);
            let mut original = match (&self.changes.clues, &record.solution) {
                (Some(_), None) => self.solver.row(index, &record.puzzle)?,
                _ => self.solver.row_as_given(index, record)?,
            };
            let clues = self.clues_for(record, &original);
            if layout.format == Format::Line && !shows_solution {
                original.remark = Remark::Silent;
            }
            let is_left_out = original.solution.is_none() && !can_lack_solution;
            // A record with many copies has many jobs, and only the first speaks of it.
            if job.copies.start == 0 {
                if clues == Clues::TooMany {
                    counts.too_many_clues.fetch_add(1, Relaxed);
                }
                if let (Clues::Refused(cause), false) = (clues, is_left_out) {
                    batch.notes.push((record.line, format!("{cause}, so no clues are added")));
                    batch.faults += 1;
                } else if shows_solution && (record.is_alone() || is_left_out) {
                    batch.remark(layout, &original, record.line);
                }
            }
            for copy in job.copies.clone().take_while(|_| !is_left_out) {
                let position = kept.wrapping_mul(self.changes.copies()).wrapping_add(copy);
                let mut row = original;
                self.change(&mut row, copy, (clues == Clues::Added).then_some(position))?;
                // A book numbers its own puzzles.
                row.index = if layout.format == Format::Html { position } else { index };
                self.encoder.push(&row, &mut batch.chunk);
                written += 1;
            }
        }
        counts.written.fetch_add(written, Relaxed);
        batch.finished = job.finished;
        batch.notes.extend(job.fuller.map(|line| (line, FULLER.into())));
        for (line, note) in &mut batch.notes {
            *note = format!("{}:{line}: {note}", job.group.file);
        }
        Ok(())
    }

    /// If the row is to get clues, `position` is its place in the output.
    fn change(&mut self, row: &mut Row, copy: u64, position: Option<u64>) -> Result<()> {
        if let Some((_, seed)) = self.changes.augment {
            rearrange(row, &random_arrangement(seed, row.index, copy));
        }
        if let (Some(clues), Some(solution), Some(position)) =
            (&self.changes.clues, &row.solution, position)
        {
            add_clues(&mut row.puzzle, solution, clues, position);
        }
        if self.changes.is_canonical {
            rearrange(row, &self.minlex.arrangement(&row.puzzle));
        }
        if self.judges_each_copy {
            *row =
                Row { solution: row.solution, ..self.solver.row(row.index, &Puzzle(row.puzzle))? };
        }
        Ok(())
    }

    fn clues_for(&self, record: &Record, row: &Row) -> Clues {
        let Some((wanted, _)) = &self.changes.clues else { return Clues::Kept };
        match (record.solution, row.remark) {
            _ if record.puzzle.clues() > *wanted.end() => Clues::TooMany,
            (Some(given), _) if solves(&given.0, &row.puzzle) => Clues::Added,
            (Some(_), _) => Clues::Refused("the given solution is wrong"),
            (None, Remark::Silent) => Clues::Added,
            // Which of them the solver finds may change between releases.
            (None, Remark::Multiple) => Clues::Refused("multiple solutions"),
            (None, Remark::None) => Clues::Refused("no solution"),
        }
    }
}

/// What becomes of a record's clues.
#[derive(Clone, Copy, PartialEq)]
enum Clues {
    Kept,
    Added,
    TooMany,
    Refused(&'static str),
}

fn rearrange(row: &mut Row, arrangement: &Arrangement) {
    row.puzzle = arrangement.apply(&row.puzzle);
    if let Some(solution) = &mut row.solution {
        *solution = arrangement.apply(solution);
    }
}
