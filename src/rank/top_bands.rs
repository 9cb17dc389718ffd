//! The reduced top bands, and how each relates to the representative of its class.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::classes::{CLASSES, Classes, STACKS_AT, boxes_of};
use super::nibbles::Nibbles;
use super::partitions::Partitions;
use crate::band::{Band, SPLITS};
use crate::permutation::invert;

/// The lower half of the splits. The other half swaps the two boxes.
pub const HALF_SPLITS: usize = SPLITS / 2;

/// The orders of rows 2 and 3 in the second and third box.
const LOWER_ROW_ORDERS: usize = 6usize.pow(4);

/// Top bands whose first row ascends in each box and ends in the last label.
const REDUCED_TOP_BANDS: usize = HALF_SPLITS * LOWER_ROW_ORDERS;

#[derive(Clone, Copy, Default)]
pub struct TopBand {
    pub rows: [Nibbles; 3],
    /// Its label for each of the representative's.
    pub labels: Nibbles,
    /// For each of its columns, the representative's, as `4 * stack + column in the stack`.
    pub columns: Nibbles,
}

pub struct TopBands {
    pub by_number: Vec<TopBand>,
    /// For each by number, its class and its place among the top bands of that class.
    pub places: Vec<(u8, u16)>,
    /// For each class, the numbers of its top bands, ascending.
    pub of_class: [Vec<u16>; CLASSES],
}

impl TopBands {
    pub fn new(partitions: &Partitions, members: &Classes) -> Self {
        let mut this = Self {
            by_number: Vec::with_capacity(REDUCED_TOP_BANDS),
            places: Vec::with_capacity(REDUCED_TOP_BANDS),
            of_class: from_fn(|_| vec![]),
        };
        dispatch!(Level::new(), simd => {
            for number in 0..REDUCED_TOP_BANDS {
                let (split, orders) = (number / LOWER_ROW_ORDERS, number % LOWER_ROW_ORDERS);
                let band = Band::top((split * 6usize.pow(6) + orders) as u32);
                let (class, top_band) = describe(simd, partitions, members, &band);
                let numbers = &mut this.of_class[usize::from(class)];
                this.by_number.push(top_band);
                this.places.push((class, numbers.len() as u16));
                numbers.push(number as u16);
            }
        });
        this
    }
}

#[inline(always)]
fn describe<S: Simd>(
    simd: S,
    partitions: &Partitions,
    members: &Classes,
    band: &Band,
) -> (u8, TopBand) {
    let [a, b, c] = band.column_sets();
    let boxes = [partitions.number(&a), partitions.number(&b), partitions.number(&c)];
    let member = partitions.member(boxes);
    let (class, map) = (members.class_of[member], members.maps[member].vector(simd));
    let labels = map.swizzle_dyn(u8x16::load_array_ref(simd, partitions.places(boxes[0])));

    let representative = boxes_of(members.representatives[usize::from(class)]);
    let mut columns = [0; 9];
    for (at, column) in columns.iter_mut().enumerate() {
        let stack = map[STACKS_AT + at / 3];
        let places = partitions.places(representative[usize::from(stack)]);
        *column = 4 * stack + places[usize::from(labels[usize::from(band.0[at])])] / 3;
    }
    let top_band = TopBand {
        rows: [Nibbles::new(band.row(0)), Nibbles::new(band.row(1)), Nibbles::new(band.row(2))],
        labels: Nibbles::new(invert(from_fn(|label| labels[label]))),
        columns: Nibbles::new(columns),
    };
    (class, top_band)
}
