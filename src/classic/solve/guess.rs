//! The search tree: deduce, then either put a digit in a cell or rule it out there.

use fearless_simd::{mask32x16, prelude::*};

use super::candidates::{Candidates, Vectors, filled_lanes, for_every_digit};
use super::propagate::{apply_rules, three_or_more};
use crate::base::bits;
use crate::base::search::Tree;
use crate::board::{CellSet, PEERS, SPOTS, spots};

/// After this many dead ends without a solution, the search looks for their cause.
const PATIENCE: u32 = 2_000;

/// Where guesses have led to dead ends.
///
/// A sparse puzzle can hide a contradiction in a few cells that the usual choice never gets
/// to, and then refute it again under millions of unrelated guesses. Guessing in the blamed
/// cells first refutes it once for each level.
pub struct Blame {
    pub dead_ends: u32,
    by_spot: [u32; SPOTS],
    last_guess: usize,
}

impl Default for Blame {
    fn default() -> Self {
        Self { dead_ends: 0, by_spot: [0; SPOTS], last_guess: 0 }
    }
}

pub struct Guesses<'a, S> {
    pub simd: S,
    pub blame: &'a mut Blame,
    /// A solution whose digits are tried first. Such searches are short, so they guess sooner and
    /// with less care.
    pub hint: Option<&'a Candidates>,
}

impl<S: Simd> Tree for Guesses<'_, S> {
    type Node = Candidates;
    type Goal = Candidates;

    #[inline(always)]
    fn visit(&mut self, board: Candidates, mut push: impl FnMut(Candidates)) -> Option<Candidates> {
        let mut digits = board.load(self.simd);
        let Some(open) = apply_rules(self.simd, &mut digits, self.hint.is_some()) else {
            self.blame.dead_ends = self.blame.dead_ends.saturating_add(1);
            let blamed = &mut self.blame.by_spot[self.blame.last_guess];
            *blamed = blamed.saturating_add(1);
            return None;
        };
        if open == 0 {
            self.blame.dead_ends = 0;
            return Some(Candidates::store(digits));
        }

        self.blame.last_guess = self.choose_cell(digits, open);
        let cell = for_every_digit(self.simd, 1 << self.blame.last_guess);
        let candidates = lanes_with(digits, cell);
        let hinted = match self.hint {
            Some(hint) => candidates & lanes_with(hint.load(self.simd), cell),
            None => 0,
        };
        let choices = if hinted == 0 { candidates } else { hinted };
        let chosen = bits::lowest(choices);

        let (mut with, mut without) = (digits, digits);
        for vector in 0..2 {
            let is_chosen = mask32x16::from_bitmask(self.simd, chosen >> (16 * vector));
            with[vector] = is_chosen.select(digits[vector], digits[vector] & !cell[vector]);
            without[vector] = is_chosen.select(digits[vector] & !cell[vector], digits[vector]);
        }
        push(Candidates::store(without));
        push(Candidates::store(with));
        None
    }
}

impl<S: Simd> Guesses<'_, S> {
    /// Prefers a cell with two candidates and many open peers: either answer there tells most.
    #[inline(always)]
    fn choose_cell(&self, digits: Vectors<S>, open: CellSet) -> usize {
        let pairs = open & !three_or_more(self.simd, digits);
        if pairs == 0 || self.blame.dead_ends > PATIENCE {
            return most_blamed(&Candidates::store(digits), open, self.blame);
        }
        if self.hint.is_some() {
            return pairs.trailing_zeros() as usize;
        }
        best_spot(
            pairs,
            #[inline(always)]
            |spot| (PEERS[spot] & open).count_ones().into(),
        )
    }
}

/// The open cell with the most blame for each candidate.
#[inline(always)]
fn most_blamed(board: &Candidates, open: CellSet, blame: &Blame) -> usize {
    best_spot(open, |spot| {
        let candidates: u64 = (0..9).map(|index| (board.places(index) >> spot & 1) as u64).sum();
        // In 256ths, so that the division keeps small differences. Hasty rules may stop before
        // they see that a cell has no candidate.
        256 * (u64::from(blame.by_spot[spot]) + 1) / candidates.max(1)
    })
}

/// The spot with the highest score, and the last of those that tie.
#[inline(always)]
fn best_spot(set: CellSet, score: impl Fn(usize) -> u64) -> usize {
    // With the spot below the score in one word, the maximum needs no branch.
    const SPOT_RANGE: u64 = CellSet::BITS as u64;
    let mut best = 0;
    for spot in spots(set) {
        best = best.max(score(spot) * SPOT_RANGE + spot as u64);
    }
    (best % SPOT_RANGE) as usize
}

/// One bit for each lane that has the cell. Those of lower digits come first.
#[inline(always)]
fn lanes_with<S: Simd>(digits: Vectors<S>, cell: Vectors<S>) -> u64 {
    filled_lanes([digits[0] & cell[0], digits[1] & cell[1]])
}

#[cfg(test)]
#[test]
fn an_open_cell_without_a_candidate_is_guessed_first() {
    use crate::board::ALL_CELLS;

    let board = Candidates::of_places(&[ALL_CELLS & !(1 << 5); 9]);
    assert_eq!(most_blamed(&board, ALL_CELLS, &Blame::default()), 5);
}
