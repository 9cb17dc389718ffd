//! From a grid to its rank: the steps of `decode`, backwards.

use std::array::from_fn;

use super::layout::{BLOCK, Class, ClassMember, HALF_SPLITS, STACKS_AT, TopBand, filling_key};
use super::tables::{
    CLASS_STARTS, CLASSES, FILLINGS, HALF_FILLINGS, MEMBERS, TOP_BAND_PLACES, TOP_BANDS,
    half_fillings_in_block,
};
use super::{COLUMN_ORDERS, LINE_ORDERS, PATTERNS};
use crate::base::permutation::{number_of_nine, order_of};
use crate::base::vectors::prefetch;
use crate::board::Cells;
use crate::classic::band::{SPLIT_MASKS, SPLITS, opposite};

/// The inverse of [`SPLIT_MASKS`].
const SPLIT_OF_MASK: [u8; 512] = {
    let mut splits = [0; 512];
    let mut split = 0;
    while split < SPLITS {
        splits[SPLIT_MASKS[split] as usize] = split as u8;
        split += 1;
    }
    splits
};

/// A band's labels by row, stack and column.
type BandRows = [[[u8; 3]; 3]; 3];

/// The ranks of valid grids. Each stage ends in what the next needs from the large tables, so
/// that the waits for a whole batch overlap.
pub fn ranks<const N: usize>(grids: [&Cells; N]) -> [u128; N] {
    let tops = grids.map(Top::new);
    let places = tops.each_ref().map(|top| usize::from(TOP_BAND_PLACES[top.number]));
    let top_bands = places.map(|place| prefetch(&TOP_BANDS[place]));
    let lowers: [Lower; N] = from_fn(|at| Lower::new(grids[at], &tops[at], top_bands[at]));
    let members =
        lowers.each_ref().map(|lower| lower.members.map(|member| prefetch(&MEMBERS[member])));
    let block_starts =
        lowers.each_ref().map(|lower| prefetch(&lower.class.block_starts[lower.run()]));

    from_fn(|at| {
        let top = &tops[at];
        let lower = &lowers[at];
        let class = lower.class;
        let swap = lower.swap_bands();
        let fillings = [0, 1].map(|band| lower.find_filling(band, *members[at][band]));
        let row_order = (swap * 6 + fillings[0].row_order) * 6 + fillings[1].row_order;

        let block = lower.splits[swap][2] / BLOCK;
        let step = lower.splits[swap][2] % BLOCK;
        let [second, third] = half_fillings_in_block(class.run(lower.run()), block);
        let choice_sizes = from_fn(|at| u16::from(second[at]) * u16::from(third[at]));
        let fours = class.run_starts[lower.run()]
            + u32::from(block_starts[at][block])
            + sum_of_first(step, choice_sizes);
        let completion = 4 * fours
            + fillings[swap].number * 2 * u32::from(third[step])
            + fillings[1 - swap].number;

        let reduced = CLASS_STARTS[usize::from(top_bands[at].class)]
            + (places[at] as u64 - class.first_top_band) * class.completions
            + u64::from(completion);
        let pattern =
            (reduced * LINE_ORDERS + top.column_order as u64) * LINE_ORDERS + row_order as u64;
        u128::from(top.first_box) * u128::from(PATTERNS) + u128::from(pattern)
    })
}

/// Adds all, the later ones as zero: a loop that stops early could not be predicted.
fn sum_of_first(count: usize, sizes: [u16; BLOCK]) -> u32 {
    (0..BLOCK).map(|at| u32::from(at < count) * u32::from(sizes[at])).sum()
}

/// What the top band says.
struct Top {
    first_box: u32,
    label_of_digit: [u8; 16],
    column_order: usize,
    /// The band's number among the reduced top bands.
    number: usize,
}

impl Top {
    fn new(cells: &Cells) -> Self {
        let first_box: [u8; 9] = from_fn(|place| cells[place / 3 * 9 + place % 3] - 1);
        let mut label_of_digit = [0; 16];
        for (label, digit) in (0..).zip(first_box) {
            label_of_digit[usize::from(digit + 1) & 15] = label;
        }
        let label = |cell: usize| look_up(&label_of_digit, cells[cell]);
        let [second, third] =
            [3, 6].map(|first| [label(first), label(first + 1), label(first + 2)]);
        let swap_stacks = usize::from((second[0] == 8) | (second[1] == 8) | (second[2] == 8));
        let column_order = (swap_stacks * 6 + order_of(second)) * 6 + order_of(third);

        let rows = rearranged(&cells[..27], &label_of_digit, &COLUMN_ORDERS[column_order]);
        let split = split_of([rows[0][1], rows[1][1], rows[2][1]]);
        let orders = [rows[1][1], rows[1][2], rows[2][1], rows[2][2]].map(order_of);
        let number = orders.into_iter().fold(split, |number, order| number * 6 + order);
        Self { first_box: number_of_nine(first_box), label_of_digit, column_order, number }
    }
}

/// The two lower bands, in the labels and columns of the class's representative.
struct Lower {
    class: &'static Class,
    bands: [BandRows; 2],
    splits: [[usize; 3]; 2],
    members: [usize; 2],
}

struct NumberedFilling {
    number: u32,
    row_order: usize,
}

impl Lower {
    fn new(cells: &Cells, top: &Top, top_band: &TopBand) -> Self {
        let mut renamed = [0; 16];
        let mut lanes = [0; 16];
        for (at, packed) in top_band.labels_and_columns.into_iter().enumerate() {
            renamed[usize::from(packed & 15)] = at as u8;
            lanes[at] = packed >> 4;
        }
        let labels = top.label_of_digit.map(|label| look_up(&renamed, label));
        let columns = COLUMN_ORDERS[top.column_order]
            .map(|column| look_up(&lanes, column))
            .map(|lane| lane - lane / 4);
        let bands = [27, 54].map(|start| rearranged(&cells[start..start + 27], &labels, &columns));

        let class = &CLASSES[usize::from(top_band.class)];
        let found: [usize; 3] = from_fn(|stack| {
            let places = &class.places[stack];
            split_of(from_fn(|column| from_fn(|row| look_up(places, bands[0][row][stack][column]))))
        });
        let splits = [found, found.map(opposite)];
        let members = splits.map(|[a, b, c]| class.lower_bands[a].member(b, c));
        Self { class, bands, splits, members }
    }

    /// 1 if the reduced grid has these bands the other way round.
    fn swap_bands(&self) -> usize {
        usize::from(self.splits[0][0] >= HALF_SPLITS)
    }

    fn run(&self) -> usize {
        let [a, b, _] = self.splits[self.swap_bands()];
        a * SPLITS + b
    }

    fn find_filling(&self, band: usize, member: ClassMember) -> NumberedFilling {
        let map = member.unpacked();
        let standard = &self.class.lower_bands[self.splits[band][0]].standard;
        let rows = &self.bands[band];
        let label = |label: u8| look_up(&map, look_up(standard, label));

        // A row's number is the one of labels 0, 1 and 2 that it holds in the first stack.
        let first_stack =
            usize::from(map[STACKS_AT + 1] == 0) + 2 * usize::from(map[STACKS_AT + 2] == 0);
        let numbers: [u8; 3] =
            from_fn(|row| rows[row][first_stack].into_iter().map(label).fold(2, u8::min));
        let mut filling = [0; 16];
        for (row, number) in rows.iter().zip(numbers) {
            for (triple, stack) in row.iter().zip(&map[STACKS_AT..]) {
                for &member in triple {
                    filling[usize::from(label(member) & 15)] |= number << (2 * stack);
                }
            }
        }
        let count = 2 * usize::from(HALF_FILLINGS[self.members[band]]);
        let fillings = &FILLINGS[member.first_filling.into()..][..count];
        let number = fillings.partition_point(|other| filling_key(other) < filling_key(&filling));
        NumberedFilling { number: number as u32, row_order: order_of(numbers) }
    }
}

#[inline(always)]
fn look_up(table: &[u8; 16], index: u8) -> u8 {
    table[usize::from(index & 15)]
}

/// Relabels a band, and moves column `c` to `columns[c]`.
#[inline(always)]
fn rearranged(band: &[u8], labels: &[u8; 16], columns: &[u8; 16]) -> BandRows {
    let mut rows = BandRows::default();
    for (row, digits) in rows.iter_mut().zip(band.as_chunks::<9>().0) {
        for (&digit, &column) in digits.iter().zip(columns) {
            row.as_flattened_mut()[usize::from(column)] = look_up(labels, digit);
        }
    }
    rows
}

/// The split that takes the standard triples to these.
#[inline(always)]
fn split_of(triples: [[u8; 3]; 3]) -> usize {
    let [first, second, third] = triples.map(|[a, b, c]| 1usize << a | 1 << b | 1 << c);
    SPLIT_OF_MASK[(second & 0o007) | (third & 0o070) | (first & 0o700)].into()
}
