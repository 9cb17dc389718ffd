//! Counting a digit's places in many units at once.

use crate::board::CellSet;

/// Counts up to two, in each bit at once.
#[derive(Clone, Copy)]
pub struct Count {
    pub once: CellSet,
    pub twice: CellSet,
}

impl Count {
    /// A count of one in each of these cells.
    #[inline(always)]
    pub fn of(cells: CellSet) -> Self {
        Self { once: cells, twice: 0 }
    }

    /// At each bit of `kept`, the sum of three counts that stand `step` bits apart.
    #[inline(always)]
    pub fn over_three(self, step: u32, kept: CellSet) -> Self {
        let [a, b, c] = [self.once, self.once >> step, self.once >> (2 * step)];
        let twice = self.twice | self.twice >> step | self.twice >> (2 * step);
        Self { once: (a | b | c) & kept, twice: (twice | (a & b) | (c & (a | b))) & kept }
    }

    /// These counts, plus one in each of these cells.
    #[inline(always)]
    pub fn plus(self, cells: CellSet) -> Self {
        Self { once: self.once | cells, twice: self.twice | (self.once & cells) }
    }
}
