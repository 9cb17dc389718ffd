//! The counts behind the numbering, computed on first use.
//!
//! Lower bands are counted once for each class, under its representative. Each top band then
//! carries the relabelling and the column order that lead from there to itself.

use std::array::from_fn;
use std::sync::LazyLock;

use super::classes::{CLASSES, Classes, STACKS_AT, boxes_of};
use super::nibbles::Nibbles;
use super::partitions::{PARTITIONS, Partitions};
use crate::band::{Band, SPLITS, opposite, share};
use crate::permutation::invert;

pub static TABLES: LazyLock<Tables> = LazyLock::new(Tables::new);

/// The lower half of the splits. The other half swaps the two boxes.
pub const HALF_SPLITS: usize = SPLITS / 2;

/// The orders of rows 2 and 3 in the second and third box.
pub const LOWER_ROW_ORDERS: usize = 6usize.pow(4);

/// Top bands whose first row ascends in each box and ends in the last label.
const REDUCED_TOP_BANDS: usize = HALF_SPLITS * LOWER_ROW_ORDERS;

/// A running sum is kept for each block of this many choices of lower column sets.
pub const BLOCK: usize = 4;

/// The blocks of one class.
pub const BLOCKS: usize = HALF_SPLITS * SPLITS * SPLITS / BLOCK;

/// The column sets that one split gives to a lower box.
#[derive(Clone, Copy)]
pub struct LowerBox {
    /// Word `m` holds member `m` of each column, a byte each.
    pub members: [u32; 3],
    pub partition: u16,
}

pub struct Class {
    /// Where its top bands start in [`Tables::top_bands`].
    pub first_top_band: usize,
    /// The reduced grids under each of its top bands.
    pub completions: u64,
    /// By stack and split.
    pub lower_boxes: [[LowerBox; SPLITS]; 3],
    /// The completions before each block.
    pub sums: Box<[u32; BLOCKS]>,
}

impl Class {
    /// The partitions of the lower band that these splits give.
    #[inline(always)]
    pub fn partitions(&self, [a, b, c]: [usize; 3]) -> [usize; 3] {
        let [first, second, third] = &self.lower_boxes;
        [first[a].partition.into(), second[b].partition.into(), third[c].partition.into()]
    }
}

#[derive(Clone, Copy, Default)]
pub struct TopBand {
    pub rows: [Nibbles; 3],
    /// Its label for each of the representative's.
    pub labels: Nibbles,
    /// For each of its columns, the representative's, as `4 * stack + column in the stack`.
    pub columns: Nibbles,
}

pub struct Tables {
    pub partitions: Partitions,
    pub members: Classes,
    /// For each member, how many fillings it has.
    pub filling_counts: Vec<u16>,
    pub classes: Vec<Class>,
    /// The first reduced grid of each class, and then their total.
    pub class_starts: [u64; CLASSES + 1],
    /// Reduced top bands by class, and within a class by number.
    pub top_bands: Vec<TopBand>,
    /// For each reduced top band by number, its class and its place in `top_bands`.
    pub top_band_places: Vec<(u8, u16)>,
}

impl Tables {
    fn new() -> Self {
        let partitions = Partitions::new();
        let members = Classes::new(&partitions);
        let count = |&class: &u8| members.fillings[usize::from(class)].len() as u16;
        let mut tables = Self {
            filling_counts: members.class_of.iter().map(count).collect(),
            partitions,
            members,
            classes: vec![],
            class_starts: [0; CLASSES + 1],
            top_bands: vec![TopBand::default(); REDUCED_TOP_BANDS],
            top_band_places: Vec::with_capacity(REDUCED_TOP_BANDS),
        };

        let mut sizes = [0; CLASSES];
        for band in reduced_top_bands() {
            let boxes = band.column_sets().map(|triples| tables.partitions.number(&triples));
            let class = tables.members.class_of[tables.partitions.member(boxes)];
            tables.top_band_places.push((class, sizes[usize::from(class)]));
            sizes[usize::from(class)] += 1;
        }
        let mut first_top_band = 0;
        for (number, size) in sizes.into_iter().enumerate() {
            let class = tables.count_class(number, first_top_band);
            let grids = class.completions * u64::from(size);
            tables.class_starts[number + 1] = tables.class_starts[number] + grids;
            tables.classes.push(class);
            first_top_band += usize::from(size);
        }
        for (number, band) in reduced_top_bands().enumerate() {
            let (class, place) = &mut tables.top_band_places[number];
            *place += tables.classes[usize::from(*class)].first_top_band as u16;
            let place = usize::from(*place);
            tables.top_bands[place] = tables.describe(&band);
        }
        tables
    }

    /// The fillings of bands 2 and 3 under a choice of lower column sets.
    #[inline(always)]
    pub fn fillings_below(&self, class: &Class, [a, b, c]: [usize; 3]) -> [u32; 2] {
        let second = self.partitions.member(class.partitions([a, b, c]));
        let third =
            self.partitions.member(class.partitions([opposite(a), opposite(b), opposite(c)]));
        [self.filling_counts[second].into(), self.filling_counts[third].into()]
    }

    fn count_class(&self, class: usize, first_top_band: usize) -> Class {
        let lower_boxes = boxes_of(self.members.representatives[class]).map(|top| {
            from_fn(|split| {
                let columns = share(&self.partitions.triples(top), split);
                let member = |m: usize| [columns[0][m], columns[1][m], columns[2][m], 0];
                LowerBox {
                    members: from_fn(|m| u32::from_le_bytes(member(m))),
                    partition: self.partitions.number(&columns) as u16,
                }
            })
        });

        // The products of `fillings_below`, with all that is constant hoisted out of the loops.
        let counts = self.filling_counts.as_chunks::<PARTITIONS>().0;
        let mut sums = Box::new([0; BLOCKS]);
        let mut rows_of_sums = sums.chunks_exact_mut(SPLITS / BLOCK);
        let mut total = 0;
        for first in 0..HALF_SPLITS {
            let relative = |first: usize, stack: usize| {
                let table = self.partitions.relative_to(lower_boxes[0][first].partition.into());
                lower_boxes[stack].map(|lower| usize::from(table[usize::from(lower.partition)]))
            };
            let [upper, lower] = [first, opposite(first)].map(|f| [relative(f, 1), relative(f, 2)]);
            for (second, sums) in (0..SPLITS).zip(&mut rows_of_sums) {
                let upper_counts = &counts[upper[0][second]];
                let lower_counts = &counts[lower[0][opposite(second)]];
                for (block, sum) in sums.iter_mut().enumerate() {
                    *sum = total;
                    for third in block * BLOCK..(block + 1) * BLOCK {
                        total += u32::from(upper_counts[upper[1][third]])
                            * u32::from(lower_counts[lower[1][opposite(third)]]);
                    }
                }
            }
        }
        Class { first_top_band, completions: total.into(), lower_boxes, sums }
    }

    fn describe(&self, band: &Band) -> TopBand {
        let boxes = band.column_sets().map(|triples| self.partitions.number(&triples));
        let member = self.partitions.member(boxes);
        let map = self.members.maps[member].values();
        let standard = self.partitions.places(boxes[0]);
        let labels: [u8; 9] = from_fn(|label| map[usize::from(standard[label])]);

        let class = usize::from(self.members.class_of[member]);
        let representative = boxes_of(self.members.representatives[class]);
        let columns: [u8; 9] = from_fn(|column| {
            let stack = map[STACKS_AT + column / 3];
            let places = self.partitions.places(representative[usize::from(stack)]);
            4 * stack + places[usize::from(labels[usize::from(band.0[column])])] / 3
        });
        TopBand {
            rows: from_fn(|row| Nibbles::new(band.row(row))),
            labels: Nibbles::new(invert(labels)),
            columns: Nibbles::new(columns),
        }
    }
}

fn reduced_top_bands() -> impl Iterator<Item = Band> {
    (0..REDUCED_TOP_BANDS).map(|number| {
        let (split, orders) = (number / LOWER_ROW_ORDERS, number % LOWER_ROW_ORDERS);
        Band::top((split * 6usize.pow(6) + orders) as u32)
    })
}

/// The splits of the three stacks in a choice of lower column sets.
#[inline(always)]
pub fn splits_of(choice: usize) -> [usize; 3] {
    [choice / (SPLITS * SPLITS), choice / SPLITS % SPLITS, choice % SPLITS]
}
