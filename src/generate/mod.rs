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

/// A sequence whose records can be made in any order.
pub trait Sequence: Sync {
    /// What the records are called.
    fn noun(&self) -> &'static str;

    /// How many records there are.
    fn length(&self) -> u128;

    /// The seed and the options, which are all that is needed to make the records again.
    fn options(&self) -> serde_json::Map<String, serde_json::Value>;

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
    layout.origin = origin(sequence, &positions);
    let workers = Workers::new(Workers::count_for(threads.try_into().ok()))?;
    write_file(sequence, positions, &Encoder::new(layout)?, &workers, out, |_| {})
}

/// How the records at `positions` were made, as JSON.
pub fn origin(sequence: &dyn Sequence, positions: &Range<u128>) -> String {
    let mut options = sequence.options();
    // As strings, because many readers of JSON round large numbers.
    options.insert("skip".into(), positions.start.to_string().into());
    options
        .insert("count".into(), positions.end.saturating_sub(positions.start).to_string().into());
    serde_json::Value::Object(options).to_string()
}

#[cfg(test)]
mod tests;
