//! The default method: search for a few bands, and transform them into many grids.
//!
//! A *frame* is one top band, 15 fillings of band 2 and 16 of band 3. Any two of those stack
//! into a valid pattern, so it serves a *group* of 240 slots. A group's top band differs in
//! every round, which is why grids with the same first box differ.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32};

use super::first_boxes::{BLOCK, Slots};
use super::stencil::{Spread, Stencil, Stenciller};
use crate::base::random::{Key, Rng};
use crate::board::{Cells, Purpose};
use crate::classic::band::{Band, Fillings, FirstBox, SPLITS, TOP_BANDS, opposite, share};

/// How many fillings of the middle and of the bottom band a frame has. The numbers are coprime, so counting
/// through both at once meets every pair.
const SECOND_BANDS: usize = Fillings::FEWEST - 1;
const THIRD_BANDS: usize = Fillings::FEWEST;
const BANDS: usize = 1 + SECOND_BANDS + THIRD_BANDS;

/// The frames of a block. They take turns, so that this many neighbours share nothing.
const FRAMES: usize = BLOCK / (SECOND_BANDS * THIRD_BANDS);

pub const ROUNDS: u64 = TOP_BANDS;

/// The top band, then the second bands, then the third.
type Frame = [Band; BANDS];

/// For each slot of a block, where its three bands are among those of the block's frames.
static BANDS_OF_SLOT: [[u16; 3]; BLOCK] = {
    let mut bands = [[0; 3]; BLOCK];
    let mut offset = 0;
    while offset < BLOCK {
        let (top, turn) = (offset % FRAMES * BANDS, offset / FRAMES);
        let second = top + 1 + turn % SECOND_BANDS;
        let third = top + 1 + SECOND_BANDS + turn % THIRD_BANDS;
        bands[offset] = [top as u16, second as u16, third as u16];
        offset += 1;
    }
    bands
};

#[derive(Clone, Copy)]
pub struct Frames {
    top_bands: Key,
    draws: Key,
}

impl Frames {
    pub fn new(seed: u64) -> Self {
        Self { top_bands: Purpose::TopBands.key(seed), draws: Purpose::Frames.key(seed) }
    }

    /// One grid, in plain code.
    pub fn grid(&self, round: u64, slot: usize, first_box: &FirstBox) -> Cells {
        let mut frame = [Band::EMPTY; BANDS];
        self.search(round, slot / BLOCK * FRAMES + slot % FRAMES, &mut frame);
        relabel(BANDS_OF_SLOT[slot % BLOCK].map(|at| &frame[usize::from(at) % BANDS]), first_box)
    }

    /// Hands over the grids of some slots, a few at a time, in vector code.
    pub fn grids(
        &self,
        level: Level,
        slots: &Slots,
        first_boxes: &[FirstBox],
        mut take: impl FnMut(&[Cells]),
    ) {
        const FEW: usize = 64;
        dispatch!(level, simd => {
            let mut frames = [[Band::EMPTY; BANDS]; FRAMES];
            for (group, frame) in (slots.block * FRAMES..).zip(&mut frames) {
                self.search(slots.round, group, frame);
            }
            // A band is stored as a whole vector, so the last one needs room past its end.
            let mut grids = [[0; 81]; FEW + 1];
            let bands = BANDS_OF_SLOT[slots.offsets.clone()].chunks(FEW);
            for (bands, first_boxes) in bands.zip(first_boxes.chunks(FEW)) {
                for (grid, (bands, first_box)) in bands.iter().zip(first_boxes).enumerate() {
                    let digits = u8x32::block_splat(u8x16::load_array_ref(simd, first_box));
                    for (band, &at) in bands.iter().enumerate() {
                        let labels = u8x32::load_array(simd, frames.as_flattened()[usize::from(at)].0);
                        let room = &mut grids.as_flattened_mut()[81 * grid + 27 * band..][..32];
                        digits.swizzle_dyn_within_blocks(labels).store_slice(room);
                    }
                }
                take(&grids[..first_boxes.len()]);
            }
        });
    }

    /// Writes the records of some slots, in vector code.
    pub fn write(
        &self,
        level: Level,
        slots: &Slots,
        first_boxes: &[FirstBox],
        records: &mut Stenciller<'_>,
    ) {
        dispatch!(level, simd => {
            let mut spreads = [[Spread::EMPTY; BANDS]; FRAMES];
            let mut frame = [Band::EMPTY; BANDS];
            for (group, spreads) in (slots.block * FRAMES..).zip(&mut spreads) {
                self.search(slots.round, group, &mut frame);
                spread_frame(simd, records.stencil, &frame, spreads);
            }
            let spreads = spreads.as_flattened();
            let bands = BANDS_OF_SLOT[slots.offsets.clone()].iter().map(|&[a, b, c]| {
                [&spreads[usize::from(a)], &spreads[usize::from(b)], &spreads[usize::from(c)]]
            });
            records.push_relabelled(simd, first_boxes, bands);
        });
    }

    #[inline(always)]
    fn search(&self, round: u64, group: usize, frame: &mut Frame) {
        const SHAPE: (u64, u64) = (TOP_BANDS / 1_296, 1_296);
        frame[0] = Band::top(self.top_bands.child(group as u64).permute(round, SHAPE) as u32);
        let above = frame[0].column_sets();

        let mut rng = self.draws.child(group as u64).child(round).rng();
        let (mut second, mut third) = (above, above);
        for stack in 0..3 {
            let split = rng.below(SPLITS);
            second[stack] = share(&above[stack], split);
            third[stack] = share(&above[stack], opposite(split));
        }
        let (second, third) = (Fillings::new(&second), Fillings::new(&third));
        fill::<SECOND_BANDS>(&second, &mut rng, &mut frame[1..]);
        fill::<THIRD_BANDS>(&third, &mut rng, &mut frame[1 + SECOND_BANDS..]);
    }
}

#[inline(always)]
fn fill<const N: usize>(fillings: &Fillings, rng: &mut Rng, bands: &mut [Band]) {
    let (found, _) = fillings.find::<N>(rng.below(Fillings::STARTS));
    for (filling, band) in found.iter().zip(bands) {
        fillings.write(filling, rng.below(6), band);
    }
}

#[inline(always)]
fn spread_frame<S: Simd>(simd: S, stencil: &Stencil, frame: &Frame, spreads: &mut [Spread; BANDS]) {
    for (band, places) in
        [0..1, 1..1 + SECOND_BANDS, 1 + SECOND_BANDS..BANDS].into_iter().enumerate()
    {
        for at in places {
            spreads[at] = stencil.spread(simd, band, &frame[at]);
        }
    }
}

fn relabel(bands: [&Band; 3], first_box: &FirstBox) -> Cells {
    let mut cells = [0; 81];
    for (cells, band) in cells.as_chunks_mut::<27>().0.iter_mut().zip(bands) {
        *cells = from_fn(|cell| first_box[usize::from(band.0[cell] & 15)]);
    }
    cells
}
