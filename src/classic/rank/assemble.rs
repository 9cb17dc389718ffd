//! From the pieces that a rank names to the cells of its grid, in vector code.

use bytemuck::must_cast;
use fearless_simd::{mask32x8, prelude::*, u8x16, u8x32, u32x8, u64x2};

use super::layout::{ClassMember, RowsOfLabels, STACKS_AT, TopBand};
use super::tables::{FILLINGS, TOP_ROWS};
use crate::base::permutation::ORDERS;
use crate::base::vectors::pick;
use crate::board::Cells;
use crate::classic::band::FirstBox;

/// For each order, the filling's row that each row takes, in the bits of every stack and lane.
const ROWS_IN_ORDER: [[[u8; 16]; 3]; 6] = {
    let (mut rows, mut at) = ([[[0; 16]; 3]; 6], 0);
    while at < 6 * 3 {
        rows[at / 3][at % 3] = [ORDERS[at / 3][at % 3] * 0b01_01_01; 16];
        at += 1;
    }
    rows
};

/// The pieces that a pattern is made of.
#[derive(Clone, Copy)]
pub struct Pieces {
    pub top_band: &'static TopBand,
    /// The middle band and the bottom band.
    pub lower_bands: [LowerBand; 2],
    pub column_order: &'static [u8; 16],
    /// The order of the rows in each lower band.
    pub row_orders: [u8; 2],
}

#[derive(Clone, Copy)]
pub struct LowerBand {
    /// The columns of each box, and the relabelling that makes the first box standard.
    pub boxes: [&'static [u8; 16]; 3],
    pub standard: &'static [u8; 16],
    pub member: &'static ClassMember,
    pub filling: usize,
}

impl Pieces {
    #[inline(always)]
    pub fn assemble<S: Simd>(&self, simd: S, first_box: &FirstBox, grid: &mut Cells) {
        let column_order = u8x16::load_array_ref(simd, self.column_order);
        let first_box = u8x16::load_array(simd, *first_box);

        let mut rows = [first_box; 9];
        for (row, number) in rows.iter_mut().zip(self.top_band.rows) {
            let labels = u8x16::load_array(simd, TOP_ROWS[usize::from(number)]);
            *row = first_box.swizzle_dyn(labels.swizzle_dyn(column_order));
        }
        let packed = u8x16::load_array(simd, must_cast(*self.top_band));
        let digits = u8x32::block_splat(first_box.swizzle_dyn(packed & 15));
        let columns = u8x32::block_splat((packed >> 4).swizzle_dyn(column_order));
        for (row, labels) in self.lower_rows(simd).into_iter().enumerate() {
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
    fn lower_rows<S: Simd>(&self, simd: S) -> [u8x32<S>; 3] {
        const STACK_OF_LANE: [u8; 16] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 0, 0, 0];
        const BITS_OF_STACK: [u8; 16] = [3, 3 << 2, 3 << 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        let [middle, bottom] = &self.lower_bands;
        let map = middle.map(simd).combine(bottom.map(simd));
        let standard = pair(simd, middle.standard, bottom.standard);
        let filling = pair(simd, middle.rows_of_labels(), bottom.rows_of_labels());

        let rows_of_labels = look_up(filling, look_up(map, standard));
        let stacks = look_up(map, pair(simd, &STACK_OF_LANE, &STACK_OF_LANE) + STACKS_AT as u8);
        let bits = look_up(pair(simd, &BITS_OF_STACK, &BITS_OF_STACK), stacks);

        let mut boxes = [map; 3];
        for (stack, both) in boxes.iter_mut().enumerate() {
            *both = pair(simd, middle.boxes[stack], bottom.boxes[stack]);
        }
        let members = members_of(simd, boxes);
        let row_of_first = look_up(rows_of_labels, members[0]) & bits;
        let row_of_second = look_up(rows_of_labels, members[1]) & bits;
        let mut rows = members;
        let orders = self.row_orders.map(|order| &ROWS_IN_ORDER[usize::from(order)]);
        for (at, row) in rows.iter_mut().enumerate() {
            let wanted = bits & pair(simd, &orders[0][at], &orders[1][at]);
            let other = row_of_second.simd_eq(wanted).select(members[1], members[2]);
            *row = row_of_first.simd_eq(wanted).select(members[0], other);
        }
        rows
    }
}

impl LowerBand {
    #[inline(always)]
    fn rows_of_labels(&self) -> &RowsOfLabels {
        &FILLINGS[usize::from(self.member.first_filling) + self.filling]
    }

    /// The member's map, a value in each lane.
    #[inline(always)]
    fn map<S: Simd>(&self, simd: S) -> u8x16<S> {
        let packed: u8x16<S> = u64x2::splat(simd, must_cast(*self.member)).bitcast();
        (packed & 15).zip_low(packed >> 4)
    }
}

/// From a vector for each stack, with a word for each member of its columns, to a vector for
/// each member, with a word for each stack. The members of a column may come in any order.
#[inline(always)]
fn members_of<S: Simd>(simd: S, [a, b, c]: [u8x32<S>; 3]) -> [u8x32<S>; 3] {
    let [a, b, c]: [u32x8<S>; 3] = [a.bitcast(), b.bitcast(), c.bitcast()];
    let is_first = mask32x8::from_bitmask(simd, 0b0001_0001);
    let is_second = mask32x8::from_bitmask(simd, 0b0010_0010);
    [
        is_first.select(a, is_second.select(b, c)).bitcast(),
        pick(simd, is_first.select(c, is_second.select(a, b)), [1, 2, 0, 3]).bitcast(),
        pick(simd, is_first.select(b, is_second.select(c, a)), [2, 0, 1, 3]).bitcast(),
    ]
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
