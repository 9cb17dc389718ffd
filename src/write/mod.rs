//! Whole files: jobs go through the pipeline, and their records into a sink.

mod answers;
mod explanations;
mod jobs;
mod listing;
mod runs;

use std::io::Write;
use std::{fmt, iter, mem};

use crate::error::{Error, Result};
use crate::format::{Chunk, Encoder, Layout, Row, Sink};
use crate::pipeline::{Cancel, Meter, Workers};

/// Puzzles in a Parquet row group.
const ROW_GROUP: usize = 1 << 13;

type OnNote<'a> = Box<dyn FnMut(u64, &str) + 'a>;

/// Writes one whole file, in any [`Layout`], to any [`Write`].
///
/// Workers make and format the records, and the calling thread writes them in order. Memory
/// does not grow with the file. To replace a file safely, write to an
/// [`Output`](crate::Output).
///
/// ```
/// use sudoku_gen::{Field, Format, Layout, Puzzle, Workers, Writer};
///
/// let layout = Layout::new(Format::Jsonl).columns([Field::Clues, Field::Remark]);
/// let mut out = Vec::new();
/// let tally = Writer::new(&mut out, layout, &Workers::default())
///     .write_solutions(vec![Puzzle::default()])?;
/// assert_eq!(out, b"{\"clues\":0,\"remark\":\"multiple\"}\n");
/// assert_eq!((tally.records, tally.faults), (1, 0));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
///
/// # Errors
///
/// Every method fails if the layout does not suit it, the input is damaged, writing fails, or
/// the workers are cancelled. In a text format, the answers before damaged input are written.
pub struct Writer<'a, W> {
    out: W,
    layout: Layout,
    workers: &'a Workers,
    on_note: OnNote<'a>,
}

/// What was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// How many records were made, or how many of the input's were answered.
    pub records: u64,
    /// How many of those have no answer, as a puzzle with no solution has none.
    pub faults: u64,
    /// How many lines of the input were [passed over](crate::Reader::passed_over).
    pub passed_over: u64,
    /// The size of the output.
    pub bytes: u64,
}

impl<'a, W: Write> Writer<'a, W> {
    /// A writer that has written nothing yet.
    pub fn new(out: W, layout: impl Into<Layout>, workers: &'a Workers) -> Self {
        Self { out, layout: layout.into(), workers, on_note: Box::new(|_, _| {}) }
    }

    /// Hands each remark that the layout has no place for to `note`, with its line of the
    /// input. "Multiple solutions" is one, when the format is an array.
    #[must_use]
    pub fn on_note(self, note: impl FnMut(u64, &str) + 'a) -> Self {
        Self { on_note: Box::new(note), ..self }
    }

    /// Starts the file. See [`Sink::new`] for `count` and `origin`.
    fn start<'b>(
        self,
        encoder: &'b Encoder,
        meter: &'b Meter,
        count: Option<u128>,
        origin: Option<String>,
    ) -> Result<Writing<'b, W>>
    where
        'a: 'b,
    {
        Ok(Writing {
            sink: Sink::new(encoder, self.out, count, origin)?,
            encoder,
            workers: self.workers,
            // Whoever sends input may wait for the answers before sending more.
            is_prompt: count.is_none(),
            ledger: Ledger { meter, tally: Tally::default(), on_note: self.on_note },
        })
    }
}

impl<W> fmt::Debug for Writer<'_, W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Writer").field("layout", &self.layout).finish_non_exhaustive()
    }
}

/// What a worker makes of one job.
#[derive(Default)]
struct Batch {
    chunk: Chunk,
    /// How many records of the run or of the input this finishes.
    finished: u64,
    faults: u64,
    /// Remarks that the layout has no place for, with their lines.
    notes: Vec<(u64, String)>,
    /// What ends the file once this batch is written.
    error: Option<Error>,
}

/// Keeps count of the batches, and passes their news on.
struct Ledger<'a> {
    meter: &'a Meter,
    tally: Tally,
    on_note: OnNote<'a>,
}

impl Ledger<'_> {
    /// Empties the batch of all but its chunk.
    fn enter(&mut self, batch: &mut Batch) -> Result<()> {
        batch.notes.drain(..).for_each(|(line, note)| (self.on_note)(line, &note));
        self.tally.records += batch.finished;
        self.tally.faults += mem::take(&mut batch.faults);
        self.meter.advance(mem::take(&mut batch.finished));
        batch.error.take().map_or(Ok(()), Err)
    }
}

/// A file that has been started.
struct Writing<'a, W> {
    sink: Sink<'a, W>,
    encoder: &'a Encoder,
    workers: &'a Workers,
    is_prompt: bool,
    ledger: Ledger<'a>,
}

impl<W: Write> Writing<'_, W> {
    /// Writes a chunk for each job. `make` must overwrite the batch's chunk.
    fn chunks<Job: Send>(
        mut self,
        jobs: impl Iterator<Item = Result<Job>>,
        make: impl Fn(Job, &mut Batch, &Cancel) -> Result<()> + Sync,
    ) -> Result<Tally> {
        self.workers.run(jobs, make, |batch| {
            self.sink.write(&mut batch.chunk)?;
            if self.is_prompt {
                self.sink.flush()?;
            }
            self.ledger.enter(batch)
        })?;
        Ok(Tally { bytes: self.sink.finish()?, ..self.ledger.tally })
    }

    /// Writes the rows that `make` pushes for each job, however few or many.
    fn rows<Job: Send>(
        mut self,
        jobs: impl Iterator<Item = Result<Job>>,
        make: impl Fn(Job, &mut Batch, &Cancel) -> Result<()> + Sync,
    ) -> Result<Tally> {
        let encoder = self.encoder;
        if !encoder.has_row_groups() {
            return self.chunks(jobs, |job, batch, cancel| {
                batch.chunk.clear();
                make(job, batch, cancel)
            });
        }
        // A row group is too much work for one job, so its rows are gathered from many, and
        // go through the pipeline again to be compressed.
        let make = |job, cancel: &Cancel| {
            let mut batch = Batch::default();
            make(job, &mut batch, cancel).map(|()| batch)
        };
        let compress = |rows: Vec<Row>, _: &Cancel| {
            let mut chunk = Chunk::default();
            encoder.encode(rows.iter().copied(), &mut chunk).map(|()| chunk)
        };
        self.workers.pipeline(|pipeline| {
            let rows = pipeline.map(jobs, make).map(|batch| {
                let mut batch = batch?;
                self.ledger.enter(&mut batch).map(|()| batch.chunk.loose_rows)
            });
            let mut chunks = pipeline.map(row_groups(rows), compress);
            chunks.try_for_each(|chunk| self.sink.write(&mut chunk?))
        })?;
        Ok(Tally { bytes: self.sink.finish()?, ..self.ledger.tally })
    }
}

fn row_groups(
    mut batches: impl Iterator<Item = Result<Vec<Row>>>,
) -> impl Iterator<Item = Result<Vec<Row>>> {
    let mut rows = vec![];
    iter::from_fn(move || {
        while rows.len() < ROW_GROUP {
            match batches.next() {
                Some(Ok(more)) => rows.extend(more),
                Some(Err(error)) => return Some(Err(error)),
                None => break,
            }
        }
        let group = Vec::from_iter(rows.drain(..rows.len().min(ROW_GROUP)));
        (!group.is_empty()).then_some(Ok(group))
    })
}
