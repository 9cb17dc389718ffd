//! The uniform method: each slot walks through all patterns in an order of its own.

use fearless_simd::Level;

use super::first_boxes::{BLOCK, Slots};
use crate::grid::Cells;
use crate::random::{Key, Purpose};
use crate::rank::{FirstBox, PATTERNS, Request, unrank_into};

pub const ROUNDS: u64 = PATTERNS;

/// [`PATTERNS`] as 2^13 x 3^4 times a prime.
const SHAPE: (u64, u64) = (663_552, 27_704_267_971);
const _: () = assert!(SHAPE.0 * SHAPE.1 == PATTERNS);

#[derive(Clone, Copy)]
pub struct Uniform(Key);

impl Uniform {
    pub fn new(seed: u64) -> Self {
        Self(Key::new(seed, Purpose::Patterns))
    }

    #[inline(always)]
    fn request(self, round: u64, slot: usize, first_box: &FirstBox) -> Request {
        Request { first_box: *first_box, pattern: self.0.child(slot as u64).permute(round, SHAPE) }
    }

    pub fn grid(self, round: u64, slot: usize, first_box: &FirstBox) -> Cells {
        self.request(round, slot, first_box).grid().0
    }

    /// Appends the grids of some slots.
    pub fn grids(
        self,
        level: Level,
        slots: &Slots,
        first_boxes: &[FirstBox],
        grids: &mut Vec<Cells>,
    ) {
        let numbered = (slots.block * BLOCK + slots.offsets.start..).zip(first_boxes);
        let requests: Vec<_> =
            numbered.map(|(slot, digits)| self.request(slots.round, slot, digits)).collect();
        let start = grids.len();
        grids.resize(start + requests.len(), [0; 81]);
        unrank_into(level, &requests, &mut grids[start..]);
    }
}
