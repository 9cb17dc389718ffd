//! The jobs that write a conversion. With few copies of each record, a job has many records. With many
//! copies, one record spans several jobs.

use std::ops::Range;
use std::sync::Arc;

use super::group::RecordGroup;
use crate::base::error::Result;
use crate::board::BoardRef;
use crate::files::read::Record;

pub struct CopyJob {
    pub group: Arc<RecordGroup>,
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
    groups: impl Iterator<Item = Result<RecordGroup>>,
    copies_each: u64,
    size: usize,
    mut is_fuller: impl FnMut(Record<BoardRef<'_>>) -> bool,
) -> impl Iterator<Item = Result<CopyJob>> {
    let records_per_job = (size as u64 / copies_each).max(1) as usize;
    let mut groups = groups.fuse();
    let mut group = Arc::<RecordGroup>::default();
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
