//! One file on its way through the pipeline.
//!
//! ```text
//! text, arrays   jobs -> workers encode ----------------------------------------> sink
//! compressed     jobs -> workers encode    -> 256 KiB blocks -> workers compress -> out
//! Parquet        jobs -> workers make rows -> row groups     -> workers encode   -> sink
//! ```
//!
//! Compressed bytes must not depend on how the jobs were cut. That is why the last two regroup
//! their data into pieces that the records alone decide, and work on those in parallel again.

use std::{iter, mem};

use super::{OnNote, Tally, Writer};
use crate::base::error::Result;
use crate::base::pipeline::{Cancel, Meter};
use crate::files::encode::{Chunk, Encoder, Row, Sink};

/// A job, with the function that fills its chunk. It is boxed, so that the stages are compiled once and
/// not for each task.
type ChunkJob<'a> = Box<dyn FnOnce(&mut Chunk, &Cancel) -> Result<()> + Send + 'a>;

pub type ChunkJobs<'a, 'job> = &'a mut dyn Iterator<Item = Result<ChunkJob<'job>>>;

impl Writer<'_> {
    /// Writes a chunk for each job. `fill` gets a used chunk, and must overwrite its records. For
    /// Parquet, it must make them a whole row group.
    pub(crate) fn write_chunks<Job: Send>(
        self,
        encoder: &Encoder,
        meter: &Meter,
        jobs: impl Iterator<Item = Result<Job>>,
        fill: impl Fn(Job, &mut Chunk, &Cancel) -> Result<()> + Sync,
    ) -> Result<Tally> {
        self.write_filled(encoder, meter, &mut boxed(jobs, &fill))
    }

    /// Writes the rows that `fill` pushes into an empty chunk for each job, however few or many.
    pub(crate) fn write_rows<Job: Send>(
        self,
        encoder: &Encoder,
        meter: &Meter,
        jobs: impl Iterator<Item = Result<Job>>,
        fill: impl Fn(Job, &mut Chunk, &Cancel) -> Result<()> + Sync,
    ) -> Result<Tally> {
        let refill = |job, chunk: &mut Chunk, cancel: &Cancel| {
            chunk.clear_records();
            fill(job, chunk, cancel)
        };
        let jobs = &mut boxed(jobs, &refill);
        let target = self.target.clone();
        let tally = match encoder.has_row_groups() {
            true => self.write_row_groups(encoder, meter, jobs),
            false => self.write_filled(encoder, meter, jobs),
        };
        tally.inspect(|tally| target.count_faults(tally.faults))
    }
}

fn boxed<'a, Job: Send + 'a>(
    jobs: impl Iterator<Item = Result<Job>>,
    fill: &'a (impl Fn(Job, &mut Chunk, &Cancel) -> Result<()> + Sync),
) -> impl Iterator<Item = Result<ChunkJob<'a>>> {
    jobs.map(move |job| -> Result<ChunkJob<'a>> {
        let job = job?;
        Ok(Box::new(move |chunk, cancel| fill(job, chunk, cancel)))
    })
}

impl Writer<'_> {
    fn write_filled(
        mut self,
        encoder: &Encoder,
        meter: &Meter,
        jobs: ChunkJobs<'_, '_>,
    ) -> Result<Tally> {
        if let Some(compression) = encoder.layout().compression {
            return self.write_compressed(compression, encoder, meter, jobs);
        }
        let mut sink = Sink::new(encoder, self.out, self.count, self.origin)?;
        let mut tally = Tally::default();
        let fill = |job: ChunkJob<'_>, chunk: &mut Chunk, cancel: &Cancel| job(chunk, cancel);
        self.workers.run(jobs, fill, |chunk| {
            sink.write(chunk)?;
            // Whoever sends the input may wait for these answers before sending more.
            if self.count.is_none() {
                sink.flush()?;
            }
            report(chunk, &mut tally, meter, &mut self.on_note)
        })?;
        Ok(Tally { bytes: sink.finish()?, ..tally })
    }

    fn write_row_groups(
        mut self,
        encoder: &Encoder,
        meter: &Meter,
        jobs: ChunkJobs<'_, '_>,
    ) -> Result<Tally> {
        let mut sink = Sink::new(encoder, self.out, self.count, self.origin)?;
        let mut tally = Tally::default();
        let encode = |rows: Vec<Row>, _: &Cancel| {
            let mut chunk = Chunk::default();
            encoder.encode(rows.iter(), &mut chunk)?;
            Ok(chunk)
        };
        self.workers.pipeline(|pipeline| {
            let rows = pipeline.map(jobs, fill_new_chunk).map(|chunk| {
                let mut chunk = chunk?;
                report(&mut chunk, &mut tally, meter, &mut self.on_note)?;
                Ok(chunk.loose_rows)
            });
            let fitting = |group: &[Row], more: &[Row]| encoder.rows_that_fit(group, more);
            let row_groups = regrouped(rows, encoder.row_group(), fitting);
            pipeline.map(row_groups, encode).try_for_each(|chunk| sink.write(&mut chunk?))
        })?;
        Ok(Tally { bytes: sink.finish()?, ..tally })
    }
}

/// Passes on a chunk's notes, counts and error, and resets them so that it can be reused.
pub fn report(
    chunk: &mut Chunk,
    tally: &mut Tally,
    meter: &Meter,
    on_note: &mut OnNote<'_>,
) -> Result<()> {
    chunk.notes.drain(..).for_each(|note| on_note(&note));
    tally.records += chunk.finished;
    tally.faults += mem::take(&mut chunk.faults);
    tally.multiple += mem::take(&mut chunk.multiple);
    meter.advance(mem::take(&mut chunk.finished));
    chunk.error.take().map_or(Ok(()), Err)
}

pub fn fill_new_chunk(job: ChunkJob<'_>, cancel: &Cancel) -> Result<Chunk> {
    let mut chunk = Chunk::default();
    job(&mut chunk, cancel).map(|()| chunk)
}

/// The same items in groups of up to `size`. `fitting` says how many more items a group has room for,
/// of those offered. The items before an error come first, in a shorter group.
pub fn regrouped<T: Clone>(
    mut lists: impl Iterator<Item = Result<Vec<T>>>,
    size: usize,
    fitting: impl Fn(&[T], &[T]) -> usize,
) -> impl Iterator<Item = Result<Vec<T>>> {
    let mut list = vec![];
    let mut used = 0;
    let mut error = None;
    iter::from_fn(move || {
        let mut group = Vec::with_capacity(size);
        while group.len() < size && error.is_none() {
            if used == list.len() {
                match lists.next() {
                    Some(Ok(next)) => (list, used) = (next, 0),
                    Some(Err(cause)) => error = Some(cause),
                    None => break,
                }
            }
            let offered = &list[used..list.len().min(used + size - group.len())];
            let taken = fitting(&group, offered);
            group.extend_from_slice(&offered[..taken]);
            used += taken;
            if taken < offered.len() {
                break;
            }
        }
        if group.is_empty() { error.take().map(Err) } else { Some(Ok(group)) }
    })
}
