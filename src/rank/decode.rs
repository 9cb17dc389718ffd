//! From ranks to grids.
//!
//! One grid at a time would mostly wait for memory. So a batch goes through each stage
//! together, and the processor overlaps the waits.

use std::hint::select_unpredictable;

use fearless_simd::{Level, dispatch, prelude::*, u8x16, u32x4};

use super::classes::{CLASSES, Map, RowsOfLabels, STACKS_AT};
use super::counts::{BLOCK, BlockSums, Class, RUNS};
use super::tables::{TABLES, Tables, gather};
use super::top_bands::TopBand;
use super::{COLUMN_ORDERS, LINE_ORDERS};
use crate::band::{FirstBox, SPLITS, opposite};
use crate::board::Cells;
use crate::permutation::ORDERS;

pub const BATCH: usize = 32;

/// Fills `grids` with the grid of each first box and pattern. There may be up to [`BATCH`].
pub fn unrank_into(level: Level, first_boxes: &[FirstBox], patterns: &[u64], grids: &mut [Cells]) {
    let tables = &*TABLES;
    dispatch!(level, simd => match grids.len() {
        1 => unrank_batch::<_, 1>(simd, tables, first_boxes, patterns, grids),
        _ => unrank_batch::<_, BATCH>(simd, tables, first_boxes, patterns, grids),
    });
}

/// A short batch is filled up with pattern 0, so that every loop has a fixed length.
#[inline(always)]
fn unrank_batch<S: Simd, const N: usize>(
    simd: S,
    tables: &Tables,
    first_boxes: &[FirstBox],
    patterns: &[u64],
    grids: &mut [Cells],
) {
    // `rest` is what is left of each rank once the pieces known so far are taken off.
    let (mut classes, mut tops, mut rest) = ([0; N], [0; N], [0; N]);
    for (at, pattern) in patterns.iter().enumerate() {
        let reduced = pattern / (LINE_ORDERS * LINE_ORDERS);
        classes[at] = tables.class_starts[1..CLASSES].partition_point(|&start| start <= reduced);
        let (class, within) =
            (&tables.counts.classes[classes[at]], reduced - tables.class_starts[classes[at]]);
        tops[at] =
            tables.top_bands.of_class[classes[at]][(within / class.completions) as usize].into();
        rest[at] = (within % class.completions) as u32;
    }

    // A binary search for the run, one step for the whole batch at a time.
    let (mut runs, mut span) = (classes.map(|class| class * RUNS), RUNS);
    while span > 1 {
        let half = span / 2;
        for (run, &rest) in runs.iter_mut().zip(&rest) {
            *run = select_unpredictable(
                tables.counts.run_sums[*run + half] <= rest,
                *run + half,
                *run,
            );
        }
        span -= half;
    }
    let block_sums: [BlockSums; N] = gather(&tables.counts.block_sums, &runs);
    let top_bands: [TopBand; N] = gather(&tables.top_bands.by_number, &tops);

    let mut choices = [Choice::default(); N];
    for at in 0..N {
        let (run, rest) =
            (runs[at] - classes[at] * RUNS, rest[at] - tables.counts.run_sums[runs[at]]);
        choices[at] =
            Choice::find(tables, &tables.counts.classes[classes[at]], run, &block_sums[at], rest);
    }
    let members = [0, 1].map(|band| choices.map(|choice| choice.members[band]));
    let maps =
        [gather(&tables.members.maps, &members[0]), gather(&tables.members.maps, &members[1])];

    for (at, grid) in grids.iter_mut().enumerate() {
        let filling = |band: usize| {
            let class = usize::from(tables.members.class_of[members[band][at]]);
            (maps[band][at], &tables.members.fillings[class][choices[at].fillings[band] as usize])
        };
        let reduced = Reduced {
            class: &tables.counts.classes[classes[at]],
            top_band: &top_bands[at],
            splits: choices[at].splits,
            lower_bands: [filling(0), filling(1)],
        };
        reduced.assemble(simd, tables, &first_boxes[at], patterns[at], grid);
    }
}

/// The lower column sets of a grid, and for each lower band its member and filling.
#[derive(Clone, Copy, Default)]
struct Choice {
    splits: [usize; 3],
    members: [usize; 2],
    fillings: [u32; 2],
}

impl Choice {
    /// Counts, and does not search: an early exit would be a branch that cannot be predicted.
    #[inline(always)]
    fn find(tables: &Tables, class: &Class, run: usize, sums: &BlockSums, rest: u32) -> Self {
        let block = sums.0.iter().filter(|&&sum| sum <= rest).count() - 1;
        let [second, third] =
            tables.counts.fillings_in_block(&tables.partitions, class, run, block);
        let (mut step, mut start, mut end) = (0, sums.0[block], sums.0[block]);
        for at in 0..BLOCK - 1 {
            end += second[at] * third[at];
            step += usize::from(end <= rest);
            start = select_unpredictable(end <= rest, end, start);
        }
        let splits = [run / SPLITS, run % SPLITS, block * BLOCK + step];
        let member = |splits| tables.partitions.member(class.partitions(splits));
        Self {
            splits,
            members: [member(splits), member(splits.map(opposite))],
            fillings: [(rest - start) / third[step], (rest - start) % third[step]],
        }
    }
}

/// All that a reduced grid is made of.
struct Reduced<'a> {
    class: &'a Class,
    top_band: &'a TopBand,
    splits: [usize; 3],
    lower_bands: [(Map, &'a RowsOfLabels); 2],
}

impl Reduced<'_> {
    #[inline(always)]
    fn assemble<S: Simd>(
        &self,
        simd: S,
        tables: &Tables,
        first_box: &FirstBox,
        pattern: u64,
        grid: &mut Cells,
    ) {
        let column_order = (pattern / LINE_ORDERS % LINE_ORDERS) as usize;
        let row_order = (pattern % LINE_ORDERS) as usize;
        let column_order = u8x16::load_array(simd, COLUMN_ORDERS[column_order]);
        let first_box = u8x16::load_array(simd, *first_box);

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
        let [a, b, c] = [self.splits, self.splits.map(opposite)][band];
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
