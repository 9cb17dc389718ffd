//! Inputs, cut into jobs for the pipeline.

use std::collections::{BTreeSet, VecDeque};
use std::iter::Peekable;
use std::sync::Arc;

use crate::base::error::{Error, ReadError, Result};
use crate::base::pipeline::{Cancel, Meter, Workers};
use crate::board::{BoardRef, Size, Variant};
use crate::files::encode::{Encoder, Field, Layout, Treatment};
use crate::files::kept::{ColumnSurvey, Keeping};
use crate::files::read::{Reader, Record, Records};
use crate::tasks::feed::Feed;
use crate::tasks::repeats::Budget;

/// Readers that are opened only in their turn, since there may be thousands.
pub type Inputs<'a> = Box<dyn Iterator<Item = Result<Reader, ReadError>> + 'a>;

/// Makes a task's encoder from a layout that has the size of the input. It fails if the task does not support
/// that size.
pub type EncoderFor<'a> = &'a dyn Fn(&Layout) -> Result<Encoder>;

/// Where any row may bring new columns, the columns are first judged by this many rows, or by rows that have
/// kept about this many bytes.
const SAMPLE_ROWS: u64 = 1_024;
const SAMPLE_BYTES: u64 = 1 << 20;

/// Some consecutive records of one input.
pub struct InputJob {
    /// The name of the input.
    pub file: Arc<str>,
    /// The [split](crate::files::read::Origin::split) that the input goes to.
    pub split: usize,
    /// The index of the first row. Indices count on through all inputs, and an unreadable row has an index
    /// too.
    pub first: u64,
    pub records: Records,
}

impl InputJob {
    /// Each record with its index.
    pub fn indexed(&self) -> impl Iterator<Item = (u64, Record<BoardRef<'_>>)> {
        let index = |at| self.first + self.records.row_of(at) as u64;
        (0..self.records.len()).map(move |at| (index(at), self.records.get(at)))
    }
}

/// Adds a batch to the survey of the first rows, and returns whether that needs more. The sample does not
/// depend on how the records were cut into batches.
pub fn add_to_sample(
    survey: &mut ColumnSurvey,
    records: &Records,
    layout: &Layout,
    keeping: &Keeping,
) -> Result<bool> {
    let needs_more = |survey: &ColumnSurvey| {
        // JSON has no header, and so can take a new column at any row.
        let is_open = layout.format.is_json()
            && !matches!(keeping, Keeping::Named(_))
            && !layout.lacks_a_column(survey);
        let has_room =
            survey.rows < SAMPLE_ROWS && survey.rows * (survey.widest as u64) < SAMPLE_BYTES;
        *keeping != Keeping::Nothing
            && (survey.rows == 0 || survey.is_ragged && !is_open && has_room)
    };
    for at in 0..records.len() {
        if !needs_more(survey) {
            break;
        }
        survey.add(records.kept.get(at), &records.kept.header)?;
    }
    Ok(needs_more(survey))
}

pub struct InputJobs<'a> {
    unopened: Peekable<Inputs<'a>>,
    /// The input that is being read, its name and its split.
    current: Option<(Feed, Arc<str>, usize)>,
    job_size: usize,
    meter: &'a Meter,
    workers: Workers,
    cancel: Cancel,
    /// How many records have been handed out.
    count: u64,
    /// How many of those came from the inputs before the current one.
    count_before: u64,
    passed_over: u64,
    /// What the meter showed at the start.
    done_before: u64,
    /// The size of the first record. All others must have it too.
    size: Option<Size>,
    /// The jobs that were read to learn the size and the columns.
    ahead: VecDeque<InputJob>,
    /// The error that follows those jobs.
    failure: Option<Error>,
    /// Whether to wait for a pipe even if not all answers have been written.
    pub always_waits: bool,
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
            unopened: (Box::new(inputs.into_iter().fuse()) as Inputs<'a>).peekable(),
            current: None,
            job_size,
            meter,
            workers: workers.clone(),
            cancel: workers.cancel_signal(),
            count: 0,
            count_before: 0,
            passed_over: 0,
            done_before: meter.done(),
            size: None,
            ahead: VecDeque::new(),
            failure: None,
            always_waits: false,
        }
    }

    /// How many lines were passed over in the inputs that have ended.
    pub fn passed_over(&self) -> u64 {
        self.passed_over
    }

    /// The size of the records, if there are any. It waits for the first.
    pub fn size(&mut self) -> Result<Option<Size>> {
        if self.count == 0 {
            let first = self.read_job()?;
            self.ahead.extend(first);
        }
        Ok(self.size)
    }

    /// The first record, once [`Self::size`] has read it.
    pub fn first_record(&self) -> Option<Record<BoardRef<'_>>> {
        self.ahead.front()?.records.iter().next()
    }

    /// Whether another input follows the one that is being read. To tell, it opens that input.
    pub fn has_more_inputs(&mut self) -> bool {
        self.unopened.peek().is_some()
    }

    /// The columns that the first rows have kept.
    pub fn sample(&mut self, layout: &Layout, keeping: &Keeping) -> Result<ColumnSurvey> {
        let mut survey = layout.new_survey();
        self.size()?;
        self.always_waits = true;
        while let Some(last) = self.ahead.back()
            && add_to_sample(&mut survey, &last.records, layout, keeping)?
            && let Some(job) = self.read_job()?
        {
            self.ahead.push_back(job);
        }
        self.always_waits = false;
        Ok(survey)
    }

    /// The variants among the first records. Only the usual columns of a table depend on more than the first record, and
    /// a pipe is not kept waiting for more.
    pub fn variants(&mut self, layout: &Layout, survey: &ColumnSurvey) -> Vec<Variant> {
        let is_file =
            |jobs: &Self| jobs.current.as_ref().is_some_and(|(feed, ..)| feed.reader().is_some());
        let has_usual_columns =
            layout.format.is_table() && layout.columns.is_empty() && survey.is_empty();
        let rows = if has_usual_columns && is_file(self) { SAMPLE_ROWS } else { 1 };
        while self.count < rows && is_file(self) && self.failure.is_none() {
            match self.read_job() {
                Ok(job) => self.ahead.extend(job),
                Err(error) => self.failure = Some(error),
            }
        }
        let first = self.ahead.iter().flat_map(|job| job.records.iter()).take(rows as usize);
        BTreeSet::from_iter(first.filter_map(|record| record.puzzle.variant()))
            .into_iter()
            .collect()
    }

    /// The encoder for the size and the columns of the records, for a task that answers each. A layout that suits
    /// no input is refused before any record is read.
    pub fn encoder(&mut self, layout: &Layout, encoder_for: EncoderFor<'_>) -> Result<Encoder> {
        let likely = encoder_for(&layout.provisional(Treatment::Answer))?;
        let survey = self.sample(layout, &layout.keeping(Treatment::Answer))?;
        let variants = self.variants(layout, &survey);
        let layout =
            Layout { variants, ..layout.at_size(self.size.unwrap_or(likely.layout().size)) };
        encoder_for(&layout.settled(&survey, Treatment::Answer, &[Field::Puzzle.into()])?)
    }

    fn read_job(&mut self) -> Result<Option<InputJob>> {
        self.failure.take().map_or(Ok(()), Err)?;
        loop {
            let Some((feed, file, split)) = &mut self.current else {
                let Some(input) = self.unopened.next().transpose()? else { return Ok(None) };
                let file = input.name().into();
                let split = input.origin.split;
                self.current =
                    Some((Feed::new(input.on(&self.workers), self.job_size)?, file, split));
                continue;
            };
            // A program that sends input through a pipe may be waiting for our answers. So we
            // block only when all are written. Until then, an idle pipe gives an empty job.
            let may_wait = self.always_waits || self.meter.done() == self.done_before + self.count;
            let Some(records) = feed.next(may_wait, &self.cancel)? else {
                self.passed_over += feed.reader().map_or(0, Reader::passed_over);
                self.count_before = self.count;
                self.current = None;
                continue;
            };
            if let Some(expected) = feed.reader().and_then(Reader::expected) {
                self.meter.expect(self.done_before + self.count_before + expected);
            }
            self.size = self.size.or(records.size());
            if let Some((own, before)) = records.size().zip(self.size).filter(|(a, b)| a != b) {
                let cause = format!("is {own}, but the inputs before it are {before}");
                return Err(ReadError::of_file(cause).in_file(file).into());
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
        self.ahead.pop_front().map(Ok).or_else(|| self.read_job().transpose())
    }
}

impl Budget {
    /// Reads one input for a task that writes no records. The workers `examine` each job and overwrite used
    /// findings, which `take` then gets in order. Returns how many lines were passed over.
    pub fn scan<Findings: Default + Send + 'static>(
        &self,
        mut input: Reader,
        job_size: usize,
        meter: &Meter,
        examine: impl Fn(&InputJob, &mut Findings, &Cancel) -> Result<()> + Sync,
        mut take: impl FnMut(Records, &mut Findings) -> Result<()>,
    ) -> Result<u64> {
        input.options.largest_block = self.memory / 8;
        let mut jobs =
            InputJobs::new([Ok(input)], job_size.min(self.job_size), meter, &self.workers);
        let examine =
            |job: InputJob, (records, findings): &mut (Records, Findings), cancel: &Cancel| {
                examine(&job, findings, cancel).map(|()| *records = job.records)
            };
        self.workers.run(&mut jobs, examine, |(records, findings)| {
            meter.advance(records.rows() as u64);
            take(std::mem::take(records), findings)
        })?;
        Ok(jobs.passed_over())
    }
}

/// Prepares the input of a task that answers each puzzle in this layout. Solutions will be ignored, so the reader
/// need not wait to see if one follows.
pub fn puzzles_for(input: impl Into<Reader>, layout: &Layout) -> Reader {
    let mut input = input.into();
    input.options.ignores_solutions = true;
    input.options.keeps = layout.keeping(Treatment::Answer);
    input
}
