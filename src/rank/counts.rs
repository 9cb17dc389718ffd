//! The ways to complete a top band, counted once for each class under its representative.

use std::array::from_fn;

use super::classes::{CLASSES, Classes, boxes_of};
use super::partitions::{PARTITIONS, Partitions};
use super::top_bands::HALF_SPLITS;
use crate::band::{SPLITS, opposite, share};

/// The choices for the first two stacks' lower column sets. Each is a *run* of 56 choices.
pub const RUNS: usize = HALF_SPLITS * SPLITS;

/// Within a run, a sum is kept for each block of this many choices.
pub const BLOCK: usize = 8;

/// The completions in a run before each of its seven blocks, and then in all of it.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub struct BlockSums(pub [u32; SPLITS / BLOCK + 1]);

/// The column sets that one split gives to a lower box.
#[derive(Clone, Copy)]
pub struct LowerBox {
    /// Word `m` holds member `m` of each column, a byte each.
    pub members: [u32; 3],
    pub partition: u16,
}

pub struct Class {
    /// The reduced grids under each of its top bands.
    pub completions: u64,
    /// By stack and split.
    pub lower_boxes: [[LowerBox; SPLITS]; 3],
}

impl Class {
    /// The partitions of the lower band that these splits give.
    #[inline(always)]
    pub fn partitions(&self, [a, b, c]: [usize; 3]) -> [usize; 3] {
        let [first, second, third] = &self.lower_boxes;
        [first[a].partition.into(), second[b].partition.into(), third[c].partition.into()]
    }
}

pub struct Counts {
    /// For each member, half its number of fillings. That is always whole, and fits a byte.
    half_counts: Vec<u8>,
    pub classes: Vec<Class>,
    /// By class and run, the class's completions before that run.
    pub run_sums: Vec<u32>,
    /// By class and run.
    pub block_sums: Vec<BlockSums>,
}

impl Counts {
    pub fn new(partitions: &Partitions, members: &Classes) -> Self {
        let half: Vec<_> = members.fillings.iter().map(|all| (all.len() / 2) as u8).collect();
        let mut counts = Self {
            half_counts: members.class_of.iter().map(|&class| half[usize::from(class)]).collect(),
            classes: Vec::with_capacity(CLASSES),
            run_sums: Vec::with_capacity(CLASSES * RUNS),
            block_sums: Vec::with_capacity(CLASSES * RUNS),
        };
        for &representative in &members.representatives {
            counts.add_class(partitions, representative);
        }
        counts
    }

    /// The fillings of bands 2 and 3 under each choice of a block.
    #[inline(always)]
    pub fn fillings_in_block(
        &self,
        partitions: &Partitions,
        class: &Class,
        run: usize,
        block: usize,
    ) -> [[u32; BLOCK]; 2] {
        let half_counts = self.half_counts.as_chunks::<PARTITIONS>().0;
        let [first, second, third] = &class.lower_boxes;
        let (a, b) = (run / SPLITS, run % SPLITS);
        let thirds = third.as_chunks::<BLOCK>().0;
        let mut fillings = [[0; BLOCK]; 2];
        let bands = [(a, b, block), (opposite(a), opposite(b), thirds.len() - 1 - block)];
        for (band, (a, b, block)) in bands.into_iter().enumerate() {
            let relative = partitions.relative_to(first[a].partition.into());
            let number = |lower: &LowerBox| usize::from(relative[usize::from(lower.partition)]);
            let counts = &half_counts[number(&second[b])];
            for (step, lower) in thirds[block].iter().enumerate() {
                // Band 3 has the opposite splits, which run backwards.
                fillings[band][step ^ (band * (BLOCK - 1))] = 2 * u32::from(counts[number(lower)]);
            }
        }
        fillings
    }

    fn add_class(&mut self, partitions: &Partitions, representative: usize) {
        let lower_boxes = boxes_of(representative).map(|top| {
            from_fn(|split| {
                let columns = share(&partitions.triples(top), split);
                let member = |m: usize| [columns[0][m], columns[1][m], columns[2][m], 0];
                LowerBox {
                    members: from_fn(|m| u32::from_le_bytes(member(m))),
                    partition: partitions.number(&columns) as u16,
                }
            })
        });

        // The products of `fillings_in_block`, with all that is constant hoisted out.
        let half_counts = self.half_counts.as_chunks::<PARTITIONS>().0;
        let mut total = 0;
        for first in 0..HALF_SPLITS {
            let relative = |first: usize, stack: usize| {
                let table = partitions.relative_to(lower_boxes[0][first].partition.into());
                // The bound changes nothing, but lets the compiler drop checks from the loop.
                lower_boxes[stack].map(|lower| {
                    usize::from(table[usize::from(lower.partition)]).min(PARTITIONS - 1)
                })
            };
            let [upper, lower] = [first, opposite(first)].map(|f| [relative(f, 1), relative(f, 2)]);
            for second in 0..SPLITS {
                let upper_counts = &half_counts[upper[0][second]];
                let lower_counts = &half_counts[lower[0][opposite(second)]];
                let (mut sums, mut quarters) = (BlockSums::default(), 0);
                for (block, sum) in sums.0[1..].iter_mut().enumerate() {
                    for third in block * BLOCK..(block + 1) * BLOCK {
                        quarters += u32::from(upper_counts[upper[1][third]])
                            * u32::from(lower_counts[lower[1][opposite(third)]]);
                    }
                    *sum = 4 * quarters;
                }
                self.run_sums.push(total);
                self.block_sums.push(sums);
                total += 4 * quarters;
            }
        }
        self.classes.push(Class { completions: total.into(), lower_boxes });
    }
}
