//! The reduced top bands, and how each relates to the representative of its class.

use std::array::from_fn;

use crate::classes::{Classes, boxes_of};
use crate::classic::band::Band;
use crate::layout::{CLASS_COUNT, HALF_SPLITS, REDUCED_TOP_BANDS, ROW_ORDERS, STACKS_AT, TopBand};
use crate::partitions::{Partitions, invert};

pub struct TopBands {
    /// By class, and within a class by number.
    pub by_class: Vec<TopBand>,
    /// For each reduced top band by number, its place in `by_class`.
    pub places: Vec<u16>,
    pub class_sizes: [u64; CLASS_COUNT],
    /// By split, row and order.
    pub rows: Vec<[u8; 16]>,
}

impl TopBands {
    pub fn new(partitions: &Partitions, members: &Classes) -> Self {
        let mut rows = vec![[0; 16]; HALF_SPLITS * 3 * ROW_ORDERS];
        let mut all = vec![];
        for number in 0..REDUCED_TOP_BANDS {
            let (split, orders) = (number / ROW_ORDERS.pow(2), number % ROW_ORDERS.pow(2));
            let band = Band::top((split * ROW_ORDERS.pow(3) + orders) as u32);
            let mut top_band = describe(partitions, members, &band);
            for (row, order) in [0, orders / ROW_ORDERS, orders % ROW_ORDERS].iter().enumerate() {
                let at = (3 * split + row) * ROW_ORDERS + order;
                rows[at][..9].copy_from_slice(&band.0[9 * row..][..9]);
                top_band.rows[row] = at as u16;
            }
            all.push((top_band, number));
        }
        all.sort_by_key(|(top_band, _)| top_band.class);

        let mut places = vec![0; all.len()];
        let mut class_sizes = [0; CLASS_COUNT];
        for (place, &(top_band, number)) in all.iter().enumerate() {
            places[number] = place as u16;
            class_sizes[usize::from(top_band.class)] += 1;
        }
        Self { by_class: all.into_iter().map(|entry| entry.0).collect(), places, class_sizes, rows }
    }
}

fn describe(partitions: &Partitions, members: &Classes, band: &Band) -> TopBand {
    let boxes = band.column_sets().map(|columns| partitions.number(&columns));
    let member = partitions.member(boxes);
    let class = members.class_of[member];
    let map = members.maps[member];
    let standard = partitions.places(boxes[0]);
    let labels: [u8; 9] = from_fn(|label| map[usize::from(standard[label])]);

    let representative = boxes_of(members.representatives[usize::from(class)]);
    let column = |at: usize| {
        let stack = map[STACKS_AT + at / 3];
        let places = partitions.places(representative[usize::from(stack)]);
        4 * stack + places[usize::from(labels[usize::from(band.0[at])])] / 3
    };
    let own_labels = invert(labels);
    let labels_and_columns = from_fn(|at| own_labels[at] | column(at) << 4);
    TopBand { labels_and_columns, class, rows: [0; 3] }
}
