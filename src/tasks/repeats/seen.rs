//! Boards as entries, and a table that finds the repeats among those in memory.

use sha2::{Digest, Sha256};

use crate::board::Cells;

pub const ENTRY_SIZE: usize = 48;

/// The hash's highest bits choose a bucket, so a table must not use them.
pub const BUCKET_BITS: u32 = 6;

/// A flag in the byte of the last cell. It marks the solution of a puzzle.
const IS_SOLUTION: u8 = 0x10;

/// Where two more bits stand in that byte.
const SORT_SHIFT: u32 = 5;

/// In place of the last cell, it marks the digest of a board of another size.
const IS_DIGEST: u8 = 0xf;

/// 81 cells in 41 bytes, then in seven bytes the record's *place*: a number that the caller chooses
/// to find the record again.
#[derive(Clone, Copy)]
pub struct Entry(pub [u8; ENTRY_SIZE]);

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

    /// For a board of any size. The largest has 625 cells, so other sizes go by their SHA-256.
    #[inline]
    pub fn of(cells: &[u8], place: u64) -> Self {
        if let Ok(classic) = cells.try_into() {
            return Self::new(classic, place);
        }
        let mut bytes = [0; ENTRY_SIZE];
        bytes[..32].copy_from_slice(&Sha256::digest(cells));
        bytes[40..].copy_from_slice(&(place << 8 | u64::from(IS_DIGEST)).to_le_bytes());
        Self(bytes)
    }

    /// The cells that were given to [`Self::new`].
    #[inline]
    pub fn cells(&self) -> Cells {
        let mut cells = [self.last_cell(); 81];
        for (at, byte) in self.0[..40].iter().enumerate() {
            cells[at] = byte & 0xf;
            cells[40 + at] = byte >> 4;
        }
        cells
    }

    /// The same cells as the solution of a puzzle, and not as a record.
    pub fn marked_as_solution(mut self) -> Self {
        self.0[40] |= IS_SOLUTION;
        self
    }

    /// The same cells as one of four sorts of thing. It repeats no entry of another sort.
    pub fn of_sort(mut self, sort: u8) -> Self {
        self.0[40] |= sort << SORT_SHIFT;
        self
    }

    fn is_solution(&self) -> bool {
        self.0[40] & IS_SOLUTION != 0
    }

    fn last_cell(&self) -> u8 {
        self.0[40] & !IS_SOLUTION
    }

    #[inline]
    fn word(&self, at: usize) -> u64 {
        u64::from_le_bytes(self.0.as_chunks().0[at])
    }

    pub fn place(&self) -> u64 {
        self.word(5) >> 8
    }

    fn repeats(&self, other: &Self) -> bool {
        self.0[..40] == other.0[..40] && self.last_cell() == other.last_cell()
    }

    #[inline]
    pub fn hash(&self, seed: u64) -> u64 {
        // Some half bytes of the seed are above 9, which no cell is, so neither factor is zero.
        let fold = |a: u64, b: u64| {
            let product = u128::from(a ^ seed) * u128::from(b ^ seed.rotate_left(28));
            product as u64 ^ (product >> 64) as u64
        };
        let [a, b, c, d, e] = [0, 1, 2, 3, 4].map(|at| self.word(at));
        fold(fold(a, b) ^ e, fold(c, d).wrapping_add(self.last_cell().into()))
    }
}

/// An entry that repeats an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Repeat {
    pub place: u64,
    /// The place of the first.
    pub original: u64,
    /// At least one of the two is marked as a solution.
    pub is_of_solution: bool,
    pub sort: u8,
}

/// An open-addressing index into a list of entries.
pub struct Seen {
    /// 32 bits of hash, over the index plus one. Zero is free.
    slots: Vec<u64>,
    seed: u64,
    pub repeats: Vec<Repeat>,
}

impl Seen {
    pub const MOST_BYTES_EACH: usize = 3 * size_of::<u64>();

    pub fn new(room: usize, seed: u64) -> Self {
        Self { slots: vec![0; 3 * room + 1], seed, repeats: vec![] }
    }

    /// If `entry` equals one of `earlier`, records the repeat and returns `None`. Otherwise returns
    /// the free slot where it belongs, and its tag.
    #[inline(always)]
    pub fn find(
        &mut self,
        earlier: &mut [[u8; ENTRY_SIZE]],
        entry: &Entry,
    ) -> Option<(usize, u64)> {
        let hash = entry.hash(self.seed);
        let tag = hash << 32;
        let mut at = ((u128::from(hash << BUCKET_BITS) * self.slots.len() as u128) >> 64) as usize;
        while self.slots[at] != 0 {
            if self.slots[at] >> 32 == tag >> 32 {
                let stored = &mut earlier[self.slots[at] as u32 as usize - 1];
                let original = Entry(*stored);
                if entry.repeats(&original) {
                    self.repeats.push(Repeat {
                        place: entry.place(),
                        original: original.place(),
                        is_of_solution: entry.is_solution() || original.is_solution(),
                        sort: entry.0[40] >> SORT_SHIFT,
                    });
                    // From now on this grid counts as a record, so a further copy is a duplicate.
                    if original.is_solution() && !entry.is_solution() {
                        *stored = entry.0;
                    }
                    return None;
                }
            }
            at = if at + 1 == self.slots.len() { 0 } else { at + 1 };
        }
        Some((at, tag))
    }

    /// Like [`Self::find`], but also indexes a new entry, which the caller must then append to
    /// `earlier`. Returns whether it was new.
    #[inline(always)]
    pub fn add(&mut self, earlier: &mut [[u8; ENTRY_SIZE]], entry: &Entry) -> bool {
        self.find(earlier, entry)
            .map(|(at, tag)| self.slots[at] = tag | (earlier.len() as u64 + 1))
            .is_some()
    }
}
