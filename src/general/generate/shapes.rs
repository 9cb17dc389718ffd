//! Sets of cells as shapes, on a board of up to 9 x 9. A set has a bit for each cell, row by row.

use crate::base::bits::{ones, set_of};
use crate::base::random::Rng;
use crate::board::{LARGEST_VARIANT, Size};

#[derive(Clone, Copy)]
pub struct Plane {
    pub all: u128,
    side: usize,
    first_column: u128,
}

impl Plane {
    pub fn new(size: Size) -> Self {
        let side = size.side();
        Self {
            all: (1 << size.cells()) - 1,
            side,
            first_column: set_of((0..side).map(|row| row * side)),
        }
    }

    /// These cells, and those that share an edge with one of them.
    #[inline]
    pub fn around(self, cells: u128) -> u128 {
        let (left, right) = ((cells & !self.first_column) >> 1, cells << 1 & !self.first_column);
        (cells | left | right | cells >> self.side | cells << self.side) & self.all
    }

    pub fn is_connected(self, cells: u128) -> bool {
        let grown = |&part: &u128| Some(self.around(part) & cells).filter(|&more| more != part);
        std::iter::successors(Some(cells & cells.wrapping_neg()), grown).last() == Some(cells)
    }
}

/// For each digit of a grid, the cells that have it. The digit 1 comes first.
#[inline]
pub fn cells_by_digit(grid: &[u8]) -> [u128; LARGEST_VARIANT] {
    let mut sets = [0; _];
    for (cell, &digit) in grid.iter().enumerate() {
        sets[usize::from(digit) - 1] |= 1 << cell;
    }
    sets
}

/// Draws one member of a set, unless it is empty.
#[inline]
pub fn any_of(set: u128, rng: &mut Rng) -> Option<usize> {
    ones(set).nth(rng.below(set.count_ones() as usize))
}
