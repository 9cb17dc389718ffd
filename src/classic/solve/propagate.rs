//! Deduction without branches: every rule works on all digits and bands at once.
//!
//! See [`super::candidates`] for the layout. Masks are octal, so a digit is a triad and a group of
//! three is a row.

use fearless_simd::{mask32x8, prelude::*, u32x8, u32x16};

use super::candidates::{Vectors, joined, quarters, spread};
use crate::base::vectors::pick;
use crate::board::{BAND, CellSet, cell_set};

const FIRST_COLUMN: u32 = 0o001_001_001;
const LAST_COLUMN: u32 = 0o400_400_400;

/// Applies the rules until none changes anything. Returns the cells that are still open, or
/// `None` on a contradiction.
#[inline(always)]
pub fn propagate<S: Simd>(simd: S, digits: &mut Vectors<S>) -> Option<CellSet> {
    apply_rules(simd, digits, false)
}

/// [`propagate`], but if `is_hasty` it stops at an open board that has no single left.
#[inline(always)]
pub fn apply_rules<S: Simd>(simd: S, digits: &mut Vectors<S>, is_hasty: bool) -> Option<CellSet> {
    let all_cells = u32x8::load_array(simd, [BAND, BAND, BAND, 0, BAND, BAND, BAND, 0]);
    let [_, mut open] = at_least(simd, *digits);
    clear_rows_of_naked_singles(simd, digits, open);
    loop {
        let (before, was_open) = (weigh(*digits), open);
        // Locked candidates clear the box and the column of a single. They also turn a hidden single in a
        // box or a column into one in a row.
        *digits = lock_stacks(simd, lock_bands(*digits));
        let homeless = homeless_digits(simd, *digits);

        // Neither kind of single needs the other's result, so the processor works on both at once.
        let placed = [alone_in_rows(digits[0]), alone_in_rows(digits[1])];
        let [taken, contested] = at_least(simd, placed);
        let filled;
        [filled, open] = at_least(simd, *digits);
        clear_rows_of_naked_singles(simd, digits, open);
        for (half, taken) in spread(simd, taken).into_iter().enumerate() {
            digits[half] &= placed[half] | !taken;
        }

        // If a naked single of the last round is still not alone in its row, the row has two.
        let sound = filled & (was_open | taken);
        if ((sound ^ all_cells) | contested | homeless).simd_ne(0).any_true() {
            return None;
        }
        let is_settled = (taken ^ open).simd_eq(all_cells);
        if is_hasty && is_settled.all_true() & open.simd_ne(0).any_true() {
            return Some(cell_set(open.as_slice()));
        }
        if weigh(*digits).simd_eq(before).all_true() {
            // If it has not settled, two cells of a row need one digit.
            return is_settled.all_true().then_some(cell_set(open.as_slice()));
        }
    }
}

#[inline(always)]
fn clear_rows_of_naked_singles<S: Simd>(simd: S, digits: &mut Vectors<S>, open: u32x8<S>) {
    for (digit, open) in digits.iter_mut().zip(spread(simd, open)) {
        let alone = *digit & !open;
        *digit &= alone | rows_without_any(alone);
    }
}

/// Not all zero if a digit has no place in some band. [`lock_stacks`] leaves such a digit no place in
/// any band, so it is enough to look at the first.
#[inline(always)]
fn homeless_digits<S: Simd>(simd: S, digits: Vectors<S>) -> u32x8<S> {
    let [first_band, _, _, ninth] = quarters(digits);
    let ninth = ninth | u32x8::load_array(simd, [0, 0, 0, 1, 1, 1, 1, 1]);
    first_band.min(ninth).simd_eq(0).select(u32x8::splat(simd, !0), u32x8::splat(simd, 0))
}

/// Sums that fall whenever a candidate goes. They are cheaper to keep than the whole board.
#[inline(always)]
fn weigh<S: Simd>(digits: Vectors<S>) -> u32x8<S> {
    let (low, high) = (digits[0] + digits[1]).split();
    low + high
}

/// The cells with at least three candidates.
#[inline(always)]
pub fn three_or_more<S: Simd>(simd: S, digits: Vectors<S>) -> CellSet {
    let [_, _, thrice] = at_least(simd, digits);
    cell_set(thrice.as_slice())
}

/// The cells with at least one candidate, at least two, and so on up to `N`. Each half of each
/// result holds the three bands.
#[inline(always)]
fn at_least<S: Simd, const N: usize>(simd: S, digits: Vectors<S>) -> [u32x8<S>; N] {
    let [a, b, c, ninth] = quarters(digits);
    let zero = u32x8::splat(simd, 0);
    let is_odd = mask32x8::from_bitmask(simd, 0b1010_1010);
    let is_late = mask32x8::from_bitmask(simd, 0b1100_1100);
    let mut counts = [zero; N];
    counts[0] = ninth;
    // A transposition lays the other digits out as the ninth is, two at a time. Each digit
    // stands once in the lane of each band, though the three lanes may hold different digits.
    let neighbours = [1, 0, 3, 2];
    for (ab, c) in [
        (is_odd.select(b, a), is_odd.select(zero, c)),
        (
            pick(simd, is_odd.select(a, b), neighbours),
            is_odd.select(zero, pick(simd, c, neighbours)),
        ),
    ] {
        for bands in [is_late.select(c, ab), ab.slide_within_blocks::<2>(c)] {
            let mut one_each = [zero; N];
            one_each[0] = bands;
            counts = add(counts, one_each);
        }
    }
    let mut other_half = counts;
    for count in &mut other_half {
        let (low, high) = count.split();
        *count = high.combine(low);
    }
    add(counts, other_half)
}

/// Adds two counts, in each bit at once. Entry `n` of a count says whether it is above `n`.
#[inline(always)]
fn add<S: Simd, const N: usize>(a: [u32x8<S>; N], b: [u32x8<S>; N]) -> [u32x8<S>; N] {
    let mut sum = a;
    for n in 0..N {
        sum[n] |= b[n];
        for from_a in 0..n {
            sum[n] |= a[from_a] & b[n - 1 - from_a];
        }
    }
    sum
}

/// The cells that are the only one in their row. No row may be empty.
#[inline(always)]
fn alone_in_rows<S: Simd>(cells: u32x16<S>) -> u32x16<S> {
    const PAST_ROWS: u32 = FIRST_COLUMN << 9;
    // The borrow drops each row's first cell, and any other cell then carries past the row's end.
    let others = cells & (cells - FIRST_COLUMN);
    let no_carries = !(others + (BAND - FIRST_COLUMN)) & PAST_ROWS;
    cells & (no_carries - (no_carries >> 9))
}

/// Turns a bit at the start of a triad into the whole triad: `0o101` gives `0o707`.
#[inline(always)]
fn whole_triads<S: Simd>(starts: u32x16<S>) -> u32x16<S> {
    (starts << 3) - starts
}

/// The whole of each row in which `cells` has no bit.
#[inline(always)]
fn rows_without_any<S: Simd>(cells: u32x16<S>) -> u32x16<S> {
    const OTHER_COLUMNS: u32 = LAST_COLUMN - FIRST_COLUMN;
    // The sum carries into a row's last column if any other is set, and the difference fills the row.
    let empty = !(((cells & OTHER_COLUMNS) + OTHER_COLUMNS) | cells) & LAST_COLUMN;
    (empty << 1) - (empty >> 8)
}

/// In a band, a digit matches the three rows with the three boxes. This keeps the triads that
/// are in some such matching, which covers pointing and claiming.
#[inline(always)]
fn lock_bands<S: Simd>([low, high]: Vectors<S>) -> Vectors<S> {
    const STARTS: u32 = 0o111_111_111;
    // A triad needs only one of its three bits, so both vectors are matched in one.
    let in_first_bits = (low | low >> 1 | low >> 2) & STARTS;
    let in_second_bits = (high << 1 | high | high >> 1) & (STARTS << 1);
    let triads = in_first_bits | in_second_bits;
    let one_on = (triads >> 3 & 0o077_077_077) | (triads << 6 & 0o700_700_700);
    let two_on = (triads >> 6 & 0o007_007_007) | (triads << 3 & 0o770_770_770);
    let matched = (next_row(one_on) & last_row(two_on)) | (next_row(two_on) & last_row(one_on));
    [low & whole_triads(matched & STARTS), high & whole_triads(matched >> 1 & STARTS)]
}

#[inline(always)]
fn next_row<S: Simd>(rows: u32x16<S>) -> u32x16<S> {
    rows >> 9 | rows << 18
}

#[inline(always)]
fn last_row<S: Simd>(rows: u32x16<S>) -> u32x16<S> {
    rows >> 18 | rows << 9
}

/// Like [`lock_bands`] for a stack, where a digit matches the three columns with the three bands.
#[inline(always)]
fn lock_stacks<S: Simd>(simd: S, mut digits: Vectors<S>) -> Vectors<S> {
    let mut columns = digits;
    for columns in &mut columns {
        *columns = *columns | *columns >> 9 | *columns >> 18;
    }
    let one_on = [next_column(columns[0]), next_column(columns[1])];
    let two_on = [last_column(columns[0]), last_column(columns[1])];
    let (next_one_on, next_two_on) = (next_band(simd, one_on), next_band(simd, two_on));
    let (last_one_on, last_two_on) = (next_band(simd, next_one_on), next_band(simd, next_two_on));
    for (half, digit) in digits.iter_mut().enumerate() {
        let matched =
            (next_one_on[half] & last_two_on[half]) | (next_two_on[half] & last_one_on[half]);
        *digit &= matched | matched << 9 | matched << 18;
    }
    digits
}

#[inline(always)]
fn next_band<S: Simd>(simd: S, digits: Vectors<S>) -> Vectors<S> {
    let [a, b, c, ninth] = quarters(digits);
    joined([b, c, a, pick(simd, ninth, [1, 2, 0, 3])])
}

#[inline(always)]
fn last_column<S: Simd>(columns: u32x16<S>) -> u32x16<S> {
    (columns >> 2 & 0o111) | (columns << 1 & 0o666)
}

#[inline(always)]
fn next_column<S: Simd>(columns: u32x16<S>) -> u32x16<S> {
    (columns >> 1 & 0o333) | (columns << 2 & 0o444)
}
