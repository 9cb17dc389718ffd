//! One file on its way through the pipeline.
//!
//! What is compressed must not depend on how jobs happened to be cut. So Parquet's rows, and the
//! bytes of compressed text, are gathered into pieces of a fixed size, which go through the
//! pipeline again.

use std::io::Write;
use std::{iter, mem};

use super::{OnNote, Tally};
use crate::base::error::{Error, Result};
use crate::base::pipeline::{Cancel, Meter, Workers};
use crate::files::encode::{Amend, Chunk, Compression, Encoder, Row, Sink};

/// Puzzles in a Parquet row group.
const ROW_GROUP: usize = 1 << 13;

/// Bytes of text in a compressed block.
const BLOCK: usize = 256 << 10;

/// What a worker makes of one job.
#[derive(Default)]
pub struct Batch {
    pub chunk: Chunk,
    /// How many records of the run or of the input this finishes.
    pub finished: u64,
    pub faults: u64,
    /// Remarks that the layout has no place for, with their lines.
    pub notes: Vec<(u64, String)>,
    /// What ends the file once this batch is written.
    pub error: Option<Error>,
}

/// Keeps count of the batches, and passes their news on.
pub struct Ledger<'a> {
    pub meter: &'a Meter,
    pub tally: Tally,
    pub on_note: OnNote<'a>,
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

pub struct Writing<'a, W> {
    pub out: W,
    pub amend: Option<Amend<W>>,
    pub encoder: &'a Encoder,
    pub workers: &'a Workers,
    pub count: Option<u128>,
    pub origin: Option<String>,
    pub ledger: Ledger<'a>,
}

impl<W: Write> Writing<'_, W> {
    /// Writes a chunk for each job. `make` must overwrite the batch's chunk.
    pub fn chunks<Job: Send>(
        mut self,
        mut jobs: impl Iterator<Item = Result<Job>>,
        make: impl Fn(Job, &mut Batch, &Cancel) -> Result<()> + Sync,
    ) -> Result<Tally> {
        if let Some(compression) = self.encoder.layout().compression {
            return self.compressed(compression, &mut jobs, &make);
        }
        let mut sink = Sink::new(self.encoder, self.out, self.count, self.origin, self.amend)?;
        self.workers.run(jobs, make, |batch| {
            sink.write(&mut batch.chunk)?;
            // Whoever sends input may wait for the answers before sending more.
            if self.count.is_none() {
                sink.flush()?;
            }
            self.ledger.enter(batch)
        })?;
        Ok(Tally { bytes: sink.finish()?, ..self.ledger.tally })
    }

    /// Writes the rows that `make` pushes for each job, however few or many.
    pub fn rows<Job: Send>(
        self,
        mut jobs: impl Iterator<Item = Result<Job>>,
        make: impl Fn(Job, &mut Batch, &Cancel) -> Result<()> + Sync,
    ) -> Result<Tally> {
        if self.encoder.has_row_groups() {
            return self.row_groups(&mut jobs, &make);
        }
        self.chunks(jobs, |job, batch, cancel| {
            batch.chunk.clear();
            make(job, batch, cancel)
        })
    }

    fn row_groups<Job: Send>(
        mut self,
        jobs: &mut dyn Iterator<Item = Result<Job>>,
        make: Make<'_, Job>,
    ) -> Result<Tally> {
        let mut sink = Sink::new(self.encoder, self.out, self.count, self.origin, self.amend)?;
        let compress = |rows: Vec<Row>, _: &Cancel| {
            let mut chunk = Chunk::default();
            self.encoder.encode(rows.iter().copied(), &mut chunk).map(|()| chunk)
        };
        self.workers.pipeline(|pipeline| {
            let rows = pipeline.map(jobs, in_new_batches(make)).map(|batch| {
                let mut batch = batch?;
                self.ledger.enter(&mut batch).map(|()| batch.chunk.loose_rows)
            });
            let mut chunks = pipeline.map(regrouped(rows, ROW_GROUP), compress);
            chunks.try_for_each(|chunk| sink.write(&mut chunk?))
        })?;
        Ok(Tally { bytes: sink.finish()?, ..self.ledger.tally })
    }

    fn compressed<Job: Send>(
        mut self,
        compression: Compression,
        jobs: &mut dyn Iterator<Item = Result<Job>>,
        make: Make<'_, Job>,
    ) -> Result<Tally> {
        let mut sink = Some(Sink::new(self.encoder, vec![], self.count, self.origin, None)?);
        let mut bytes = 0;
        let mut write = |block: Vec<u8>| {
            bytes += block.len() as u64;
            self.out.write_all(&block)
        };
        let is_empty = self.workers.pipeline(|pipeline| {
            let mut batches = pipeline.map(jobs, in_new_batches(make));
            let texts = iter::from_fn(|| {
                let text = sink.as_mut()?;
                let Some(batch) = batches.next() else {
                    let ended = text.finish().map(|_| mem::take(text.out()));
                    sink = None;
                    return Some(ended.map_err(Error::from));
                };
                Some(batch.and_then(|mut batch| {
                    text.write(&mut batch.chunk)?;
                    text.flush()?;
                    self.ledger.enter(&mut batch).map(|()| mem::take(text.out()))
                }))
            });
            let pack = |text: Vec<u8>, _: &Cancel| Ok(compression.pack(&text)?);
            let mut blocks = pipeline.map(regrouped(texts, BLOCK), pack);
            blocks.try_fold(true, |_, block| Ok(write(block?).map(|()| false)?))
        })?;
        // No bytes at all would be no valid file.
        if is_empty {
            write(compression.pack(&[])?)?;
        }
        self.out.flush()?;
        Ok(Tally { bytes, ..self.ledger.tally })
    }
}

type Make<'a, Job> = &'a (dyn Fn(Job, &mut Batch, &Cancel) -> Result<()> + Sync);

fn in_new_batches<Job>(make: Make<'_, Job>) -> impl Fn(Job, &Cancel) -> Result<Batch> {
    move |job, cancel| {
        let mut batch = Batch::default();
        make(job, &mut batch, cancel).map(|()| batch)
    }
}

/// The same items in groups of `size`. Those that come before an error are not lost.
fn regrouped<T>(
    mut lists: impl Iterator<Item = Result<Vec<T>>>,
    size: usize,
) -> impl Iterator<Item = Result<Vec<T>>> {
    let (mut rest, mut error) = (Vec::new().into_iter(), None);
    iter::from_fn(move || {
        let mut group = Vec::with_capacity(size);
        while group.len() < size && error.is_none() {
            if rest.len() == 0 {
                match lists.next() {
                    Some(Ok(list)) => rest = list.into_iter(),
                    Some(Err(cause)) => error = Some(cause),
                    None => break,
                }
            }
            group.extend(rest.by_ref().take(size - group.len()));
        }
        if group.is_empty() { error.take().map(Err) } else { Some(Ok(group)) }
    })
}
