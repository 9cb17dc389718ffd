//! Files that answer an input, record by record and in its order.

use std::io::Write;

use super::jobs::{Jobs, Numbered, puzzles_only};
use super::runs::GRID_ROW_GROUP;
use super::solver::Solver;
use super::{Batch, Tally, Writer};
use crate::base::error::{Error, ReadError, Result};
use crate::base::pipeline::Cancel;
use crate::board::Grid;
use crate::classic::rank::{rank_all, unrank_all};
use crate::classic::solve::count_solutions;
use crate::files::encode::{Encoder, Field, Format, Remark};
use crate::files::read::{Reader, Record};
use crate::tasks::job_size::{COUNTS_PER_JOB, RANKS_PER_JOB};

impl<W: Write> Writer<'_, W> {
    /// Writes the records themselves, usually in the one column `puzzle`. A solution that the
    /// input gives is kept unchecked, and whatever else the columns need is worked out.
    ///
    /// ```
    /// use sudoku_gen::{Format, Grid, Workers, Writer};
    ///
    /// let mut out = Vec::new();
    /// Writer::new(&mut out, Format::Text, &Workers::default()).write_records(vec![Grid::default()])?;
    /// assert!(out.starts_with(b"1 2 3 4 5 6 7 8 9\n4 5 6"));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn write_records(self, input: impl Into<Reader>) -> Result<Tally> {
        let encoder = Encoder::new(self.layout.or_fields(&[Field::Puzzle]))?;
        self.answer_each(input.into(), &encoder, |index, record, solver, batch| {
            let row = solver.row_as_given(index, record)?;
            batch.push_remarked(&encoder, &row, record.line);
            Ok(())
        })
    }

    /// Writes a solution of each puzzle. A table usually has the columns `puzzle`, `solution`
    /// and `remark`. A puzzle with no solution is a [fault](Tally::faults).
    pub fn write_solutions(self, input: impl Into<Reader>) -> Result<Tally> {
        let encoder = self.solutions_encoder()?;
        self.answer_each(puzzles_only(input), &encoder, |index, record, solver, batch| {
            let row = solver.row(index, &record.puzzle)?;
            batch.push_remarked(&encoder, &row, record.line);
            Ok(())
        })
    }

    /// Writes a table of grades, usually with the columns `puzzle`, `clues`, `difficulty` and
    /// `rating`. A puzzle without exactly one solution has no grade, and is a
    /// [fault](Tally::faults).
    pub fn write_grades(self, input: impl Into<Reader>) -> Result<Tally> {
        let format = self.layout.format;
        if !format.is_table() {
            let cause = format!("grades need the format csv, jsonl or parquet, not {format}");
            return Err(Error::Impossible(cause));
        }
        let usual = [Field::Puzzle, Field::Clues, Field::Difficulty, Field::Rating];
        let encoder = Encoder::new(self.layout.or_fields(&usual))?;
        self.answer_each(puzzles_only(input), &encoder, |index, record, solver, batch| {
            let row = solver.row(index, &record.puzzle)?;
            encoder.push(&row, &mut batch.chunk);
            let cause = match row.remark {
                Remark::Silent => return Ok(()),
                Remark::Multiple => "multiple solutions",
                Remark::None => "no solution",
            };
            batch.notes.push((record.line, format!("{cause}, so it has no grade")));
            batch.faults += 1;
            Ok(())
        })
    }

    /// Writes each puzzle's number of solutions, or `limit` and a plus sign if it has more. The
    /// format must be [`Format::Line`]. A puzzle with none is a [fault](Tally::faults).
    pub fn write_counts(self, input: impl Into<Reader>, limit: u64) -> Result<Tally> {
        let encoder = self.lines_encoder("counts")?;
        self.answer(puzzles_only(input), &encoder, COUNTS_PER_JOB, |(_, records), batch, cancel| {
            for record in &records {
                let count = count_solutions(&record.puzzle.0, limit.saturating_add(1), cancel)?;
                let text = if count > limit { format!("{limit}+") } else { count.to_string() };
                encoder.push_line(&text, &mut batch.chunk);
                batch.faults += u64::from(count == 0);
            }
            Ok(())
        })
    }

    /// Writes each grid's [rank](Grid::rank). The format must be [`Format::Line`]. A record
    /// that is not a solved grid is an error.
    pub fn write_ranks(self, input: impl Into<Reader>) -> Result<Tally> {
        let (input, encoder) = (puzzles_only(input), self.lines_encoder("ranks")?);
        let file = input.name().to_owned();
        self.answer(input, &encoder, RANKS_PER_JOB, |(_, records), batch, _| {
            let mut grids = Vec::with_capacity(records.len());
            for record in &records {
                match Grid::try_from(record.puzzle) {
                    Ok(grid) => grids.push(grid),
                    Err(cause) => {
                        let (file, line, cause) =
                            (file.clone(), Some(record.line), cause.to_string());
                        batch.error = Some(ReadError { file, line, cause, excerpt: None }.into());
                        break;
                    }
                }
            }
            for rank in rank_all(&grids) {
                encoder.push_line(itoa::Buffer::new().format(rank), &mut batch.chunk);
            }
            Ok(())
        })
    }

    /// Writes the grid that has each rank, usually in the one column `solution`. An error among
    /// the ranks ends the file.
    pub fn write_unranked(self, ranks: impl IntoIterator<Item = Result<u128>>) -> Result<Tally> {
        let encoder = Encoder::new(self.layout.or_fields(&[Field::Solution]))?;
        let size = if encoder.has_row_groups() { GRID_ROW_GROUP } else { RANKS_PER_JOB };
        let mut ranks = ranks.into_iter().peekable();
        let jobs = (0..).step_by(size).map_while(|first| {
            let job = std::iter::from_fn(|| ranks.next_if(Result::is_ok)?.ok()).take(size);
            match Vec::from_iter(job) {
                job if job.is_empty() => ranks.next()?.err().map(Err),
                job => Some(Ok((first, job))),
            }
        });
        let meter = self.workers.meter(None);
        self.start(&encoder, &meter, None, None).chunks(jobs, |(first, ranks), batch, _| {
            batch.finished = ranks.len() as u64;
            encoder.encode_grids(first, &unrank_all(&ranks)?, &mut batch.chunk)
        })
    }

    pub(super) fn solutions_encoder(&self) -> Result<Encoder> {
        Encoder::new(self.layout.or_fields(match self.layout.format.is_table() {
            true => &[Field::Puzzle, Field::Solution, Field::Remark],
            false => &[Field::Solution],
        }))
    }

    fn lines_encoder(&self, what: &str) -> Result<Encoder> {
        match self.layout.format {
            Format::Line => Encoder::new(self.layout.clone().columns([Field::Puzzle])),
            other => {
                Err(Error::Impossible(format!("{what} are written as plain lines, not as {other}")))
            }
        }
    }

    fn answer_each(
        self,
        input: Reader,
        encoder: &Encoder,
        answer: impl Fn(u64, &Record, &mut Solver<'_>, &mut Batch) -> Result<()> + Sync,
    ) -> Result<Tally> {
        let layout = encoder.layout();
        let size = Solver::job_size(layout);
        self.answer(input, encoder, size, |(first, records), batch, cancel| {
            let mut solver = Solver::new(layout, cancel);
            (first..)
                .zip(&records)
                .try_for_each(|(index, it)| answer(index, it, &mut solver, batch))
        })
    }

    pub(super) fn answer(
        self,
        input: Reader,
        encoder: &Encoder,
        job_size: usize,
        answer: impl Fn(Numbered, &mut Batch, &Cancel) -> Result<()> + Sync,
    ) -> Result<Tally> {
        let meter = self.workers.meter(None);
        let mut jobs = Jobs::new([Ok(input)], job_size, &meter, self.workers);
        let tally =
            self.start(encoder, &meter, None, None).rows(&mut jobs, |job, batch, cancel| {
                batch.finished = job.1.len() as u64;
                answer(job, batch, cancel)
            })?;
        Ok(Tally { passed_over: jobs.passed_over(), ..tally })
    }
}
