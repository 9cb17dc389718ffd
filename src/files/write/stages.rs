//! One file on its way through the pipeline.
//!
//! ```text
//! text, arrays   jobs -> workers encode ----------------------------------------> sink
//! compressed     jobs -> workers encode    -> 256 KiB blocks -> workers compress -> out
//! Parquet        jobs -> workers make rows -> row groups     -> workers encode   -> sink
//! ```
//!
//! Compressed bytes must not depend on how the jobs were cut. That is why the last two regroup
//! their data into pieces of a fixed size, and send those through the pipeline again.

use std::io::Write;
use std::{iter, mem};

use super::destination::Destination;
use super::{OnNote, Tally, Writer};
use crate::base::error::{Error, Result};
use crate::base::pipeline::{Cancel, Meter};
use crate::files::encode::{Chunk, Compression, Encoder, Row, Sink};

/// Bytes of text in a compressed block.
const BLOCK: usize = 256 << 10;

/// A job, with the function that fills its chunk. With this and [`Destination`], the stages are
/// compiled once, and not for each task and output.
type Filling<'a> = Box<dyn FnOnce(&mut Chunk, &Cancel) -> Result<()> + Send + 'a>;

type Fillings<'a, 'job> = &'a mut dyn Iterator<Item = Result<Filling<'job>>>;

impl<W: Write> Writer<'_, W> {
    /// Writes a chunk for each job. `fill` gets a used chunk, and must overwrite its records. For
    /// Parquet, it must make them a whole row group.
    pub(crate) fn write_chunks<Job: Send>(
        self,
        encoder: &Encoder,
        meter: &Meter,
        jobs: impl Iterator<Item = Result<Job>>,
        fill: impl Fn(Job, &mut Chunk, &Cancel) -> Result<()> + Sync,
    ) -> Result<Tally> {
        self.erased(|writer| writer.write_filled(encoder, meter, &mut fillings(jobs, &fill)))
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
        let jobs = &mut fillings(jobs, &refill);
        self.erased(|writer| match encoder.has_row_groups() {
            true => writer.write_row_groups(encoder, meter, jobs),
            false => writer.write_filled(encoder, meter, jobs),
        })
    }
}

fn fillings<'a, Job: Send + 'a>(
    jobs: impl Iterator<Item = Result<Job>>,
    fill: &'a (impl Fn(Job, &mut Chunk, &Cancel) -> Result<()> + Sync),
) -> impl Iterator<Item = Result<Filling<'a>>> {
    jobs.map(move |job| -> Result<Filling<'a>> {
        let job = job?;
        Ok(Box::new(move |chunk, cancel| fill(job, chunk, cancel)))
    })
}

impl Writer<'_, &mut dyn Destination> {
    fn write_filled(
        mut self,
        encoder: &Encoder,
        meter: &Meter,
        jobs: Fillings<'_, '_>,
    ) -> Result<Tally> {
        if let Some(compression) = encoder.layout().compression {
            return self.write_compressed(compression, encoder, meter, jobs);
        }
        let mut sink = Sink::new(encoder, self.out, self.count, self.origin, self.amend)?;
        let mut tally = Tally::default();
        let fill =
            |filling: Filling<'_>, chunk: &mut Chunk, cancel: &Cancel| filling(chunk, cancel);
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
        jobs: Fillings<'_, '_>,
    ) -> Result<Tally> {
        let mut sink = Sink::new(encoder, self.out, self.count, self.origin, self.amend)?;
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
            let mut row_groups = pipeline.map(regrouped(rows, encoder.row_group()), encode);
            row_groups.try_for_each(|chunk| sink.write(&mut chunk?))
        })?;
        Ok(Tally { bytes: sink.finish()?, ..tally })
    }

    fn write_compressed(
        mut self,
        compression: Compression,
        encoder: &Encoder,
        meter: &Meter,
        jobs: Fillings<'_, '_>,
    ) -> Result<Tally> {
        // This sink writes the plain text into a buffer. It is `None` once that text has ended.
        let mut open_sink = Some(Sink::new(encoder, vec![], self.count, self.origin, None)?);
        let mut tally = Tally::default();
        let mut bytes = 0;
        let mut write = |block: Vec<u8>| {
            bytes += block.len() as u64;
            self.out.write_all(&block)
        };
        let is_empty = self.workers.pipeline(|pipeline| {
            let mut chunks = pipeline.map(jobs, fill_new_chunk);
            let texts = iter::from_fn(|| {
                let sink = open_sink.as_mut()?;
                let Some(chunk) = chunks.next() else {
                    let footer = sink.finish().map(|_| mem::take(sink.out()));
                    open_sink = None;
                    return Some(footer.map_err(Error::from));
                };
                Some(chunk.and_then(|mut chunk| {
                    sink.write(&mut chunk)?;
                    sink.flush()?;
                    report(&mut chunk, &mut tally, meter, &mut self.on_note)?;
                    Ok(mem::take(sink.out()))
                }))
            });
            let pack = |text: Vec<u8>, _: &Cancel| Ok(compression.pack(&text)?);
            let mut is_empty = true;
            for block in pipeline.map(regrouped(texts, BLOCK), pack) {
                write(block?)?;
                is_empty = false;
            }
            Ok(is_empty)
        })?;
        // A file of no bytes is not valid gzip or zstd.
        if is_empty {
            write(compression.pack(&[])?)?;
        }
        self.out.flush()?;
        Ok(Tally { bytes, ..tally })
    }
}

/// Passes on a chunk's notes, counts and error, and resets them so that it can be reused.
fn report(
    chunk: &mut Chunk,
    tally: &mut Tally,
    meter: &Meter,
    on_note: &mut OnNote<'_>,
) -> Result<()> {
    chunk.notes.drain(..).for_each(|note| on_note(&note));
    tally.records += chunk.finished;
    tally.faults += mem::take(&mut chunk.faults);
    meter.advance(mem::take(&mut chunk.finished));
    chunk.error.take().map_or(Ok(()), Err)
}

fn fill_new_chunk(filling: Filling<'_>, cancel: &Cancel) -> Result<Chunk> {
    let mut chunk = Chunk::default();
    filling(&mut chunk, cancel).map(|()| chunk)
}

/// The same items in groups of `size`. The items before an error come first, in a shorter group.
fn regrouped<T: Clone>(
    mut lists: impl Iterator<Item = Result<Vec<T>>>,
    size: usize,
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
            let end = list.len().min(used + size - group.len());
            group.extend_from_slice(&list[used..end]);
            used = end;
        }
        if group.is_empty() { error.take().map(Err) } else { Some(Ok(group)) }
    })
}
