//! A record as bytes, for the time that it waits in a [`Sorter`](crate::base::sort::Sorter).
//!
//! The bytes are its head, any family, its boards, any rules, and any kept values after their length.

use super::group::RecordGroup;
use crate::board::{BoardRef, Rules, Size};
use crate::files::read::Record;

/// The head has five flags in its lowest bits, then the line, and then the index.
const HEAD: usize = 13;
const LINE_SHIFT: u32 = 5;
const INDEX_SHIFT: u32 = 52;

/// Up to this side, two cells share a byte.
const LARGEST_PACKED: usize = 15;

/// How many bytes a record has at least.
pub fn shortest(size: Size) -> usize {
    HEAD + board_width(size)
}

/// Appends a record of a group.
#[inline]
pub fn store(group: &RecordGroup, at: usize, size: Size, bytes: &mut Vec<u8>) {
    let Record { puzzle, solution, line, lacks_solution, family } = group.records.get(at);
    let kept = group.records.kept.get(at);
    let flags = u128::from(solution.is_some())
        | u128::from(lacks_solution) << 1
        | u128::from(family.is_some()) << 2
        | u128::from(!kept.is_empty()) << 3
        | u128::from(puzzle.rules.is_some()) << 4;
    let head =
        u128::from(group.indices[at]) << INDEX_SHIFT | u128::from(line) << LINE_SHIFT | flags;
    bytes.extend(&head.to_le_bytes()[..HEAD]);
    family.into_iter().for_each(|family| bytes.extend(family.to_le_bytes()));
    for BoardRef { cells, .. } in [puzzle].into_iter().chain(solution) {
        if size.side() > LARGEST_PACKED {
            bytes.extend(cells);
        } else {
            let (low, high) = cells.split_at(cells.len() / 2);
            bytes.extend(low.iter().zip(high).map(|(low, high)| low | high << 4));
            bytes.extend(high.get(low.len()));
        }
    }
    puzzle.rules.iter().for_each(|rules| rules.pack(bytes));
    if !kept.is_empty() {
        bytes.extend(kept.len().to_le_bytes());
        bytes.extend(kept);
    }
}

/// Moves the records in `bytes` to the end of a group.
pub fn load(mut bytes: &[u8], size: Size, group: &mut RecordGroup) {
    let (width, half) = (board_width(size), size.cells() / 2);
    let unpack = |stored: &[u8], cells: &mut Vec<u8>| {
        if size.side() > LARGEST_PACKED {
            return cells.extend(stored);
        }
        cells.extend(stored[..half].iter().map(|byte| byte & 0xf));
        cells.extend(stored[..half].iter().map(|byte| byte >> 4));
        cells.extend(stored.get(half));
    };
    while !bytes.is_empty() {
        let mut take = |length| take_from(&mut bytes, length);
        let mut head = [0; size_of::<u128>()];
        head[..HEAD].copy_from_slice(take(HEAD));
        let head = u128::from_le_bytes(head);
        let [has_solution, lacks_solution, has_family, has_kept, has_rules] =
            [1, 2, 4, 8, 16].map(|flag| head & flag != 0);
        let family = has_family.then(|| bytemuck::pod_read_unaligned(take(4)));
        let (puzzle, solution) = (take(width), has_solution.then(|| take(width)));
        group.indices.push((head >> INDEX_SHIFT) as u64);
        let line = ((head % (1 << INDEX_SHIFT)) >> LINE_SHIFT) as u64;
        let record = Record { puzzle, solution, line, lacks_solution, family };
        group.records.push_with(size, record, unpack);
        if let Some(rules) = has_rules.then(|| Rules::unpack(size, &mut bytes)).flatten() {
            group.records.give_rules(group.records.len() - 1, rules);
        }
        if has_kept {
            let mut take = |length| take_from(&mut bytes, length);
            let length = bytemuck::pod_read_unaligned(take(size_of::<usize>()));
            group.records.kept.set(group.records.len() - 1, |kept| kept.extend(take(length)));
        }
        group.rows += 1;
    }
}

#[inline]
fn take_from<'a>(bytes: &mut &'a [u8], length: usize) -> &'a [u8] {
    bytes.split_off(..length).expect("whole records were stored")
}

fn board_width(size: Size) -> usize {
    if size.side() > LARGEST_PACKED { size.cells() } else { size.cells().div_ceil(2) }
}

#[cfg(test)]
#[test]
fn records_of_every_size_come_back_whole() {
    let mut rng = crate::testing::rng(21);
    for size in crate::testing::all_sizes() {
        let (mut group, mut bytes, mut loaded) =
            (RecordGroup::default(), vec![], RecordGroup::default());
        for at in 0..8 {
            let [puzzle, solution] = [(); 2].map(|()| {
                let cells =
                    Vec::from_iter((0..size.cells()).map(|_| rng.below(size.side() + 1) as u8));
                crate::Board::of(size, &cells)
            });
            let (solution, family) =
                ((at & 1 != 0).then_some(solution), (at & 2 != 0).then_some(u32::MAX));
            group.records.push(Record {
                puzzle,
                solution,
                line: 1 << 46,
                lacks_solution: at > 3,
                family,
            });
            group.indices.push((at as u64) << 42);
            group.records.kept.set(at, |kept| kept.extend(vec![7; at % 3]));
            store(&group, at, size, &mut bytes);
        }
        load(&bytes, size, &mut loaded);
        assert!(loaded.records.iter().eq(group.records.iter()) && loaded.indices == group.indices);
        assert!((0..8).all(|at| loaded.records.kept.get(at) == vec![7; at % 3]));
    }
}
