//! From ranks to grids.
//!
//! One grid at a time would mostly wait for memory. So a batch goes through each stage
//! together, and each stage ends by asking for the entries that the next will read.

use bytemuck::must_cast;
use fearless_simd::{Level, dispatch, prelude::*, u8x16, u16x8, u32x8};

use super::LINE_ORDERS;
use super::assemble::{LowerBand, Reduced};
use super::layout::{BLOCK, CLASS_COUNT, GUIDE_STEP};
use super::tables::{CLASS_STARTS, CLASSES, MEMBERS, TOP_BANDS};
use crate::base::vectors::prefetch;
use crate::board::Cells;
use crate::classic::band::{FirstBox, SPLITS, opposite};

pub const BATCH: usize = 32;

/// Fills `grids` with the grid of each first box and pattern. There may be up to [`BATCH`].
pub fn unrank_into(level: Level, first_boxes: &[FirstBox], patterns: &[u64], grids: &mut [Cells]) {
    dispatch!(level, simd => {
        let batch = &mut [Descent::START; BATCH][..grids.len()];
        for (descent, &pattern) in batch.iter_mut().zip(patterns) {
            descent.find_top_band(pattern);
        }
        for descent in &mut *batch {
            descent.find_run(simd);
        }
        for descent in &mut *batch {
            descent.find_block(simd);
        }
        for descent in &mut *batch {
            descent.count_fillings();
        }
        for descent in &mut *batch {
            descent.find_fillings(simd);
        }
        for (at, (descent, grid)) in batch.iter().zip(grids).enumerate() {
            descent.found.assemble(simd, &first_boxes[at], patterns[at], grid);
        }
    });
}

/// A rank on its way down through the tables.
#[derive(Clone, Copy)]
struct Descent {
    found: Reduced,
    /// What is left of the rank once the pieces found so far are taken off.
    rest: u32,
    run: usize,
    block: usize,
    half_fillings: [[u8; BLOCK]; 2],
}

impl Descent {
    const START: Self = Self {
        found: Reduced {
            class: &CLASSES[0],
            top_band: &TOP_BANDS[0],
            lower_bands: [LowerBand { splits: [0; 3], member: &MEMBERS[0], filling: 0 }; 2],
        },
        rest: 0,
        run: 0,
        block: 0,
        half_fillings: [[0; BLOCK]; 2],
    };

    #[inline(always)]
    fn find_top_band(&mut self, pattern: u64) {
        let reduced = pattern / (LINE_ORDERS * LINE_ORDERS);
        let number = CLASS_STARTS[1..CLASS_COUNT].partition_point(|&start| start <= reduced);
        let class = &CLASSES[number];
        let within = reduced - CLASS_STARTS[number];
        let place = class.first_top_band + within / class.completions;
        self.found.class = class;
        self.found.top_band = prefetch(&TOP_BANDS[place as usize]);
        self.rest = (within % class.completions) as u32;
        self.run = class.guide[(self.rest / 4 / GUIDE_STEP) as usize].into();
        prefetch(&class.run_starts[self.run]);
    }

    #[inline(always)]
    fn find_run<S: Simd>(&mut self, simd: S) {
        let starts = &self.found.class.run_starts[self.run..][..=BLOCK];
        let passed = count_up_to(u32x8::from_slice(simd, &starts[1..]), self.rest / 4);
        self.run += passed;
        self.rest -= 4 * starts[passed];
        prefetch(&self.found.class.block_sizes[self.run]);
    }

    #[inline(always)]
    fn find_block<S: Simd>(&mut self, simd: S) {
        let sizes = u16x8::load_array(simd, self.found.class.block_sizes[self.run]);
        self.block = take_off(sizes, &mut self.rest);
        let (a, b, c) = (self.run / SPLITS, self.run % SPLITS, self.block * BLOCK);
        self.found.lower_bands[0].splits = [a, b, c];
        self.found.lower_bands[1].splits = [opposite(a), opposite(b), opposite(c)];
        for &LowerBand { splits: [a, b, c], .. } in &self.found.lower_bands {
            let bands = prefetch(&self.found.class.lower_bands[a]);
            prefetch(&bands.second[b]);
            prefetch(&bands.third[c]);
        }
    }

    #[inline(always)]
    fn count_fillings(&mut self) {
        self.half_fillings = self.found.class.half_fillings_in_block(self.run, self.block);
    }

    #[inline(always)]
    fn find_fillings<S: Simd>(&mut self, simd: S) {
        let (second, third) = u8x16::load_array(simd, must_cast(self.half_fillings)).widen();
        let step = take_off(second * third, &mut self.rest);
        let thirds = 2 * u32::from(self.half_fillings[1][step]);
        let [second, third] = &mut self.found.lower_bands;
        (second.filling, third.filling) = (self.rest / thirds, self.rest % thirds);
        second.splits[2] += step;
        third.splits[2] -= step;
        for band in [second, third] {
            band.member = prefetch(&MEMBERS[self.found.class.member(band.splits)]);
        }
    }
}

/// Counts, and does not search: an early exit would be a branch that cannot be predicted.
#[inline(always)]
fn count_up_to<S: Simd>(values: u32x8<S>, limit: u32) -> usize {
    values.simd_le(limit).to_bitmask().count_ones() as usize
}

/// Takes off `rest` as many of the sizes as fit, and returns how many that is. They are in fours.
#[inline(always)]
fn take_off<S: Simd>(sizes: u16x8<S>, rest: &mut u32) -> usize {
    let (low, high) = sizes.widen();
    let sizes = low.combine(high);
    let mut ends = sizes;
    ends += ends.shift_elements_right::<1>(0);
    ends += ends.shift_elements_right::<2>(0);
    ends += ends.shift_elements_right::<4>(0);
    let passed = count_up_to(ends, *rest / 4) % BLOCK;
    *rest -= 4 * (ends - sizes).as_slice()[passed];
    passed
}
