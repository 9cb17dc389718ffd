//! The uniform method: each slot walks through all patterns in an order of its own.

use fearless_simd::{Level, dispatch};

use super::first_boxes::{BLOCK, Slots};
use crate::base::random::{Key, permute_each};
use crate::board::{Cells, Purpose};
use crate::classic::band::FirstBox;
use crate::classic::rank::{BATCH, PATTERNS, SplitRank, unrank_into};

pub const ROUNDS: u64 = PATTERNS;

/// [`PATTERNS`] as 2^13 x 3^4 times a prime.
const SHAPE: (u64, u64) = (663_552, 27_704_267_971);
const _: () = assert!(SHAPE.0 * SHAPE.1 == PATTERNS);

#[derive(Clone, Copy)]
pub struct Uniform(Key);

impl Uniform {
    pub fn new(seed: u64) -> Self {
        Self(Purpose::Patterns.key(seed))
    }

    pub fn grid(self, round: u64, slot: usize, first_box: &FirstBox) -> Cells {
        let pattern = self.0.child(slot as u64).permute(round, SHAPE);
        SplitRank { first_box: *first_box, pattern }.grid().0
    }

    #[inline(always)]
    fn patterns(self, round: u64, first_slot: u64) -> [u64; BATCH] {
        let mut keys = [self.0; BATCH];
        for (at, key) in keys.iter_mut().enumerate() {
            *key = key.child(first_slot + at as u64);
        }
        permute_each(keys, [round; BATCH], SHAPE)
    }

    /// Hands over the grids of some slots, a few at a time: the tables need the cache.
    pub fn grids(
        self,
        level: Level,
        slots: &Slots,
        first_boxes: &[FirstBox],
        mut take: impl FnMut(&[Cells]),
    ) {
        let mut grids = [[0; 81]; BATCH];
        let starts = (slots.block * BLOCK + slots.offsets.start..).step_by(BATCH);
        for (start, first_boxes) in starts.zip(first_boxes.chunks(BATCH)) {
            let patterns = dispatch!(level, _ => self.patterns(slots.round, start as u64));
            let grids = &mut grids[..first_boxes.len()];
            unrank_into(level, first_boxes, &patterns[..first_boxes.len()], grids);
            take(grids);
        }
    }
}
