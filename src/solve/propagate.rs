//! Deduction without branches: every rule works on all digits and bands at once.
//!
//! See [`super::candidates`] for the layout. Masks are octal, so a digit is a triad and a group of
//! three is a row.

use fearless_simd::{prelude::*, u8x16, u8x64, u32x16};

use super::candidates::{USED_LANES, Vectors, cell_set, for_every_digit};
use crate::board::{ALL_CELLS, CellSet};

const FIRST_COLUMN: u32 = 0o001_001_001;
const LAST_COLUMN: u32 = 0o400_400_400;

/// Applies the rules until none changes anything. Returns the cells that are still open, or
/// `None` on a contradiction.
#[inline(always)]
pub fn propagate<S: Simd>(simd: S, digits: &mut Vectors<S>) -> Option<CellSet> {
    let all_cells = for_every_digit(simd, ALL_CELLS);
    loop {
        let before = *digits;
        let (filled, open) = once_and_twice(before);
        let mut placed = before;
        for (digit, placed) in digits.iter_mut().zip(&mut placed) {
            // A naked single clears its row. Locked candidates then clear its box and column.
            let alone = *digit & !open;
            *digit = lock_stacks(simd, lock_bands(*digit & (alone | !rows_with_any(alone))));
            // They also turn a hidden single in a box or a column into one in a row.
            *placed = *digit & !rows_with_any(without_first_of_each_row(*digit));
        }
        let taken = over_all_digits(placed[0] | placed[1] | placed[2]);
        for (digit, placed) in digits.iter_mut().zip(placed) {
            *digit &= placed | !taken;
        }

        let [a, b, c] = *digits;
        let homeless_digit = a.min(b).min(c).simd_eq(0).to_bitmask() & USED_LANES != 0;
        if homeless_digit | filled.simd_ne(all_cells).any_true() {
            return None;
        }
        if ((a ^ before[0]) | (b ^ before[1]) | (c ^ before[2])).simd_eq(0).all_true() {
            // Otherwise two digits need one cell, or two cells of a row need one digit.
            let is_consistent = (taken ^ open).simd_eq(all_cells).all_true();
            return is_consistent.then_some(cell_set(open.as_slice()));
        }
    }
}

/// The cells with at least one candidate, and with at least two, in the lanes of every digit.
#[inline(always)]
fn once_and_twice<S: Simd>([a, b, c]: Vectors<S>) -> (u32x16<S>, u32x16<S>) {
    let (once, twice) = (a | b | c, (a & b) | (c & (a | b)));
    let [p, q, r] = other_digits(once);
    let pairs = (once & p) | (q & r) | ((once | p) & (q | r));
    (once | p | q | r, over_all_digits(twice) | pairs)
}

/// The cells with at least three candidates.
#[inline(always)]
pub fn three_or_more<S: Simd>([a, b, c]: Vectors<S>) -> CellSet {
    let own = [a | b | c, (a & b) | (c & (a | b)), a & b & c];
    let [mut once, mut twice, mut thrice] = own;
    let [[a1, a2, _], [b1, b2, _], [c1, c2, _]] =
        [other_digits(own[0]), other_digits(own[1]), other_digits(own[2])];
    for [one, two, three] in [[a1, b1, c1], [a2, b2, c2]] {
        thrice |= three | (twice & one) | (once & two);
        twice |= two | (once & one);
        once |= one;
    }
    cell_set(thrice.as_slice())
}

#[inline(always)]
fn other_digits<S: Simd>(lanes: u32x16<S>) -> [u32x16<S>; 3] {
    [
        lanes.rotate_elements_left::<4>(),
        lanes.rotate_elements_left::<8>(),
        lanes.rotate_elements_left::<12>(),
    ]
}

#[inline(always)]
fn over_all_digits<S: Simd>(lanes: u32x16<S>) -> u32x16<S> {
    let [p, q, r] = other_digits(lanes);
    lanes | p | q | r
}

/// Drops the first cell of each row, by the borrow of a subtraction. No row may be empty.
#[inline(always)]
fn without_first_of_each_row<S: Simd>(cells: u32x16<S>) -> u32x16<S> {
    cells & (cells - FIRST_COLUMN)
}

/// Turns a bit at the start of a triad into the whole triad: `0o101` gives `0o707`.
#[inline(always)]
fn whole_triads<S: Simd>(starts: u32x16<S>) -> u32x16<S> {
    (starts << 3) - starts
}

/// The whole of each row in which `cells` has a bit.
#[inline(always)]
fn rows_with_any<S: Simd>(cells: u32x16<S>) -> u32x16<S> {
    const OTHER_COLUMNS: u32 = LAST_COLUMN - FIRST_COLUMN;
    // The sum carries into a row's last column if any other is set, and the difference fills the row.
    let carries = (((cells & OTHER_COLUMNS) + OTHER_COLUMNS) | cells) & LAST_COLUMN;
    (carries << 1) - (carries >> 8)
}

/// In a band, a digit matches the three rows with the three boxes. This keeps the triads that
/// are in some such matching, which covers pointing and claiming.
#[inline(always)]
fn lock_bands<S: Simd>(digit: u32x16<S>) -> u32x16<S> {
    let triads = (digit | digit >> 1 | digit >> 2) & 0o111_111_111;
    let (next_row, last_row) = (triads >> 9 | triads << 18, triads >> 18 | triads << 9);
    let matched = next_box((next_row & next_box(last_row)) | (last_row & next_box(next_row)));
    digit & whole_triads(matched)
}

#[inline(always)]
fn next_box<S: Simd>(triads: u32x16<S>) -> u32x16<S> {
    (triads >> 3 & 0o011_011_011) | (triads << 6 & 0o100_100_100)
}

/// The same for a stack, where a digit matches the three columns with the three bands.
#[inline(always)]
fn lock_stacks<S: Simd>(simd: S, digit: u32x16<S>) -> u32x16<S> {
    const NEXT: [u8; 16] = [4, 5, 6, 7, 8, 9, 10, 11, 0, 1, 2, 3, 12, 13, 14, 15];
    const LAST: [u8; 16] = [8, 9, 10, 11, 0, 1, 2, 3, 4, 5, 6, 7, 12, 13, 14, 15];
    let columns = digit | digit >> 9 | digit >> 18;
    let next_band =
        columns.swizzle_dyn_within_blocks(u8x64::block_splat(u8x16::load_array(simd, NEXT)));
    let last_band =
        columns.swizzle_dyn_within_blocks(u8x64::block_splat(u8x16::load_array(simd, LAST)));
    let matched =
        next_column((next_band & next_column(last_band)) | (last_band & next_column(next_band)));
    digit & (matched | matched << 9 | matched << 18)
}

#[inline(always)]
fn next_column<S: Simd>(columns: u32x16<S>) -> u32x16<S> {
    (columns >> 1 & 0o333) | (columns << 2 & 0o444)
}
