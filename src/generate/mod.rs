//! Seeded sequences of grids and puzzles.
//!
//! Record `n` depends on the seed, the options and `n`, and on nothing else.

mod first_boxes;
mod frames;
mod grids;
mod puzzles;
mod removal;
mod uniform;

pub use grids::Grids;
pub use puzzles::Puzzles;
pub use removal::Symmetry;

use std::io::Write;
use std::ops::Range;

use crate::error::{Error, Result};
use crate::format::{Chunk, Encoder, Layout, Sink};
use crate::pipeline::{Cancel, Workers};

/// Options by name, as they are stored in a manifest or in Parquet metadata.
pub type Options = serde_json::Map<String, serde_json::Value>;

/// A sequence whose records can be made in any order.
pub trait Sequence: Sync {
    /// What the records are called.
    fn noun(&self) -> &'static str;

    /// How many records there are.
    fn length(&self) -> u128;

    /// The seed and the options, which are all that is needed to make the records again.
    fn options(&self) -> Options;

    /// How many records the chunk that starts at `position` should have.
    fn chunk_size(&self, position: u128, encoder: &Encoder) -> u128;

    /// Overwrites `chunk` with the records at these positions.
    fn encode(
        &self,
        positions: Range<u128>,
        encoder: &Encoder,
        chunk: &mut Chunk,
        cancel: &Cancel,
    ) -> Result<()>;

    /// Refuses positions past the end.
    fn check(&self, positions: &Range<u128>) -> Result<()> {
        if positions.end <= self.length() {
            return Ok(());
        }
        let (length, noun, end) = (self.length(), self.noun(), positions.end);
        Err(Error::Impossible(format!(
            "these options give {length} distinct {noun}, and the request needs {end}"
        )))
    }
}

/// Writes a whole file of the records at `positions`, and tells `progress` of each chunk's.
pub fn write_file(
    sequence: &dyn Sequence,
    positions: Range<u128>,
    encoder: &Encoder,
    workers: &Workers,
    out: impl Write,
    mut progress: impl FnMut(u64),
) -> Result<()> {
    sequence.check(&positions)?;
    let Range { start: mut next, end } = positions;
    let mut sink = Sink::new(encoder, out, Some(end.saturating_sub(next)))?;
    let jobs = std::iter::from_fn(|| {
        let start = (next < end).then_some(next)?;
        next = end.min(start + sequence.chunk_size(start, encoder));
        Some(Ok::<_, Error>(start..next))
    });
    workers.run(
        jobs,
        |positions, chunk, cancel| sequence.encode(positions, encoder, chunk, cancel),
        |chunk| {
            sink.write(chunk)?;
            progress(chunk.records);
            Ok(())
        },
    )?;
    Ok(sink.finish()?)
}

/// What the `write` methods of the public API share.
fn write_plainly(
    sequence: &dyn Sequence,
    positions: Range<u128>,
    mut layout: Layout,
    threads: usize,
    out: impl Write,
) -> Result<()> {
    layout.origin = serde_json::Value::from(origin(sequence, &positions)).to_string();
    let workers = Workers::new(Workers::count_for(threads.try_into().ok()))?;
    write_file(sequence, positions, &Encoder::new(layout)?, &workers, out, |_| {})
}

/// How the records at `positions` were made.
pub fn origin(sequence: &dyn Sequence, positions: &Range<u128>) -> Options {
    // Few readers of JSON take a number beyond 64 bits, so such a one is a string.
    let number =
        |value: u128| u64::try_from(value).map_or_else(|_| value.to_string().into(), Into::into);
    let mut options = sequence.options();
    options.insert("skip".into(), number(positions.start));
    options.insert("count".into(), number(positions.end.saturating_sub(positions.start)));
    options
}

#[cfg(test)]
mod tests;
