//! From ranks to grids.
//!
//! One grid at a time would mostly wait for memory. So a batch goes through each stage
//! together, and each stage ends by asking for the entries that the next will read.

use bytemuck::must_cast;
use fearless_simd::{Level, dispatch, prelude::*, u8x16, u16x8, u32x8};

use super::assemble::{LowerBand, Pieces};
use super::layout::{BLOCK, Class, GUIDE_STEP};
use super::tables::{CLASS_STARTS, CLASSES, MEMBERS, TOP_BANDS, class_of, half_fillings_in_block};
use super::{COLUMN_ORDERS, LINE_ORDERS};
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
            descent.follow_guide();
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
        for ((descent, first_box), grid) in batch.iter().zip(first_boxes).zip(grids) {
            descent.found.assemble(simd, first_box, grid);
        }
    });
}

/// A rank on its way down through the tables.
#[derive(Clone, Copy)]
struct Descent {
    class: &'static Class,
    found: Pieces,
    swaps_bands: bool,
    /// What is left of the rank once the pieces found so far are taken off.
    rest: u32,
    run: usize,
    block: usize,
    half_fillings: [[u8; BLOCK]; 2],
}

impl Descent {
    const START: Self = {
        let band =
            LowerBand { boxes: [&[0; 16]; 3], standard: &[0; 16], member: &MEMBERS[0], filling: 0 };
        let found = Pieces {
            top_band: &TOP_BANDS[0],
            lower_bands: [band; 2],
            column_order: &[0; 16],
            row_orders: [0; 2],
        };
        Self {
            class: &CLASSES[0],
            found,
            swaps_bands: false,
            rest: 0,
            run: 0,
            block: 0,
            half_fillings: [[0; BLOCK]; 2],
        }
    };

    #[inline(always)]
    fn find_top_band(&mut self, pattern: u64) {
        let reduced = pattern / (LINE_ORDERS * LINE_ORDERS);
        let orders = (pattern % (LINE_ORDERS * LINE_ORDERS)) as u16;
        let row_order = (orders % LINE_ORDERS as u16) as u8;
        self.found.column_order = &COLUMN_ORDERS[usize::from(orders) / LINE_ORDERS as usize];
        self.found.row_orders = [row_order / 6 % 6, row_order % 6];
        self.swaps_bands = row_order >= 36;
        let number = class_of(reduced);
        self.class = &CLASSES[number];
        let within = reduced - CLASS_STARTS[number];
        let place = self.class.first_top_band + within / self.class.completions;
        self.rest = (within % self.class.completions) as u32;
        self.found.top_band = prefetch(&TOP_BANDS[place as usize]);
        prefetch(self.guide_entry());
    }

    #[inline(always)]
    fn guide_entry(&self) -> &u16 {
        &self.class.guide[(self.rest / 4 / GUIDE_STEP) as usize]
    }

    #[inline(always)]
    fn follow_guide(&mut self) {
        self.run = usize::from(*self.guide_entry());
        prefetch(&self.class.run_starts[self.run]);
        prefetch(&self.class.run_starts[self.run + BLOCK]);
    }

    #[inline(always)]
    fn find_run<S: Simd>(&mut self, simd: S) {
        let starts = &self.class.run_starts[self.run..][..=BLOCK];
        // Here and below, an early exit would be a branch that cannot be predicted. So we count.
        let passed =
            u32x8::from_slice(simd, &starts[1..]).simd_le(self.rest / 4).to_bitmask().count_ones()
                as usize;
        self.run += passed;
        self.rest -= 4 * starts[passed];
        prefetch(&self.class.block_starts[self.run]);
    }

    #[inline(always)]
    fn find_block<S: Simd>(&mut self, simd: S) {
        self.block = take_off(simd, &self.class.block_starts[self.run], &mut self.rest);
        let first = self.block * BLOCK;
        for ((bands, second), third) in
            self.class.run(self.run).into_iter().zip([first, opposite(first)])
        {
            prefetch(&bands.second[second]);
            prefetch(&bands.third[third]);
        }
    }

    #[inline(always)]
    fn count_fillings(&mut self) {
        self.half_fillings = half_fillings_in_block(self.class.run(self.run), self.block);
    }

    #[inline(always)]
    fn find_fillings<S: Simd>(&mut self, simd: S) {
        let (second, third) = u8x16::load_array(simd, must_cast(self.half_fillings)).widen();
        let mut starts = (second * third).shift_elements_right::<1>(0);
        starts += starts.shift_elements_right::<1>(0);
        starts += starts.shift_elements_right::<2>(0);
        starts += starts.shift_elements_right::<4>(0);
        let step = take_off(simd, &starts.to_array(), &mut self.rest);
        let thirds = 2 * u32::from(self.half_fillings[1][step]);

        let splits = [self.run / SPLITS, self.run % SPLITS, self.block * BLOCK + step];
        let second = usize::from(self.swaps_bands);
        self.found.lower_bands[second] = self.lower_band(splits, self.rest / thirds);
        self.found.lower_bands[1 - second] =
            self.lower_band(splits.map(opposite), self.rest % thirds);
    }

    #[inline(always)]
    fn lower_band(&self, [a, b, c]: [usize; 3], filling: u32) -> LowerBand {
        let (bands, boxes) = (&self.class.lower_bands[a], &self.class.lower_boxes);
        LowerBand {
            boxes: [prefetch(&boxes[0][a]), prefetch(&boxes[1][b]), prefetch(&boxes[2][c])],
            standard: prefetch(&bands.standard),
            member: prefetch(&MEMBERS[bands.member(b, c)]),
            filling: filling as usize,
        }
    }
}

/// Finds the last start that `rest` has reached, subtracts it, and returns its place. The starts are in
/// fours, and the first is 0.
#[inline(always)]
fn take_off<S: Simd>(simd: S, starts: &[u16; BLOCK], rest: &mut u32) -> usize {
    let reached = u16x8::load_array_ref(simd, starts).simd_le((*rest / 4) as u16).to_bitmask();
    let place = (reached.count_ones() as usize - 1) % BLOCK;
    *rest -= 4 * u32::from(starts[place]);
    place
}
