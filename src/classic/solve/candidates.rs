//! The candidates of all digits at once, laid out for vectors.
//!
//! ```text
//!             lane 0    lane 1    lane 2    lane 3   ...   lane 7
//! quarter 0   digit 1   digit 2   digit 3   digit 4        digit 8    in band 1
//! quarter 1   digit 1   digit 2   digit 3   digit 4        digit 8    in band 2
//! quarter 2   digit 1   digit 2   digit 3   digit 4        digit 8    in band 3
//! quarter 3   band 1    band 2    band 3    unused         unused     of digit 9
//!
//! one lane    bit 9 * row + column: an octal digit is a *triad*, a row's three cells in a box
//! ```
//!
//! That is four vectors of 256 bits, or two of 512.

use fearless_simd::{Level, dispatch, mask8x32, mask32x16, prelude::*, u8x32, u32x8, u32x16};

use crate::base::vectors::pick;
use crate::board::{BAND, BAND_WINDOWS, CellSet, Cells, cell_set};

pub type Vectors<S> = [u32x16<S>; 2];
pub type Quarters<S> = [u32x8<S>; 4];

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Candidates([[u32; 16]; 2]);

/// Where a band of digit `index + 1` is among all 32 lanes.
const fn lane_of(index: usize, band: usize) -> usize {
    if index < 8 { 8 * band + index } else { 24 + band }
}

impl Candidates {
    /// A given cell has its digit as its one candidate, and a blank has all nine.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, cells: &Cells) -> Self {
        let mut board = Self([[0; 16]; 2]);
        for (band, start) in BAND_WINDOWS.into_iter().enumerate() {
            let early = 27 * band - start;
            let window = u8x32::from_slice(simd, &cells[start..start + 32]);
            let blanks = window.simd_eq(0).to_bitmask();
            for index in 0..9 {
                let open = window.simd_eq(index as u8 + 1).to_bitmask() | blanks;
                board.0.as_flattened_mut()[lane_of(index, band)] = (open >> early) as u32 & BAND;
            }
        }
        board
    }

    /// From the cells where each digit may stand.
    #[inline(always)]
    pub fn of_places(places: &[CellSet; 9]) -> Self {
        let mut board = Self([[0; 16]; 2]);
        for (index, places) in places.iter().enumerate() {
            for band in 0..3 {
                board.0.as_flattened_mut()[lane_of(index, band)] = (places >> (32 * band)) as u32;
            }
        }
        board
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        [u32x16::load_array_ref(simd, &self.0[0]), u32x16::load_array_ref(simd, &self.0[1])]
    }

    #[inline(always)]
    pub fn store<S: Simd>([a, b]: Vectors<S>) -> Self {
        Self([a.to_array(), b.to_array()])
    }

    /// These candidates, with digit `index + 1` as the only one at `spot`.
    #[inline(always)]
    pub fn with<S: Simd>(&self, simd: S, index: usize, spot: usize) -> Vectors<S> {
        let mut digits = self.load(simd);
        let cell = for_every_digit(simd, 1 << spot);
        let lane = 1 << lane_of(index, spot / 32);
        for (half, digit) in digits.iter_mut().enumerate() {
            let is_kept = mask32x16::from_bitmask(simd, lane >> (16 * half));
            *digit = is_kept.select(*digit, *digit & !cell[half]);
        }
        digits
    }

    /// The cells where digit `index + 1` may stand.
    #[inline(always)]
    pub fn places(&self, index: usize) -> CellSet {
        cell_set(&[0, 1, 2].map(|band| self.0.as_flattened()[lane_of(index, band)]))
    }

    /// The digits of a solved board.
    pub fn cells(&self) -> Cells {
        let mut cells = [0; 81];
        dispatch!(Level::new(), simd => {
            for (band, start) in BAND_WINDOWS.into_iter().enumerate() {
                let mut window = u8x32::from_slice(simd, &cells[start..start + 32]);
                for index in 0..9 {
                    let places = self.0.as_flattened()[lane_of(index, band)] << (27 * band - start);
                    let is_here = mask8x32::from_bitmask(simd, places.into());
                    window = is_here.select(u8x32::splat(simd, index as u8 + 1), window);
                }
                window.store_slice(&mut cells[start..start + 32]);
            }
        });
        cells
    }
}

#[inline(always)]
pub fn quarters<S: Simd>([low, high]: Vectors<S>) -> Quarters<S> {
    let ((a, b), (c, d)) = (low.split(), high.split());
    [a, b, c, d]
}

#[inline(always)]
pub fn joined<S: Simd>([a, b, c, d]: Quarters<S>) -> Vectors<S> {
    [a.combine(b), c.combine(d)]
}

/// A set of cells, given as its three bands in each half, in the lanes of every digit.
#[inline(always)]
pub fn spread<S: Simd>(simd: S, bands: u32x8<S>) -> Vectors<S> {
    joined([pick(simd, bands, [0; 4]), pick(simd, bands, [1; 4]), pick(simd, bands, [2; 4]), bands])
}

/// A set of cells in the lanes of every digit.
#[inline(always)]
pub fn for_every_digit<S: Simd>(simd: S, set: CellSet) -> Vectors<S> {
    let [a, b, c] = [set as u32, (set >> 32) as u32, (set >> 64) as u32];
    let ninth = u32x8::load_array(simd, [a, b, c, 0, 0, 0, 0, 0]);
    joined([u32x8::splat(simd, a), u32x8::splat(simd, b), u32x8::splat(simd, c), ninth])
}

/// One bit for each lane that is not empty.
#[inline(always)]
pub fn filled_lanes<S: Simd>([low, high]: Vectors<S>) -> u64 {
    low.simd_ne(0).to_bitmask() | high.simd_ne(0).to_bitmask() << 16
}
