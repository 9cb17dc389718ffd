//! From ranks to grids.
//!
//! One grid at a time would mostly wait for memory. So a batch goes through each stage
//! together, and the processor overlaps the waits.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u32x4};

use super::classes::{CLASSES, Map, RowsOfLabels, STACKS_AT};
use super::tables::{BLOCK, BLOCKS, Class, TABLES, Tables, TopBand, splits_of};
use super::{COLUMN_ORDERS, FirstBox, LINE_ORDERS};
use crate::band::opposite;
use crate::grid::Cells;
use crate::permutation::ORDERS;

const BATCH: usize = 32;

/// The two halves of a rank.
#[derive(Clone, Copy)]
pub struct Request {
    pub first_box: FirstBox,
    pub pattern: u64,
}

/// Fills `grids` with the grid of each request.
pub fn unrank_into(level: Level, requests: &[Request], grids: &mut [Cells]) {
    let tables = &*TABLES;
    dispatch!(level, simd => {
        if let ([request], [grid]) = (requests, &mut *grids) {
            return unrank_batch::<_, 1>(simd, tables, &[*request], std::slice::from_mut(grid));
        }
        for (requests, grids) in requests.chunks(BATCH).zip(grids.chunks_mut(BATCH)) {
            unrank_batch::<_, BATCH>(simd, tables, requests, grids);
        }
    });
}

/// A grid on its way through the stages.
#[derive(Clone, Copy)]
struct Partial<'a> {
    class: &'a Class,
    top_band: TopBand,
    /// What is left of the rank once the parts known so far are taken off.
    rest: u32,
    /// Its block of lower column sets, and then the choice itself.
    choice: usize,
    third_band_fillings: u32,
    lower_bands: [(Map, &'a RowsOfLabels); 2],
}

#[inline(always)]
fn unrank_batch<S: Simd, const N: usize>(
    simd: S,
    tables: &Tables,
    requests: &[Request],
    grids: &mut [Cells],
) {
    let mut batch = [Partial {
        class: &tables.classes[0],
        top_band: TopBand::default(),
        rest: 0,
        choice: 0,
        third_band_fillings: 1,
        lower_bands: [(Map::default(), &[0; 16]); 2],
    }; N];
    let batch = &mut batch[..requests.len()];

    for (partial, request) in batch.iter_mut().zip(requests) {
        partial.find_top_band(tables, request.pattern / (LINE_ORDERS * LINE_ORDERS));
    }
    // A binary search for the block, one step for the whole batch at a time.
    let mut span = BLOCKS;
    while span > 1 {
        let half = span / 2;
        for partial in batch.iter_mut() {
            let middle = partial.choice + half;
            let is_past = partial.class.sums[middle] <= partial.rest;
            partial.choice = select_unpredictable(is_past, middle, partial.choice);
        }
        span -= half;
    }
    for partial in batch.iter_mut() {
        partial.find_column_sets(tables);
    }
    for partial in batch.iter_mut() {
        partial.find_fillings(tables);
    }
    for ((partial, request), grid) in batch.iter().zip(requests).zip(grids) {
        partial.assemble(simd, tables, request, grid);
    }
}

impl<'a> Partial<'a> {
    #[inline(always)]
    fn find_top_band(&mut self, tables: &'a Tables, reduced: u64) {
        let class = tables.class_starts[1..CLASSES].iter().filter(|&&at| at <= reduced).count();
        let rest = reduced - tables.class_starts[class];
        self.class = &tables.classes[class];
        let top_band = self.class.first_top_band + (rest / self.class.completions) as usize;
        self.top_band = tables.top_bands[top_band];
        self.rest = (rest % self.class.completions) as u32;
    }

    /// Walks the whole block, since an early exit would be a branch that cannot be predicted.
    #[inline(always)]
    fn find_column_sets(&mut self, tables: &Tables) {
        let first = self.choice * BLOCK;
        let [a, b, c] = splits_of(first);
        let mut rest = self.rest - self.class.sums[self.choice];
        let mut found = (first, rest, 1);
        for step in 0..BLOCK {
            let [second, third] = tables.fillings_below(self.class, [a, b, c + step]);
            found = select_unpredictable(rest < second * third, (first + step, rest, third), found);
            // Past the right choice this wraps, to more than any product.
            rest = rest.wrapping_sub(second * third);
        }
        (self.choice, self.rest, self.third_band_fillings) = found;
    }

    #[inline(always)]
    fn find_fillings(&mut self, tables: &'a Tables) {
        let numbers = [self.rest / self.third_band_fillings, self.rest % self.third_band_fillings];
        for (band, splits) in self.splits().into_iter().enumerate() {
            let member = tables.partitions.member(self.class.partitions(splits));
            let fillings = &tables.members.fillings[usize::from(tables.members.class_of[member])];
            self.lower_bands[band] =
                (tables.members.maps[member], &fillings[numbers[band] as usize]);
        }
    }

    #[inline(always)]
    fn splits(&self) -> [[usize; 3]; 2] {
        let [a, b, c] = splits_of(self.choice);
        [[a, b, c], [opposite(a), opposite(b), opposite(c)]]
    }

    #[inline(always)]
    fn assemble<S: Simd>(&self, simd: S, tables: &Tables, request: &Request, grid: &mut Cells) {
        let column_order = (request.pattern / LINE_ORDERS % LINE_ORDERS) as usize;
        let row_order = (request.pattern % LINE_ORDERS) as usize;
        let column_order = u8x16::load_array(simd, COLUMN_ORDERS[column_order]);
        let first_box = u8x16::load_array(simd, request.first_box);

        let mut rows = [first_box; 9];
        for (row, labels) in rows.iter_mut().zip(self.top_band.rows) {
            *row = first_box.swizzle_dyn(labels.vector(simd).swizzle_dyn(column_order));
        }
        let digits = first_box.swizzle_dyn(self.top_band.labels.vector(simd));
        let columns = self.top_band.columns.vector(simd).swizzle_dyn(column_order);
        for (place, order) in [row_order / 6 % 6, row_order % 6].into_iter().enumerate() {
            let band = place ^ (row_order / 36);
            for (row, labels) in self.lower_rows(simd, tables, band, order).into_iter().enumerate()
            {
                rows[3 + 3 * place + row] = digits.swizzle_dyn(labels.swizzle_dyn(columns));
            }
        }

        // Each row overwrites the spare lanes of the one before. The last must end with the grid.
        for (row, digits) in rows[..8].iter().enumerate() {
            digits.store_slice(&mut grid[9 * row..][..16]);
        }
        rows[7].shift_elements_right::<7>(0).slide::<9>(rows[8]).store_slice(&mut grid[65..]);
    }

    /// The rows of a lower band under the representative. Lane `4 * stack + column` is a column.
    #[inline(always)]
    fn lower_rows<S: Simd>(
        &self,
        simd: S,
        tables: &Tables,
        band: usize,
        row_order: usize,
    ) -> [u8x16<S>; 3] {
        const STACK_OF_LANE: [u8; 16] = [0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 0, 0, 0, 0];
        const BITS_OF_STACK: [u8; 16] = [3, 3 << 2, 3 << 4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
        let [a, b, c] = self.splits()[band];
        let [first, second, third] = &self.class.lower_boxes;
        let boxes = [&first[a], &second[b], &third[c]];
        let (map, filling) = self.lower_bands[band];

        let map = map.vector(simd);
        let standard =
            u8x16::load_array(simd, *tables.partitions.places(first[a].partition.into()));
        let rows_of_labels =
            u8x16::load_array(simd, *filling).swizzle_dyn(map.swizzle_dyn(standard));
        let stacks = map.swizzle_dyn(u8x16::load_array(simd, STACK_OF_LANE) + STACKS_AT as u8);
        let bits = u8x16::load_array(simd, BITS_OF_STACK).swizzle_dyn(stacks);

        let mut members = [map; 3];
        for (m, member) in members.iter_mut().enumerate() {
            let words = [boxes[0].members[m], boxes[1].members[m], boxes[2].members[m], 0];
            *member = u32x4::load_array(simd, words).bitcast();
        }
        let row_of_first = rows_of_labels.swizzle_dyn(members[0]) & bits;
        let row_of_second = rows_of_labels.swizzle_dyn(members[1]) & bits;
        let mut rows = members;
        for (row, number) in rows.iter_mut().zip(ORDERS[row_order]) {
            let wanted = bits & (number * 0b01_01_01);
            let other = row_of_second.simd_eq(wanted).select(members[1], members[2]);
            *row = row_of_first.simd_eq(wanted).select(members[0], other);
        }
        rows
    }
}
