//! Finding exact repeats in bounded memory.
//!
//! Entries are dealt into buckets by hash, so equal ones meet in a bucket that is small enough
//! for the cache. A bucket that outgrows its share of memory spills to a temporary file. If
//! its distinct entries do not fit when it is read back, the rest are dealt again by another
//! hash. Hashes only steer: whole records are compared.

use std::fs::File;
use std::io::{self, Read, Seek, Write};

use rayon::prelude::*;

use super::report::LISTED;
use crate::board::Cells;
use crate::error::Result;
use crate::pipeline::Cancel;

const BUCKET_BITS: u32 = 6;
const BUCKETS: usize = 1 << BUCKET_BITS;
const ENTRY_SIZE: usize = 48;

/// How many entries are read back from a file at a time.
const READ_BACK: usize = 1_024;

/// 81 cells in 41 bytes, then the record's place in seven.
#[derive(Clone, Copy)]
pub struct Entry([u8; ENTRY_SIZE]);

impl Entry {
    #[inline]
    pub fn new(cells: &Cells, place: u64) -> Self {
        let mut bytes = [0; ENTRY_SIZE];
        for (at, byte) in bytes[..40].iter_mut().enumerate() {
            *byte = cells[at] | cells[40 + at] << 4;
        }
        bytes[40..].copy_from_slice(&(place << 8 | u64::from(cells[80])).to_le_bytes());
        Self(bytes)
    }

    #[inline]
    fn word(&self, at: usize) -> u64 {
        u64::from_le_bytes(self.0.as_chunks().0[at])
    }

    fn place(&self) -> u64 {
        self.word(5) >> 8
    }

    fn repeats(&self, other: &Self) -> bool {
        self.0[..41] == other.0[..41]
    }

    #[inline]
    fn hash(&self, seed: u64) -> u64 {
        // Some half bytes of the seed are above 9, which no cell is, so neither factor is zero.
        let fold = |a: u64, b: u64| {
            let product = u128::from(a ^ seed) * u128::from(b ^ seed.rotate_left(28));
            product as u64 ^ (product >> 64) as u64
        };
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|at| self.word(at));
        fold(fold(a, b) ^ e, fold(c, d).wrapping_add(self.0[40].into()))
    }
}

/// The repeats found.
#[derive(Default)]
pub struct Repeats {
    pub count: u64,
    /// The places of the first few, each with the place of the record that it repeats.
    pub first: Vec<(u64, u64)>,
}

impl Repeats {
    fn merged(mut self, other: Self) -> Self {
        self.count += other.count;
        self.first.extend(other.first);
        self.first.sort_unstable();
        self.first.truncate(LISTED);
        self
    }
}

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
            let search = |bucket: Bucket| {
                let mut seen = Seen::new(bucket.count, self.seed);
                for at in 0..bucket.count {
                    seen.add(&bucket.recent[..at], &Entry(bucket.recent[at]));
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
                    kept.extend(seen.add(&kept, &entry).then_some(entry.0));
                } else if seen.find(&kept, &entry).is_some() {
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

/// An open-addressing index into a list of entries.
struct Seen {
    /// 32 bits of hash, over the index plus one. Zero is free.
    slots: Vec<u64>,
    seed: u64,
    repeats: Repeats,
}

impl Seen {
    const MOST_BYTES_EACH: usize = 3 * size_of::<u64>();

    fn new(room: usize, seed: u64) -> Self {
        Self { slots: vec![0; 3 * room + 1], seed, repeats: Repeats::default() }
    }

    /// Counts `entry` if it repeats one of `earlier`. If not, returns a free slot and its tag.
    #[inline(always)]
    fn find(&mut self, earlier: &[[u8; ENTRY_SIZE]], entry: &Entry) -> Option<(usize, u64)> {
        let hash = entry.hash(self.seed);
        let tag = hash << 32;
        let mut at = ((u128::from(hash << BUCKET_BITS) * self.slots.len() as u128) >> 64) as usize;
        while self.slots[at] != 0 {
            if self.slots[at] >> 32 == tag >> 32 {
                let original = Entry(earlier[self.slots[at] as u32 as usize - 1]);
                if entry.repeats(&original) {
                    self.repeats.count += 1;
                    if self.repeats.first.len() < LISTED {
                        self.repeats.first.push((entry.place(), original.place()));
                    }
                    return None;
                }
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        Some((at, tag))
    }

    /// Like [`Self::find`], but notes a new entry as the next after `earlier`, and says if it was.
    #[inline(always)]
    fn add(&mut self, earlier: &[[u8; ENTRY_SIZE]], entry: &Entry) -> bool {
        self.find(earlier, entry)
            .map(|(at, tag)| self.slots[at] = tag | (earlier.len() as u64 + 1))
            .is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;

    #[test]
    fn any_memory_finds_what_a_hash_map_finds() {
        let mut rng = crate::testing::rng(15);
        for (count, changes) in [(30_000, 2), (30_000, 0), (3_000, 1)] {
            let mut originals = HashMap::new();
            let (mut entries, mut expected) = (vec![], vec![]);
            for place in 1..=count {
                let mut cells = [0; 81];
                (0..changes).for_each(|_| cells[rng.below(81)] = rng.below(10) as u8);
                entries.push(Entry::new(&cells, place));
                let original = *originals.entry(cells).or_insert(place);
                expected.extend((original != place).then_some((place, original)));
            }
            for memory in [20_000, 200_000, 1 << 30] {
                let mut duplicates = Duplicates::new(memory, 2);
                duplicates.extend(&entries).unwrap();
                let repeats = duplicates.finish(&Cancel::default()).unwrap();
                assert_eq!(repeats.count, expected.len() as u64);
                assert_eq!(repeats.first, expected[..LISTED]);
            }
        }
    }
}
