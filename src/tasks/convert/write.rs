//! Running a conversion: read the inputs, select records, and write their copies.

use std::io::Write;

use super::contents::Contents;
use super::copies::{Copier, Counts};
use super::jobs::{KeptRecords, cut_into_jobs};
use super::select::{Keys, Selection};
use super::{Changes, Conversion, Converted, Dedupe};
use crate::base::error::{ReadError, Result};
use crate::base::pipeline::{Cancel, Meter};
use crate::board::Size;
use crate::files::encode::Encoder;
use crate::files::read::Reader;
use crate::files::write::Writer;
use crate::tasks::inputs::{InputJob, InputJobs, Inputs};
use crate::tasks::job_size;
use crate::tasks::repeats::Budget;

impl<W: Write> Writer<'_, W> {
    /// Writes the records of some inputs, after a [`Conversion`].
    ///
    /// The usual columns are those of the first record: `solution` for a grid, or `puzzle`, with
    /// `solution` if one is given. A given solution is kept unchecked, and whatever else the
    /// columns need is worked out. `index` counts on through the inputs. Since there may be
    /// several, the text of each [note](Writer::watch_notes) starts with its file and line.
    pub fn write_converted(
        self,
        inputs: impl IntoIterator<Item = Result<Reader, ReadError>>,
        conversion: Conversion<'_>,
    ) -> Result<Converted> {
        // Refuse an impossible layout before any input is read.
        Encoder::new(Contents::Puzzle.complete(&self.layout.at_likely_size()))?;
        let inputs = Box::new(inputs.into_iter());
        if conversion.dedupe.is_none() && conversion.excluded.is_none() {
            self.convert_all(inputs, &conversion)
        } else {
            self.convert_selected(inputs, conversion)
        }
    }

    /// With nothing to drop, records stream straight through.
    fn convert_all(self, inputs: Inputs<'_>, conversion: &Conversion<'_>) -> Result<Converted> {
        let changes = &conversion.changes;
        let budget = Budget::new(conversion.memory, self.workers);
        let workers = budget.writers(&self.layout);
        let meter = self.workers.meter(None);
        let size = self.copies_per_job(changes).min(budget.job_size);
        let mut jobs = InputJobs::new(inputs, size, &meter, self.workers);
        let board_size = jobs.size()?;
        let groups = jobs.by_ref().map(|job| job.map(KeptRecords::from));
        let written =
            self.with_workers(&workers).write_groups(groups, board_size, None, changes, &meter)?;
        Ok(Converted { passed_over: jobs.passed_over(), ..written })
    }

    /// Takes two passes. The first stores the records and finds those to drop.
    fn convert_selected(self, inputs: Inputs<'_>, conversion: Conversion<'_>) -> Result<Converted> {
        let Conversion { dedupe, excluded, memory, changes } = conversion;
        let budget = Budget::new(memory, self.workers);
        let mut selection = Selection::new(&budget);
        let has_exclusions = excluded.is_some();
        if let Some(excluded) = excluded {
            read_keys(excluded, &budget, &|job, _| Keys::of_excluded(job), &mut |keys, _| {
                Ok(selection.add_keys(keys)?)
            })?;
        }

        // Equivalent puzzles have the same canonical form, and so would be exact duplicates.
        let is_up_to_symmetry = dedupe == Some(Dedupe::Exact) && changes.is_canonical;
        let dedupe = if is_up_to_symmetry { Some(Dedupe::Symmetry) } else { dedupe };
        let keys_of =
            |job: &InputJob, cancel: &Cancel| Keys::new(job, dedupe, has_exclusions, cancel);
        let mut first_contents = None;
        let mut board_size = None;
        let mut read = 0;
        let passed_over = read_keys(inputs, &budget, &keys_of, &mut |keys, job| {
            if let (None, Some(size)) = (board_size, job.records.size()) {
                // Refuse now, and not after the first pass.
                self.encoder_at(size, Contents::Puzzle, &changes)?;
                board_size = Some(size);
                first_contents = Some(Contents::of(job.records.get(0)));
            }
            read += job.records.len() as u64;
            selection.add_keys(keys)?;
            Ok(selection.store(job)?)
        })?;

        let workers = budget.writers(&self.layout);
        let meter = self.workers.meter(None);
        let writer = self.with_workers(&workers);
        let size = writer.copies_per_job(&changes).min(budget.job_size);
        let mut dropped = Converted::default();
        let groups = selection.finish(size, &budget.workers, &mut dropped)?;
        meter.expect(read);
        let written = writer.write_groups(groups, board_size, first_contents, &changes, &meter)?;
        let Converted { duplicates, excluded, .. } = dropped;
        Ok(Converted { read, duplicates, excluded, passed_over, ..written })
    }

    fn encoder_at(&self, size: Size, contents: Contents, changes: &Changes) -> Result<Encoder> {
        changes.check_size(size)?;
        Encoder::new(contents.complete(&self.layout.at_size(size)))
    }

    fn copies_per_job(&self, changes: &Changes) -> usize {
        let layout = Contents::Puzzle.complete(&self.layout);
        if layout.needs_uniqueness() {
            job_size::for_rows(&layout)
        } else if changes.is_canonical {
            job_size::MINLEX_FORMS
        } else {
            job_size::COPIES
        }
    }

    /// The input's first record sets the usual columns. If that record may have been dropped, the
    /// caller gives its contents.
    fn write_groups(
        self,
        groups: impl Iterator<Item = Result<KeptRecords>>,
        board_size: Option<Size>,
        first_contents: Option<Contents>,
        changes: &Changes,
        meter: &Meter,
    ) -> Result<Converted> {
        let mut groups = groups.peekable();
        let first = groups.peek().and_then(|group| group.as_ref().ok()?.records.iter().next());
        let contents = first_contents.or(first.map(Contents::of)).unwrap_or(Contents::Puzzle);
        let board_size = board_size.unwrap_or(self.layout.at_likely_size().size);
        let encoder = self.encoder_at(board_size, contents, changes)?;
        let is_fuller = contents.watch_for_fuller(self.layout.clone());
        let size = board_size.scale_count(self.copies_per_job(changes));
        let jobs: &mut dyn Iterator<Item = _> =
            &mut cut_into_jobs(groups, changes.copies(), size, is_fuller);
        let counts = Counts::default();
        let tally = self.write_rows(&encoder, meter, jobs, |job, chunk, cancel| {
            Copier::new(changes, &encoder, cancel).write(&job, chunk, &counts)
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

/// Makes the keys of each job on the workers, and hands them to `take` in order. Returns the
/// number of lines that were passed over.
fn read_keys(
    inputs: Inputs<'_>,
    budget: &Budget,
    keys_of: &(dyn Fn(&InputJob, &Cancel) -> Result<Keys> + Sync),
    take: &mut dyn FnMut(&Keys, &InputJob) -> Result<()>,
) -> Result<u64> {
    let inputs = inputs.map(|input| {
        let mut input = input?;
        input.options.largest_block = budget.memory / 8;
        Ok(input)
    });
    let meter = budget.workers.meter(None);
    let mut jobs = InputJobs::new(inputs, budget.job_size, &meter, &budget.workers);
    budget.workers.pipeline(|pipeline| {
        for keyed in
            pipeline.map(&mut jobs, |job, cancel: &Cancel| Ok((keys_of(&job, cancel)?, job)))
        {
            let (keys, job) = keyed?;
            take(&keys, &job)?;
            meter.advance(job.records.len() as u64);
        }
        Ok(())
    })?;
    Ok(jobs.passed_over())
}
