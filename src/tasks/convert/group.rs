//! The groups of records that pass from one step of a conversion to the next.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bytemuck::{Pod, Zeroable};

use crate::files::read::Records;
use crate::tasks::inputs::InputJob;

/// A record's place in the output has its split above this many bits.
pub const SORT_BITS: u32 = 48;

/// What a record is put in order and compared by.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct RecordKeys {
    pub order: u64,
    /// The hashes of its solution and of its puzzle. Each is 0 if it is unknown or not needed.
    pub marks: [u64; 2],
}

impl RecordKeys {
    pub fn split(&self) -> usize {
        (self.order >> SORT_BITS) as usize
    }
}

/// A group of records. Their indices have gaps where others were dropped or unreadable.
#[derive(Default)]
pub struct RecordGroup {
    /// The split of the input that the records are from. Once there are keys, those give the splits.
    pub split: usize,
    pub records: Records,
    pub indices: Vec<u64>,
    /// The keys of each record, unless the order is kept.
    pub keys: Vec<RecordKeys>,
    /// How many rows of the input the group stands for, including those that were dropped from it.
    pub rows: u64,
}

impl RecordGroup {
    /// Keeps the records whose verdict is true.
    pub fn retain(&mut self, verdicts: &[bool]) {
        let in_turn = || {
            let mut verdicts = verdicts.iter();
            move || verdicts.next() == Some(&true)
        };
        if verdicts.contains(&false) {
            self.records.retain(verdicts);
            let mut keeps = in_turn();
            self.indices.retain(|_| keeps());
            let mut keeps = in_turn();
            self.keys.retain(|_| keeps());
        }
    }
}

impl From<InputJob> for RecordGroup {
    fn from(InputJob { split, first, records, .. }: InputJob) -> Self {
        let indices = (0..records.len()).map(|at| first + records.row_of(at) as u64).collect();
        let rows = records.rows() as u64;
        Self { split, rows, indices, keys: vec![], records }
    }
}

/// The name of each input with the index of its first row, so that a stored record needs only its index.
#[derive(Default)]
pub struct InputNames(Mutex<Vec<(u64, Arc<str>)>>);

impl InputNames {
    /// Jobs must be added in their order.
    pub fn add(&self, job: &InputJob) {
        let mut names = self.lock();
        if names.last().is_none_or(|(_, last)| *last != job.file) {
            names.push((job.first, job.file.clone()));
        }
    }

    pub fn name_at(&self, index: u64) -> Arc<str> {
        let names = self.lock();
        names[names.partition_point(|&(first, _)| first <= index) - 1].1.clone()
    }

    fn lock(&self) -> MutexGuard<'_, Vec<(u64, Arc<str>)>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
