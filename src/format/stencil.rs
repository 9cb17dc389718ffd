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

use super::Chunk;
use crate::band::Band;
use crate::grid::Cells;
use crate::rank::FirstBox;

const SEGMENT: usize = 64;

/// The last lane of a [`Band`], which is padding.
const NO_CELL: u8 = 31;

/// The name of the instructions that the vector code uses on this processor.
pub fn vector_level() -> &'static str {
    match Level::new() {
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx512(_) => "avx512",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Avx2(_) => "avx2",
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Level::Sse4_2(_) => "sse4.2",
        #[cfg(target_arch = "aarch64")]
        Level::Neon(_) => "neon",
        _ => "baseline",
    }
}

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
        let mut stencil =
            Self { cells: [[NO_CELL; SEGMENT]; 3], literals: [[0; SEGMENT]; 3], lengths: [0; 3] };
        for band in 0..3 {
            let segment = &ones[bounds[band]..bounds[band + 1]];
            stencil.literals[band].get_mut(..segment.len())?.copy_from_slice(segment);
            stencil.lengths[band] = segment.len();
            for (cell, place) in (0..27).zip(&places[27 * band..]) {
                stencil.cells[band][place - bounds[band]] = cell;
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

    /// Overwrites `chunk` with a record for each first box, made of the next three bands.
    #[inline(always)]
    pub fn write_relabelled<'a, S: Simd>(
        &self,
        simd: S,
        first_boxes: &[FirstBox],
        bands: impl Iterator<Item = [&'a Spread; 3]>,
        chunk: &mut Chunk,
    ) {
        let mut records = self.start(simd, first_boxes.len(), chunk);
        for (first_box, [a, b, c]) in first_boxes.iter().zip(bands) {
            let digits = u8x64::block_splat(u8x16::load_array_ref(simd, first_box));
            records.push([
                digits.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, &a.0)),
                digits.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, &b.0)),
                digits.swizzle_dyn_within_blocks(u8x64::load_array_ref(simd, &c.0)),
            ]);
        }
        let end = records.end;
        chunk.bytes.truncate(end);
    }

    /// Overwrites `chunk` with these grids.
    pub fn write_grids(&self, level: Level, grids: &[Cells], chunk: &mut Chunk) {
        // The last band's window starts five cells early, so that it ends with the grid. An
        // index past the window gives zero.
        let windows = [(0, 0), (1, 27), (2, 49)].map(|(band, start)| {
            let early = (27 * band - start) as u8;
            (start, self.cells[band].map(|cell| if cell == NO_CELL { 0x80 } else { cell + early }))
        });
        dispatch!(level, simd => {
            let mut records = self.start(simd, grids.len(), chunk);
            for grid in grids {
                let mut segments = records.literals;
                for (segment, (start, lanes)) in segments.iter_mut().zip(&windows) {
                    let window = u8x32::from_slice(simd, &grid[*start..start + 32]);
                    let (low, high) = u8x64::load_array_ref(simd, lanes).split();
                    *segment = window.swizzle_dyn_precise(low).combine(window.swizzle_dyn_precise(high));
                }
                records.push(segments);
            }
            let end = records.end;
            chunk.bytes.truncate(end);
        });
    }

    #[inline(always)]
    fn start<'a, S: Simd>(&self, simd: S, count: usize, chunk: &'a mut Chunk) -> Records<'a, S> {
        chunk.records = count as u64;
        // A used chunk is not cleared first, so this fills little more than the spare vectors.
        let size = count * self.lengths.iter().sum::<usize>() + 3 * SEGMENT;
        chunk.bytes.reserve_exact(size.saturating_sub(chunk.bytes.len()));
        chunk.bytes.resize(size, 0);
        let [a, b, c] = &self.literals;
        Records {
            literals: [
                u8x64::load_array_ref(simd, a),
                u8x64::load_array_ref(simd, b),
                u8x64::load_array_ref(simd, c),
            ],
            // The bound changes nothing, but lets the compiler drop checks from the loop.
            lengths: self.lengths.map(|length| length.min(SEGMENT)),
            bytes: &mut chunk.bytes,
            end: 0,
        }
    }
}

struct Records<'a, S: Simd> {
    literals: [u8x64<S>; 3],
    lengths: [usize; 3],
    bytes: &'a mut [u8],
    end: usize,
}

impl<S: Simd> Records<'_, S> {
    /// Stores whole vectors. What is past the end of a segment is overwritten by the next.
    #[inline(always)]
    fn push(&mut self, digits: [u8x64<S>; 3]) {
        let room = &mut self.bytes[self.end..][..3 * SEGMENT];
        let mut at = 0;
        for (band, digits) in digits.into_iter().enumerate() {
            (digits | self.literals[band]).store_slice(&mut room[at..at + SEGMENT]);
            at += self.lengths[band];
        }
        self.end += at;
    }
}
