//! Answering an input record by record, in its order: with solutions, grades, counts, steps or
//! ranks.

mod explain;
mod listing;
mod ranks;

use std::io::Write;

use super::engine::Engine;
use super::inputs::{EncoderFor, InputJob, InputJobs, puzzles_only};
use super::job_size;
use super::rows::{RowMaker, push_and_report};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::files::encode::{Chunk, Encoder, Field, Format, Layout, NoteKind, Remark};
use crate::files::read::{Reader, Record};
use crate::files::write::{Tally, Writer};

impl<W: Write> Writer<'_, W> {
    /// Writes the records themselves, usually in the one column `puzzle`. A solution that the
    /// input gives is kept, unless it is wrong, which is an error. Whatever else the columns need is worked out.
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
        let encoder_for = |layout: &Layout| Encoder::new(layout.or_fields(&[Field::Puzzle]));
        let input = input.into();
        let name = input.name().to_owned();
        self.answer_records(input, &encoder_for, |encoder, (index, record), rows, chunk| {
            rows.check_given(record).map_err(|error| error.in_file(&name))?;
            push_and_report(encoder, &rows.as_given(index, record)?, record.line, chunk);
            Ok(())
        })
    }

    /// Writes a solution of each puzzle. A table usually has the columns `puzzle`, `solution`
    /// and `remark`. A puzzle with no solution is a [fault](Tally::faults).
    pub fn write_solutions(self, input: impl Into<Reader>) -> Result<Tally> {
        let input = puzzles_only(input);
        self.answer_records(input, &solutions_encoder, |encoder, (index, record), rows, chunk| {
            push_and_report(encoder, &rows.solved(index, record.puzzle)?, record.line, chunk);
            Ok(())
        })
    }

    /// Writes a table of grades, usually with the columns `puzzle`, `clues`, `difficulty` and
    /// `rating`. A puzzle without exactly one solution has no grade, and is a
    /// [fault](Tally::faults).
    pub fn write_grades(self, input: impl Into<Reader>) -> Result<Tally> {
        self.layout.format.only_table("grades")?;
        let usual = [Field::Puzzle, Field::Clues, Field::Difficulty, Field::Rating];
        let encoder_for = |layout: &Layout| Encoder::new(layout.or_fields(&usual));
        let input = puzzles_only(input);
        self.answer_records(input, &encoder_for, |encoder, (index, record), rows, chunk| {
            let row = rows.solved(index, record.puzzle)?;
            encoder.push(&row, chunk);
            let cause = match row.remark {
                Remark::Silent => return Ok(()),
                Remark::Multiple => "multiple solutions",
                Remark::None => "no solution",
            };
            chunk.note(NoteKind::NoGrade, record.line, format!("{cause}, so it has no grade"));
            chunk.faults += 1;
            Ok(())
        })
    }

    /// Writes each puzzle's number of solutions, or `limit` and a plus sign if it has more. The
    /// format must be [`Format::Line`]. A puzzle with none is a [fault](Tally::faults).
    pub fn write_counts(self, input: impl Into<Reader>, limit: u64) -> Result<Tally> {
        let encoder_for = |layout: &Layout| numbers_encoder(layout, "counts");
        let input = puzzles_only(input);
        self.answer_jobs(input, &encoder_for, job_size::COUNTS, |encoder, job, chunk, cancel| {
            let engine = Engine::new(encoder.layout().size, cancel);
            for record in job.records.iter() {
                let count = engine.count_with_help(record.puzzle, limit.saturating_add(1))?;
                let text = if count > limit { format!("{limit}+") } else { count.to_string() };
                encoder.push_line(&text, chunk);
                chunk.faults += u64::from(count == 0);
            }
            Ok(())
        })
    }

    /// Has the workers call `answer` for each record, with its index.
    fn answer_records(
        self,
        input: Reader,
        encoder_for: EncoderFor<'_>,
        answer: impl Fn(&Encoder, (u64, Record<&[u8]>), &mut RowMaker<'_>, &mut Chunk) -> Result<()>
        + Sync,
    ) -> Result<Tally> {
        let job_size = job_size::for_rows(encoder_for(&self.layout.at_likely_size())?.layout());
        self.answer_jobs(input, encoder_for, job_size, |encoder, job, chunk, cancel| {
            let mut rows = RowMaker::new(encoder.layout(), cancel);
            job.indexed().try_for_each(|record| answer(encoder, record, &mut rows, chunk))
        })
    }

    /// Has the workers call `answer` for each job.
    fn answer_jobs(
        self,
        input: Reader,
        encoder_for: EncoderFor<'_>,
        job_size: usize,
        answer: impl Fn(&Encoder, InputJob, &mut Chunk, &Cancel) -> Result<()> + Sync,
    ) -> Result<Tally> {
        self.target.protect(&input)?;
        let meter = self.workers.meter(None);
        let mut jobs = InputJobs::new([Ok(input)], job_size, &meter, self.workers);
        let encoder = jobs.encoder(&self.layout, encoder_for)?;
        self.recognise_old_file(&encoder, 0);
        let tally = self.write_rows(&encoder, &meter, &mut jobs, |job, chunk, cancel| {
            chunk.finished = job.records.len() as u64;
            answer(&encoder, job, chunk, cancel)
        })?;
        Ok(Tally { passed_over: jobs.passed_over(), ..tally })
    }
}

fn solutions_encoder(layout: &Layout) -> Result<Encoder> {
    let usual: &[Field] = match layout.format.is_table() {
        true => &[Field::Puzzle, Field::Solution, Field::Remark],
        false => &[Field::Solution],
    };
    Encoder::new(layout.or_fields(usual))
}

/// For a file with a number on each line. `what` names the numbers in an error.
fn numbers_encoder(layout: &Layout, what: &str) -> Result<Encoder> {
    match layout.format {
        Format::Line => Encoder::new(layout.clone().columns([Field::Puzzle])),
        other => {
            Err(Error::Impossible(format!("{what} are written as plain lines, not as {other}")))
        }
    }
}
