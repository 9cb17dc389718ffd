//! The depth-first search for fillings: orders inside the columns that make valid rows.
//!
//! A row takes one label from each column. Within one box that choice is a *pick*, numbered
//! `9i + 3j + k` by the members taken, so a set of picks is a 27-bit mask. The search chooses
//! the top row's picks in the first two boxes, then the middle row's. The rest follows.

use super::{Band, ColumnSets, Triples};
use crate::base::bits;
use crate::base::permutation::ORDERS;

const PICKS: usize = 27;

/// The picks that take member `m` of column `c`, at `3c + m`.
const PICKS_WITH: [u32; 9] = [
    0o000_000_777,
    0o000_777_000,
    0o777_000_000,
    0o007_007_007,
    0o070_070_070,
    0o700_700_700,
    0o111_111_111,
    0o222_222_222,
    0o444_444_444,
];

/// [`PICKS_WITH`] with a word for each bit, so that loops over the picks become vector code.
const PICK_MASKS: [[u32; 32]; 9] = {
    let mut masks = [[0; 32]; 9];
    let mut at = 0;
    while at < 9 * 32 {
        masks[at / 32][at % 32] = (PICKS_WITH[at / 32] >> (at % 32) & 1).wrapping_neg();
        at += 1;
    }
    masks
};

/// The picks that share no member with a pick.
const DISJOINT: [u32; 32] = {
    let mut masks = [0; 32];
    let mut pick = 0;
    while pick < PICKS {
        masks[pick] =
            !(PICKS_WITH[pick / 9] | PICKS_WITH[3 + pick / 3 % 3] | PICKS_WITH[6 + pick % 3]);
        pick += 1;
    }
    masks
};

/// Three disjoint picks take members 0, 1 and 2 of each column, so their numbers add up to this.
const PICK_SUM: u8 = 3 * (9 + 3 + 1);

/// For each pick that takes member 0 of the first column, the four disjoint picks that take
/// member 1. The top and the middle row take those members, which fixes the order of the rows.
const MIDDLE_PICKS: [[u8; 4]; Fillings::STARTS] = {
    let mut picks = [[0; 4]; Fillings::STARTS];
    let mut top = 0;
    while top < Fillings::STARTS {
        let mut middle = 9;
        let mut found = 0;
        while middle < 18 {
            if DISJOINT[top] >> middle & 1 == 1 {
                picks[top][found] = middle;
                found += 1;
            }
            middle += 1;
        }
        top += 1;
    }
    picks
};

/// Fillings that differ only in the middle row's pick in the second box, which is one of `last`.
#[derive(Clone, Copy, Default)]
struct Leaves {
    top: [u8; 2],
    middle: u8,
    last: u32,
}

/// The picks of each row in the first and the second box.
#[derive(Clone, Copy, Default)]
pub struct Filling([[u8; 2]; 3]);

/// The search over one band's column sets.
pub struct Fillings {
    /// For each pick of the first box, the picks of the second that leave a pick of the third.
    partners: [u32; 32],
    /// `partners` with the bits reversed.
    mirrored: [u32; 32],
    /// For the first two boxes, each pick's labels as three bytes.
    labels: [[u32; 32]; 2],
    /// The labels of each column of the third box, added up, as three bytes.
    third_sums: u32,
    /// For the first two boxes, each pick's labels added up by their column in the third box.
    spent: [[u32; 32]; 2],
}

impl Fillings {
    /// The places where a search can start.
    pub const STARTS: usize = 9;
    /// Any column sets have at least this many fillings, not counting row orders.
    pub const FEWEST: usize = 16;

    #[inline(always)]
    pub fn new([first, second, third]: &ColumnSets) -> Self {
        // A label weighs 1, 4 or 16 by its column in the third box. Six labels leave one in
        // each of those columns exactly if they weigh 2 * (1 + 4 + 16).
        const BALANCED: u32 = 42;
        let mut weight = [0; 16];
        let mut in_third = [0; 16];
        let mut picks_with = [0; 16];
        let mut third_sums = 0;
        for place in 0..9 {
            let (column, label) = (place / 3, third[place / 3][place % 3]);
            weight[usize::from(label & 15)] = 1 << (2 * column);
            in_third[usize::from(label & 15)] = u32::from(label) << (8 * column);
            third_sums += u32::from(label) << (8 * column);
            picks_with[usize::from(second[column][place % 3] & 15)] = PICKS_WITH[place];
        }

        let mut by_weight = [0u32; 64];
        let second_weights = sum_picks(second, |_, label| weight[label]);
        for (pick, weight) in second_weights[..PICKS].iter().enumerate() {
            by_weight[(weight & 63) as usize] |= 1 << pick;
        }
        let weights = sum_picks(first, |_, label| weight[label]);
        let overlaps = fold_picks(first, |_, label| picks_with[label], |a, b| a | b);
        let mut partners = [0; 32];
        for pick in 0..PICKS {
            let wanted = BALANCED.wrapping_sub(weights[pick]) & 63;
            partners[pick] = by_weight[wanted as usize] & !overlaps[pick];
        }

        let as_byte = |column: usize, label: usize| (label as u32) << (8 * column);
        let spend = |_, label: usize| in_third[label];
        let mut mirrored = partners;
        for picks in &mut mirrored {
            *picks = picks.reverse_bits();
        }
        Self {
            partners,
            mirrored,
            labels: [sum_picks(first, as_byte), sum_picks(second, as_byte)],
            third_sums,
            spent: [sum_picks(first, spend), sum_picks(second, spend)],
        }
    }

    /// Searches from `start` until `N` fillings are found or none is left. Returns them, and
    /// how many there are.
    #[inline(always)]
    pub fn find<const N: usize>(&self, start: usize) -> ([Filling; N], usize) {
        let mut leaves = [Leaves::default(); N];
        let mut stored = 0;
        let mut count = 0;
        'search: for top in (start..Self::STARTS).chain(0..start) {
            for second in bits::ones(self.partners[top]) {
                for middle in MIDDLE_PICKS[top] {
                    let bottom = PICK_SUM - top as u8 - middle;
                    // The bottom row's pick falls as the middle row's rises, so its partners
                    // line up with the middle row's once they are mirrored.
                    let mirrored = u64::from(self.mirrored[usize::from(bottom & 31)]) << 8;
                    let last = self.partners[usize::from(middle & 31)]
                        & DISJOINT[second]
                        & (mirrored >> second) as u32;
                    // Stored first and kept only if any: a branch here is unpredictable.
                    leaves[stored] = Leaves { top: [top as u8, second as u8], middle, last };
                    stored += usize::from(last != 0);
                    count += last.count_ones() as usize;
                    if count >= N {
                        break 'search;
                    }
                }
            }
        }

        let mut found = [Filling::default(); N];
        let mut next = 0;
        for filling in found.iter_mut().take(count) {
            let Leaves { top, middle, last } = &mut leaves[next];
            let middle = [*middle, last.trailing_zeros() as u8];
            *filling = Filling([*top, middle, [0, 1].map(|at| PICK_SUM - top[at] - middle[at])]);
            *last &= *last - 1;
            next += usize::from(*last == 0);
        }
        (found, count.min(N))
    }

    /// Writes a filling into `band`, with its rows in one of the six orders.
    #[inline(always)]
    pub fn write(&self, filling: &Filling, row_order: usize, band: &mut Band) {
        for (row, source) in ORDERS[row_order].into_iter().enumerate() {
            let [a, b] = filling.0[usize::from(source)].map(|pick| usize::from(pick & 31));
            let third = self.third_sums - self.spent[0][a] - self.spent[1][b];
            // Each fourth byte is overwritten by the next box, or lands in the padding.
            let boxes = [self.labels[0][a], self.labels[1][b], third];
            for (stack, labels) in boxes.iter().enumerate() {
                band.0[9 * row + 3 * stack..][..4].copy_from_slice(&labels.to_le_bytes());
            }
        }
    }
}

/// Combines `value(column, label)` over the three labels of each pick.
#[inline(always)]
fn fold_picks(
    columns: &Triples,
    value: impl Fn(usize, usize) -> u32,
    combine: impl Fn(u32, u32) -> u32,
) -> [u32; 32] {
    let mut values = [0; 9];
    let mut folded = [0; 32];
    for (place, &label) in columns.as_flattened().iter().enumerate() {
        values[place] = value(place / 3, usize::from(label & 15));
    }
    // With the picks in the inner loop, the compiler may vectorise the outer one, with gathers.
    for (pick, result) in folded.iter_mut().enumerate() {
        for (value, masks) in values.iter().zip(&PICK_MASKS) {
            *result = combine(*result, value & masks[pick]);
        }
    }
    folded
}

#[inline(always)]
fn sum_picks(columns: &Triples, value: impl Fn(usize, usize) -> u32) -> [u32; 32] {
    fold_picks(columns, value, |a, b| a + b)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::permutation::reorder;
    use crate::classic::band::STANDARD;

    /// Tries every order of every column after the first.
    fn plain(columns: &[[u8; 3]], mut rows: [Vec<u8>; 3], found: &mut Vec<Vec<u8>>) {
        let Some((&column, rest)) = columns.split_first() else {
            return found.push(rows.concat());
        };
        for order in 0..if rows[0].is_empty() { 1 } else { 6 } {
            let labels = reorder(column, order);
            if (0..3).all(|row| !rows[row].contains(&labels[row])) {
                (0..3).for_each(|row| rows[row].push(labels[row]));
                plain(rest, rows.clone(), found);
                rows.iter_mut().for_each(|row| row.truncate(row.len() - 1));
            }
        }
    }

    #[test]
    fn the_search_finds_what_a_column_by_column_search_finds() {
        let mut rng = crate::testing::rng(2);
        for case in 0..300 {
            let mut sets = [STANDARD; 3];
            if case > 0 {
                sets.iter_mut().for_each(|triples| rng.shuffle(triples.as_flattened_mut()));
            }
            let mut expected = vec![];
            plain(sets.as_flattened(), Default::default(), &mut expected);

            let search = Fillings::new(&sets);
            let (found, count) = search.find::<1_000>(rng.below(Fillings::STARTS));
            let cells = |filling| {
                let mut band = Band::EMPTY;
                search.write(filling, 0, &mut band);
                band.0[..27].to_vec()
            };
            let mut found: Vec<_> = found[..count].iter().map(cells).collect();
            found.sort();
            expected.sort();
            assert_eq!(found, expected);
        }
    }
}
