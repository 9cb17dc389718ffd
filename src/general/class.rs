//! Hashes that are equal for equivalent boards, and seldom equal for other boards.

use crate::base::random::mix;
use crate::board::{Board, LONGEST_SIDE, Size};

/// The mark of a solved grid. It is frozen.
///
/// Two rows define a permutation of the digits, as do two columns. No transform changes the lengths
/// of its cycles, and a sum does not depend on the order of the pairs.
pub fn class_mark(grid: &Board) -> u64 {
    let side = grid.size().side();
    let mut mark = 0u64;
    for (between_lines, between_cells) in [(side, 1), (1, side)] {
        let line = |number: usize| {
            grid.cells()[number * between_lines..].iter().step_by(between_cells).take(side)
        };
        for (one, other) in (0..side).flat_map(|one| (0..one).map(move |other| (one, other))) {
            let mut next = [0; LONGEST_SIDE + 1];
            line(one).zip(line(other)).for_each(|(&from, &to)| next[usize::from(from)] = to);
            mark = mark.wrapping_add(mix(cycles_mark(next)));
        }
    }
    mark
}

fn cycles_mark(mut next: [u8; LONGEST_SIDE + 1]) -> u64 {
    let mut mark = 0u64;
    for start in 1..=LONGEST_SIDE {
        let mut digit = start;
        let mut length = 0;
        while next[digit] != 0 {
            digit = std::mem::take(&mut next[digit]).into();
            length += 1;
        }
        mark = mark.wrapping_add(mix(length));
    }
    mark
}

/// The mark of a puzzle. Each clue gets a colour, and then three times a new one from the colours of the clues
/// that share its row, column, band, stack, box or digit.
pub fn puzzle_mark(size: Size, cells: &[u8]) -> u64 {
    let (side, height, width) = (size.side(), size.box_rows(), size.box_columns());
    let groups_of = |cell: usize| {
        let (row, column) = (cell / side, cell % side);
        let (band, stack) = (row / height, column / width);
        [row, band, column, stack, band * height + stack, cells[cell].into()]
    };
    let given = (0..cells.len()).filter(|&cell| cells[cell] != 0);
    let mut clues = Vec::from_iter(given.map(|cell| (groups_of(cell), 1u64)));
    for _ in 0..3 {
        let mut sums = [[0u64; LONGEST_SIDE + 1]; 6];
        for (groups, colour) in &clues {
            for (sums, &group) in sums.iter_mut().zip(groups) {
                sums[group] = sums[group].wrapping_add(*colour);
            }
        }
        for (groups, colour) in &mut clues {
            let [row, band, column, stack, boxed, digit] =
                std::array::from_fn(|kind| sums[kind][groups[kind]]);
            // A sum treats rows and columns alike, as transposing needs.
            let lines = mix(mix(row) ^ band).wrapping_add(mix(mix(column) ^ stack));
            *colour = [lines, boxed, digit]
                .into_iter()
                .fold(*colour, |colour, part| mix(mix(colour) ^ part));
        }
    }
    clues.iter().fold(0, |mark, clue| mark.wrapping_add(clue.1))
}
