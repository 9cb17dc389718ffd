//! Bands: three boxes side by side.
//!
//! Here a digit is a *label*, 0 to 8. The standard first box reads 0 to 8 row by row.

mod fillings;

pub use fillings::Fillings;

use crate::base::permutation::{nth_of_nine, reorder};

/// The nine labels in three sets of three: the rows or the columns of a box.
pub type Triples = [[u8; 3]; 3];

/// Which labels stand in each column of a band, box by box.
pub type ColumnSets = [Triples; 3];

/// The rows of the standard first box.
pub const STANDARD: Triples = [[0, 1, 2], [3, 4, 5], [6, 7, 8]];

/// The digits of a first box, row by row, then zeros: a table from label to digit.
pub type FirstBox = [u8; 16];

/// First box number `number`, below 9!, in lexicographic order.
#[inline(always)]
pub fn first_box(number: u32) -> FirstBox {
    let mut digits = [0; 16];
    digits[..9].copy_from_slice(&nth_of_nine(number).map(|label| label + 1));
    digits
}

/// The ways to share the labels of a box between the two boxes in line with it.
///
/// Each label of triple `t` moves to triple `t + 1` or `t + 2` in the second box, and to the
/// other in the third. Sizes stay at three only if every triple sends the same number `k` to
/// `t + 1`, which gives the sum of `C(3, k)^3` = 1 + 27 + 27 + 1 ways.
pub const SPLITS: usize = 56;

/// A split, and one of six orders for each of the six rows of the second and third box.
pub const TOP_BANDS: u64 = SPLITS as u64 * 6u64.pow(6);

/// Each split as a mask, ascending. Bit `3t + i` is set if member `i` of `t` moves to `t + 1`.
pub const SPLIT_MASKS: [u16; SPLITS] = {
    let mut masks = [0; SPLITS];
    let (mut mask, mut found) = (0u16, 0);
    while mask < 512 {
        let moved = (mask & 0o7).count_ones();
        if (mask & 0o70).count_ones() == moved && (mask & 0o700).count_ones() == moved {
            masks[found] = mask;
            found += 1;
        }
        mask += 1;
    }
    masks
};

/// What each split makes of [`STANDARD`] in the second box.
const SHARES: [Triples; SPLITS] = {
    let mut shares = [STANDARD; SPLITS];
    let mut split = 0;
    while split < SPLITS {
        let (mut label, mut filled) = (0, [0; 3]);
        while label < 9 {
            let triple = (label / 3 + 2 - (SPLIT_MASKS[split] >> label & 1) as usize) % 3;
            shares[split][triple][filled[triple]] = label as u8;
            filled[triple] += 1;
            label += 1;
        }
        split += 1;
    }
    shares
};

/// The split that gives the second box what `split` gives the third: its mask's complement.
#[inline(always)]
pub const fn opposite(split: usize) -> usize {
    SPLITS - 1 - split
}

/// The triples of the second box, given those of the first.
#[inline(always)]
pub fn share(first: &Triples, split: usize) -> Triples {
    let mut second = SHARES[split];
    for label in second.as_flattened_mut() {
        *label = first.as_flattened()[usize::from(*label)];
    }
    second
}

/// The 27 labels of a band, row by row, padded to the width of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(align(32))]
pub struct Band(pub [u8; 32]);

impl Band {
    /// What the padding holds. It is a label that no digit has.
    pub const NO_LABEL: u8 = 15;
    pub const EMPTY: Self = Self([Self::NO_LABEL; 32]);

    /// Top band number `number`, below [`TOP_BANDS`]. Its first box is the standard one.
    ///
    /// The number's digits, lowest first, are the orders of rows 3, 2 and 1 (third box before
    /// second) in base 6, and then the split.
    #[inline(always)]
    pub fn top(number: u32) -> Self {
        let split = (number / 6u32.pow(6)) as usize;
        let mut orders = number as usize;
        let mut band = Self::EMPTY;
        for row in (0..3).rev() {
            for (start, split) in [(6, opposite(split)), (3, split)] {
                let labels = reorder(SHARES[split][row], orders % 6);
                band.0[9 * row + start..][..3].copy_from_slice(&labels);
                orders /= 6;
            }
            band.0[9 * row..][..3].copy_from_slice(&STANDARD[row]);
        }
        band
    }

    #[inline(always)]
    pub fn column_sets(&self) -> ColumnSets {
        let mut sets = ColumnSets::default();
        for (at, column) in sets.as_flattened_mut().iter_mut().enumerate() {
            *column = [self.0[at], self.0[at + 9], self.0[at + 18]];
        }
        sets
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::first_clash;

    #[test]
    fn top_bands_are_valid_and_distinct() {
        let mut bands: Vec<_> = (0..TOP_BANDS as u32).map(Band::top).collect();
        for band in bands.iter().step_by(7) {
            let cells: [u8; 81] =
                std::array::from_fn(|cell| if cell < 27 { band.0[cell] + 1 } else { 0 });
            assert_eq!(
                first_clash(crate::board::BoardRef::plain(crate::Size::CLASSIC, &cells)),
                None
            );
        }
        bands.sort_unstable();
        bands.dedup();
        assert_eq!(bands.len(), 2_612_736);
    }

    #[test]
    fn a_split_and_its_opposite_complete_each_column() {
        for split in 0..SPLITS {
            let boxes = [STANDARD, share(&STANDARD, split), share(&STANDARD, opposite(split))];
            for column in 0..3 {
                let mut labels = boxes.map(|triples| triples[column]).concat();
                labels.sort_unstable();
                assert_eq!(labels, STANDARD.concat());
            }
        }
    }
}
