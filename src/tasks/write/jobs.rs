//! Inputs as jobs for the pipeline.

use std::sync::Arc;

use crate::base::error::{ReadError, Result};
use crate::base::pipeline::{Cancel, Meter, Workers};
use crate::files::read::{Feed, Reader, Record};

/// Some records of one input, and the index of the first. Indices count on through all inputs.
pub type Numbered = (u64, Vec<Record>);

pub struct Jobs<'a> {
    /// Each is opened in its turn, since there may be thousands.
    unread: Box<dyn Iterator<Item = Result<Reader, ReadError>> + 'a>,
    feed: Option<Feed>,
    /// The name of the input that the last job is from.
    pub file: Arc<str>,
    size: usize,
    meter: &'a Meter,
    cancel: Cancel,
    /// The records so far, and those of the inputs that have ended.
    count: u64,
    ended: u64,
    passed_over: u64,
}

impl<'a> Jobs<'a> {
    /// A job has up to about `size` records. The meter must count those that are done with.
    pub fn new(
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>, IntoIter: 'a>,
        size: usize,
        meter: &'a Meter,
        workers: &Workers,
    ) -> Self {
        Self {
            unread: Box::new(inputs.into_iter().fuse()),
            feed: None,
            file: "".into(),
            size,
            meter,
            cancel: workers.cancel_signal(),
            count: 0,
            ended: 0,
            passed_over: 0,
        }
    }

    /// In the inputs that have ended.
    pub fn passed_over(&self) -> u64 {
        self.passed_over
    }

    fn try_next(&mut self) -> Result<Option<Numbered>> {
        loop {
            let Some(feed) = &mut self.feed else {
                let Some(input) = self.unread.next().transpose()? else { return Ok(None) };
                self.file = input.name().into();
                self.feed = Some(Feed::new(input, self.size)?);
                continue;
            };
            // Whoever sends the input may be waiting for an answer. So while any is unwritten, an
            // empty job takes the place of waiting, and lets the writer get on.
            let Some(records) = feed.next(self.meter.done() == self.count, &self.cancel)? else {
                self.passed_over += feed.reader().map_or(0, Reader::passed_over);
                (self.feed, self.ended) = (None, self.count);
                continue;
            };
            let expected = feed.reader().and_then(Reader::expected);
            expected.inspect(|&more| self.meter.expect(self.ended + more));
            let first = self.count;
            self.count += records.len() as u64;
            return Ok(Some((first, records)));
        }
    }
}

impl Iterator for Jobs<'_> {
    type Item = Result<Numbered>;

    fn next(&mut self) -> Option<Self::Item> {
        self.try_next().transpose()
    }
}

/// An input whose given solutions will not be looked at.
pub fn puzzles_only(input: impl Into<Reader>) -> Reader {
    let mut input = input.into();
    input.options.ignores_solutions = true;
    input
}
