//! A number that equivalent grids share, and others seldom do. It is frozen.

use crate::base::random::mix;
use crate::board::{Board, LONGEST_SIDE};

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
