//! The 44 classes of column sets, up to relabelling, stack order and column order.
//!
//! A *member* is a band's column sets with the first box standard and the columns unordered:
//! the partitions of the second and the third box, numbered `280 * second + third`.

use std::array::from_fn;
use std::collections::VecDeque;

use crate::classic::band::{Band, Fillings};
use crate::layout::{ClassMember, PARTITIONS, RowsOfLabels, STACKS_AT, filling_key};
use crate::partitions::{Partitions, invert};

const MEMBERS: usize = PARTITIONS * PARTITIONS;

/// The most fillings that any column sets have, not counting row orders.
const MOST_FILLINGS: usize = 288;

/// A symmetry, as the old label for each new label, and then `9 +` the old stack for each stack.
type Move = [u8; 12];

/// The representative's label for each label of a member, then its stack for each stack.
type Map = [u8; 12];

/// These generate the relabellings that keep the standard partition.
const RELABELLINGS: [[u8; 9]; 4] = [
    [1, 0, 2, 3, 4, 5, 6, 7, 8],
    [1, 2, 0, 3, 4, 5, 6, 7, 8],
    [3, 4, 5, 0, 1, 2, 6, 7, 8],
    [3, 4, 5, 6, 7, 8, 0, 1, 2],
];

pub struct Classes {
    /// Each class's lowest member.
    pub representatives: Vec<usize>,
    /// The class of each member.
    pub class_of: Vec<u8>,
    /// The map of each member.
    pub maps: Vec<Map>,
    /// The fillings of each class, ascending by [`filling_key`].
    pub fillings: Vec<Vec<RowsOfLabels>>,
}

impl Classes {
    /// Finds the classes by a breadth-first walk from each lowest member not yet reached.
    pub fn new(partitions: &Partitions) -> Self {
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
            maps[lowest] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 0, 1, 2];
            queue.push_back(lowest);
            while let Some(member) = queue.pop_front() {
                let (second, third) = (member / PARTITIONS, member % PARTITIONS);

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
                        maps[next] = step.map(|old| maps[member][usize::from(old)]);
                        queue.push_back(next);
                    }
                }
            }
        }
        let fillings = representatives.iter().map(|&one| fillings_of(partitions, one)).collect();
        Self { representatives, class_of, maps, fillings }
    }

    pub fn half_fillings(&self) -> Vec<u8> {
        self.class_of
            .iter()
            .map(|&class| (self.fillings[usize::from(class)].len() / 2) as u8)
            .collect()
    }

    pub fn members(&self) -> Vec<ClassMember> {
        let first_fillings: Vec<usize> = (0..self.fillings.len())
            .map(|class| self.fillings[..class].iter().map(Vec::len).sum())
            .collect();
        let member = |(map, &class): (&Map, &u8)| ClassMember {
            map: from_fn(|at| map[2 * at] | map[2 * at + 1] << 4),
            first_filling: first_fillings[usize::from(class)] as u16,
        };
        self.maps.iter().zip(&self.class_of).map(member).collect()
    }
}

fn as_move(labels: [u8; 9], stacks: [u8; 3]) -> Move {
    from_fn(|at| if at < STACKS_AT { labels[at] } else { STACKS_AT as u8 + stacks[at - STACKS_AT] })
}

/// The partitions of a member's three boxes.
pub fn boxes_of(member: usize) -> [usize; 3] {
    [0, member / PARTITIONS, member % PARTITIONS]
}

fn fillings_of(partitions: &Partitions, member: usize) -> Vec<RowsOfLabels> {
    let search = Fillings::new(&boxes_of(member).map(|number| partitions.triples(number)));
    let (found, count) = search.find::<MOST_FILLINGS>(0);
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
