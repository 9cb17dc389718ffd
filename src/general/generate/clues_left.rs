//! The clues that a board of up to 9 x 9 has left, while they are removed from its grid.

use super::shapes::cells_by_digit;
use crate::base::bits::set_of;
use crate::board::LARGEST_VARIANT;
use crate::general::bitboard::{Bitboard, CellMasks};

pub struct CluesLeft<'a> {
    pub grid: &'a [u8],
    board: Bitboard<'a>,
    /// For each digit, the cells that give it.
    given: [u128; LARGEST_VARIANT],
}

impl<'a> CluesLeft<'a> {
    pub fn new(masks: &'a CellMasks, grid: &'a [u8]) -> Self {
        Self { grid, board: Bitboard::new(masks, grid), given: cells_by_digit(grid) }
    }

    pub fn has(&self, cell: usize) -> bool {
        !self.board.is_open(cell)
    }

    pub fn cells(&self) -> u128 {
        self.given.iter().fold(0, |all, cells| all | cells)
    }

    #[inline]
    pub fn add(&mut self, orbit: &[usize]) {
        for &cell in orbit {
            let digit = usize::from(self.grid[cell]) - 1;
            self.given[digit] |= 1 << cell;
            self.board.place(cell, digit);
        }
    }

    #[inline]
    pub fn remove(&mut self, orbit: &[usize]) {
        for &cell in orbit {
            let digit = usize::from(self.grid[cell]) - 1;
            self.given[digit] ^= 1 << cell;
            self.board.take_back(cell, digit, self.given[digit]);
        }
    }

    /// What singles find without an orbit. They stop once they have filled it.
    #[inline]
    pub fn rest(&self, orbit: &[usize]) -> Bitboard<'a> {
        let mut rest = self.board;
        let blanks = set_of(orbit.iter().copied());
        for (cell, digit) in orbit.iter().map(|&cell| (cell, usize::from(self.grid[cell]) - 1)) {
            rest.take_back(cell, digit, self.given[digit] & !blanks);
        }
        rest.fill_singles_up_to(orbit);
        rest
    }

    /// Whether singles fill an orbit from the other clues.
    pub fn fills(&self, orbit: &[usize]) -> bool {
        let rest = self.rest(orbit);
        orbit.iter().all(|&cell| !rest.is_open(cell))
    }

    /// Whether singles fill an orbit from its `rest`, once that has the `added` clues too.
    #[inline]
    pub fn fills_with(&self, rest: &Bitboard<'a>, added: &[usize], orbit: &[usize]) -> bool {
        if !added.iter().any(|&cell| rest.is_open(cell)) {
            return false;
        }
        let mut rest = *rest;
        added.iter().for_each(|&cell| rest.place(cell, usize::from(self.grid[cell]) - 1));
        rest.fill_singles_up_to(orbit);
        orbit.iter().all(|&cell| !rest.is_open(cell))
    }
}
