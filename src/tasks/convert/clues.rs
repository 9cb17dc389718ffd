//! Making a puzzle easier with clues from its solution. The draws are frozen.

use std::array::from_fn;
use std::ops::RangeInclusive;

use crate::board::{Cells, Purpose};

/// Adds clues to the puzzle that is written at `position`, unless it has too many already. Its
/// target is dealt from the wanted numbers of clues that it can reach.
pub fn add_clues(
    puzzle: &mut Cells,
    solution: &Cells,
    (wanted, seed): &(RangeInclusive<usize>, u64),
    position: u64,
) {
    let (mut blanks, mut count) = ([0; 81], 0);
    for (cell, &digit) in puzzle.iter().enumerate() {
        blanks[count] = cell;
        count += usize::from(digit == 0);
    }
    let clues = 81 - count;
    let key = Purpose::AddedClues.key(*seed);
    let mut numbers: [usize; 82] = from_fn(|number| number);
    let reachable = numbers.get_mut(clues.max(*wanted.start())..=*wanted.end()).unwrap_or_default();
    let Some(target) = key.child(0).deal(reachable, position) else { return };
    for &cell in key.child(1).child(position).rng().choose(&mut blanks[..count], target - clues) {
        puzzle[cell] = solution[cell];
    }
}
