//! The 44 classes of column sets, up to relabelling, stack order and column order.
//!
//! A *member* is a band's column sets with the first box standard and the columns unordered:
//! the partitions of the second and the third box, numbered `280 * second + third`.

use std::collections::VecDeque;

use super::nibbles::Nibbles;
use super::partitions::{PARTITIONS, Partitions};
use crate::band::{Band, Fillings};
use crate::permutation::invert;

pub const CLASSES: usize = 44;
const MEMBERS: usize = PARTITIONS * PARTITIONS;

const UNCHANGED: [u8; 9] = [0, 1, 2, 3, 4, 5, 6, 7, 8];

/// These generate the relabellings that keep the standard partition. The new label `l` is the
/// old label at `l`.
const RELABELLINGS: [[u8; 9]; 4] = [
    [1, 0, 2, 3, 4, 5, 6, 7, 8],
    [1, 2, 0, 3, 4, 5, 6, 7, 8],
    [3, 4, 5, 0, 1, 2, 6, 7, 8],
    [3, 4, 5, 6, 7, 8, 0, 1, 2],
];

/// How a member maps to the representative of its class: the representative's label for each
/// of the nine labels, then its stack for each of the three stacks.
pub type Map = Nibbles;

/// Where the stacks start in a [`Map`].
pub const STACKS_AT: usize = 9;

/// A filling of a representative. Byte `l` holds the row of label `l` in each stack, in two
/// bits each. Label `r` stands in row `r` of the first stack, which fixes the row order.
pub type RowsOfLabels = [u8; 16];

pub struct Classes {
    /// Each class's lowest member.
    pub representatives: Vec<usize>,
    /// For each member.
    pub class_of: Vec<u8>,
    /// For each member.
    pub maps: Vec<Map>,
    /// For each class, ascending by [`filling_key`].
    pub fillings: Vec<Vec<RowsOfLabels>>,
}

impl Classes {
    /// Finds the classes by a breadth-first walk from each lowest member not yet reached.
    pub fn new(partitions: &Partitions) -> Self {
        const UNREACHED: u8 = u8::MAX;
        let images = RELABELLINGS.map(|old_labels| partitions.relabelled(invert(old_labels)));
        let mut class_of = vec![UNREACHED; MEMBERS];
        let mut maps = vec![Map::default(); MEMBERS];
        let mut representatives = vec![];
        let mut queue = VecDeque::new();

        for lowest in 0..MEMBERS {
            if class_of[lowest] != UNREACHED {
                continue;
            }
            let class = representatives.len() as u8;
            representatives.push(lowest);
            class_of[lowest] = class;
            maps[lowest] = Map::new([0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 1, 2]);
            queue.push_back(lowest);
            while let Some(member) = queue.pop_front() {
                let (second, third) = (member / PARTITIONS, member % PARTITIONS);
                let map = maps[member].values();
                let mut reach = |next: usize, labels: [u8; 9], stacks: [usize; 3]| {
                    if class_of[next] == UNREACHED {
                        class_of[next] = class;
                        maps[next] = Map::new::<12>(std::array::from_fn(|at| match at {
                            ..STACKS_AT => map[usize::from(labels[at])],
                            _ => map[STACKS_AT + stacks[at - STACKS_AT]],
                        }));
                        queue.push_back(next);
                    }
                };
                for (labels, image) in RELABELLINGS.into_iter().zip(&images) {
                    let next = usize::from(image[second]) * PARTITIONS + usize::from(image[third]);
                    reach(next, labels, [0, 1, 2]);
                }
                reach(third * PARTITIONS + second, UNCHANGED, [0, 2, 1]);
                reach(partitions.member([second, 0, third]), partitions.labels(second), [1, 0, 2]);
            }
        }
        let fillings = representatives.iter().map(|&one| fillings_of(partitions, one)).collect();
        Self { representatives, class_of, maps, fillings }
    }
}

/// The partitions of a member's three boxes.
pub fn boxes_of(member: usize) -> [usize; 3] {
    [0, member / PARTITIONS, member % PARTITIONS]
}

/// Orders fillings by the rows of label 8, then of label 7, and so on.
#[inline(always)]
pub fn filling_key(filling: &RowsOfLabels) -> u128 {
    u128::from_le_bytes(*filling)
}

fn fillings_of(partitions: &Partitions, member: usize) -> Vec<RowsOfLabels> {
    let search = Fillings::new(&boxes_of(member).map(|number| partitions.triples(number)));
    let (found, count) = search.find::<{ Fillings::MOST }>(0);
    let rows_of_labels = |filling| {
        let mut band = Band::EMPTY;
        search.write(filling, 0, &mut band);
        let mut rows = [0; 16];
        for (cell, &label) in (0..27).zip(&band.0) {
            rows[usize::from(label)] |= (cell / 9) << (2 * (cell % 9 / 3));
        }
        rows
    };
    let mut fillings: Vec<_> = found[..count].iter().map(rows_of_labels).collect();
    fillings.sort_unstable_by_key(filling_key);
    fillings
}
