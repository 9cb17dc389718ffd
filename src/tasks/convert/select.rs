//! Dropping duplicates and excluded records, in bounded memory and without changing the order.
//!
//! The first pass stores the records, and gives their entries to [`Duplicates`], which finds the
//! indices to drop. The second pass reads the records back, and skips those indices.

use std::cell::RefCell;
use std::sync::{Mutex, PoisonError};
use std::{io, iter};

use super::conversion::Converted;
use super::group::{RecordGroup, RecordKeys};
use super::sift::{EXCLUDED, Sifted};
use super::spool;
use crate::base::error::Result;
use crate::base::pipeline::Workers;
use crate::base::sort::Sorter;
use crate::board::Size;
use crate::files::read::Records;
use crate::tasks::repeats::Duplicates;

/// The first pass. The entries of excluded inputs must be added before the others.
pub struct Selection {
    for_dedupe: Duplicates,
    for_exclusion: Duplicates,
    /// A row for each group: how many keys it has, the keys, and the records. The rows keep their order.
    groups: Sorter,
    /// Twice each index to drop, plus 1 if the record is a duplicate and not excluded.
    to_drop: Sorter,
    size: Size,
    /// A buffer for the row of a group.
    row: Vec<u8>,
}

impl Selection {
    /// Each search for repeats gets three eighths of the memory, and each sorter one.
    pub fn new(size: Size, memory: u64, workers: &Workers) -> Self {
        let [for_dedupe, for_exclusion] =
            [(); 2].map(|()| Duplicates::new(memory / 8 * 3, workers.threads()));
        let [groups, to_drop] =
            [spool::shortest(size), 0].map(|shortest| Sorter::new(shortest, memory / 8));
        Self { for_dedupe, for_exclusion, groups, to_drop, size, row: vec![] }
    }

    pub fn add_entries(&mut self, sifted: &Sifted) -> io::Result<()> {
        self.for_dedupe.extend(&sifted.for_dedupe)?;
        self.for_exclusion.extend(&sifted.for_exclusion)
    }

    pub fn store(&mut self, group: &RecordGroup) -> io::Result<()> {
        let row = &mut self.row;
        row.clear();
        row.extend(group.keys.len().to_le_bytes());
        row.extend(bytemuck::cast_slice::<_, u8>(&group.keys));
        (0..group.indices.len()).for_each(|at| spool::store(group, at, self.size, row));
        self.groups.add(0, row)
    }

    /// The second pass: the records that stay. The others are counted in `done` as the groups are read.
    pub fn finish<'a>(
        mut self,
        workers: &Workers,
        done: &'a RefCell<Converted>,
    ) -> Result<impl Iterator<Item = Result<RecordGroup>> + use<'a>> {
        let to_drop = Mutex::new(&mut self.to_drop);
        for (finder, is_dedupe) in [(self.for_dedupe, true), (self.for_exclusion, false)] {
            finder.find_all(workers, &|repeats| {
                let mut to_drop = to_drop.lock().unwrap_or_else(PoisonError::into_inner);
                let mut dropped = repeats
                    .iter()
                    .filter(|it| is_dedupe || (it.original == EXCLUDED && it.place != EXCLUDED));
                dropped.try_for_each(|repeat| {
                    to_drop.add(2 * (repeat.place - 1) + u64::from(is_dedupe), &[])
                })
            })?;
        }
        let cancel = workers.cancel_signal();
        let mut next_drop = self.to_drop.take(&cancel)?.map(|(key, _)| key);
        let mut next_group = move || {
            let Some((_, row)) = self.groups.take(&cancel)? else { return Ok(None) };
            let mut group = load_group(row, self.size);
            let mut done = done.borrow_mut();
            let mut verdicts = Vec::with_capacity(group.indices.len());
            for &index in &group.indices {
                let reason = next_drop.filter(|key| key / 2 == index).map(|key| key % 2);
                done.excluded += u64::from(reason == Some(0));
                done.duplicates += u64::from(reason == Some(1));
                verdicts.push(reason.is_none());
                while next_drop.is_some_and(|key| key / 2 == index) {
                    next_drop = self.to_drop.take(&cancel)?.map(|(key, _)| key);
                }
            }
            group.retain(&verdicts);
            Ok(Some(group))
        };
        Ok(iter::from_fn(move || next_group().transpose()))
    }
}

fn load_group(row: &[u8], size: Size) -> RecordGroup {
    let (count, rest) = row.split_at(size_of::<usize>());
    let (keys, records) =
        rest.split_at(bytemuck::pod_read_unaligned::<usize>(count) * size_of::<RecordKeys>());
    let keys = keys.chunks(size_of::<RecordKeys>()).map(bytemuck::pod_read_unaligned).collect();
    let most = records.len() / spool::shortest(size);
    let (room, indices) = (Records::with_capacity(size, most), Vec::with_capacity(most));
    let mut group = RecordGroup { keys, records: room, indices, ..RecordGroup::default() };
    spool::load(records, size, &mut group);
    group
}
