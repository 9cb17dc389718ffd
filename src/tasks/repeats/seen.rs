//! Boards as entries, and a table that finds the repeats among those in memory.

use sha2::{Digest, Sha256};

use crate::board::{BoardRef, Cells};

pub const ENTRY_SIZE: usize = 48;

/// The hash's highest bits choose a bucket, so a table must not use them.
pub const BUCKET_BITS: u32 = 6;

/// A flag in the byte of the last cell. It marks the solution of a puzzle.
const IS_SOLUTION: u8 = 0x10;

/// Where the two bits of an entry's [sort](Entry::of_sort) stand in that byte.
const SORT_SHIFT: u32 = 5;

/// Stands in place of the last cell, to mark the digest of any other board.
const IS_DIGEST: u8 = 0xf;

/// 81 cells in 41 bytes, then in seven bytes the record's *place*: a number that the caller chooses
/// to find the record again.
#[derive(Clone, Copy)]
pub struct Entry(pub [u8; ENTRY_SIZE]);

impl Entry {
    /// Seed number `number` for [`Self::hash`].
    pub fn seed(number: u64) -> u64 {
        crate::base::random::mix(number) | 0xc00c_00c0_0c00_c00c
    }

    #[inline]
    fn packed(cells: &Cells, place: u64) -> Self {
        let mut bytes = [0; ENTRY_SIZE];
        for (at, byte) in bytes[..40].iter_mut().enumerate() {
            *byte = cells[at] | cells[40 + at] << 4;
        }
        bytes[40..].copy_from_slice(&(place << 8 | u64::from(cells[80])).to_le_bytes());
        Self(bytes)
    }

    /// A plain 9 x 9 fits as it is. Any other goes by its SHA-256, since it may have 625 cells.
    #[inline(always)]
    pub fn of(board: BoardRef<'_>, place: u64) -> Self {
        board
            .as_classic()
            .map_or_else(|| Self::digest(board, place), |cells| Self::packed(cells, place))
    }

    fn digest(board: BoardRef<'_>, place: u64) -> Self {
        let mut bytes = [0; ENTRY_SIZE];
        bytes[..32].copy_from_slice(&Sha256::digest(board.identity()));
        bytes[40..].copy_from_slice(&(place << 8 | u64::from(IS_DIGEST)).to_le_bytes());
        Self(bytes)
    }

    /// Marks the cells as the solution of a puzzle, and not as a record of their own.
    pub fn marked_as_solution(mut self) -> Self {
        self.0[40] |= IS_SOLUTION;
        self
    }

    /// Puts the entry in one of four sorts. Entries of different sorts never repeat each other.
    pub fn of_sort(mut self, sort: u8) -> Self {
        self.0[40] |= sort << SORT_SHIFT;
        self
    }

    pub fn sort(&self) -> u8 {
        self.0[40] >> SORT_SHIFT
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

    pub fn repeats(&self, other: &Self) -> bool {
        self.0[..40] == other.0[..40] && self.last_cell() == other.last_cell()
    }

    #[inline]
    pub fn hash(&self, seed: u64) -> u64 {
        // Some half bytes of the seed are above 9, and no cell is. So neither factor can be zero.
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
    /// The place of the earliest equal entry.
    pub original: u64,
    /// At least one of the two is marked as a solution.
    pub is_of_solution: bool,
    pub sort: u8,
}

/// An open-addressing index into a list of entries.
pub struct Seen {
    /// Each slot has 32 bits of hash above the entry's index plus one. A free slot is zero.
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
                        sort: entry.sort(),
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
