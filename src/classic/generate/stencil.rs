//! The vector kernel: relabel and format a grid in three shuffles.
//!
//! A record is cut into three segments, one for each band. For the text format:
//!
//! ```text
//! band     0 1 2 3 ...        labels, row by row
//! spread   0 - 1 - 2 - 3 ...  the labels moved to their bytes, once for each band of a frame
//! digits   4 0 7 0 1 0 9 ...  looked up in the first box, once for each grid; `-` gives 0
//! literal  0 _ 0 _ 0 _ 0 ...  or-ed in: the character zero under a cell, else the spacing
//! ```

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32, u8x64};

use crate::board::{BAND_WINDOWS, Cells};
use crate::classic::band::{Band, FirstBox};

const SEGMENT: usize = 64;

/// The last lane of a [`Band`], which is padding.
const NO_CELL: u8 = 31;

/// A band's labels at the bytes where their digits will stand.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Spread([u8; SEGMENT]);

impl Spread {
    pub const EMPTY: Self = Self([0; SEGMENT]);
}

/// The shape of a fixed-size record of one solved grid.
#[derive(Clone, Copy)]
pub struct Stencil {
    /// For each byte of each segment, the band's cell that it shows.
    cells: [[u8; SEGMENT]; 3],
    /// Like `cells`, but as a lane of the band's window. A lane past the window reads as zero.
    lanes: [[u8; SEGMENT]; 3],
    literals: [[u8; SEGMENT]; 3],
    lengths: [usize; 3],
}

impl Stencil {
    /// Learns the shape from a plain encoder, so that each format is defined only once.
    /// Returns `None` if a band takes more than a vector.
    pub fn trace(encode: impl Fn(&Cells) -> Vec<u8>) -> Option<Self> {
        let (ones, twos) = (encode(&[1; 81]), encode(&[2; 81]));
        let places: Vec<usize> = (0..ones.len()).filter(|&at| ones[at] != twos[at]).collect();
        let bounds = [0, places[27], places[54], ones.len()];
        let mut stencil = Self {
            cells: [[NO_CELL; SEGMENT]; 3],
            lanes: [[0x80; SEGMENT]; 3],
            literals: [[0; SEGMENT]; 3],
            lengths: [0; 3],
        };
        for band in 0..3 {
            let segment = &ones[bounds[band]..bounds[band + 1]];
            stencil.literals[band].get_mut(..segment.len())?.copy_from_slice(segment);
            stencil.lengths[band] = segment.len();
            for (cell, place) in (0..27).zip(&places[27 * band..]) {
                stencil.cells[band][place - bounds[band]] = cell;
                stencil.lanes[band][place - bounds[band]] =
                    cell + (27 * band - BAND_WINDOWS[band]) as u8;
                stencil.literals[band][place - bounds[band]] -= 1;
            }
        }
        Some(stencil)
    }

    /// Prepares `labels` to be band number `band` of any number of records.
    #[inline(always)]
    pub fn spread<S: Simd>(&self, simd: S, band: usize, labels: &Band) -> Spread {
        let (low, high) = u8x64::load_array(simd, self.cells[band]).split();
        let labels = u8x32::load_array(simd, labels.0);
        Spread(labels.swizzle_dyn(low).combine(labels.swizzle_dyn(high)).to_array())
    }

    /// Starts to overwrite `bytes` with `count` records.
    pub fn records<'a>(
        &'a self,
        level: Level,
        count: usize,
        bytes: &'a mut Vec<u8>,
    ) -> Stenciller<'a> {
        // A reused buffer is not cleared first, so `resize` has only a few bytes to fill.
        let size = count * self.lengths.iter().sum::<usize>() + 3 * SEGMENT;
        bytes.reserve_exact(size.saturating_sub(bytes.len()));
        bytes.resize(size, 0);
        Stenciller { stencil: self, level, bytes, end: 0 }
    }
}

/// A buffer being filled with records. It is cut to size when this is dropped.
pub struct Stenciller<'a> {
    pub stencil: &'a Stencil,
    level: Level,
    bytes: &'a mut Vec<u8>,
    end: usize,
}

impl Stenciller<'_> {
    /// Adds a record for each first box, made of the next three bands.
    #[inline(always)]
    pub fn push_relabelled<'a, S: Simd>(
        &mut self,
        simd: S,
        first_boxes: &[FirstBox],
        bands: impl Iterator<Item = [&'a Spread; 3]>,
    ) {
        let stamp = Stamp::new(simd, self.stencil);
        let bytes = &mut self.bytes[..];
        let mut end = self.end;
        for (first_box, [a, b, c]) in first_boxes.iter().zip(bands) {
            let digits = u8x64::block_splat(u8x16::load_array_ref(simd, first_box));
            let segments = [
                digits.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, &a.0)),
                digits.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, &b.0)),
                digits.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, &c.0)),
            ];
            end += stamp.press(segments, &mut bytes[end..]);
        }
        self.end = end;
    }

    /// Adds a record for each grid.
    pub fn push_grids(&mut self, grids: &[Cells]) {
        let stencil = self.stencil;
        let bytes = &mut self.bytes[..];
        let mut end = self.end;
        self.end = dispatch!(self.level, simd => {
            let stamp = Stamp::new(simd, stencil);
            for grid in grids {
                let mut segments = stamp.literals;
                for (band, start) in BAND_WINDOWS.into_iter().enumerate() {
                    let window = u8x32::from_slice(simd, &grid[start..start + 32]);
                    let (low, high) = u8x64::load_array_ref(simd, &stencil.lanes[band]).split();
                    segments[band] = window.swizzle_dyn_precise(low).combine(window.swizzle_dyn_precise(high));
                }
                end += stamp.press(segments, &mut bytes[end..]);
            }
            end
        });
    }
}

impl Drop for Stenciller<'_> {
    fn drop(&mut self) {
        self.bytes.truncate(self.end);
    }
}

/// The part of a stencil that stays in registers.
struct Stamp<S: Simd> {
    literals: [u8x64<S>; 3],
    lengths: [usize; 3],
}

impl<S: Simd> Stamp<S> {
    #[inline(always)]
    fn new(simd: S, Stencil { literals: [a, b, c], lengths, .. }: &Stencil) -> Self {
        Self {
            literals: [
                u8x64::load_array_ref(simd, a),
                u8x64::load_array_ref(simd, b),
                u8x64::load_array_ref(simd, c),
            ],
            // The bound changes nothing, but lets the compiler drop checks from the loop.
            lengths: lengths.map(|length| length.min(SEGMENT)),
        }
    }

    /// Stores a record as whole vectors, and returns its size. What is past the end of a
    /// segment is overwritten by the next.
    #[inline(always)]
    fn press(&self, digits: [u8x64<S>; 3], room: &mut [u8]) -> usize {
        let room = &mut room[..3 * SEGMENT];
        let mut at = 0;
        for (band, digits) in digits.into_iter().enumerate() {
            (digits | self.literals[band]).store_slice(&mut room[at..at + SEGMENT]);
            at += self.lengths[band];
        }
        at
    }
}
