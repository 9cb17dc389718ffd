//! Finding exact repeats in bounded memory.
//!
//! Entries are dealt into buckets by hash, so equal ones meet in a bucket that is small enough
//! for the cache. A bucket that outgrows its share of memory spills to a temporary file. If
//! its distinct entries do not fit when it is read back, the rest are dealt again by another
//! hash. Hashes only steer: whole records are compared.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use rayon::prelude::*;

use super::seen::{BUCKET_BITS, ENTRY_SIZE, Entry, Repeats, Seen};
use crate::error::Result;
use crate::pipeline::Cancel;

const BUCKETS: usize = 1 << BUCKET_BITS;

/// How many entries are read back from a file at a time.
const READ_BACK: usize = 1_024;

#[derive(Default)]
struct Bucket {
    /// The older entries.
    spilled: Option<File>,
    recent: Vec<[u8; ENTRY_SIZE]>,
    count: usize,
}

impl Bucket {
    fn spill(&mut self) -> io::Result<()> {
        let file = match &mut self.spilled {
            Some(file) => file,
            none => none.insert(tempfile::tempfile().map_err(cannot_spill)?),
        };
        file.write_all(self.recent.as_flattened()).map_err(cannot_spill)?;
        self.recent.clear();
        Ok(())
    }
}

fn cannot_spill(error: io::Error) -> io::Error {
    let folder = std::env::temp_dir();
    io::Error::other(format!(
        "cannot spill to {}: {error}; set TMPDIR, or allow more memory",
        folder.display()
    ))
}

pub struct Duplicates {
    buckets: Vec<Bucket>,
    /// The entries that a bucket may hold in memory.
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
        let share = (memory / (BUCKETS + threads.min(BUCKETS)) / ENTRY_SIZE).clamp(1, 1 << 30);
        let buckets = (0..BUCKETS).map(|_| Bucket::default()).collect();
        let seed = crate::random::mix(previous.wrapping_add(1)) | 0xc00c_00c0_0c00_c00c;
        Self { buckets, share, memory, threads, seed }
    }

    /// Keeps to less memory from now on.
    pub fn shrink(&mut self, memory: u64) -> io::Result<()> {
        let Self { share, memory, .. } = Self::new(memory, self.threads);
        if memory < self.memory {
            (self.share, self.memory) = (share, memory);
            for bucket in self.buckets.iter_mut().filter(|bucket| bucket.recent.len() > share) {
                bucket.spill()?;
                bucket.recent = vec![];
            }
        }
        Ok(())
    }

    /// Entries must come in the order of their places.
    pub fn extend(&mut self, entries: &[Entry]) -> io::Result<()> {
        for entry in entries {
            let bucket = &mut self.buckets[(entry.hash(self.seed) >> (64 - BUCKET_BITS)) as usize];
            if bucket.recent.len() == self.share {
                bucket.spill()?;
            } else if bucket.recent.capacity() == 0 {
                // Pages count only once they are used, and growing would copy and fragment.
                bucket.recent.reserve_exact(self.share.min(1 << 19));
            }
            bucket.recent.push(entry.0);
            bucket.count += 1;
        }
        Ok(())
    }

    /// Call it on a worker.
    pub fn finish(mut self, cancel: &Cancel) -> Result<Repeats> {
        cancel.check()?;
        if self.buckets.iter().all(|bucket| bucket.spilled.is_none()) {
            let search = |mut bucket: Bucket| {
                let mut seen = Seen::new(bucket.count, self.seed);
                for at in 0..bucket.count {
                    let entry = Entry(bucket.recent[at]);
                    seen.add(&mut bucket.recent[..at], &entry);
                }
                seen.repeats
            };
            return Ok(self
                .buckets
                .into_par_iter()
                .map(search)
                .reduce(Repeats::default, Repeats::merged));
        }
        for bucket in &mut self.buckets {
            bucket.spill()?;
            bucket.recent = vec![];
        }
        let buckets = std::mem::take(&mut self.buckets);
        buckets.into_iter().try_fold(Repeats::default(), |all, bucket| {
            Ok(all.merged(self.search_file(bucket, cancel)?))
        })
    }

    /// Keeps as many distinct entries as half the memory holds, and deals the rest again.
    fn search_file(&self, bucket: Bucket, cancel: &Cancel) -> Result<Repeats> {
        let Some(mut file) = bucket.spilled else {
            return Ok(Repeats::default());
        };
        let room = (self.memory / 2 / (ENTRY_SIZE + Seen::MOST_BYTES_EACH))
            .clamp(1, 1 << 30)
            .min(bucket.count);
        let mut seen = Seen::new(room, self.seed);
        let mut kept = Vec::with_capacity(room);
        let mut overflow = Self::with_seed(self.memory / 2, self.threads, self.seed);
        let mut buffer = vec![[0; ENTRY_SIZE]; READ_BACK];

        file.rewind()?;
        for start in (0..bucket.count).step_by(READ_BACK) {
            let buffer = &mut buffer[..READ_BACK.min(bucket.count - start)];
            file.read_exact(buffer.as_flattened_mut())?;
            for entry in buffer.iter().copied().map(Entry) {
                if kept.len() < room {
                    if seen.add(&mut kept, &entry) {
                        kept.push(entry.0);
                    }
                } else if seen.find(&mut kept, &entry).is_some() {
                    overflow.extend(&[entry])?;
                }
            }
        }
        let repeats = std::mem::take(&mut seen.repeats);
        drop((seen, kept, buffer, file));
        overflow.memory = self.memory;
        Ok(repeats.merged(overflow.finish(cancel)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::verify::report::LISTED;
    use std::collections::HashMap;

    #[test]
    fn any_memory_finds_what_a_hash_map_finds() {
        let mut rng = crate::testing::rng(15);
        for (count, changes) in [(30_000, 2), (30_000, 0), (3_000, 1)] {
            let mut originals = HashMap::new();
            let (mut entries, mut expected) = (vec![], [vec![], vec![]]);
            for place in 1..=count {
                let (mut cells, is_solution) = ([0; 81], rng.below(3) == 0);
                (0..changes).for_each(|_| cells[rng.below(81)] = rng.below(10) as u8);
                let entry = Entry::new(&cells, place);
                entries.push(if is_solution { entry.marked_as_solution() } else { entry });
                let (original, was_solution) =
                    *originals.entry(cells).or_insert((place, is_solution));
                if original != place {
                    expected[usize::from(is_solution || was_solution)].push((place, original));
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
                let repeats = duplicates.finish(&Cancel::default()).unwrap();
                for (found, expected) in
                    [repeats.duplicates, repeats.shared_solutions].iter().zip(&expected)
                {
                    assert_eq!(
                        (found.count, &found.first[..]),
                        (expected.len() as u64, &expected[..LISTED])
                    );
                }
            }
        }
    }
}
