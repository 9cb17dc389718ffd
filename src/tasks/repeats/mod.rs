//! Finding exact repeats in bounded memory.
//!
//! Entries are dealt into buckets by hash, so equal ones meet in a bucket that is small enough
//! for the cache. A bucket that outgrows its share of memory spills to a temporary file. If
//! it is too large to read back, only its [`Suspects`] are searched. Those that still
//! do not fit are dealt again by another hash. These hashes never decide
//! equality: whole boards of 9 x 9 are compared, and the SHA-256 of other boards.
//!
//! Sorting the entries by hash would be simpler, but `verify` and `--dedupe` then take twice as long.

mod budget;
mod seen;
mod suspects;

pub use budget::{Budget, FIXED_MEMORY};
pub use seen::{ENTRY_SIZE, Entry, Repeat};

use std::io;

use rayon::prelude::*;

use crate::base::error::Result;
use crate::base::pipeline::{Cancel, Workers};
use crate::base::spill::Spill;
use seen::{BUCKET_BITS, Seen};
use suspects::Suspects;

const BUCKETS: usize = 1 << BUCKET_BITS;

/// How many entries are searched at a time.
const BATCH: usize = 1_024;

/// Receives repeats, a few at a time, in any order and on any worker.
type OnRepeats<'a> = &'a (dyn Fn(&[Repeat]) -> io::Result<()> + Sync);

pub struct Duplicates {
    buckets: Vec<Spill>,
    /// How many bytes a bucket may hold in memory.
    share: usize,
    memory: usize,
    threads: usize,
    seed: u64,
}

impl Duplicates {
    pub fn new(memory: u64, threads: usize) -> Self {
        Self::with_seed(usize::try_from(memory).unwrap_or(usize::MAX), threads, 0)
    }

    fn with_seed(memory: usize, threads: usize, previous: u64) -> Self {
        // Each thread that searches a bucket in memory needs a table of up to half its size.
        let share =
            (memory / (BUCKETS + threads.min(BUCKETS)) / ENTRY_SIZE).clamp(1, 1 << 25) * ENTRY_SIZE;
        let buckets = (0..BUCKETS).map(|_| Spill::default()).collect();
        let seed = Entry::seed(previous.wrapping_add(1));
        Self { buckets, share, memory, threads, seed }
    }

    /// Keeps to less memory from now on.
    pub fn shrink(&mut self, memory: u64) -> io::Result<()> {
        let Self { share, memory, .. } = Self::new(memory, self.threads);
        if memory < self.memory {
            self.share = share;
            self.memory = memory;
            for bucket in self.buckets.iter_mut().filter(|bucket| bucket.recent.len() > share) {
                bucket.evict()?;
            }
        }
        Ok(())
    }

    /// Entries must come in the order of their places.
    pub fn extend(&mut self, entries: &[Entry]) -> io::Result<()> {
        for entry in entries {
            let bucket = &mut self.buckets[(entry.hash(self.seed) >> (64 - BUCKET_BITS)) as usize];
            if bucket.recent.capacity() == 0 {
                // Reserve it all at once. Untouched pages cost nothing, and growing would copy.
                bucket.recent.reserve_exact(self.share.min(ENTRY_SIZE << 19));
            }
            bucket.room_for(ENTRY_SIZE, self.share)?.extend_from_slice(&entry.0);
        }
        Ok(())
    }

    /// Finds all repeats, and hands them to `report`.
    pub fn find_all(self, workers: &Workers, report: OnRepeats<'_>) -> Result<()> {
        let cancel = workers.cancel_signal();
        workers.pool()?.install(|| self.finish(&cancel, report))
    }

    /// Call this on a worker. Elsewhere it would start rayon's global pool.
    fn finish(mut self, cancel: &Cancel, report: OnRepeats<'_>) -> Result<()> {
        cancel.check()?;
        if self.buckets.iter().all(|bucket| !bucket.has_file()) {
            return self.buckets.into_par_iter().try_for_each(|mut bucket| {
                let entries = bucket.recent.as_chunks_mut().0;
                let mut seen = Seen::new(entries.len(), self.seed);
                for start in (0..entries.len()).step_by(BATCH) {
                    for at in start..entries.len().min(start + BATCH) {
                        let entry = Entry(entries[at]);
                        seen.add(&mut entries[..at], &entry);
                    }
                    report(&std::mem::take(&mut seen.repeats))?;
                }
                cancel.check()
            });
        }
        self.buckets.iter_mut().try_for_each(Spill::evict)?;
        let buckets = std::mem::take(&mut self.buckets);
        buckets.into_iter().try_for_each(|bucket| self.search_file(bucket, cancel, report))
    }

    /// Keeps as many distinct entries as half the memory holds, and deals the rest again.
    fn search_file(&self, mut bucket: Spill, cancel: &Cancel, report: OnRepeats<'_>) -> Result<()> {
        let count = bucket.len() as usize / ENTRY_SIZE;
        let quarter = self.memory / 4;
        let room = (2 * quarter / (ENTRY_SIZE + Seen::MOST_BYTES_EACH)).clamp(1, 1 << 30);
        let mut suspects = None;
        if count > room {
            let suspects = suspects.insert(Suspects::new(count, quarter, self.seed));
            read_back(&mut bucket, |batch| {
                batch.iter().for_each(|&entry| suspects.add(&Entry(entry)));
                Ok(())
            })?;
        }
        let is_suspect = |entry: &Entry| suspects.as_ref().is_none_or(|some| some.has(entry));
        let room = room.min(suspects.as_ref().map_or(count, Suspects::count));
        let mut seen = Seen::new(room, self.seed);
        let mut kept = Vec::with_capacity(room);
        let mut overflow = Self::with_seed(quarter, self.threads, self.seed);
        read_back(&mut bucket, |batch| {
            for entry in batch.iter().copied().map(Entry).filter(is_suspect) {
                if kept.len() < room {
                    if seen.add(&mut kept, &entry) {
                        kept.push(entry.0);
                    }
                } else if seen.find(&mut kept, &entry).is_some() {
                    overflow.extend(&[entry])?;
                }
            }
            report(&std::mem::take(&mut seen.repeats))
        })?;
        drop((seen, kept, suspects, bucket));
        overflow.memory = self.memory;
        overflow.finish(cancel, report)
    }
}

/// Calls `take` with the entries of a bucket, a batch at a time.
fn read_back(
    bucket: &mut Spill,
    mut take: impl FnMut(&[[u8; ENTRY_SIZE]]) -> io::Result<()>,
) -> io::Result<()> {
    let mut bytes = vec![];
    (0..bucket.len()).step_by(BATCH * ENTRY_SIZE).try_for_each(|start| {
        bucket.read(start, BATCH * ENTRY_SIZE, &mut bytes)?;
        take(bytes.as_chunks().0)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;
    use std::sync::Mutex;

    #[test]
    fn any_memory_finds_what_a_hash_map_finds() {
        let mut rng = crate::testing::rng(15);
        for (count, changes) in [(30_000, 2), (30_000, 0), (3_000, 1)] {
            let mut originals = HashMap::new();
            let mut entries = vec![];
            let mut expected = vec![];
            for place in 1..=count {
                let mut cells = [0; 81];
                let is_solution = rng.below(3) == 0;
                (0..changes).for_each(|_| cells[rng.below(81)] = rng.below(10) as u8);
                let entry = Entry::of(crate::Board::of_classic(cells).view(), place);
                entries.push(if is_solution { entry.marked_as_solution() } else { entry });
                let (original, was_solution) =
                    *originals.entry(cells).or_insert((place, is_solution));
                if original != place {
                    expected.push(Repeat {
                        place,
                        original,
                        is_of_solution: is_solution || was_solution,
                        sort: 0,
                    });
                }
                if was_solution && !is_solution {
                    originals.insert(cells, (place, false));
                }
            }
            for memory in [20_000, 200_000, 1 << 30] {
                let mut duplicates = Duplicates::new(memory, 2);
                let (early, late) = entries.split_at(2_000);
                duplicates.extend(early).unwrap();
                duplicates.shrink(20_000.max(memory / 1_000)).unwrap();
                duplicates.extend(late).unwrap();
                let found = Mutex::new(Vec::<Repeat>::new());
                let report = |repeats: &[Repeat]| {
                    found.lock().unwrap().extend(repeats);
                    Ok(())
                };
                duplicates.find_all(&Workers::new(2), &report).unwrap();
                let mut found = found.into_inner().unwrap();
                found.sort_unstable();
                assert!(found == expected);
            }
        }
    }
}
