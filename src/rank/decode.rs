//! From ranks to grids.
//!
//! One grid at a time would mostly wait for memory. So a batch goes through each stage
//! together, and the processor overlaps the waits.

use bytemuck::must_cast;
use fearless_simd::{Level, dispatch, prelude::*, u8x16, u8x32, u16x8, u32x8, u64x2};

use super::layout::{
    BLOCK, CLASS_COUNT, Class, GUIDE_STEP, Member, RowsOfLabels, STACKS_AT, TopBand,
};
use super::tables::{CLASS_STARTS, CLASSES, FILLINGS, MEMBERS, TOP_BANDS, TOP_ROWS, gather};
use super::{COLUMN_ORDERS, LINE_ORDERS};
use crate::band::{FirstBox, SPLITS, opposite};
use crate::board::Cells;
use crate::permutation::ORDERS;

pub const BATCH: usize = 32;

/// For each order, the filling's row that each row takes, in the bits of every stack and lane.
const ROWS_IN_ORDER: [[[u8; 16]; 3]; 6] = {
    let (mut rows, mut at) = ([[[0; 16]; 3]; 6], 0);
    while at < 6 * 3 {
        rows[at / 3][at % 3] = [ORDERS[at / 3][at % 3] * 0b01_01_01; 16];
        at += 1;
    }
    rows
};

/// Fills `grids` with the grid of each first box and pattern. There may be up to [`BATCH`].
pub fn unrank_into(level: Level, first_boxes: &[FirstBox], patterns: &[u64], grids: &mut [Cells]) {
    dispatch!(level, simd => match grids.len() {
        1 => unrank_batch::<_, 1>(simd, first_boxes, patterns, grids),
        _ => unrank_batch::<_, BATCH>(simd, first_boxes, patterns, grids),
    });
}

/// A short batch is filled up with pattern 0, so that every loop has a fixed length.
#[inline(always)]
fn unrank_batch<S: Simd, const N: usize>(
    simd: S,
    first_boxes: &[FirstBox],
    patterns: &[u64],
    grids: &mut [Cells],
) {
    // `rests` has what is left of each rank once the pieces known so far are taken off.
    let (mut classes, mut tops, mut rests) = ([&CLASSES[0]; N], [0; N], [0; N]);
    for (at, pattern) in patterns.iter().enumerate().take(N) {
        let reduced = pattern / (LINE_ORDERS * LINE_ORDERS);
        let number = CLASS_STARTS[1..CLASS_COUNT].partition_point(|&start| start <= reduced);
        let (class, within) = (&CLASSES[number], reduced - CLASS_STARTS[number]);
        classes[at] = class;
        tops[at] = (class.first_top_band + within / class.completions) as usize;
        rests[at] = (within % class.completions) as u32;
    }
    let top_bands: [TopBand; N] = gather(|at| TOP_BANDS[tops[at]]);

    let mut runs: [usize; N] =
        gather(|at| classes[at].guide[(rests[at] / 4 / GUIDE_STEP) as usize].into());
    for at in 0..N {
        let starts = &classes[at].run_starts[runs[at]..][..=BLOCK];
        let passed = count_up_to(u32x8::from_slice(simd, &starts[1..]), rests[at] / 4);
        runs[at] += passed;
        rests[at] -= 4 * starts[passed];
    }

    let block_sizes: [[u16; BLOCK]; N] = gather(|at| classes[at].block_sizes[runs[at]]);
    let mut blocks = [0; N];
    for at in 0..N {
        blocks[at] = take_off(u16x8::load_array(simd, block_sizes[at]), &mut rests[at]);
    }

    let mut halves = [[[0; BLOCK]; 2]; N];
    for at in 0..N {
        halves[at] = classes[at].half_fillings_in_block(runs[at], blocks[at]);
    }
    let (mut splits, mut fillings) = ([[0; 3]; N], [[0; 2]; N]);
    for at in 0..N {
        let (second, third) = u8x16::load_array(simd, must_cast(halves[at])).widen();
        let step = take_off(second * third, &mut rests[at]);
        let thirds = 2 * u32::from(halves[at][1][step]);
        splits[at] = [runs[at] / SPLITS, runs[at] % SPLITS, blocks[at] * BLOCK + step];
        fillings[at] = [rests[at] / thirds, rests[at] % thirds];
    }

    let second: [Member; N] = gather(|at| MEMBERS[classes[at].member(splits[at])]);
    let third: [Member; N] = gather(|at| MEMBERS[classes[at].member(splits[at].map(opposite))]);
    for (at, grid) in grids.iter_mut().enumerate().take(N) {
        let reduced = Reduced {
            class: classes[at],
            top_band: &top_bands[at],
            splits: splits[at],
            members: [second[at], third[at]],
            fillings: fillings[at],
        };
        reduced.assemble(simd, &first_boxes[at], patterns[at], grid);
    }
}

/// Counts, and does not search: an early exit would be a branch that cannot be predicted.
#[inline(always)]
fn count_up_to<S: Simd>(values: u32x8<S>, limit: u32) -> usize {
    values.simd_le(limit).to_bitmask().count_ones() as usize
}

/// Takes off `rest` as many of the sizes as fit, and returns how many that is. They are in fours.
#[inline(always)]
fn take_off<S: Simd>(sizes: u16x8<S>, rest: &mut u32) -> usize {
    let (low, high) = sizes.widen();
    let sizes = low.combine(high);
    let mut ends = sizes;
    ends += ends.shift_elements_right::<1>(0);
    ends += ends.shift_elements_right::<2>(0);
    ends += ends.shift_elements_right::<4>(0);
    let passed = count_up_to(ends, *rest / 4) % BLOCK;
    *rest -= 4 * (ends - sizes).as_slice()[passed];
    passed
}

/// All that a reduced grid is made of. Pairs are for band 2 and band 3.
struct Reduced<'a> {
    class: &'a Class,
    top_band: &'a TopBand,
    splits: [usize; 3],
    members: [Member; 2],
    fillings: [u32; 2],
}

impl Reduced<'_> {
    #[inline(always)]
    fn assemble<S: Simd>(&self, simd: S, first_box: &FirstBox, pattern: u64, grid: &mut Cells) {
        let orders = (pattern % (LINE_ORDERS * LINE_ORDERS)) as usize;
        let column_order = u8x16::load_array(simd, COLUMN_ORDERS[orders / LINE_ORDERS as usize]);
        let row_order = orders % LINE_ORDERS as usize;
        let first_box = u8x16::load_array(simd, *first_box);

        let mut rows = [first_box; 9];
        for (row, number) in rows.iter_mut().zip(self.top_band.rows) {
            let labels = u8x16::load_array(simd, TOP_ROWS[usize::from(number)]);
            *row = first_box.swizzle_dyn(labels.swizzle_dyn(column_order));
        }
        let packed = u8x16::load_array(simd, must_cast(*self.top_band));
        let digits = u8x32::block_splat(first_box.swizzle_dyn(packed & 15));
        let columns = u8x32::block_splat((packed >> 4).swizzle_dyn(column_order));
        for (row, labels) in self.lower_rows(simd, row_order).into_iter().enumerate() {
            (rows[3 + row], rows[6 + row]) = look_up(digits, look_up(labels, columns)).split();
        }

        // Each row overwrites the spare lanes of the one before. The last must end with the grid.
        for (row, digits) in rows[..8].iter().enumerate() {
            digits.store_slice(&mut grid[9 * row..][..16]);
        }
        rows[7].shift_elements_right::<7>(0).slide::<9>(rows[8]).store_slice(&mut grid[65..]);
    }

    /// The rows of the lower bands under the representative: those of the grid's middle band in
    /// the low halves, and of its bottom band in the high. Lane `4 * stack + column` is a column.
    #[inline(always)]
    fn lower_rows<S: Simd>(&self, simd: S, row_order: usize) -> [u8x32<S>; 3] {
        const STACK_OF_LANE: [u8; 16] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 0, 0, 0];
        const BITS_OF_STACK: [u8; 16] = [3, 3 << 2, 3 << 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        let (middle, bottom) =
            (self.lower_band(row_order / 36), self.lower_band(1 - row_order / 36));
        let map = middle.map(simd).combine(bottom.map(simd));
        let standard = pair(simd, middle.standard, bottom.standard);
        let filling = pair(simd, middle.filling, bottom.filling);

        let rows_of_labels = look_up(filling, look_up(map, standard));
        let stacks = look_up(map, pair(simd, &STACK_OF_LANE, &STACK_OF_LANE) + STACKS_AT as u8);
        let bits = look_up(pair(simd, &BITS_OF_STACK, &BITS_OF_STACK), stacks);

        let mut members = [map; 3];
        for (m, member) in members.iter_mut().enumerate() {
            let ([a, b, c], [d, e, f]) = (middle.boxes, bottom.boxes);
            *member = u32x8::load_array(simd, [a[m], b[m], c[m], 0, d[m], e[m], f[m], 0]).bitcast();
        }
        let row_of_first = look_up(rows_of_labels, members[0]) & bits;
        let row_of_second = look_up(rows_of_labels, members[1]) & bits;
        let mut rows = members;
        let orders = [&ROWS_IN_ORDER[row_order / 6 % 6], &ROWS_IN_ORDER[row_order % 6]];
        for (at, row) in rows.iter_mut().enumerate() {
            let wanted = bits & pair(simd, &orders[0][at], &orders[1][at]);
            let other = row_of_second.simd_eq(wanted).select(members[1], members[2]);
            *row = row_of_first.simd_eq(wanted).select(members[0], other);
        }
        rows
    }

    #[inline(always)]
    fn lower_band(&self, band: usize) -> LowerBand<'_> {
        let [a, b, c] = [self.splits, self.splits.map(opposite)][band];
        let ([first, second, third], member) = (&self.class.lower_boxes, self.members[band]);
        LowerBand {
            member,
            standard: &self.class.lower_bands[a].standard,
            filling: &FILLINGS[usize::from(member.first_filling) + self.fillings[band] as usize],
            boxes: [&first[a], &second[b], &third[c]],
        }
    }
}

/// Where the tables describe one lower band.
struct LowerBand<'a> {
    member: Member,
    standard: &'a [u8; 16],
    filling: &'a RowsOfLabels,
    boxes: [&'a [u32; 3]; 3],
}

impl LowerBand<'_> {
    /// The member's map, a value in each lane.
    #[inline(always)]
    fn map<S: Simd>(&self, simd: S) -> u8x16<S> {
        let packed: u8x16<S> = u64x2::splat(simd, must_cast(self.member)).bitcast();
        (packed & 15).zip_low(packed >> 4)
    }
}

#[inline(always)]
fn pair<S: Simd>(simd: S, low: &[u8; 16], high: &[u8; 16]) -> u8x32<S> {
    u8x16::load_array_ref(simd, low).combine(u8x16::load_array_ref(simd, high))
}

/// Looks up each half of `indices` in the same half of `table`.
#[inline(always)]
fn look_up<S: Simd>(table: u8x32<S>, indices: u8x32<S>) -> u8x32<S> {
    table.swizzle_dyn_within_blocks(indices)
}
