//! The 44 classes of column sets, up to relabelling, stack order and column order.
//!
//! A *member* is a band's column sets with the first box standard and the columns unordered:
//! the partitions of the second and the third box, numbered `280 * second + third`.

use std::collections::VecDeque;

use fearless_simd::{Level, dispatch, prelude::*, u8x16};

use super::nibbles::Nibbles;
use super::partitions::{PARTITIONS, Partitions};
use crate::band::{Band, Fillings};
use crate::permutation::invert;

pub const CLASSES: usize = 44;
const MEMBERS: usize = PARTITIONS * PARTITIONS;

/// A symmetry, as the old label for each new label, and then `9 +` the old stack for each stack.
type Move = [u8; 16];

/// These generate the relabellings that keep the standard partition.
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
    pub fn new(partitions: &Partitions) -> Self {
        dispatch!(Level::new(), simd => Self::walk(simd, partitions))
    }

    /// Finds the classes by a breadth-first walk from each lowest member not yet reached.
    #[inline(always)]
    fn walk<S: Simd>(simd: S, partitions: &Partitions) -> Self {
        const UNREACHED: u8 = u8::MAX;
        let images = RELABELLINGS.map(|old_labels| partitions.relabelled(invert(old_labels)));
        let relabel = RELABELLINGS.map(|labels| as_move(labels, [0, 1, 2]));
        let swap_last = as_move(partitions.labels(0), [0, 2, 1]);
        let swap_first: Vec<_> =
            (0..PARTITIONS).map(|second| as_move(partitions.labels(second), [1, 0, 2])).collect();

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
                let map = maps[member].vector(simd);
                let relabelled = |at: usize| {
                    (
                        usize::from(images[at][second]) * PARTITIONS
                            + usize::from(images[at][third]),
                        &relabel[at],
                    )
                };
                let neighbours = [
                    relabelled(0),
                    relabelled(1),
                    relabelled(2),
                    relabelled(3),
                    (third * PARTITIONS + second, &swap_last),
                    (partitions.member([second, 0, third]), &swap_first[second]),
                ];
                for (next, step) in neighbours {
                    if class_of[next] == UNREACHED {
                        class_of[next] = class;
                        maps[next] =
                            Map::new(map.swizzle_dyn(u8x16::load_array(simd, *step)).to_array());
                        queue.push_back(next);
                    }
                }
            }
        }
        let fillings = representatives.iter().map(|&one| fillings_of(partitions, one)).collect();
        Self { representatives, class_of, maps, fillings }
    }
}

fn as_move(labels: [u8; 9], stacks: [u8; 3]) -> Move {
    std::array::from_fn(|at| match at {
        ..STACKS_AT => labels[at],
        _ => stacks.get(at - STACKS_AT).map_or(15, |stack| STACKS_AT as u8 + stack),
    })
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

#[cfg(test)]
mod tests {
    use super::*;

    /// A box's columns as sets of labels, in no order.
    fn column_sets(partitions: &Partitions, number: usize, labels: &[u8]) -> [u16; 3] {
        let set = |column: [u8; 3]| column.iter().map(|&it| 1 << labels[usize::from(it)]).sum();
        let mut sets = partitions.triples(number).map(set);
        sets.sort_unstable();
        sets
    }

    #[test]
    fn at_every_vector_level_each_map_takes_its_member_to_the_representative() {
        let partitions = Partitions::new();
        for level in crate::testing::levels() {
            let classes = dispatch!(level, simd => Classes::walk(simd, &partitions));
            assert_eq!(classes.representatives.len(), CLASSES);
            for member in 0..MEMBERS {
                let map = classes.maps[member].values();
                let goal = boxes_of(classes.representatives[usize::from(classes.class_of[member])]);
                for (stack, number) in boxes_of(member).into_iter().enumerate() {
                    let goal = goal[usize::from(map[STACKS_AT + stack])];
                    assert_eq!(
                        column_sets(&partitions, number, &map),
                        column_sets(&partitions, goal, &[0, 1, 2, 3, 4, 5, 6, 7, 8]),
                    );
                }
            }
        }
    }
}
