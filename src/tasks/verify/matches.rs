//! Repeats, counted and with the first few listed.

use std::sync::{Mutex, PoisonError};

use super::report::LISTED;
use crate::base::error::Result;
use crate::base::pipeline::Workers;
use crate::tasks::repeats::{Duplicates, Repeat};

#[derive(Default)]
pub struct Matches {
    pub count: u64,
    /// The places of the first few, each with the place of the record that it repeats.
    pub first: Vec<(u64, u64)>,
}

impl Matches {
    /// The duplicate records, and then the shared solutions.
    pub fn find(duplicates: Duplicates, workers: &Workers) -> Result<[Self; 2]> {
        let found = Mutex::new(<[Self; 2]>::default());
        let report = |repeats: &[Repeat]| {
            let mut found = found.lock().unwrap_or_else(PoisonError::into_inner);
            repeats.iter().for_each(|repeat| found[usize::from(repeat.is_of_solution)].add(repeat));
            Ok(())
        };
        duplicates.find_all(workers, &report)?;
        Ok(found.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn add(&mut self, &Repeat { place, original, .. }: &Repeat) {
        self.count += 1;
        let at = self.first.partition_point(|&listed| listed < (place, original));
        self.first.insert(at, (place, original));
        self.first.truncate(LISTED);
    }
}
