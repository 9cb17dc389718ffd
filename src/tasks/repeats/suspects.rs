//! A first look at more entries than memory holds. It rules out most of those that have no twin,
//! with a few bits for each.

use super::seen::{BUCKET_BITS, Entry};

/// With this many slots for each entry, one in sixteen is suspected wrongly.
const SLOTS_EACH: usize = 16;

/// The slots of one word. Each has a bit for being hit once, and the next for being hit again.
const SLOTS_IN_A_WORD: usize = 32;

pub struct Suspects {
    words: Vec<u64>,
    /// The entries that found their slot taken.
    clashes: usize,
    seed: u64,
}

impl Suspects {
    pub fn new(count: usize, memory: usize, seed: u64) -> Self {
        let words = (count / SLOTS_IN_A_WORD * SLOTS_EACH).min(memory / size_of::<u64>());
        Self { words: vec![0; words.max(1)], clashes: 0, seed }
    }

    pub fn add(&mut self, entry: &Entry) {
        let (word, once) = self.slot_of(entry);
        let taken = self.words[word] & once;
        self.words[word] |= once | taken << 1;
        self.clashes += usize::from(taken != 0);
    }

    /// An upper bound on the number of suspects.
    pub fn count(&self) -> usize {
        2 * self.clashes
    }

    /// True for every entry that equals another, once all have been added.
    pub fn has(&self, entry: &Entry) -> bool {
        let (word, once) = self.slot_of(entry);
        self.words[word] & once << 1 != 0
    }

    #[inline(always)]
    fn slot_of(&self, entry: &Entry) -> (usize, u64) {
        let hash = entry.hash(self.seed);
        let word = (u128::from(hash << BUCKET_BITS) * self.words.len() as u128) >> 64;
        (word as usize, 1 << (2 * (hash as usize % SLOTS_IN_A_WORD)))
    }
}
