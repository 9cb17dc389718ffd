//! Two ways to tell without a search whether a clue can go. They settle two cases in three.

use fearless_simd::{mask32x8, prelude::*, u32x8};

use super::candidates::{Candidates, quarters};
use crate::board::{CellSet, PEERS, UNITS_AT, seen_from};

/// Eight sets of cells, band by band.
type Bands<S> = [u32x8<S>; 3];

/// A clue that has just been taken from a puzzle.
pub struct Gap<S: Simd> {
    simd: S,
    spot: usize,
    /// The clues that are left.
    clues: CellSet,
    /// The cells of its digit in the solution.
    own: CellSet,
    /// The places of the other eight digits.
    others: Bands<S>,
}

impl<S: Simd> Gap<S> {
    /// The solution has the digit `index + 1` at `spot`.
    #[inline(always)]
    pub fn new(simd: S, solution: &Candidates, clues: CellSet, index: usize, spot: usize) -> Self {
        // The ninth digit takes the lane of this one.
        let is_own = mask32x8::from_bitmask(simd, 1 << index);
        let [a, b, c, _] = quarters(solution.load(simd));
        let ninth = in_every_lane(simd, solution.places(8));
        let others =
            [is_own.select(ninth[0], a), is_own.select(ninth[1], b), is_own.select(ninth[2], c)];
        Self { simd, spot, clues, own: solution.places(index), others }
    }

    /// Whether the clues alone make its cell a naked or a hidden single.
    #[inline(always)]
    pub fn is_single(&self) -> bool {
        let seen = in_every_lane(self.simd, self.clues & PEERS[self.spot]);
        let [a, b, c] = self.others;
        if ((a & seen[0]) | (b & seen[1]) | (c & seen[2])).simd_ne(0).all_true() {
            return true;
        }
        let closed = self.clues | seen_from(self.clues & self.own);
        let [row, column, block] = UNITS_AT[self.spot];
        let rivals = PEERS[self.spot] & !closed;
        (row & rivals == 0) | (column & rivals == 0) | (block & rivals == 0)
    }

    /// Whether its digit can trade places with another in blank cells alone.
    #[inline(always)]
    pub fn can_swap(&self) -> bool {
        let own = in_every_lane(self.simd, self.own);
        let clues = in_every_lane(self.simd, self.clues);
        let mut swapped = in_every_lane(self.simd, 1 << self.spot);
        let mut seen = in_every_lane(self.simd, PEERS[self.spot] | 1 << self.spot);
        loop {
            let mut added = u32x8::splat(self.simd, 0);
            let mut blocked = added;
            for band in 0..3 {
                // A swapped cell forces the cells of the two digits that it sees to swap too.
                let forced = seen[band] & (own[band] | self.others[band]);
                added |= forced ^ swapped[band];
                blocked |= forced & clues[band];
                swapped[band] = forced;
            }
            let can_swap = (added | blocked).simd_eq(0).any_true();
            if can_swap | blocked.simd_ne(0).all_true() {
                return can_swap;
            }
            seen = seen_in_each_lane(swapped);
        }
    }
}

#[inline(always)]
fn in_every_lane<S: Simd>(simd: S, set: CellSet) -> Bands<S> {
    let [a, b, c] = [set as u32, (set >> 32) as u32, (set >> 64) as u32];
    [u32x8::splat(simd, a), u32x8::splat(simd, b), u32x8::splat(simd, c)]
}

/// [`seen_from`] for eight sets at once.
#[inline(always)]
fn seen_in_each_lane<S: Simd>(mut bands: Bands<S>) -> Bands<S> {
    let stacked = bands[0] | bands[1] | bands[2];
    let columns = (stacked | stacked >> 9 | stacked >> 18) & 0o777;
    for band in &mut bands {
        let triads = (*band | *band >> 1 | *band >> 2) & 0o111_111_111;
        let rows = (triads | triads >> 3 | triads >> 6) & 0o001_001_001;
        let boxes = (triads | triads >> 9 | triads >> 18) & 0o111;
        // Each difference copies a unit's one bit to all its cells in a row.
        let in_every_row = columns | ((boxes << 3) - boxes);
        *band = ((rows << 9) - rows) | in_every_row | in_every_row << 9 | in_every_row << 18;
    }
    bands
}
