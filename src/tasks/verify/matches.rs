//! Repeats, counted and with the first few listed.

use std::sync::{Mutex, PoisonError};

use super::report::LISTED;
use crate::base::error::Result;
use crate::base::pipeline::Workers;
use crate::tasks::repeats::{Duplicates, Repeat};

/// The sort of the entry of a puzzle that has one solution.
pub const SOLVED_PUZZLE: u8 = 1;

/// The sort of that solution's second entry, which is compared with other puzzles' solutions but not with
/// grids.
pub const AMONG_PUZZLES: u8 = 2;

#[derive(Default)]
pub struct Repeats {
    pub duplicates: Matches,
    pub shared_solutions: Matches,
    pub leaks: Matches,
    /// How many of the leaks are duplicates too.
    pub leaked_duplicates: u64,
}

#[derive(Default)]
pub struct Matches {
    pub count: u64,
    /// The places of the first few, each with the place of the record that it repeats.
    pub first: Vec<(u64, u64)>,
}

impl Repeats {
    /// `set_of` gives the input or the split that a place is in.
    pub fn find(
        duplicates: Duplicates,
        set_of: impl Fn(u64) -> usize + Sync,
        workers: &Workers,
    ) -> Result<Self> {
        let found = Mutex::new(Self::default());
        let report = |repeats: &[Repeat]| {
            let mut found = found.lock().unwrap_or_else(PoisonError::into_inner);
            for repeat in repeats {
                found.add(repeat, set_of(repeat.place) != set_of(repeat.original));
            }
            Ok(())
        };
        duplicates.find_all(workers, &report)?;
        Ok(found.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn add(&mut self, repeat: &Repeat, is_across_sets: bool) {
        match repeat.sort {
            AMONG_PUZZLES if is_across_sets => self.leaks.add(repeat),
            AMONG_PUZZLES => {}
            _ if repeat.is_of_solution => self.shared_solutions.add(repeat),
            sort => {
                self.duplicates.add(repeat);
                self.leaked_duplicates += u64::from(sort == SOLVED_PUZZLE && is_across_sets);
            }
        }
    }
}

impl Matches {
    fn add(&mut self, &Repeat { place, original, .. }: &Repeat) {
        self.count += 1;
        let at = self.first.partition_point(|&listed| listed < (place, original));
        self.first.insert(at, (place, original));
        self.first.truncate(LISTED);
    }
}
