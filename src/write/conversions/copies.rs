//! The jobs of a conversion: some records, and which of their copies to write.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::board::{Puzzle, count_clues, solves};
use crate::convert::{Changes, Group, add_clues};
use crate::error::Result;
use crate::format::{Encoder, Field, Format, Remark, Row};
use crate::pipeline::Cancel;
use crate::read::Record;
use crate::symmetry::{Arrangement, Equivalents, Minlex, Sides};
use crate::write::Batch;
use crate::write::solver::Solver;

#[derive(Default)]
pub struct Counts {
    pub written: AtomicU64,
    pub too_many_clues: AtomicU64,
}

pub struct Job {
    file: Arc<str>,
    records: Vec<(u64, Record)>,
    /// How many records were kept before these.
    kept: u64,
    copies: Range<u64>,
    /// How many records of the input this finishes, with those that were dropped.
    finished: u64,
    /// The line of a record that holds more than the columns show.
    fuller: Option<u64>,
}

/// Jobs that each write about `size` records.
pub fn cut_into_jobs(
    groups: impl Iterator<Item = Result<Group>>,
    copies: u64,
    size: usize,
    mut is_fuller: impl FnMut(&Record) -> bool,
) -> impl Iterator<Item = Result<Job>> {
    let (mut groups, size) = (groups.fuse(), size as u64);
    let mut group = Group { file: "".into(), records: vec![] };
    // The next record of the group and its next copy; the records kept and finished so far.
    let (mut at, mut copy, mut kept, mut finished) = (0, 0, 0, 0);
    std::iter::from_fn(move || {
        if at == group.records.len() {
            match groups.next()? {
                Ok(next) => (group, at) = (next, 0),
                Err(error) => return Some(Err(error)),
            }
        }
        let rest = &group.records[at..];
        let records = rest[..rest.len().min((size / copies).max(1) as usize)].to_vec();
        let fuller = records.iter().find(|(_, it)| is_fuller(it)).map(|(_, it)| it.line);
        let end = if records.is_empty() { copies } else { copies.min(size.saturating_add(copy)) };
        let file = group.file.clone();
        let mut job = Job { file, records, kept, copies: copy..end, finished: 0, fuller };
        copy = end % copies;
        if let Some((last, _)) = job.records.last().filter(|_| end == copies) {
            (at, kept) = (at + job.records.len(), kept + job.records.len() as u64);
            (job.finished, finished) = (last + 1 - finished, last + 1);
        }
        Some(Ok(job))
    })
}

impl Job {
    pub fn write(
        self,
        changes: &Changes,
        encoder: &Encoder,
        counts: &Counts,
        batch: &mut Batch,
        cancel: &Cancel,
    ) -> Result<()> {
        let layout = encoder.layout();
        let (mut solver, mut minlex) = (Solver::new(layout, cancel), Minlex::default());
        // Equivalent puzzles have the same grade and rating, so copies can share their record's.
        let is_judged_again =
            layout.shows_verdict() && (changes.clues.is_some() || layout.shows(Field::Order));
        let (shows_solution, can_lack_solution) =
            (layout.shows(Field::Solution), layout.can_lack_solution());
        let (mut written, mut too_many_clues) = (0, 0);

        for (kept, (index, record)) in (self.kept..).zip(&self.records) {
            let mut original = match changes.clues.is_some() && record.solution.is_none() {
                true => solver.row(*index, &record.puzzle)?,
                false => solver.row_as_given(*index, record)?,
            };
            let (clues, refusal) = match (&changes.clues, why_no_clues(record, &original)) {
                (Some((wanted, _)), _) if count_clues(&original.puzzle) >= *wanted.end() => {
                    let has_more = count_clues(&original.puzzle) > *wanted.end();
                    too_many_clues += u64::from(has_more && self.copies.start == 0);
                    (None, None)
                }
                (Some(clues), None) => (Some(clues), None),
                (clues, refusal) => (None, clues.as_ref().and(refusal)),
            };
            if layout.format == Format::Line && !shows_solution {
                original.remark = Remark::Silent;
            }
            let is_left_out = original.solution.is_none() && !can_lack_solution;
            let is_worked_out = shows_solution && (record.is_alone() || is_left_out);
            match refusal {
                _ if self.copies.start > 0 => {}
                Some(cause) if !is_left_out => {
                    batch.notes.push((record.line, format!("{cause}, so no clues are added")));
                    batch.faults += 1;
                }
                _ if is_worked_out => batch.remark(layout, &original, record.line),
                _ => {}
            }
            if is_left_out {
                continue;
            }

            let augment = changes
                .augment
                .map(|(_, seed)| (Equivalents::new(seed, *index), Boards::of(&original)));
            for copy in self.copies.clone() {
                let (mut row, position) =
                    (original, kept.wrapping_mul(changes.copies()).wrapping_add(copy));
                if let Some((equivalents, boards)) = &augment {
                    boards.arrange(&equivalents.get(copy), &mut row);
                }
                if let Some((clues, solution)) = clues.zip(row.solution.as_ref()) {
                    add_clues(&mut row.puzzle, solution, clues, position);
                }
                if changes.is_canonical {
                    Boards::of(&row).arrange(&minlex.arrangement(&row.puzzle), &mut row);
                }
                if is_judged_again {
                    row =
                        Row { solution: row.solution, ..solver.row(*index, &Puzzle(row.puzzle))? };
                }
                // A book numbers its own puzzles.
                row.index = if layout.format == Format::Html { position } else { *index };
                encoder.push(&row, &mut batch.chunk);
                written += 1;
            }
        }
        counts.written.fetch_add(written, Relaxed);
        counts.too_many_clues.fetch_add(too_many_clues, Relaxed);
        self.conclude(batch);
        Ok(())
    }

    fn conclude(self, batch: &mut Batch) {
        const FULLER: &str = "this record holds more than the first, which set the columns; \
            to keep it all, choose the columns puzzle and solution";
        batch.notes.extend(self.fuller.map(|line| (line, FULLER.into())));
        batch.notes.sort_by_key(|(line, _)| *line);
        for (line, note) in &mut batch.notes {
            *note = format!("{}:{line}: {note}", self.file);
        }
        batch.finished = self.finished;
    }
}

/// One of several solutions will not do unless it is given: which the solver finds may change.
fn why_no_clues(record: &Record, row: &Row) -> Option<&'static str> {
    match (record.solution, row.remark) {
        (Some(given), _) => {
            (!solves(&given.0, &row.puzzle)).then_some("the given solution is wrong")
        }
        (None, Remark::Multiple) => Some("multiple solutions"),
        (None, Remark::None) => Some("no solution"),
        (None, Remark::Silent) => None,
    }
}

/// A puzzle and its solution, ready to be moved alike.
struct Boards(Sides, Option<Sides>);

impl Boards {
    fn of(row: &Row) -> Self {
        Self(Sides::new(&row.puzzle), row.solution.as_ref().map(Sides::new))
    }

    fn arrange(&self, arrangement: &Arrangement, row: &mut Row) {
        row.puzzle = self.0.arranged(arrangement);
        row.solution = self.1.as_ref().map(|sides| sides.arranged(arrangement));
    }
}
