//! From a grid to its rank: the steps of `decode`, backwards and in plain code.

use std::array::from_fn;

use super::classes::{STACKS_AT, boxes_of, filling_key};
use super::counts::{BLOCK, Class, RUNS};
use super::tables::{TABLES, Tables};
use super::top_bands::HALF_SPLITS;
use super::{COLUMN_ORDERS, LINE_ORDERS, PATTERNS};
use crate::band::{SPLIT_MASKS, SPLITS, opposite};
use crate::grid::Cells;
use crate::permutation::{number_of_nine, order_of};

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
type Rows = [[[u8; 3]; 3]; 3];

/// The rank of a valid grid.
pub fn rank(cells: &Cells) -> u128 {
    let tables = &*TABLES;
    let first_box: [u8; 9] = from_fn(|place| cells[place / 3 * 9 + place % 3] - 1);
    let mut label_of_digit = [0; 16];
    for (label, digit) in (0..).zip(first_box) {
        label_of_digit[usize::from(digit + 1) & 15] = label;
    }

    let label = |cell: usize| look_up(&label_of_digit, cells[cell]);
    let [second, third] = [3, 6].map(|first| [label(first), label(first + 1), label(first + 2)]);
    let swap_stacks = usize::from((second[0] == 8) | (second[1] == 8) | (second[2] == 8));
    let column_order = (swap_stacks * 6 + order_of(second)) * 6 + order_of(third);
    let reduced_columns = &COLUMN_ORDERS[column_order];

    let top = rearranged(&cells[..27], &label_of_digit, reduced_columns);
    let top_number = top_band_number(&top);
    let (class_number, place) = tables.top_bands.places[top_number];
    let class_number = usize::from(class_number);
    let (class, top_band) =
        (&tables.counts.classes[class_number], &tables.top_bands.by_number[top_number]);

    // From here on, labels and columns are the representative's.
    let mut renamed = [0; 16];
    for (new, old) in (0..9).zip(top_band.labels.values()) {
        renamed[usize::from(old)] = new;
    }
    let lanes = top_band.columns.values();
    let labels = label_of_digit.map(|label| look_up(&renamed, label));
    let columns = reduced_columns.map(|column| look_up(&lanes, column)).map(|lane| lane - lane / 4);
    let bands = [27, 54].map(|start| rearranged(&cells[start..start + 27], &labels, &columns));

    let representative = boxes_of(tables.members.representatives[class_number]);
    let found: [usize; 3] = from_fn(|stack| {
        let places = tables.partitions.places(representative[stack]);
        split_of(from_fn(|column| from_fn(|row| look_up(places, bands[0][row][stack][column]))))
    });
    let swap_bands = usize::from(found[0] >= HALF_SPLITS);
    let splits = [found, found.map(opposite)];
    let [upper, lower] = [0, 1].map(|band| find_filling(tables, class, &bands[band], splits[band]));
    let row_order = (swap_bands * 6 + upper.row_order) * 6 + lower.row_order;
    let fillings = [upper.number, lower.number];

    let [a, b, c] = splits[swap_bands];
    let (run, block, step) = (a * SPLITS + b, c / BLOCK, c % BLOCK);
    let [second, third] = tables.counts.fillings_in_block(&tables.partitions, class, run, block);
    let mut completion = tables.counts.run_sums[class_number * RUNS + run]
        + tables.counts.block_sums[class_number * RUNS + run].0[block]
        + (0..BLOCK).map(|at| u32::from(at < step) * second[at] * third[at]).sum::<u32>();
    completion += fillings[swap_bands] * third[step] + fillings[1 - swap_bands];

    let reduced = tables.class_starts[class_number]
        + u64::from(place) * class.completions
        + u64::from(completion);
    let pattern = (reduced * LINE_ORDERS + column_order as u64) * LINE_ORDERS + row_order as u64;
    u128::from(number_of_nine(first_box)) * u128::from(PATTERNS) + u128::from(pattern)
}

#[inline(always)]
fn look_up(table: &[u8; 16], index: u8) -> u8 {
    table[usize::from(index & 15)]
}

/// Relabels a band, and moves column `c` to `columns[c]`.
#[inline(always)]
fn rearranged(band: &[u8], labels: &[u8; 16], columns: &[u8; 16]) -> Rows {
    let mut rows = Rows::default();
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

fn top_band_number(top: &Rows) -> usize {
    let split = split_of([top[0][1], top[1][1], top[2][1]]);
    [top[1][1], top[1][2], top[2][1], top[2][2]]
        .into_iter()
        .fold(split, |number, labels| number * 6 + order_of(labels))
}

struct Filling {
    number: u32,
    row_order: usize,
}

fn find_filling(tables: &Tables, class: &Class, band: &Rows, splits: [usize; 3]) -> Filling {
    let boxes = class.partitions(splits);
    let member = tables.partitions.member(boxes);
    let map = tables.members.maps[member].values();
    let labels = tables.partitions.places(boxes[0]).map(|label| look_up(&map, label));

    // For each row, a key with the lowest bit of each of its labels' fields set.
    let row_keys = band.map(|row| {
        let mut key = [0; 16];
        for (stack, triple) in row.into_iter().enumerate() {
            for label in triple {
                key[usize::from(look_up(&labels, label) & 15)] = 1 << (2 * map[STACKS_AT + stack]);
            }
        }
        filling_key(&key)
    });
    // A row's number is the one of labels 0, 1 and 2 that it holds in the first stack.
    let numbers = row_keys.map(|key| (key >> 8 & 1 | key >> 15 & 2) as u8);
    let key: u128 = (0..3).map(|row| row_keys[row] * u128::from(numbers[row])).sum();

    let fillings = &tables.members.fillings[usize::from(tables.members.class_of[member])];
    let number = fillings.partition_point(|filling| filling_key(filling) < key);
    Filling { number: number as u32, row_order: order_of(numbers) }
}
