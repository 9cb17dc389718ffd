//! Putting the records of a conversion in order: by split, and within each by the sort key.

use std::str::FromStr;
use std::sync::Arc;

use strum::{Display, VariantArray};

use super::jobs::KeptRecords;
use super::spool::{self, FileNames};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::base::sort::Sorter;
use crate::base::spill::read_array;
use crate::board::{Purpose, Size, count_clues};
use crate::classic::rate::Se;
use crate::tasks::facts::Facts;

/// A record's key has its split above this many bits.
const SORT_BITS: u32 = 48;

/// The key of a puzzle that has no grade or SE. It is above all that have.
const UNGRADED: u64 = 256;

/// What [`Conversion::sort`](crate::Conversion::sort) puts in ascending order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Display, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum SortKey {
    /// The number of clues.
    Clues,
    /// The [grade](crate::Grade::rating).
    Rating,
    /// The [SE](crate::Rated::se).
    Se,
    /// A draw from the seed and the record's place in the input.
    Random,
}

impl FromStr for SortKey {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::base::names::find(text)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Order {
    /// With its seed.
    pub sort: Option<(SortKey, u64)>,
    /// The least draw of each split after the first, and the seed.
    pub splits: Option<(Vec<u64>, u64)>,
}

impl Order {
    pub fn is_kept(&self) -> bool {
        self.sort.is_none() && self.splits.is_none()
    }

    pub fn needs_grade(&self) -> bool {
        matches!(self.sort, Some((SortKey::Rating, _)))
    }

    pub fn needs_se(&self) -> bool {
        matches!(self.sort, Some((SortKey::Se, _)))
    }

    /// It is `None` if the order is kept. The draws are frozen.
    #[inline]
    pub fn key(&self, facts: &mut Facts<'_, '_>, index: u64) -> Result<Option<u64>> {
        if self.is_kept() {
            return Ok(None);
        }
        let within_split = match self.sort {
            None => 0,
            Some((SortKey::Clues, _)) => count_clues(facts.record.puzzle) as u64,
            Some((SortKey::Rating, _)) => {
                facts.grade()?.map_or(UNGRADED, |grade| grade.rating().into())
            }
            Some((SortKey::Se, _)) => {
                facts.rated(Se::MAX)?.map_or(UNGRADED, |rated| rated.se().tenths().into())
            }
            Some((SortKey::Random, seed)) => {
                Purpose::Order.key(seed).child(index).word() >> (u64::BITS - SORT_BITS)
            }
        };
        let Some((starts, seed)) = &self.splits else { return Ok(Some(within_split)) };
        let draw = facts.draw_for_class(Purpose::Splits.key(*seed))?;
        let split = starts.partition_point(|&start| start <= draw) as u64;
        Ok(Some(split << SORT_BITS | within_split))
    }
}

/// Records that wait for their turn.
pub struct Ordered {
    sorter: Sorter,
    size: Size,
    files: FileNames,
    /// How many records each split has left. Without splits, all are in the first.
    pub counts: Vec<u64>,
}

impl Ordered {
    pub fn new(size: Size, memory: u64) -> Self {
        let sorter = Sorter::new(width_of_row(size), memory);
        Self { sorter, size, files: FileNames::default(), counts: vec![] }
    }

    pub fn add(&mut self, group: &KeptRecords) -> Result<()> {
        let mut row = vec![];
        for (at, (record, &key)) in group.records.iter().zip(&group.keys).enumerate() {
            let split = (key >> SORT_BITS) as usize;
            self.counts.resize(self.counts.len().max(split + 1), 0);
            self.counts[split] += 1;
            row.clear();
            row.extend(group.indices[at].to_le_bytes());
            row.extend(self.files.number_of(group.file_of(at)).to_le_bytes());
            spool::store(record, &mut row);
            row.resize(width_of_row(self.size), 0);
            self.sorter.add(key, &row)?;
        }
        Ok(())
    }

    /// The records of a split, in groups of up to `length`. Splits must be taken in order.
    pub fn groups_of(
        &mut self,
        split: usize,
        length: usize,
        cancel: Cancel,
    ) -> impl Iterator<Item = Result<KeptRecords>> {
        let length = self.size.scale_count(length) as u64;
        std::iter::from_fn(move || {
            let left = self.counts.get_mut(split).filter(|left| **left > 0)?;
            let count = length.min(*left);
            *left -= count;
            Some(self.take(count, &cancel))
        })
    }

    fn take(&mut self, count: u64, cancel: &Cancel) -> Result<KeptRecords> {
        let mut group = KeptRecords { rows: count, ..KeptRecords::default() };
        for _ in 0..count {
            let (_, mut row) = self.sorter.take(cancel)?.expect("the records have been counted");
            group.indices.push(u64::from_le_bytes(read_array(&mut row)?));
            group
                .files
                .push(Arc::clone(self.files.name_of(u32::from_le_bytes(read_array(&mut row)?))));
            group.records.push(spool::load(self.size, &mut row)?);
        }
        Ok(group)
    }
}

/// The index, the input's number, and room for a puzzle and its solution.
fn width_of_row(size: Size) -> usize {
    size_of::<u64>() + size_of::<u32>() + 2 * spool::width_of_board(size)
}
