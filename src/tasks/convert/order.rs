//! Putting the records of a conversion in order: by split, and within each by the sort key.

use bytemuck::Zeroable;

use super::group::{RecordGroup, RecordKeys};
use super::spool;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::sort::Sorter;
use crate::board::Size;
use crate::files::read::Records;

/// Records that wait for their turn.
pub struct Ordered {
    sorter: Sorter,
    size: Size,
    /// How many records each split has left. Without splits, all are in the first.
    pub counts: Vec<u64>,
}

impl Ordered {
    pub fn new(size: Size, memory: u64) -> Self {
        Self { sorter: Sorter::new(spool::shortest(size), memory), size, counts: vec![] }
    }

    pub fn add(&mut self, group: &RecordGroup) -> Result<()> {
        let mut row = vec![];
        for at in 0..group.records.len() {
            // Without keys, the records keep their order.
            let keys = group.keys.get(at).copied().unwrap_or_else(RecordKeys::zeroed);
            self.counts.resize(self.counts.len().max(keys.split() + 1), 0);
            self.counts[keys.split()] += 1;
            row.clear();
            spool::store(group, at, self.size, &mut row);
            self.sorter.add(keys.order, &row)?;
        }
        Ok(())
    }

    /// The records of a split, in groups of up to `length`. Splits must be taken in order.
    pub fn groups_of(
        &mut self,
        split: usize,
        length: usize,
        cancel: Cancel,
    ) -> impl Iterator<Item = Result<RecordGroup>> {
        let length = self.size.scale_count(length) as u64;
        std::iter::from_fn(move || {
            let left = self.counts.get_mut(split).filter(|left| **left > 0)?;
            let count = length.min(*left);
            *left -= count;
            Some(self.take(count as usize, &cancel))
        })
    }

    fn take(&mut self, count: usize, cancel: &Cancel) -> Result<RecordGroup> {
        // The rows lie anywhere in memory. In a loop this short, the waits for them overlap.
        let mut rows = Vec::with_capacity(count * spool::shortest(self.size));
        for _ in 0..count {
            rows.extend(self.sorter.take(cancel)?.expect("the records have been counted").1);
        }
        let mut group = RecordGroup {
            records: Records::with_capacity(self.size, count),
            ..RecordGroup::default()
        };
        spool::load(&rows, self.size, &mut group);
        Ok(group)
    }
}
