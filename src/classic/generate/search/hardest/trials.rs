//! How a puzzle stands up to trial and error.
//!
//! A *trial* supposes a candidate, and follows singles and locked candidates. Where trials refute
//! nothing more, the puzzle is *stuck*. A *deep trial* also tries every candidate once under the
//! supposed one, and a *deeper* one does that twice. A candidate that is not refuted *survives*.

use super::super::Clued;
use super::super::hardness::count;
use crate::board::{ALL_CELLS, CellSet};
use crate::classic::pattern::{MarkSet, Marks};
use crate::classic::solve::{deduce, survivors};

pub struct Stuck {
    /// The candidates of every cell, filled or not.
    candidates: MarkSet,
    wrong: MarkSet,
}

impl Stuck {
    /// Where trials get stuck, unless fewer than `least` false candidates are left there.
    pub fn of(puzzle: &Clued, least: i32) -> Option<Self> {
        let marks = Marks::new(&puzzle.cells());
        let truth = Marks::new(&puzzle.solution).filled;
        let mut stuck = Self { candidates: marks.places | marks.filled, wrong: MarkSet::default() };
        let mut refuted = MarkSet::default();
        // One digit at a time, so that most puzzles are given up after a few trials.
        let mut digits = (0..9).cycle();
        loop {
            stuck.candidates = stuck.candidates - refuted;
            deduce(&mut stuck.candidates)?;
            stuck.wrong = stuck.candidates - truth;
            if stuck.breadth() < least.max(1) {
                return None;
            }
            let mut refutations = digits.by_ref().take(9).map(|digit| stuck.refuted(digit));
            match refutations.find(|some| !some.is_empty()) {
                Some(some) => refuted = some,
                None => return Some(stuck),
            }
        }
    }

    fn refuted(&self, digit: usize) -> MarkSet {
        let tried = self.wrong & MarkSet::of(1 << digit, ALL_CELLS);
        tried - MarkSet(survivors(&self.candidates, &tried))
    }

    /// How many false candidates are left.
    pub fn breadth(&self) -> i32 {
        count(self.wrong)
    }

    /// How many candidates survive a deep trial, plus twice the number that survive a deeper trial. This is
    /// about 70 for puzzles of SE 10.5, about 200 for 11.0, and over 300 for 11.6.
    pub fn depth(&self) -> i32 {
        let [mut deep, mut deeper] = [MarkSet::default(); 2];
        for mark in self.wrong.marks() {
            if deeper.has(mark) {
                continue;
            }
            let mut left = self.candidates - mark.seen();
            let Some(open) = deduce(&mut left) else { continue };
            // What a survivor leads to survives too.
            let placed = left - MarkSet([open; 9]);
            let Some(open) = try_each(&mut left, open) else { continue };
            deep |= placed;
            if try_each(&mut left, open).is_some() {
                deeper |= placed;
            }
        }
        count(deep & self.wrong) + 2 * count(deeper & self.wrong)
    }
}

/// Removes the candidates of the `open` cells that a trial refutes, and [deduces](deduce).
fn try_each(candidates: &mut MarkSet, open: CellSet) -> Option<CellSet> {
    let tried = *candidates & MarkSet([open; 9]);
    *candidates = (*candidates - tried) | MarkSet(survivors(candidates, &tried));
    deduce(candidates)
}
