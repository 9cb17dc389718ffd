//! The search for puzzles with 18 clues.
//!
//! A swap keeps the number of clues, but now and then it makes another clue redundant. So this
//! goes depth first through the swaps of a puzzle, and starts over from any that has fewer clues.

use std::collections::BTreeSet;

use super::anneal::Moves;
use super::swap::{minimised, swaps};
use super::walk::GridWalk;
use super::{Clued, LocalSearch, SPARSE_CLUES};
use crate::base::error::Result;
use crate::board::spots;
use crate::classic::solve::Solver;

/// Moves that keep the grid come first. They are cheaper, and usually get down to 20 or 21 clues.
const FIRST_MOVES: usize = 300;

/// After the swaps of this many puzzles, a fresh start is the better bet.
const MOST_PUZZLES: usize = 1_000;

impl LocalSearch<'_> {
    pub(super) fn thin_out(&mut self, mut walk: GridWalk<'_>) -> Result<Option<Clued>> {
        self.spend(FIRST_MOVES as u64)?;
        for _ in 0..FIRST_MOVES {
            let count = walk.puzzle.count();
            if let Some(next) = walk.propose(&mut self.rng).filter(|next| next.count() <= count) {
                walk.accept(next);
            }
        }
        let mut pending = vec![walk.puzzle];
        let mut solver = Solver::default();
        // Puzzles with a clue taken away, whose swaps have been tried.
        let mut seen = BTreeSet::new();
        for _ in 0..MOST_PUZZLES {
            let Some(puzzle) = pending.pop().filter(|_| self.work > 0) else { break };
            if puzzle.count() <= SPARSE_CLUES {
                let verdict = self.judge(&puzzle)?;
                if let Some(found) = self.pad(puzzle, verdict)? {
                    return Ok(Some(found));
                }
            }
            let mut order = Vec::from_iter(spots(puzzle.clues));
            self.rng.shuffle(&mut order);
            for spot in order {
                if !seen.insert(Clued { clues: puzzle.clues & !(1 << spot), ..puzzle }.cells()) {
                    continue;
                }
                let others = swaps(&puzzle, spot, &mut solver);
                self.spend(4 + others.len() as u64)?;
                let is_too_full = puzzle.count() > SPARSE_CLUES;
                let mut thinned = others
                    .iter()
                    .filter(|_| is_too_full)
                    .map(|&other| minimised(other, self.orbits, &mut self.rng));
                if let Some(fewer) = thinned.find(|other| other.count() < puzzle.count()) {
                    pending = vec![fewer];
                    break;
                }
                pending.extend(others);
            }
        }
        Ok(None)
    }
}
