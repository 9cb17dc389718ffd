//! The jobs of a conversion: some records, and which of their copies to write.

use std::ops::Range;
use std::sync::Arc;

use crate::base::error::Result;
use crate::files::read::Record;
use crate::tasks::convert::Group;

pub struct Job {
    pub group: Arc<Group>,
    pub records: Range<usize>,
    pub copies: Range<u64>,
    /// How many records were kept before these.
    pub kept: u64,
    /// How many records of the input this finishes, with those that were dropped.
    pub finished: u64,
    /// The line of a record that holds more than the columns show.
    pub fuller: Option<u64>,
}

/// Jobs that each write about `size` records. An empty group becomes an empty job.
pub fn cut_into_jobs(
    groups: impl Iterator<Item = Result<Group>>,
    copies: u64,
    size: usize,
    mut is_fuller: impl FnMut(&Record) -> bool,
) -> impl Iterator<Item = Result<Job>> {
    let (mut groups, mut group) = (groups.fuse(), Arc::<Group>::default());
    let records_each = (size as u64 / copies).max(1) as usize;
    let (mut next_record, mut next_copy, mut kept, mut finished) = (0, 0, 0, 0);
    std::iter::from_fn(move || {
        if next_record == group.records.len() {
            match groups.next()? {
                Ok(next) => (group, next_record) = (next.into(), 0),
                Err(error) => return Some(Err(error)),
            }
        }
        let records = next_record..group.records.len().min(next_record + records_each);
        let fuller =
            group.records[records.clone()].iter().find(|it| is_fuller(it)).map(|it| it.line);
        let end = copies.min((size as u64).saturating_add(next_copy));
        let mut job = Job {
            group: group.clone(),
            records,
            copies: next_copy..end,
            kept,
            finished: 0,
            fuller,
        };
        match group.indices[job.records.clone()].last() {
            Some(last) if end == copies => {
                (next_record, next_copy) = (job.records.end, 0);
                kept += job.records.len() as u64;
                (job.finished, finished) = (last + 1 - finished, last + 1);
            }
            Some(_) => next_copy = end,
            None => {}
        }
        Some(Ok(job))
    })
}
