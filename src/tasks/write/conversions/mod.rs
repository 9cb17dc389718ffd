//! A file of the records of other files, selected and changed.

mod copies;
mod jobs;
mod shape;

use std::io::Write;
use std::sync::Arc;

use super::Writer;
use super::jobs::{Jobs, Numbered};
use super::solver::Solver;
use crate::base::error::{ReadError, Result};
use crate::base::pipeline::{Cancel, Meter};
use crate::files::encode::{Encoder, Format};
use crate::files::read::Reader;
use crate::tasks::convert::{
    Changes, Conversion, Converted, Dedupe, Group, Inputs, Keys, Selection,
};
use crate::tasks::job_size::{COPIES_PER_JOB, FORMS_PER_JOB};
use crate::tasks::repeats::Budget;
use copies::{Copier, Counts};
use jobs::cut_into_jobs;
use shape::Shape;

impl<W: Write> Writer<'_, W> {
    /// Writes the records of some inputs, after a [`Conversion`].
    ///
    /// The usual columns are those of the first record: `solution` for a grid, or `puzzle`, with
    /// `solution` if one is given. A given solution is kept unchecked, and whatever else the
    /// columns need is worked out. `index` counts on through the inputs. Since there may be
    /// several, each [note](Writer::on_note) starts with its file and line.
    pub fn write_converted(
        self,
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>>,
        conversion: Conversion<'_>,
    ) -> Result<Converted> {
        self.convert(Box::new(inputs.into_iter()), conversion)
    }

    fn convert(self, inputs: Inputs<'_>, conversion: Conversion<'_>) -> Result<Converted> {
        // A layout that cannot do is refused before any input is read.
        Encoder::new(Shape::Puzzle.complete(&self.layout))?;
        let Conversion { dedupe, excluded, memory, changes } = conversion;
        let (meter, mut done) = (self.workers.meter(None), Converted::default());
        if dedupe.is_none() && excluded.is_none() {
            let mut jobs = Jobs::new(inputs, self.job_size(&changes), &meter, self.workers);
            let groups = std::iter::from_fn(|| {
                Some(jobs.next()?.map(|(first, records)| {
                    let indices = (first..).take(records.len()).collect();
                    Group { file: jobs.file.clone(), records, indices }
                }))
            });
            let written = self.write_groups(groups, None, &changes, &meter)?;
            return Ok(Converted { passed_over: jobs.passed_over(), ..written });
        }

        let budget = Budget::new(memory, self.workers);
        let pass = FirstPass(&budget);
        let (mut selection, excludes) = (Selection::new(&budget), excluded.is_some());
        if let Some(excluded) = excluded {
            let keys = |(_, records): &Numbered| Keys::of_excluded(records);
            pass.read(excluded, &keys, &mut |keys, file, _| Ok(selection.add(keys, file, &[])?))?;
        }
        let is_up_to_symmetry = dedupe == Some(Dedupe::Exact) && changes.is_canonical;
        let dedupe = if is_up_to_symmetry { Some(Dedupe::Symmetry) } else { dedupe };
        let keys = |(first, records): &Numbered| Keys::new(*first, records, dedupe, excludes);
        let (mut shape, mut read) = (None, 0);
        let passed_over = pass.read(inputs, &keys, &mut |keys, file, (_, records)| {
            (shape, read) = (shape.or(records.first().map(Shape::of)), read + records.len() as u64);
            Ok(selection.add(keys, file, records)?)
        })?;

        let is_compressed =
            self.layout.compression.is_some() || self.layout.format == Format::Parquet;
        let workers = if is_compressed { budget.compressors() } else { budget.workers.clone() };
        let writer = Writer { workers: &workers, ..self };
        let size = writer.job_size(&changes).min(budget.batch_size);
        let groups = selection.finish(size, &budget.workers, &mut done)?;
        let groups = groups.inspect(|_| meter.expect(read));
        let written = writer.write_groups(groups, shape, &changes, &meter)?;
        let Converted { duplicates, excluded, .. } = done;
        Ok(Converted { read, duplicates, excluded, passed_over, ..written })
    }

    /// How many records of the output make a job.
    fn job_size(&self, changes: &Changes) -> usize {
        let layout = Shape::Puzzle.complete(&self.layout);
        match changes {
            _ if layout.shows_verdict() => Solver::job_size(&layout),
            Changes { is_canonical: true, .. } => FORMS_PER_JOB,
            _ => COPIES_PER_JOB,
        }
    }

    /// `shape` is that of the input's first record, if that may not be among the groups.
    fn write_groups(
        self,
        groups: impl Iterator<Item = Result<Group>>,
        shape: Option<Shape>,
        changes: &Changes,
        meter: &Meter,
    ) -> Result<Converted> {
        let mut groups = groups.peekable();
        let first = groups.peek().and_then(|group| group.as_ref().ok()?.records.first());
        let shape = shape.or(first.map(Shape::of)).unwrap_or(Shape::Puzzle);
        let (encoder, counts) = (Encoder::new(shape.complete(&self.layout))?, Counts::default());
        let watch = shape.watch(self.layout.clone());
        let mut jobs = cut_into_jobs(groups, changes.copies(), self.job_size(changes), watch);
        let jobs: &mut dyn Iterator<Item = _> = &mut jobs;
        let tally = self.start(&encoder, meter, None, None).rows(jobs, |job, batch, cancel| {
            Copier::new(changes, &encoder, cancel).write(&job, batch, &counts)
        })?;
        Ok(Converted {
            read: tally.records,
            written: counts.written.into_inner(),
            too_many_clues: counts.too_many_clues.into_inner(),
            faults: tally.faults,
            bytes: tally.bytes,
            ..Converted::default()
        })
    }
}

struct FirstPass<'a>(&'a Budget);

type Take<'a> = &'a mut dyn FnMut(&Keys, &Arc<str>, &Numbered) -> Result<()>;

impl FirstPass<'_> {
    /// Makes keys on the workers, and takes them in order. Returns the lines passed over.
    fn read(
        &self,
        inputs: Inputs<'_>,
        keys: &(dyn Fn(&Numbered) -> Keys + Sync),
        take: Take<'_>,
    ) -> Result<u64> {
        let (workers, size) = (&self.0.workers, self.0.batch_size);
        let inputs = inputs.map(|input| {
            let mut input = input?;
            input.options.largest_block = self.0.memory / 8;
            Ok(input)
        });
        let meter = workers.meter(None);
        let mut jobs = Jobs::new(inputs, size, &meter, workers);
        let named = std::iter::from_fn(|| Some(jobs.next()?.map(|job| (jobs.file.clone(), job))));
        workers.pipeline(|pipeline| {
            let keyed = |(file, job), _: &Cancel| Ok((keys(&job), file, job));
            pipeline.map(named, keyed).try_for_each(|keyed| {
                let (keys, file, job) = keyed?;
                take(&keys, &file, &job).map(|()| meter.advance(job.1.len() as u64))
            })
        })?;
        Ok(jobs.passed_over())
    }
}
