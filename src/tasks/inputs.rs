//! Inputs, cut into jobs for the pipeline.

use std::sync::Arc;

use crate::base::error::{ReadError, Result};
use crate::base::pipeline::{Cancel, Meter, Workers};
use crate::board::Size;
use crate::files::encode::{Encoder, Layout};
use crate::files::read::{ParseError, Reader, Record, Records};
use crate::tasks::feed::Feed;

/// Readers that are opened only in their turn, since there may be thousands.
pub type Inputs<'a> = Box<dyn Iterator<Item = Result<Reader, ReadError>> + 'a>;

/// Makes a task's encoder from a layout that has the size of the input, or refuses that.
pub type EncoderFor<'a> = &'a dyn Fn(&Layout) -> Result<Encoder>;

/// Some consecutive records of one input.
pub struct InputJob {
    /// The name of the input.
    pub file: Arc<str>,
    /// The [split](crate::files::read::Origin::split) that the input goes to.
    pub split: usize,
    /// The index of the first row. Indices count on through all inputs, and unreadable rows have one.
    pub first: u64,
    pub records: Records,
}

impl InputJob {
    /// Each record with its index, for a reader that does not keep going.
    pub fn indexed(&self) -> impl Iterator<Item = (u64, Record<&[u8]>)> {
        (self.first..).zip(self.records.iter())
    }
}

pub struct InputJobs<'a> {
    unopened: Inputs<'a>,
    /// The input that is being read, its name and its split.
    current: Option<(Feed, Arc<str>, usize)>,
    job_size: usize,
    meter: &'a Meter,
    cancel: Cancel,
    /// How many records have been handed out.
    count: u64,
    /// How many of those came from the inputs before the current one.
    count_before: u64,
    passed_over: u64,
    /// That of the first record. All must have it.
    size: Option<Size>,
    /// The first job, if it was read to learn the size.
    first: Option<InputJob>,
}

impl<'a> InputJobs<'a> {
    /// The caller must advance `meter` by each job's records once it has finished with them.
    pub fn new(
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>, IntoIter: 'a>,
        job_size: usize,
        meter: &'a Meter,
        workers: &Workers,
    ) -> Self {
        Self {
            unopened: Box::new(inputs.into_iter().fuse()),
            current: None,
            job_size,
            meter,
            cancel: workers.cancel_signal(),
            count: 0,
            count_before: 0,
            passed_over: 0,
            size: None,
            first: None,
        }
    }

    /// How many lines were passed over in the inputs that have ended.
    pub fn passed_over(&self) -> u64 {
        self.passed_over
    }

    /// The size of the records, if there are any. It waits for the first.
    pub fn size(&mut self) -> Result<Option<Size>> {
        if self.count == 0 {
            self.first = self.try_next()?;
        }
        Ok(self.size)
    }

    /// The first record, once [`Self::size`] has read it.
    pub fn first_record(&self) -> Option<Record<&[u8]>> {
        self.first.as_ref()?.records.iter().next()
    }

    /// The encoder at their size. A layout that no size could suit is refused before any is read.
    pub fn encoder(&mut self, layout: &Layout, encoder_for: EncoderFor<'_>) -> Result<Encoder> {
        let likely = encoder_for(&layout.at_likely_size())?;
        self.size()?.map_or(Ok(likely), |size| encoder_for(&layout.at_size(size)))
    }

    fn try_next(&mut self) -> Result<Option<InputJob>> {
        if let Some(first) = self.first.take() {
            return Ok(Some(first));
        }
        loop {
            let Some((feed, file, split)) = &mut self.current else {
                let Some(input) = self.unopened.next().transpose()? else { return Ok(None) };
                let file = input.name().into();
                let split = input.origin.split;
                self.current = Some((Feed::new(input, self.job_size)?, file, split));
                continue;
            };
            // A program that sends input through a pipe may be waiting for our answers. So we
            // block only when all are written. Until then, an idle pipe gives an empty job.
            let may_wait = self.meter.done() == self.count;
            let Some(records) = feed.next(may_wait, &self.cancel)? else {
                self.passed_over += feed.reader().map_or(0, Reader::passed_over);
                self.count_before = self.count;
                self.current = None;
                continue;
            };
            if let Some(expected) = feed.reader().and_then(Reader::expected) {
                self.meter.expect(self.count_before + expected);
            }
            self.size = self.size.or(records.size());
            if let Some((own, before)) = records.size().zip(self.size).filter(|(a, b)| a != b) {
                let cause = format!("is {own}, but the inputs before it are {before}");
                return Err(ParseError::of_file(cause).in_file(file).into());
            }
            let first = self.count;
            self.count += records.rows() as u64;
            return Ok(Some(InputJob { file: file.clone(), split: *split, first, records }));
        }
    }
}

impl Iterator for InputJobs<'_> {
    type Item = Result<InputJob>;

    fn next(&mut self) -> Option<Self::Item> {
        self.try_next().transpose()
    }
}

/// Tells the reader that solutions will be ignored, so it need not wait to see if one follows.
pub fn puzzles_only(input: impl Into<Reader>) -> Reader {
    let mut input = input.into();
    input.options.ignores_solutions = true;
    input
}
