//! The candidates of all digits at once, laid out for vectors.
//!
//! ```text
//!            lane 0   lane 1   lane 2   lane 3 | lanes 4-7 | lanes 8-11 | lanes 12-15
//! vector 0   digit 1  digit 1  digit 1  unused |  digit 2  |  digit 3   |   unused
//!            band 1   band 2   band 3          |           |            |
//! vector 1   digit 4                           |  digit 5  |  digit 6   |
//! vector 2   digit 7                           |  digit 8  |  digit 9   |
//!
//! one lane   bit 9 * row + column: an octal digit is a *triad*, a row's three cells in a box
//! ```

use fearless_simd::{prelude::*, u8x32, u32x4, u32x16};

use crate::board::{BAND, BAND_WINDOWS, CellSet, Cells};

/// A bit for each lane of a vector that holds a band of a digit.
pub const USED_LANES: u64 = 0x0777;

pub type Vectors<S> = [u32x16<S>; 3];

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Candidates(pub [[u32; 16]; 3]);

impl Candidates {
    /// A given cell has its digit as its one candidate, and a blank has all nine.
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, cells: &Cells) -> Self {
        let mut board = Self([[0; 16]; 3]);
        for (band, start) in BAND_WINDOWS.into_iter().enumerate() {
            let early = 27 * band - start;
            let window = u8x32::from_slice(simd, &cells[start..start + 32]);
            let blanks = window.simd_eq(0).to_bitmask();
            for digit in 0..9 {
                let open = window.simd_eq(digit as u8 + 1).to_bitmask() | blanks;
                board.0[digit / 3][4 * (digit % 3) + band] = (open >> early) as u32 & BAND;
            }
        }
        board
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vectors<S> {
        let [a, b, c] = &self.0;
        [
            u32x16::load_array_ref(simd, a),
            u32x16::load_array_ref(simd, b),
            u32x16::load_array_ref(simd, c),
        ]
    }

    #[inline(always)]
    pub fn store<S: Simd>([a, b, c]: Vectors<S>) -> Self {
        Self([a.to_array(), b.to_array(), c.to_array()])
    }

    /// The cells where digit `index + 1` may stand.
    #[inline(always)]
    pub fn places(&self, index: usize) -> CellSet {
        cell_set(&self.0[index / 3][4 * (index % 3)..])
    }

    /// The digits of a solved board.
    pub fn cells(&self) -> Cells {
        let mut cells = [0; 81];
        for index in 0..9 {
            for row in 0..9 {
                let places = self.0[index / 3][4 * (index % 3) + row / 3] >> (9 * (row % 3));
                cells[9 * row + places.trailing_zeros() as usize] = index as u8 + 1;
            }
        }
        cells
    }
}

#[inline(always)]
pub fn cell_set(lanes: &[u32]) -> CellSet {
    u128::from(lanes[0]) | u128::from(lanes[1]) << 32 | u128::from(lanes[2]) << 64
}

/// A set of cells in the lanes of every digit, and in the unused ones.
#[inline(always)]
pub fn for_every_digit<S: Simd>(simd: S, set: CellSet) -> u32x16<S> {
    let lanes = [set as u32, (set >> 32) as u32, (set >> 64) as u32, 0];
    u32x16::block_splat(u32x4::load_array(simd, lanes))
}
