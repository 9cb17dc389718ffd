//! The jobs of a conversion. With few copies of each record, a job has many records. With many
//! copies, one record spans several jobs.

use std::ops::Range;
use std::sync::Arc;

use crate::base::error::Result;
use crate::files::read::{Record, Records};
use crate::tasks::inputs::InputJob;

/// A group of records from one input. Their indices have gaps where others were dropped.
#[derive(Default)]
pub struct KeptRecords {
    pub file: Arc<str>,
    pub records: Records,
    pub indices: Vec<u64>,
}

impl From<InputJob> for KeptRecords {
    fn from(InputJob { file, first, records }: InputJob) -> Self {
        Self { file, indices: (first..).take(records.len()).collect(), records }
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
    /// How many records of the input this job finishes, counting dropped ones.
    pub finished: u64,
    /// The line of a record that holds more than the columns show.
    pub fuller_line: Option<u64>,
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
    // Totals of all jobs so far.
    let (mut kept, mut finished) = (0, 0);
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
        let fuller =
            records.clone().map(|at| group.records.get(at)).find(|&record| is_fuller(record));
        let mut job = CopyJob {
            group: group.clone(),
            records: records.clone(),
            copies: copies.clone(),
            kept_before: kept,
            finished: 0,
            fuller_line: fuller.map(|record| record.line),
        };
        match group.indices[records.clone()].last() {
            Some(last_index) if copies.end == copies_each => {
                next_record = records.end;
                next_copy = 0;
                kept += records.len() as u64;
                job.finished = last_index + 1 - finished;
                finished = last_index + 1;
            }
            Some(_) => next_copy = copies.end,
            None => {}
        }
        Some(Ok(job))
    })
}
