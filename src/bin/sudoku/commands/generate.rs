//! `sudoku -c N` and `sudoku puzzles -c N`.

use std::ops::Range;

use anyhow::{Context, Result, ensure};
use rand::TryRng;
use sudoku_gen::internal::{Encoder, Field, Layout, Sequence, Workers, origin, write_file};
use sudoku_gen::{Format, Grids, Puzzles};

use super::{parts, start_workers};
use crate::args::{Corner, GridArgs, PuzzleArgs, RunArgs};
use crate::output::{IfBusy, Output, Target, extension_of};
use crate::progress::Progress;
use crate::{Outcome, tell};

pub fn grids(args: &GridArgs) -> Result<Outcome> {
    let sequence = |seed| {
        let grids = Grids::new(seed).uniform(args.uniform);
        Ok(Box::new(match args.run.corner() {
            Some(Corner(digit)) => grids.first_digit(digit)?,
            None => grids,
        }) as _)
    };
    let layout = args.run.output.layout(Format::Text, Format::Text, &[Field::Solution])?;
    let count = args.count.context("-c is required")?;
    Request { args: &args.run, count, layout, sequence: &sequence }.run("sudoku")
}

pub fn puzzles(args: &PuzzleArgs) -> Result<Outcome> {
    let sequence = |seed| {
        let puzzles =
            Puzzles::new(seed).first_digit(args.run.corner().and_then(|corner| corner.0))?;
        let puzzles =
            puzzles.symmetry(args.symmetry)?.difficulties(args.difficulty.iter().copied());
        Ok(Box::new(match args.clues.clone() {
            Some(clues) => puzzles.clues(clues).context("cannot meet --clues")?,
            None => puzzles,
        }) as _)
    };
    let mut layout = args.run.output.layout(Format::Csv, Format::Text, &Field::USUAL)?;
    layout.blank = args.blank;
    if !args.columns.is_empty() {
        ensure!(
            layout.is_table(),
            "--columns needs the format csv, jsonl or parquet, not {}",
            layout.format
        );
        layout.columns.clone_from(&args.columns);
    }
    Request { args: &args.run, count: args.count, layout, sequence: &sequence }.run("puzzles")
}

impl RunArgs {
    fn corner(&self) -> Option<Corner> {
        self.first_digit.or(self.student_id)
    }
}

/// What to make, all but the seed, which a folder of parts may already have.
pub struct Request<'a> {
    pub args: &'a RunArgs,
    pub count: u128,
    pub layout: Layout,
    pub sequence: &'a dyn Fn(u64) -> Result<Box<dyn Sequence>>,
}

impl Request<'_> {
    fn run(&self, default_stem: &str) -> Result<Outcome> {
        let default = || format!("{default_stem}.{}", extension_of(self.layout.format)).into();
        let target = Target::new(self.args.output.output.clone().unwrap_or_else(default));
        let seed = self.args.seed.map_or_else(fresh_seed, Ok)?;
        let job = match self.args.parts {
            Some(count) => parts::write(self, count, seed, &target)?,
            None => self.write_one(seed, self.positions(), &target)?,
        };
        job.report(&target);
        Ok(Outcome::Clean)
    }

    pub fn positions(&self) -> Range<u128> {
        self.args.skip..self.args.skip + self.count
    }

    /// The sequence of a seed, once it is known that the request can be met.
    pub fn checked_sequence(&self, seed: u64) -> Result<Box<dyn Sequence>> {
        let sequence = (self.sequence)(seed)?;
        sequence.check(&self.positions()).context("--count and --skip go past the capacity")?;
        Ok(sequence)
    }

    pub fn write_one(&self, seed: u64, positions: Range<u128>, target: &Target) -> Result<Job<'_>> {
        let mut job = self.start(seed, target)?;
        let file = job.open(positions.clone(), target, IfBusy::Fail)?;
        job.progress.expect(positions.end - positions.start);
        job.write(file, self.args.output.sync)?;
        Ok(job)
    }

    pub fn start(&self, seed: u64, target: &Target) -> Result<Job<'_>> {
        let (sequence, work) = (self.checked_sequence(seed)?, self.args.output.work);
        let progress = Progress::new(sequence.noun(), work.quiet || self.args.json, Some(target));
        Ok(Job { request: self, seed, sequence, workers: start_workers(work)?, progress, bytes: 0 })
    }
}

/// 53 bits, so that no reader of JSON rounds it.
fn fresh_seed() -> Result<u64> {
    Ok(rand::rngs::SysRng.try_next_u64().context("the system gives no entropy; pass --seed")? >> 11)
}

/// A request under way.
pub struct Job<'a> {
    request: &'a Request<'a>,
    seed: u64,
    sequence: Box<dyn Sequence>,
    workers: Workers,
    pub progress: Progress,
    bytes: u64,
}

/// An output that is ready for its records.
pub struct OpenFile<'a> {
    positions: Range<u128>,
    encoder: Encoder,
    target: &'a Target,
    output: Output,
}

impl Job<'_> {
    pub fn open<'a>(
        &self,
        positions: Range<u128>,
        target: &'a Target,
        if_busy: IfBusy,
    ) -> Result<OpenFile<'a>> {
        let origin = serde_json::Value::from(origin(&*self.sequence, &positions)).to_string();
        let encoder = Encoder::new(Layout { origin, ..self.request.layout.clone() })?;
        let output = target.open(encoder.file_size(positions.end - positions.start), if_busy)?;
        Ok(OpenFile { positions, encoder, target, output })
    }

    pub fn write(&mut self, file: OpenFile<'_>, sync: bool) -> Result<()> {
        let OpenFile { positions, encoder, target, mut output } = file;
        let advance = |records| self.progress.advance(records);
        write_file(&*self.sequence, positions, &encoder, &self.workers, &mut output, advance)
            .map_err(|error| target.blame(error))?;
        self.bytes += output.commit(sync).map_err(|error| target.blame(error))?;
        Ok(())
    }

    fn report(self, target: &Target) {
        let (args, summary) = (self.request.args, self.progress.finish());
        if args.json {
            tell(summary.json(target, self.seed, self.bytes, self.workers.count()));
        } else if !args.output.work.quiet {
            tell(summary.line(target, Some(self.seed)));
        }
    }
}
