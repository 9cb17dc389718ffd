//! Dropping duplicates and excluded records, in bounded memory and without changing the order.
//!
//! The first pass stores the records, and hands their entries to [`Duplicates`], which yields the
//! indices to drop. The second pass reads the records back, and skips those.

use std::cell::RefCell;
use std::io;
use std::sync::{Mutex, PoisonError};

use super::Converted;
use super::jobs::KeptRecords;
use super::sift::{EXCLUDED, Sifted};
use super::spool::{Sieve, StoredNumbers, StoredRecords};
use crate::base::error::Result;
use crate::base::pipeline::Workers;
use crate::tasks::repeats::{Duplicates, Repeat};

/// The first pass. The entries of excluded inputs must be added before the others.
pub struct Selection {
    for_dedupe: Duplicates,
    for_exclusion: Duplicates,
    records: StoredRecords,
    /// Past the last index.
    end: u64,
    /// An eighth of its memory.
    eighth: u64,
}

impl Selection {
    /// Of the memory, each search for repeats gets three eighths, the records one, and the indices to
    /// drop one. The sieves come last, and take over what the searches leave.
    pub fn new(memory: u64, workers: &Workers) -> Self {
        let eighth = memory / 8;
        let finder = || Duplicates::new(3 * eighth, workers.threads());
        Self {
            for_dedupe: finder(),
            for_exclusion: finder(),
            records: StoredRecords::new(eighth),
            end: 0,
            eighth,
        }
    }

    pub fn add_entries(&mut self, sifted: &Sifted) -> io::Result<()> {
        self.for_dedupe.extend(&sifted.for_dedupe)?;
        self.for_exclusion.extend(&sifted.for_exclusion)
    }

    pub fn store(&mut self, group: &KeptRecords) -> io::Result<()> {
        self.end = group.indices.last().map_or(self.end, |last| last + 1);
        self.records.add(group)
    }

    /// The second pass: the records that stay. The others are counted in `done` as the groups are read.
    pub fn finish<'a>(
        self,
        workers: &Workers,
        done: &'a RefCell<Converted>,
    ) -> Result<impl Iterator<Item = Result<KeptRecords>> + use<'a>> {
        let indices_of = |finder: Duplicates, is_dropped: fn(&Repeat) -> bool| -> Result<Sieve> {
            let indices = Mutex::new(StoredNumbers::new(self.eighth / 4));
            finder.find_all(workers, &|repeats| {
                let mut indices = indices.lock().unwrap_or_else(PoisonError::into_inner);
                let mut to_drop = repeats.iter().filter(|repeat| is_dropped(repeat));
                to_drop.try_for_each(|repeat| indices.add(repeat.place - 1))
            })?;
            let indices = indices.into_inner().unwrap_or_else(PoisonError::into_inner);
            Ok(indices.into_sieve(self.end, self.eighth)?)
        };
        let mut duplicates = indices_of(self.for_dedupe, |_| true)?;
        let mut excluded = indices_of(self.for_exclusion, |repeat| {
            repeat.original == EXCLUDED && repeat.place != EXCLUDED
        })?;
        Ok(self.records.into_groups()?.map(move |group| {
            let mut group = group?;
            let mut done = done.borrow_mut();
            let mut verdicts = Vec::with_capacity(group.indices.len());
            for &index in &group.indices {
                let is_excluded = excluded.contains(index)?;
                let is_duplicate = !is_excluded && duplicates.contains(index)?;
                done.excluded += u64::from(is_excluded);
                done.duplicates += u64::from(is_duplicate);
                verdicts.push(!is_excluded && !is_duplicate);
            }
            group.retain(&verdicts);
            Ok(group)
        }))
    }
}
