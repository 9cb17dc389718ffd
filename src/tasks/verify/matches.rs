//! Repeats, counted and with the first few listed.

use std::sync::{Mutex, PoisonError};

use super::report::LISTED;
use crate::base::error::Result;
use crate::base::pipeline::Workers;
use crate::tasks::repeats::{Duplicates, Repeat};

/// The sort of a solution's second entry, which is compared with other puzzles' solutions but not with grids.
pub const AMONG_PUZZLES: u8 = 1;

#[derive(Default)]
pub struct Matches {
    pub count: u64,
    /// The places of the first few, each with the place of the record that it repeats.
    pub first: Vec<(u64, u64)>,
}

impl Matches {
    /// The duplicate records, the shared solutions, and the leaks among those. `set_of` gives the input or
    /// split that a place is in.
    pub fn find(
        duplicates: Duplicates,
        set_of: impl Fn(u64) -> usize + Sync,
        workers: &Workers,
    ) -> Result<[Self; 3]> {
        let found = Mutex::new(<[Self; 3]>::default());
        let report = |repeats: &[Repeat]| {
            let [duplicates, shared, leaks] =
                &mut *found.lock().unwrap_or_else(PoisonError::into_inner);
            for repeat in repeats {
                match repeat {
                    Repeat { sort: AMONG_PUZZLES, place, original, .. } => {
                        if set_of(*place) != set_of(*original) {
                            leaks.add(repeat);
                        }
                    }
                    Repeat { is_of_solution: true, .. } => shared.add(repeat),
                    _ => duplicates.add(repeat),
                }
            }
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
