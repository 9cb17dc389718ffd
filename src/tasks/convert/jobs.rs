//! The jobs of a conversion. With few copies of each record, a job has many records. With many
//! copies, one record spans several jobs.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::base::error::Result;
use crate::files::read::{Record, Records};
use crate::tasks::inputs::InputJob;

/// A record's place in the output has its split above this many bits.
pub const SORT_BITS: u32 = 48;

/// What a record is put in order and compared by.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Keys {
    pub order: u64,
    /// The hashes of its solution and of its puzzle. Each is 0 if it is unknown or not needed.
    pub marks: [u64; 2],
}

impl Keys {
    pub fn split(&self) -> usize {
        (self.order >> SORT_BITS) as usize
    }
}

/// A group of records. Their indices have gaps where others were dropped or unreadable.
#[derive(Default)]
pub struct KeptRecords {
    /// The input of each, or one for all.
    pub files: Vec<Arc<str>>,
    /// That of its input, until the keys are made.
    pub split: usize,
    pub records: Records,
    pub indices: Vec<u64>,
    /// It is empty if the order is kept.
    pub keys: Vec<Keys>,
    /// How much progress it stands for, counting the rows that were dropped from it.
    pub rows: u64,
}

impl KeptRecords {
    pub fn file_of(&self, at: usize) -> &Arc<str> {
        self.files.get(at).unwrap_or(&self.files[0])
    }

    /// Keeps those whose verdict is true. They must all be from one input.
    pub fn retain(&mut self, verdicts: &[bool]) {
        let in_turn = || {
            let mut verdicts = verdicts.iter();
            move || verdicts.next() == Some(&true)
        };
        if verdicts.contains(&false) {
            self.records.retain(in_turn());
            let mut keeps = in_turn();
            self.indices.retain(|_| keeps());
            let mut keeps = in_turn();
            self.keys.retain(|_| keeps());
        }
    }
}

impl From<InputJob> for KeptRecords {
    fn from(InputJob { file, split, first, records }: InputJob) -> Self {
        let unreadable_before =
            |at| records.unreadable.partition_point(|(before, _)| *before <= at);
        let indices =
            (0..records.len()).map(|at| first + (at + unreadable_before(at)) as u64).collect();
        let rows = records.rows() as u64;
        Self { files: vec![file], split, rows, indices, keys: vec![], records }
    }
}

pub struct CopyJob {
    pub group: Arc<KeptRecords>,
    /// Which of the group's records to write.
    pub records: Range<usize>,
    /// Which copies of each.
    pub copies: Range<u64>,
    /// How many records were kept before these.
    pub kept_before: u64,
    /// How much progress this job makes.
    pub finished: u64,
    /// Which of the group's records holds more than the columns show.
    pub fuller: Option<usize>,
}

/// Jobs that each write about `size` copies. An empty group becomes an empty job.
pub fn cut_into_jobs(
    groups: impl Iterator<Item = Result<KeptRecords>>,
    copies_each: u64,
    size: usize,
    mut is_fuller: impl FnMut(Record<&[u8]>) -> bool,
) -> impl Iterator<Item = Result<CopyJob>> {
    let records_per_job = (size as u64 / copies_each).max(1) as usize;
    let mut groups = groups.fuse();
    let mut group = Arc::<KeptRecords>::default();
    // Where in the group the next job starts.
    let (mut next_record, mut next_copy) = (0, 0);
    let mut kept = 0;
    std::iter::from_fn(move || {
        if next_record == group.records.len() {
            group = match groups.next()? {
                Ok(next) => next.into(),
                Err(error) => return Some(Err(error)),
            };
            next_record = 0;
        }
        let records = next_record..group.records.len().min(next_record + records_per_job);
        let copies = next_copy..copies_each.min((size as u64).saturating_add(next_copy));
        let mut job = CopyJob {
            group: group.clone(),
            records: records.clone(),
            copies: copies.clone(),
            kept_before: kept,
            finished: 0,
            fuller: records.clone().find(|&at| is_fuller(group.records.get(at))),
        };
        next_copy = copies.end;
        if copies.end == copies_each || records.is_empty() {
            next_record = records.end;
            next_copy = 0;
            kept += records.len() as u64;
            let is_last = records.end == group.records.len();
            let dropped = if is_last { group.rows - records.end as u64 } else { 0 };
            job.finished = records.len() as u64 + dropped;
        }
        Some(Ok(job))
    })
}
