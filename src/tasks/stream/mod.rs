//! Tasks that read a file and write an answer for each record, in order and on all cores.
//!
//! An input is a [`Reader`], or a `Vec` of boards. The answers go to a [`Writer`]. Memory does not grow with the
//! file.
//!
//! ```
//! use sudoku_gen::{Format, Grid, Workers, Writer, stream};
//!
//! let (mut csv, workers) = (Vec::new(), Workers::default());
//! stream::grade(vec![Grid::default()], Writer::new(&mut csv, Format::Csv, &workers))?;
//! assert!(csv.starts_with(b"puzzle,clues,difficulty,rating\n123456789"));
//! # Ok::<(), sudoku_gen::Error>(())
//! ```

mod explain;
mod listing;
mod ranks;

pub use super::score::{score, score_file};
pub use explain::explain;
pub use listing::list_solutions;
pub use ranks::{rank, unrank};

use super::engine::Engine;
use super::inputs::{EncoderFor, InputJob, InputJobs, puzzles_for};
use super::job_size;
use super::rows::{RowMaker, push_and_report};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::files::encode::{
    Chunk, Encoder, Field, Format, Layout, NoteKind, Remark, Row, Treatment,
};
use crate::files::read::Reader;
use crate::files::write::{Tally, Writer};

/// Writes a solution of each puzzle. A table usually has the columns `puzzle`, `solution`
/// and `remark`. A puzzle with no solution is a [fault](Tally::faults).
pub fn solve(input: impl Into<Reader>, writer: Writer<'_>) -> Result<Tally> {
    answer_rows(input.into().keep_going(false), writer, &solutions_encoder, push_and_report)
}

/// Writes a table of grades, usually with the columns `puzzle`, `clues`, `difficulty` and
/// `rating`. A puzzle without exactly one solution has no grade, and is a
/// [fault](Tally::faults). So is a bad row, if the reader [keeps going](Reader::keep_going).
pub fn grade(input: impl Into<Reader>, writer: Writer<'_>) -> Result<Tally> {
    writer.layout.format.only_table("grades")?;
    let usual = [Field::Puzzle, Field::Clues, Field::Difficulty, Field::Rating];
    let encoder_for = |layout: &Layout| Encoder::new(layout.or_fields(&usual));
    answer_rows(input.into(), writer, &encoder_for, |encoder, row, line, chunk| {
        encoder.push(row, chunk);
        let cause = match row.remark {
            Remark::Silent => return,
            Remark::Multiple => "multiple solutions",
            Remark::None => "no solution",
        };
        chunk.note(NoteKind::NoGrade, line, format!("{cause}, so it has no grade"));
        chunk.faults += 1;
    })
}

/// Writes each puzzle's number of solutions, or `limit` and a plus sign if it has more. The
/// format must be [`Format::Line`]. A puzzle with no solution is a [fault](Tally::faults).
pub fn count_solutions(input: impl Into<Reader>, limit: u64, writer: Writer<'_>) -> Result<Tally> {
    let encoder_for = |layout: &Layout| numbers_encoder(layout, "counts");
    answer_jobs(
        input.into().keep_going(false),
        writer,
        &encoder_for,
        job_size::COUNTS,
        |encoder, job, chunk, cancel| {
            let engine = Engine::new(cancel);
            for record in job.records.iter() {
                let count = engine.count_with_help(record.puzzle, limit.saturating_add(1))?;
                let text = if count > limit { format!("{limit}+") } else { count.to_string() };
                encoder.push_line(&text, chunk);
                chunk.faults += u64::from(count == 0);
                chunk.multiple += u64::from(count > 1);
            }
            Ok(())
        },
    )
}

/// Has the workers solve each puzzle, and call `answer` with its row and its line.
fn answer_rows(
    input: Reader,
    writer: Writer<'_>,
    encoder_for: EncoderFor<'_>,
    answer: impl Fn(&Encoder, &Row, u64, &mut Chunk) + Sync,
) -> Result<Tally> {
    let job_size =
        job_size::for_rows(encoder_for(&writer.layout.provisional(Treatment::Answer))?.layout());
    answer_jobs(input, writer, encoder_for, job_size, |encoder, job, chunk, cancel| {
        let mut rows = RowMaker::new(encoder.layout(), cancel);
        for (at, (index, record)) in job.indexed().enumerate() {
            let mut row = rows.solved(index, record.puzzle)?;
            row.kept = rows.kept(&job.records, at).map_err(|error| error.in_file(&job.file))?;
            answer(encoder, &row, record.line, chunk);
        }
        chunk.name_notes(&job.file);
        job.records.unreadable.iter().for_each(|(_, error)| chunk.note_unreadable(error));
        chunk.notes.sort_by_key(|note| note.line);
        Ok(())
    })
}

/// Has the workers call `answer` for each job.
fn answer_jobs(
    input: Reader,
    writer: Writer<'_>,
    encoder_for: EncoderFor<'_>,
    job_size: usize,
    answer: impl Fn(&Encoder, &InputJob, &mut Chunk, &Cancel) -> Result<()> + Sync,
) -> Result<Tally> {
    let input = puzzles_for(input, &writer.layout);
    writer.target.protect(&input)?;
    let meter = writer.workers.meter(None);
    let mut jobs = InputJobs::new([Ok(input)], job_size, &meter, writer.workers);
    let encoder = jobs.encoder(&writer.layout, encoder_for)?;
    writer.recognise_old_file(&encoder, 0);
    let tally = writer.write_rows(&encoder, &meter, &mut jobs, |job, chunk, cancel| {
        chunk.finished = job.records.rows() as u64;
        answer(&encoder, &job, chunk, cancel).map(|()| chunk.name_notes(&job.file))
    })?;
    Ok(Tally { passed_over: jobs.passed_over(), ..tally })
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
