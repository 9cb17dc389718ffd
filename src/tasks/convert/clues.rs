//! Making a puzzle easier with clues from its solution. The draws are frozen.

use std::ops::RangeInclusive;

use crate::board::Purpose;

/// Adds clues to the puzzle that is written at `position`, unless it has too many already. Its
/// target is dealt from the wanted numbers of clues that it can reach.
pub fn add_clues(
    puzzle: &mut [u8],
    solution: &[u8],
    wanted: &RangeInclusive<usize>,
    seed: u64,
    position: u64,
) {
    let mut blanks = vec![0; puzzle.len()];
    let mut count = 0;
    for (cell, &digit) in puzzle.iter().enumerate() {
        blanks[count] = cell;
        count += usize::from(digit == 0);
    }
    let clues = puzzle.len() - count;
    let key = Purpose::AddedClues.key(seed);
    let mut reachable = Vec::from_iter(clues.max(*wanted.start())..=*wanted.end());
    let Some(target) = key.child(0).deal(&mut reachable, position) else { return };
    for &cell in key.child(1).child(position).rng().choose(&mut blanks[..count], target - clues) {
        puzzle[cell] = solution[cell];
    }
}
