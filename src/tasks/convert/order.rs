//! Putting the records of a conversion in order: by split, and within each by the sort key.

use std::str::FromStr;

use bytemuck::{Pod, Zeroable};
use strum::{Display, VariantArray};

use super::deal::Deal;
use super::jobs::{KeptRecords, Keys, SORT_BITS};
use super::leaks::marks_of;
use super::spool::{self, FileNames};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::base::sort::Sorter;
use crate::board::{Purpose, Size, count_clues};
use crate::classic::rate::Se;
use crate::tasks::facts::Facts;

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
    pub splits: Option<SplitBy>,
    /// True if the records will be written in their canonical forms.
    pub is_canonical: bool,
    /// True if all records must wait even if their order stays, so that they can be counted.
    pub must_count: bool,
}

/// What decides a record's split.
#[derive(Clone, Debug)]
pub enum SplitBy {
    Deal(Deal),
    Input,
}

impl Order {
    /// Whether each record can be written as it comes.
    pub fn is_kept(&self) -> bool {
        self.sort.is_none() && self.splits.is_none() && !self.must_count
    }

    pub fn needs_grade(&self) -> bool {
        matches!(self.sort, Some((SortKey::Rating, _)))
    }

    pub fn needs_se(&self) -> bool {
        matches!(self.sort, Some((SortKey::Se, _)))
    }

    /// It is `None` if the order is kept. The draws are frozen.
    #[inline]
    pub fn keys(
        &self,
        facts: &mut Facts<'_, '_>,
        index: u64,
        input_split: usize,
    ) -> Result<Option<Keys>> {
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
        let split = match &self.splits {
            None => 0,
            Some(SplitBy::Input) => input_split,
            Some(SplitBy::Deal(deal)) => deal.split_of(facts)?,
        };
        let marks =
            if self.splits.is_some() { marks_of(facts, self.is_canonical)? } else { [0; 2] };
        Ok(Some(Keys { order: (split as u64) << SORT_BITS | within_split, marks }))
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
        let sorter = Sorter::new(size_of::<RowHead>() + spool::width_of_board(size), memory);
        Self { sorter, size, files: FileNames::default(), counts: vec![] }
    }

    /// Each board is a row of the sorter. All of a record's have one key, and so stay together.
    pub fn add(&mut self, group: &KeptRecords) -> Result<()> {
        let mut boards = vec![];
        let mut row = vec![];
        for (at, (record, keys)) in group.records.iter().zip(&group.keys).enumerate() {
            let split = keys.split();
            self.counts.resize(self.counts.len().max(split + 1), 0);
            self.counts[split] += 1;
            let file = self.files.number_of(group.file_of(at));
            boards.clear();
            spool::store(record, &mut boards);
            let boards = boards.chunks(spool::width_of_board(self.size));
            let head = RowHead { index: group.indices[at], file, boards: boards.len() as u32 };
            for board in boards {
                row.clear();
                row.extend(bytemuck::bytes_of(&head));
                row.extend(board);
                self.sorter.add(keys.order, &row)?;
            }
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
        // The rows lie anywhere in memory. In a loop this short, the waits for them overlap.
        let mut boards = vec![];
        let mut take_row = || -> Result<RowHead> {
            let (_, row) = self.sorter.take(cancel)?.expect("the records have been counted");
            let (head, board) = row.split_at(size_of::<RowHead>());
            boards.extend(board);
            Ok(bytemuck::pod_read_unaligned(head))
        };
        let mut files = vec![];
        for _ in 0..count {
            let RowHead { index, file, boards } = take_row()?;
            for _ in 1..boards {
                take_row()?;
            }
            group.indices.push(index);
            files.push(file);
        }
        let mut boards = &boards[..];
        for _ in 0..count {
            group.records.push(spool::load(self.size, &mut boards)?);
        }
        if files.iter().all(|&file| file == files[0]) {
            files.truncate(1);
        }
        group.files = files.into_iter().map(|file| self.files.name_of(file).clone()).collect();
        Ok(group)
    }
}

/// What stands before each board in the sorter.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct RowHead {
    index: u64,
    file: u32,
    /// How many the record has.
    boards: u32,
}
