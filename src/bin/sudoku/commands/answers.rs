//! What the commands that answer a file share: batches in, answers out, in the input's order.

use std::path::Path;

use anyhow::Result;
use sudoku_gen::Error;
use sudoku_gen::internal::{Cancel, Chunk, Encoder, Layout, Reader, Record, Sink, Workers};

use super::{open_input, start_workers};
use crate::args::OutputArgs;
use crate::output::{IfBusy, Target, is_same_file};
use crate::progress::Progress;
use crate::{Outcome, tell};

/// A worker's answers to one batch.
#[derive(Default)]
pub struct Answers {
    pub chunk: Chunk,
    /// How many records of the input this completes.
    pub answered: u64,
    /// Remarks that the format has no place for, with their lines.
    pub notes: Vec<(u64, String)>,
    pub has_faults: bool,
    /// What ends the run once the answers before it are written.
    pub error: Option<Error>,
}

pub struct Answerer<'a> {
    args: &'a OutputArgs,
    pub encoder: Encoder,
    pub workers: Workers,
    progress: Progress,
    target: Target,
    input: &'a Path,
}

impl<'a> Answerer<'a> {
    pub fn new(
        input: &'a Path,
        noun: &'static str,
        args: &'a OutputArgs,
        layout: Layout,
    ) -> Result<Self> {
        let target = args.target();
        let progress = Progress::new(noun, args.work.quiet, Some(&target));
        Ok(Self {
            args,
            encoder: Encoder::new(layout)?,
            workers: start_workers(args.work)?,
            progress,
            target,
            input,
        })
    }

    /// The input's name, and its records in batches of about `size`.
    pub fn read(
        &self,
        size: usize,
    ) -> Result<(String, impl Iterator<Item = Result<Vec<Record>, Error>> + use<'_>)> {
        let size = if self.encoder.has_row_groups() { size.max(1 << 14) } else { size };
        let mut reader = Reader::new(open_input(self.input)?, size)?;
        let name = reader.name().to_owned();
        let progress = &self.progress;
        let batches = std::iter::from_fn(move || {
            let batch = reader.next();
            reader.expected().inspect(|&total| progress.expect(total.into()));
            batch
        });
        Ok((name, batches))
    }

    /// Has the workers `answer` each job, and writes the answers. Notes refer to `name`.
    pub fn run<Job: Send>(
        &self,
        name: &str,
        jobs: impl Iterator<Item = Result<Job, Error>>,
        answer: impl Fn(Job, &mut Answers, &Cancel) -> Result<(), Error> + Sync,
    ) -> Result<Outcome> {
        let mut output = self.target.open((0, false), IfBusy::Fail)?;
        let mut sink = Sink::new(&self.encoder, &mut output, None)
            .map_err(|error| self.target.blame(error))?;
        let mut outcome = Outcome::Clean;
        let write = |answers: &mut Answers| {
            sink.write(&mut answers.chunk)?;
            // An error may come next, and the answers before it should be out.
            sink.flush()?;
            for (line, note) in answers.notes.drain(..) {
                self.progress.note(format_args!("{name}:{line}: {note}"));
            }
            self.progress.advance(answers.answered);
            if std::mem::take(&mut answers.has_faults) {
                outcome = Outcome::Faults;
            }
            answers.error.take().map_or(Ok(()), Err)
        };
        self.workers.run(jobs, answer, write).map_err(|error| self.target.blame(error))?;
        sink.finish().map_err(|error| self.target.blame(error))?;

        if outcome == Outcome::Faults && self.would_replace_input() {
            self.progress.note(format_args!(
                "{name} is left as it was, since it is the only copy of those puzzles"
            ));
        } else {
            output.commit(self.args.sync).map_err(|error| self.target.blame(error))?;
        }
        Ok(outcome)
    }

    /// Prints the summary, unless the answers are on standard output to speak for themselves.
    pub fn finish(self, outcome: Outcome) -> Outcome {
        let is_silent =
            self.args.work.quiet || self.target.path().is_none() || outcome == Outcome::Faults;
        let summary = self.progress.finish();
        if !is_silent {
            tell(summary.line(&self.target, None));
        }
        outcome
    }

    fn would_replace_input(&self) -> bool {
        let (input, output) = (self.input.metadata(), self.target.path().map(Path::metadata));
        matches!((input, output), (Ok(input), Some(Ok(output))) if input.is_file() && is_same_file(&input, &output))
    }
}
