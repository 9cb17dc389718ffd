//! Running a conversion: its steps, one after another.

use std::cell::RefCell;
use std::io::Write;

use super::contents::Contents;
use super::copies::{Copier, Counts, NUMBERS};
use super::jobs::{KeptRecords, cut_into_jobs};
use super::order::Ordered;
use super::select::Selection;
use super::sift::{Sifted, Sifting};
use super::{Changes, Conversion, Converted, Dedupe};
use crate::base::error::{Error, ReadError, Result};
use crate::base::pipeline::{Cancel, Meter, Workers};
use crate::files::encode::{Encoder, Field, Format, Layout, Note, NoteKind, Speciality};
use crate::files::write::{OnNote, Writer};
use crate::tasks::inputs::{InputJobs, Inputs};
use crate::tasks::job_size;
use crate::tasks::repeats::Budget;

pub type GroupStream<'a, Group = KeptRecords> = &'a mut dyn Iterator<Item = Result<Group>>;

/// What the first record of the inputs settles.
pub struct Start {
    pub encoder: Encoder,
    contents: Contents,
    /// True if each record is written as it is, under the name `solution`.
    pub expects_grids: bool,
}

impl Start {
    /// A size that the file of this many records cannot be below, if they are augmented.
    pub fn least_size(&self, records: u64, changes: &Changes) -> u128 {
        let rows = u128::from(records) * u128::from(changes.copies());
        changes.augment.map_or(0, |_| self.encoder.least_size_of_copies(rows))
    }
}

/// A conversion may show the families that its inputs give.
fn encoder_for(layout: Layout) -> Result<Encoder> {
    Encoder::of_file_or_folder(layout, Some(Speciality::Hardest))
}

/// A conversion that is under way.
pub struct Converter<'a> {
    pub sifting: Sifting,
    pub changes: Changes,
    keeps_going: bool,
    layout: Layout,
    budget: Budget,
    watch: RefCell<OnNote<'a>>,
    pub done: RefCell<Converted>,
    /// The columns of whole numbers that some row has left empty.
    pub empty_numbers: RefCell<Vec<Field>>,
}

impl<'a> Converter<'a> {
    /// Refuses an impossible layout before any input is read.
    pub fn new(
        conversion: &Conversion<'_>,
        layout: &Layout,
        workers: &Workers,
        watch: OnNote<'a>,
    ) -> Result<Self> {
        encoder_for(Contents::Puzzle.complete(&layout.at_likely_size()))?;
        let mut sifting = conversion.sifting.clone();
        sifting.excludes = conversion.excluded.is_some();
        sifting.order.is_canonical = conversion.changes.is_canonical;
        // Equivalent puzzles have the same canonical form, and so would be exact duplicates.
        if sifting.dedupe == Some(Dedupe::Exact) && conversion.changes.is_canonical {
            sifting.dedupe = Some(Dedupe::Symmetry);
        }
        Ok(Self {
            sifting,
            changes: conversion.changes.clone(),
            keeps_going: conversion.keeps_going,
            layout: layout.clone(),
            budget: Budget::new(conversion.memory, workers),
            watch: watch.into(),
            done: RefCell::default(),
            empty_numbers: RefCell::default(),
        })
    }

    /// The records that stay, ready to be taken in their order. `watch` sees each group of them first.
    pub fn put_in_order(
        &self,
        inputs: Inputs<'_>,
        excluded: Option<Inputs<'_>>,
        watch: &mut dyn FnMut(&KeptRecords) -> Result<()>,
    ) -> Result<(Start, Ordered)> {
        let mut ordered = None;
        let start = self.keep(inputs, excluded, &mut |start, groups, meter| {
            let ordered =
                ordered.insert(Ordered::new(start.encoder.layout().size, self.memory_of_step()));
            for group in groups {
                let group = group?;
                watch(&group)?;
                ordered.add(&group)?;
                meter.advance(group.rows);
            }
            Ok(())
        })?;
        Ok((start, ordered.expect("the records have been handed over")))
    }

    pub fn meter_for(&self, ordered: &Ordered) -> Meter {
        self.budget.workers.meter(Some(ordered.counts.iter().sum::<u64>().into()))
    }

    pub fn groups_of<'o>(
        &self,
        ordered: &'o mut Ordered,
        split: usize,
    ) -> impl Iterator<Item = Result<KeptRecords>> + use<'o> {
        ordered.groups_of(split, self.budget.job_size, self.budget.workers.cancel_signal())
    }

    /// Writes one file, with the copies of these records.
    pub fn write<W: Write>(
        &self,
        writer: Writer<'_, W>,
        start: &Start,
        groups: GroupStream<'_>,
        meter: &Meter,
    ) -> Result<()> {
        let Start { encoder, contents, .. } = start;
        let changes = &self.changes;
        let is_fuller = contents.watch_for_fuller(self.layout.clone());
        let size = encoder.layout().size.scale_count(self.copies_per_job());
        let jobs: &mut dyn Iterator<Item = _> =
            &mut cut_into_jobs(groups, changes.copies(), size, is_fuller);
        let counts = Counts::default();
        let workers = self.budget.writers(encoder.layout());
        let writer =
            writer.with_workers(&workers).watch_notes(|note| self.watch.borrow_mut()(note));
        let tally = writer.write_rows(encoder, meter, jobs, |job, chunk, cancel| {
            Copier::new(changes, start, cancel).write(&job, chunk, &counts)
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

    /// Hands `take` the records that stay, in the order of the inputs. It must advance the meter.
    pub fn keep(
        &self,
        inputs: Inputs<'_>,
        excluded: Option<Inputs<'_>>,
        take: &mut dyn FnMut(&Start, GroupStream<'_>, &Meter) -> Result<()>,
    ) -> Result<Start> {
        let workers = &self.budget.workers;
        let meter = workers.meter(None);
        let mut jobs = self.jobs_of(inputs, &self.sifting, &meter);
        let size = jobs.size()?.unwrap_or(self.layout.at_likely_size().size);
        let contents = jobs.first_record().map_or(Contents::Puzzle, Contents::of);
        self.sifting.check_size(size)?;
        self.changes.check_size(size)?;
        let mut layout = contents.complete(&self.layout.at_size(size));
        let has_family =
            size.is_classic() && jobs.first_record().is_some_and(|it| it.family.is_some());
        if has_family && self.layout.columns.is_empty() && layout.format.is_table() {
            // A later conversion into splits needs it.
            layout.columns.push(Field::Family.into());
        }
        self.done.borrow_mut().has_families = layout.shows(Field::Family);
        self.check_memory(&layout)?;
        let expects_grids = contents == Contents::Grid
            && layout.format.is_table()
            && self.layout.columns.is_empty();
        let start = Start { encoder: encoder_for(layout)?, contents, expects_grids };

        let mut groups = jobs.by_ref().map(|job| Ok(self.count_read(job?.into(), true)));
        if self.sifting.has_comparisons() {
            let mut selection = Selection::new(self.memory_of_step(), workers);
            excluded.map_or(Ok(()), |excluded| self.add_excluded(excluded, &mut selection))?;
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
            take(
                &start,
                &mut selection.finish(workers, &self.done)?,
                &workers.meter(Some(stored)),
            )?;
        } else if self.sifting.has_filters() || !self.sifting.order.is_kept() {
            self.sift(&self.sifting, &mut groups, &mut |all| {
                take(&start, &mut all.map(|sifted| Ok(sifted?.group)), &meter)
            })?;
        } else {
            take(&start, &mut groups, &meter)?;
        }
        self.done.borrow_mut().passed_over = jobs.passed_over();
        Ok(start)
    }

    /// Refuses a bound that writing this layout could not keep.
    fn check_memory(&self, layout: &Layout) -> Result<()> {
        let what = match layout.format {
            _ if self.budget.memory >= Conversion::PARQUET_MEMORY => return Ok(()),
            Format::Parquet => "Parquet",
            _ if layout.shows_thoughts() && layout.is_compressed() => "compressed completions",
            _ => return Ok(()),
        };
        let least = Conversion::PARQUET_MEMORY >> 20;
        Err(Error::Impossible(format!("writing {what} needs a --memory of {least}M or more")))
    }

    fn add_excluded(&self, excluded: Inputs<'_>, selection: &mut Selection) -> Result<()> {
        let sifting = Sifting {
            excludes: true,
            exclude_by: self.sifting.exclude_by,
            is_of_excluded: true,
            ..Sifting::default()
        };
        let meter = self.budget.workers.meter(None);
        let jobs = self.jobs_of(excluded, &sifting, &meter);
        self.sift(
            &sifting,
            &mut jobs.map(|job| Ok(self.count_read(job?.into(), false))),
            &mut |all| {
                for sifted in all {
                    let sifted = sifted?;
                    meter.advance(sifted.group.rows);
                    selection.add_entries(&sifted)?;
                }
                Ok(())
            },
        )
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
        let keeps_going = self.keeps_going;
        let must_wait = sifting.has_comparisons() || !sifting.order.is_kept();
        let largest_block = must_wait.then_some(self.budget.memory / 8);
        let inputs = inputs.map(move |input| {
            let mut input = input?.keep_going(keeps_going);
            input.options.largest_block = largest_block.unwrap_or(input.options.largest_block);
            Ok(input)
        });
        let size = if must_wait { usize::MAX } else { self.copies_per_job() };
        InputJobs::new(
            inputs,
            size.min(sifting.job_size()).min(self.budget.job_size),
            meter,
            &self.budget.workers,
        )
    }

    /// Counts a group's records if it `is_input`, and reports its unreadable rows in any case.
    fn count_read(&self, mut group: KeptRecords, is_input: bool) -> KeptRecords {
        self.done.borrow_mut().read += if is_input { group.indices.len() as u64 } else { 0 };
        for (_, ReadError { file, line, cause, .. }) in group.records.unreadable.drain(..) {
            let line = line.unwrap_or(0);
            let text = format!("{file}:{line}: unreadable: {cause}");
            self.done.borrow_mut().unreadable += 1;
            self.watch.borrow_mut()(&Note { kind: NoteKind::Unreadable, line, text });
        }
        group
    }

    /// For selecting, and for putting in order. The second holds its memory while the file is written,
    /// and the allocator may not have given back that of the first.
    pub fn memory_of_step(&self) -> u64 {
        match (self.sifting.order.is_kept(), self.layout.is_compressed()) {
            (true, _) => self.budget.spare,
            (false, false) => self.budget.spare / 3,
            (false, true) => self.budget.spare / 12,
        }
    }

    fn copies_per_job(&self) -> usize {
        let layout = Contents::Puzzle.complete(&self.layout);
        if layout.needs_uniqueness() {
            job_size::for_rows(&layout)
        } else if self.changes.is_canonical {
            job_size::MINLEX_FORMS
        } else {
            job_size::COPIES
        }
    }
}
