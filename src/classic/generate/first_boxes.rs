//! The permutations of the first box, dealt out in a seeded order.
//!
//! With `F` first boxes, position `n` is slot `n % F` of round `n / F`. A slot has the same
//! first box in every round, and no other slot has it.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use crate::base::permutation::{PERMUTATIONS_OF_NINE, nth_of_nine};
use crate::base::random::{Key, permute_each};
use crate::board::Purpose;
use crate::classic::band::{FirstBox, first_box};

/// 8!: the first boxes with one digit in the corner.
const WITH_ONE_CORNER: u32 = PERMUTATIONS_OF_NINE / 9;

/// The slots are cut into blocks of this many. It divides 8!.
pub const BLOCK: usize = 2_880;

/// The least first box that starts with each three digits.
static HEADS: [FirstBox; 9 * 8 * 7] = permutations(720, 1, 0);

/// Each order of the last six, as places in a head.
static TAILS: [[u8; 16]; 720] = permutations(1, 0, 15);

/// Every `step`th permutation of the nine numbers from `least`, padded.
const fn permutations<const N: usize>(step: u32, least: u8, padding: u8) -> [[u8; 16]; N] {
    let (mut all, mut at) = ([[padding; 16]; N], 0);
    while at < 9 * N {
        all[at / 9][at % 9] = least + nth_of_nine(step * (at / 9) as u32)[at % 9];
        at += 1;
    }
    all
}

/// Neighbouring slots of one block in one round: a range of first-box permutations.
pub struct Slots {
    pub round: u64,
    pub block: usize,
    /// Counted from the start of the block.
    pub offsets: Range<usize>,
}

#[derive(Clone)]
pub struct FirstBoxes {
    key: Key,
    numbers: Range<u32>,
    /// Filled by the first worker that needs each.
    blocks: Arc<[OnceLock<Vec<FirstBox>>]>,
}

impl FirstBoxes {
    pub fn new(seed: u64, corner: Option<u8>) -> Self {
        let numbers = match corner.map(u32::from) {
            Some(digit) => (digit - 1) * WITH_ONE_CORNER..digit * WITH_ONE_CORNER,
            None => 0..PERMUTATIONS_OF_NINE,
        };
        let blocks = (0..numbers.len() / BLOCK).map(|_| OnceLock::new()).collect();
        Self { key: Purpose::FirstBoxes.key(seed), numbers, blocks }
    }

    pub fn count(&self) -> u128 {
        self.numbers.len() as u128
    }

    /// The round and the slot of a position.
    pub fn locate(&self, position: u128) -> (u64, usize) {
        ((position / self.count()) as u64, (position % self.count()) as usize)
    }

    /// Cuts a range of positions at the ends of blocks.
    pub fn cut(&self, mut positions: Range<u128>) -> impl Iterator<Item = Slots> {
        std::iter::from_fn(move || {
            let left = positions.end.checked_sub(positions.start).filter(|&left| left > 0)?;
            let (round, slot) = self.locate(positions.start);
            let size = left.min((BLOCK - slot % BLOCK) as u128);
            positions.start += size;
            Some(Slots {
                round,
                block: slot / BLOCK,
                offsets: slot % BLOCK..slot % BLOCK + size as usize,
            })
        })
    }

    pub fn of_slot(&self, slot: usize) -> FirstBox {
        first_box(self.numbers.start + self.key.permute(slot as u64, self.shape()) as u32)
    }

    pub fn of_slots(&self, slots: &Slots) -> &[FirstBox] {
        &self.blocks[slots.block].get_or_init(|| self.deal(Level::new(), slots.block))
            [slots.offsets.clone()]
    }

    /// [`Self::of_slot`] for a whole block, in vector code.
    fn deal(&self, level: Level, block: usize) -> Vec<FirstBox> {
        const BATCH: usize = 32;
        let mut first_boxes = vec![[0; 16]; BLOCK];
        dispatch!(level, simd => {
            for (start, batch) in (block * BLOCK..).step_by(BATCH).zip(first_boxes.as_chunks_mut::<BATCH>().0) {
                let mut slots = [start as u64; BATCH];
                (0..).zip(&mut slots).for_each(|(at, slot)| *slot += at);
                for (digits, number) in batch.iter_mut().zip(permute_each([self.key; BATCH], slots, self.shape())) {
                    let number = self.numbers.start as usize + number as usize;
                    let head = u8x16::load_array_ref(simd, &HEADS[number / TAILS.len()]);
                    let tail = u8x16::load_array_ref(simd, &TAILS[number % TAILS.len()]);
                    *digits = head.swizzle_dyn(tail).to_array();
                }
            }
        });
        first_boxes
    }

    #[inline(always)]
    fn shape(&self) -> (u64, u64) {
        const COLUMNS: u32 = 240;
        (((self.numbers.end - self.numbers.start) / COLUMNS).into(), COLUMNS.into())
    }
}

#[cfg(test)]
#[test]
fn every_vector_level_deals_what_the_plain_code_deals() {
    for (corner, block) in [(Some(4), 0), (Some(9), 13), (None, 125)] {
        let first_boxes = FirstBoxes::new(1, corner);
        let plain: Vec<_> = (0..BLOCK).map(|at| first_boxes.of_slot(block * BLOCK + at)).collect();
        for level in crate::testing::levels() {
            assert!(first_boxes.deal(level, block) == plain, "{level:?}");
        }
    }
}
