//! Running a conversion: its steps, one after another.

use std::cell::RefCell;

use super::contents::{Contents, First, Outset};
use super::conversion::{Conversion, Converted};
use super::copies::{Changes, Copier, Counts, NUMBERS};
use super::group::{InputNames, RecordGroup};
use super::jobs::cut_into_jobs;
use super::order::Ordered;
use super::select::Selection;
use super::sift::{Sifted, Sifting};
use crate::base::error::{Error, ReadError, Result};
use crate::base::option_names::option;
use crate::base::pipeline::{Cancel, Meter, Workers};
use crate::board::{LONGEST_SIDE, Size};
use crate::files::encode::{Column, Encoder, Field, Format, Layout, Note, Speciality};
use crate::files::kept::{ColumnSurvey, Keeping};
use crate::files::read::{OtherColumns, Reader};
use crate::files::write::{OnNote, Writer};
use crate::tasks::engine::Engine;
use crate::tasks::facts::{Dedupe, Facts};
use crate::tasks::inputs::{InputJob, InputJobs, Inputs};
use crate::tasks::job_size;
use crate::tasks::repeats::Budget;

/// The least memory for writing Parquet, or compressed completions.
const PARQUET_MEMORY: u64 = 32 << 20;

pub type GroupStream<'a, Item = RecordGroup> = &'a mut dyn Iterator<Item = Result<Item>>;

/// The encoder of a conversion, which may show the families that its inputs give.
fn encoder_for(layout: Layout) -> Result<Encoder> {
    Encoder::of_file_or_folder(layout, Some(Speciality::Hardest))
}

/// How many records take the room of `usual` others, if each has kept this many bytes.
fn fewer_if_wide(usual: usize, kept_bytes: usize) -> usize {
    const BYTES_OF_A_RECORD: usize = 256;
    usual.div_ceil(1 + kept_bytes / BYTES_OF_A_RECORD)
}

/// Inputs whose first records have been read.
pub struct OpenInputs<'a> {
    jobs: InputJobs<'a>,
    meter: &'a Meter,
    pub first: First,
}

/// A conversion that is under way.
pub struct Converter<'a> {
    pub sifting: Sifting,
    pub inputs: InputNames,
    other_columns: OtherColumns,
    layout: Layout,
    keeping: Keeping,
    /// The columns of the first rows, or of all rows if no record is written before the last is read.
    survey: RefCell<ColumnSurvey>,
    budget: Budget,
    watch: RefCell<OnNote<'a>>,
    pub done: RefCell<Converted>,
    /// The columns of whole numbers that some row has left empty.
    pub empty_numbers: RefCell<Vec<Field>>,
}

impl<'a> Converter<'a> {
    /// Refuses an impossible layout before any input is read.
    pub fn new(
        steps: &Conversion,
        layout: &Layout,
        workers: &Workers,
        watch: OnNote<'a>,
    ) -> Result<Self> {
        steps.check(Size::new(LONGEST_SIDE)?)?;
        encoder_for(Contents::Puzzle.complete(&layout.provisional(steps.treatment())))?;
        let mut steps = steps.clone();
        // Equivalent puzzles have the same canonical form, and so would be exact duplicates.
        if steps.dedupe == Some(Dedupe::Exact) && steps.canonical {
            steps.dedupe = Some(Dedupe::Symmetry);
        }
        Ok(Self {
            budget: Budget::new(steps.memory, workers),
            keeping: layout.keeping(steps.treatment()),
            survey: layout.new_survey().into(),
            sifting: Sifting { steps, ..Sifting::default() },
            inputs: InputNames::default(),
            other_columns: OtherColumns::default(),
            layout: layout.clone(),
            watch: watch.into(),
            done: RefCell::default(),
            empty_numbers: RefCell::default(),
        })
    }

    /// Prepares the inputs to exclude, and notes whether there are any.
    pub fn exclude<'i>(
        &mut self,
        inputs: impl Iterator<Item = Result<Reader, ReadError>> + 'i,
    ) -> Inputs<'i> {
        // These are other files, which may name their columns in the usual way.
        let mut inputs = inputs.map(|input| input.map(Reader::with_optional_columns)).peekable();
        self.sifting.excludes = inputs.peek().is_some();
        Box::new(inputs)
    }

    /// The summary, once `layout` has been written.
    pub fn finish(&self, layout: &Layout) -> Converted {
        let done = self.done.take();
        // A column of ours is not left behind if it has been worked out again.
        let is_shown = |name: &String| {
            let is_ours = |it: &Column| it.name == *name && it.field() == name.parse().ok();
            layout.columns.iter().any(is_ours)
        };
        Converted {
            dropped: done.invalid
                + done.other_difficulty
                + done.other_se
                + done.duplicates
                + done.excluded,
            seed: self.sifting.steps.uses_seed().then_some(self.sifting.steps.seed),
            left_behind: self
                .other_columns
                .names()
                .iter()
                .filter(|name| !is_shown(name))
                .cloned()
                .collect(),
            ..done
        }
    }

    /// Starts to read the inputs. The meter is for the first pass over them.
    pub fn open<'i>(&mut self, inputs: Inputs<'i>, meter: &'i Meter) -> Result<OpenInputs<'i>> {
        let (other_columns, keeping) = (self.other_columns.clone(), self.keeping.clone());
        let watched = move |mut input: Reader| {
            input.options.other_columns = Some(other_columns.clone());
            input.options.keeps = keeping.clone();
            input
        };
        let inputs = Box::new(inputs.map(move |input| input.map(&watched)));
        let mut jobs = self.jobs_of(inputs, &self.sifting, meter);
        let size = jobs.size()?.unwrap_or(self.layout.at_likely_size().size);
        self.sifting.check_size(size)?;
        self.sifting.steps.check(size)?;
        let family_of = |record| Facts::new(&mut Engine::new(&Cancel::default()), record).family();
        let sample = jobs.sample(&self.layout, &self.keeping)?;
        let first = First {
            size,
            contents: jobs.first_record().map_or(Contents::Puzzle, Contents::of),
            has_family: jobs.first_record().and_then(family_of).is_some(),
            variants: jobs.variants(&self.layout, &sample),
        };

        let lacks_a_column = self.layout.lacks_a_column(&sample);
        let has_header = !sample.is_empty() && !self.layout.format.is_json();
        let is_unsettled =
            (lacks_a_column || has_header) && (sample.is_ragged || jobs.has_more_inputs());
        self.sifting.must_wait |= is_unsettled;
        let empty = self.survey.replace(sample);
        if !(is_unsettled && lacks_a_column) {
            // Most faults of the layout show already, and should not wait for all the work.
            self.outset(&first)?;
        }
        if self.sees_all_rows_first() {
            self.survey.replace(empty);
        }
        Ok(OpenInputs { jobs, meter, first })
    }

    pub fn new_meter(&self) -> Meter {
        self.budget.workers.meter(None)
    }

    fn sees_all_rows_first(&self) -> bool {
        self.sifting.has_comparisons() || !self.sifting.keeps_order()
    }

    /// The encoder for the columns that have been seen.
    pub fn outset(&self, first: &First) -> Result<Outset> {
        let survey = self.survey.borrow();
        let layout = first.complete(&self.layout, &survey, self.sifting.steps.treatment())?;
        self.check_memory(&layout)?;
        let expects_grids = first.contents == Contents::Grid
            && layout.format.is_table()
            && self.layout.columns.is_empty();
        Ok(Outset {
            encoder: encoder_for(layout)?,
            contents: first.contents,
            expects_grids,
            widest: survey.widest,
        })
    }

    /// The records that stay, ready to be taken in their order. `watch` sees each group of them first.
    pub fn put_in_order(
        &self,
        inputs: OpenInputs<'_>,
        excluded: Inputs<'_>,
        watch: &mut dyn FnMut(&RecordGroup) -> Result<()>,
    ) -> Result<(Outset, Ordered)> {
        let first = inputs.first.clone();
        let mut ordered = Ordered::new(first.size, self.memory_of_step());
        self.keep(inputs, excluded, &mut |groups, meter| {
            for group in groups {
                let group = group?;
                watch(&group)?;
                ordered.add(&group)?;
                meter.advance(group.rows);
            }
            Ok(())
        })?;
        Ok((self.outset(&first)?, ordered))
    }

    pub fn meter_for(&self, ordered: &Ordered) -> Meter {
        self.budget.workers.meter(Some(ordered.counts.iter().sum::<u64>().into()))
    }

    pub fn groups_of<'o>(
        &self,
        ordered: &'o mut Ordered,
        split: usize,
    ) -> impl Iterator<Item = Result<RecordGroup>> + use<'o> {
        let length = fewer_if_wide(self.budget.job_size, self.survey.borrow().widest);
        ordered.groups_of(split, length, self.budget.workers.cancel_signal())
    }

    /// Writes one file, with the copies of these records.
    pub fn write(
        &self,
        writer: Writer<'_>,
        outset: &Outset,
        changes: &Changes,
        groups: GroupStream<'_>,
        meter: &Meter,
    ) -> Result<()> {
        let Outset { encoder, contents, .. } = outset;
        let is_fuller = contents.watch_for_fuller(self.layout.clone());
        let size = encoder
            .layout()
            .size
            .scale_count(fewer_if_wide(self.copies_per_job(encoder.layout()), outset.widest));
        let jobs: &mut dyn Iterator<Item = _> =
            &mut cut_into_jobs(groups, changes.copies(), size, is_fuller);
        let (counts, inputs) = (Counts::default(), &self.inputs);
        let workers = self.budget.writers(encoder.layout());
        let mut writer = writer.watch_notes(|note| self.watch.borrow_mut()(note));
        writer.workers = &workers;
        let tally = writer.write_rows(encoder, meter, jobs, |job, chunk, cancel| {
            Copier::new(changes, outset, cancel).write(&job, inputs, chunk, &counts)
        })?;
        let mut done = self.done.borrow_mut();
        done.written += counts.written.into_inner();
        done.too_many_clues += counts.too_many_clues.into_inner();
        let lacked = NUMBERS.into_iter().zip(counts.lacks_number);
        self.empty_numbers
            .borrow_mut()
            .extend(lacked.filter_map(|(field, it)| it.into_inner().then_some(field)));
        done.faults += tally.faults;
        done.bytes += tally.bytes;
        Ok(())
    }

    /// Gives `take` the records that stay, in the order of the inputs. `take` must advance the meter.
    pub fn keep(
        &self,
        OpenInputs { mut jobs, meter, first }: OpenInputs<'_>,
        excluded: Inputs<'_>,
        take: &mut dyn FnMut(GroupStream<'_>, &Meter) -> Result<()>,
    ) -> Result<()> {
        let workers = &self.budget.workers;
        let mut groups = jobs.by_ref().map(|job| self.group_of(job?, true));
        if self.sifting.has_comparisons() {
            let mut selection = Selection::new(first.size, self.memory_of_step(), workers);
            self.add_excluded(excluded, &mut selection)?;
            let mut stored = 0;
            self.sift(&self.sifting, &mut groups, &mut |all| {
                for sifted in all {
                    let sifted = sifted?;
                    stored += sifted.group.indices.len() as u128;
                    meter.advance(sifted.group.rows);
                    selection.add_entries(&sifted)?;
                    selection.store(&sifted.group)?;
                }
                Ok(())
            })?;
            take(&mut selection.finish(workers, &self.done)?, &workers.meter(Some(stored)))?;
        } else if self.sifting.has_filters() || !self.sifting.keeps_order() {
            self.sift(&self.sifting, &mut groups, &mut |all| {
                take(&mut all.map(|sifted| Ok(sifted?.group)), meter)
            })?;
        } else {
            take(&mut groups, meter)?;
        }
        self.done.borrow_mut().passed_over = jobs.passed_over();
        Ok(())
    }

    /// Refuses a bound that writing this layout could not keep.
    fn check_memory(&self, layout: &Layout) -> Result<()> {
        let what = match layout.format {
            _ if self.budget.memory >= PARQUET_MEMORY => return Ok(()),
            Format::Parquet => "Parquet",
            _ if layout.has_long_texts() && layout.is_compressed() => "compressed steps or traces",
            _ => return Ok(()),
        };
        let least = PARQUET_MEMORY >> 20;
        Err(Error::Impossible(format!(
            "writing {what} needs a {} of {least}M or more",
            option("memory")
        )))
    }

    fn add_excluded(&self, excluded: Inputs<'_>, selection: &mut Selection) -> Result<()> {
        let steps =
            Conversion { exclude_by: self.sifting.steps.exclude_by, ..Conversion::default() };
        let sifting = Sifting { steps, excludes: true, is_of_excluded: true, ..Sifting::default() };
        let meter = self.budget.workers.meter(None);
        let jobs = self.jobs_of(excluded, &sifting, &meter);
        self.sift(&sifting, &mut jobs.map(|job| self.group_of(job?, false)), &mut |all| {
            for sifted in all {
                let sifted = sifted?;
                meter.advance(sifted.group.rows);
                selection.add_entries(&sifted)?;
            }
            Ok(())
        })
    }

    /// Sifts the groups on the workers, counts what is dropped, and lends `take` the results.
    fn sift(
        &self,
        sifting: &Sifting,
        groups: GroupStream<'_>,
        take: &mut dyn FnMut(GroupStream<'_, Sifted>) -> Result<()>,
    ) -> Result<()> {
        let count_dropped = |Sifted { dropped, .. }: &Sifted| {
            let mut done = self.done.borrow_mut();
            done.invalid += dropped.invalid;
            done.other_difficulty += dropped.other_difficulty;
            done.other_se += dropped.other_se;
        };
        self.budget.workers.pipeline(|pipeline| {
            let all = pipeline.map(groups, |group, cancel: &Cancel| sifting.sift(group, cancel));
            take(&mut all.map(|sifted| sifted.inspect(count_dropped)))
        })
    }

    fn jobs_of<'j>(
        &self,
        inputs: Inputs<'j>,
        sifting: &Sifting,
        meter: &'j Meter,
    ) -> InputJobs<'j> {
        let keeps_going = self.sifting.steps.keep_going;
        let must_wait = sifting.has_comparisons() || !sifting.keeps_order();
        let largest_block = must_wait.then_some(self.budget.memory / 8);
        let inputs = inputs.map(move |input| {
            let mut input = input?.keep_going(keeps_going);
            input.options.largest_block = largest_block.unwrap_or(input.options.largest_block);
            Ok(input)
        });
        let likely = Contents::Puzzle.complete(&self.layout);
        let size = if must_wait { usize::MAX } else { self.copies_per_job(&likely) };
        InputJobs::new(
            inputs,
            size.min(sifting.job_size()).min(self.budget.job_size),
            meter,
            &self.budget.workers,
        )
    }

    /// Reports the unreadable rows of a job. Unless it is from an excluded input, its records count as read.
    fn group_of(&self, job: InputJob, is_input: bool) -> Result<RecordGroup> {
        if is_input {
            job.records
                .variants()
                .try_for_each(|variant| self.sifting.steps.check_variant(variant))?;
            self.inputs.add(&job);
            self.done.borrow_mut().read += job.records.len() as u64;
        }
        if is_input && self.keeping != Keeping::Nothing && self.sees_all_rows_first() {
            let (mut survey, kept) = (self.survey.borrow_mut(), &job.records.kept);
            (0..job.records.len()).try_for_each(|at| survey.add(kept.get(at), &kept.header))?;
        }
        let mut group = RecordGroup::from(job);
        for (_, error) in group.records.unreadable.drain(..) {
            self.done.borrow_mut().unreadable += 1;
            self.watch.borrow_mut()(&Note::of_unreadable(&error));
        }
        Ok(group)
    }

    /// The memory for selecting, and again for putting in order. Ordering holds its memory while the file is
    /// written, and the allocator may not have given back what selecting used.
    pub fn memory_of_step(&self) -> u64 {
        match (self.sifting.keeps_order(), self.layout.is_compressed()) {
            (true, _) => self.budget.spare,
            (false, false) => self.budget.spare / 3,
            (false, true) => self.budget.spare / 12,
        }
    }

    fn copies_per_job(&self, layout: &Layout) -> usize {
        if layout.needs_uniqueness() {
            job_size::for_rows(layout)
        } else if self.sifting.steps.canonical {
            job_size::MINLEX_FORMS
        } else {
            job_size::COPIES
        }
    }
}
