//! An input as jobs for the pipeline.

use crate::error::Result;
use crate::pipeline::{Cancel, Meter, Workers};
use crate::read::{Feed, Reader, Record};

/// Some records of the input, and the index of the first.
pub type Numbered = (u64, Vec<Record>);

pub struct Jobs<'a> {
    feed: Feed,
    meter: &'a Meter,
    cancel: Cancel,
    count: u64,
}

impl<'a> Jobs<'a> {
    /// A job has up to about `size` records. The meter must count those that are written.
    pub fn new(input: Reader, size: usize, meter: &'a Meter, workers: &Workers) -> Result<Self> {
        Ok(Self { feed: Feed::new(input, size)?, meter, cancel: workers.cancel_signal(), count: 0 })
    }

    pub fn passed_over(&self) -> u64 {
        self.feed.reader().map_or(0, Reader::passed_over)
    }
}

impl Iterator for Jobs<'_> {
    type Item = Result<Numbered>;

    fn next(&mut self) -> Option<Self::Item> {
        // Whoever sends the input may be waiting for an answer. So while any is unwritten, an
        // empty job takes the place of waiting, and lets the writer get on.
        let may_wait = self.meter.done() == self.count;
        let records = self.feed.next(may_wait, &self.cancel).transpose()?;
        self.feed.reader().and_then(Reader::expected).inspect(|&total| self.meter.expect(total));
        Some(records.map(|records| {
            let first = self.count;
            self.count += records.len() as u64;
            (first, records)
        }))
    }
}

/// An input whose given solutions will not be looked at.
pub fn puzzles_only(input: impl Into<Reader>) -> Reader {
    let mut input = input.into();
    input.options.ignores_solutions = true;
    input
}
