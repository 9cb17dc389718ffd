//! The candidates of a board, and the singles among them.
//!
//! A board is a list of *needs*. Each cell needs one digit, and each unit needs one place for each
//! digit. A need has a bit for each candidate that could still meet it, so a candidate has four:
//!
//! ```text
//! digit 7 in r2c5    need of the cell    bit 7    its digit
//!                    row 2 needs a 7     bit 5    its place in the row
//!                    column 5 needs a 7  bit 2
//!                    box 2 needs a 7     bit 5
//! ```
//!
//! A candidate on a diagonal that is a unit has that unit's need too. A need with one bit is a single,
//! and one that loses its last is a contradiction. In the code, digits and places count from 0.

use super::cages::CageMarks;
use super::geometry::{Geometry, SharedGeometry};
use crate::base::bits::ones;
use crate::board::BoardRef;

#[derive(Clone)]
pub struct SizedMarks {
    pub geometry: SharedGeometry,
    /// Only a killer has these.
    pub cages: Option<Box<CageMarks>>,
    /// The digits from 1, and 0 for an open cell.
    pub cells: Vec<u8>,
    /// The needs of the cells, and then those of each unit by digit. A need that is met has no bits.
    pub needs: Vec<u32>,
    /// How many cells are open.
    pub open: usize,
    pub has_contradiction: bool,
    /// The needs that have come down to one bit. Some may have been met since.
    naked: Vec<u16>,
    hidden: Vec<u16>,
}

impl SizedMarks {
    pub fn new(board: BoardRef<'_>) -> Self {
        let marks = Self::with_units(Geometry::of(board), board.cells);
        Self { cages: CageMarks::of(board, &marks.geometry), ..marks }
    }

    /// Marks without cages.
    pub fn with_units(geometry: SharedGeometry, cells: &[u8]) -> Self {
        let mut marks = Self {
            geometry: geometry.clone(),
            cages: None,
            cells: cells.into(),
            needs: vec![0; cells.len() + geometry.units() * geometry.side],
            open: 0,
            has_contradiction: false,
            naked: vec![],
            hidden: vec![],
        };
        let mut missing = vec![(1u32 << geometry.side) - 1; geometry.units()];
        for (cell, &clue) in cells.iter().enumerate().filter(|(_, clue)| **clue != 0) {
            geometry.all_homes(cell).for_each(|home| {
                let digits = &mut missing[usize::from(home.unit)];
                marks.has_contradiction |= *digits >> (clue - 1) & 1 == 0;
                *digits &= !(1 << (clue - 1));
            });
        }
        for cell in (0..cells.len()).filter(|&cell| cells[cell] == 0) {
            let homes = geometry.all_homes(cell);
            for digit in ones(homes.fold(!0, |all, home| all & missing[usize::from(home.unit)])) {
                for (need, bit) in marks.needs_of(cell, digit) {
                    marks.needs[need] |= 1 << bit;
                }
                for home in geometry.diagonals_at(cell) {
                    let need = marks.need_of(home.unit.into(), digit);
                    marks.needs[need] |= 1 << home.place;
                }
            }
            marks.open += 1;
            marks.take_stock(cell);
        }
        for (unit, digits) in missing.into_iter().enumerate() {
            ones(digits).for_each(|digit| marks.take_stock(marks.need_of(unit, digit)));
        }
        marks
    }

    /// The needs that a candidate could meet, each with its bit there. Those of diagonals are left out.
    #[inline(always)]
    pub fn needs_of(&self, cell: usize, digit: usize) -> [(usize, usize); 4] {
        let homes = &self.geometry.homes[cell];
        let at = |kind: usize| {
            (self.need_of(homes[kind].unit.into(), digit), usize::from(homes[kind].place))
        };
        [(cell, digit), at(0), at(1), at(2)]
    }

    /// The set of a unit's places where a digit could go.
    #[inline]
    pub fn places(&self, unit: usize, digit: usize) -> u32 {
        self.needs[self.need_of(unit, digit)]
    }

    /// The set of digits that could go in a cell.
    #[inline]
    pub fn digits(&self, cell: usize) -> u32 {
        self.needs[cell]
    }

    /// The cells where a digit could go, in each of a set of units.
    pub fn cells_for(&self, digit: usize, units: u128) -> impl Iterator<Item = usize> {
        ones(units).flat_map(move |unit| self.geometry.cells_at(unit, self.places(unit, digit)))
    }

    /// The first open cell with the fewest candidates. The marks must have no single and no contradiction.
    pub fn cell_with_fewest(&self) -> Option<usize> {
        let open = (0..self.cells.len()).filter(|&cell| self.digits(cell) != 0);
        let count = |cell: &usize| self.digits(*cell).count_ones();
        open.clone().find(|cell| count(cell) == 2).or_else(|| open.min_by_key(count))
    }

    /// The cell and the digit of the first need that has only one candidate.
    pub fn first_single(&mut self) -> Option<(usize, usize)> {
        let first = |waiting: &mut Vec<u16>| {
            waiting.retain(|&need| self.needs[usize::from(need)] != 0);
            waiting.iter().copied().min().map(usize::from)
        };
        let need = first(&mut self.naked).or_else(|| first(&mut self.hidden))?;
        let bit = self.needs[need].trailing_zeros() as usize;
        Some(if need < self.cells.len() { (need, bit) } else { self.candidate_at(need, bit) })
    }

    /// Fills an open cell with one of its candidates.
    pub fn place(&mut self, cell: usize, digit: usize) {
        let mut rivals = [0; 4];
        for (rivals, (need, bit)) in rivals.iter_mut().zip(self.needs_of(cell, digit)) {
            *rivals = std::mem::take(&mut self.needs[need]) & !(1 << bit);
        }
        let [digits, places @ ..] = rivals;
        self.cells[cell] = digit as u8 + 1;
        self.open -= 1;
        if !self.geometry.diagonals_at(cell).is_empty() {
            self.place_on_diagonals(cell, digit);
        }
        ones(digits).for_each(|other| self.clear(cell, other));
        for (home, places) in self.geometry.homes[cell].into_iter().zip(places) {
            for place in ones(places) {
                self.clear(self.geometry.cell_at(home.unit.into(), place), digit);
            }
        }
    }

    #[cold]
    fn place_on_diagonals(&mut self, cell: usize, digit: usize) {
        let geometry = self.geometry.clone();
        for home in geometry.diagonals_at(cell) {
            let need = self.need_of(home.unit.into(), digit);
            let rivals = std::mem::take(&mut self.needs[need]) & !(1 << home.place);
            geometry.cells_at(home.unit.into(), rivals).for_each(|rival| self.clear(rival, digit));
        }
    }

    /// Removes these digits from a cell's candidates, and returns whether it had any.
    pub fn remove(&mut self, cell: usize, digits: u32) -> bool {
        let found = self.digits(cell) & digits;
        ones(found).for_each(|digit| self.clear(cell, digit));
        found != 0
    }

    /// Fills hidden singles until there are none, and returns whether there were any.
    pub fn fill_hidden_singles(&mut self) -> bool {
        let before = self.open;
        while self.take_hidden_single() {}
        self.open < before
    }

    /// Fills naked and hidden singles until there are none, and returns whether there were any.
    pub fn fill_singles(&mut self) -> bool {
        let before = self.open;
        while !self.has_contradiction && (self.take_naked_single() || self.take_hidden_single()) {}
        self.open < before
    }

    /// Fills singles until there are none, or until this cell is filled.
    pub fn fill_singles_up_to(&mut self, cell: usize) {
        while self.cells[cell] == 0 && (self.take_naked_single() || self.take_hidden_single()) {}
    }

    /// Fills the newest, unless that has been done. Returns false if none is waiting.
    #[inline]
    fn take_naked_single(&mut self) -> bool {
        let Some(cell) = self.naked.pop().map(usize::from) else { return false };
        ones(self.digits(cell)).for_each(|digit| self.place(cell, digit));
        true
    }

    #[inline]
    fn take_hidden_single(&mut self) -> bool {
        let Some(need) = self.hidden.pop().map(usize::from) else { return false };
        if let Some(place) = ones(self.needs[need]).next() {
            let (cell, digit) = self.candidate_at(need, place);
            self.place(cell, digit);
        }
        true
    }

    /// The cell and the digit at one place of a unit's need.
    #[inline(always)]
    fn candidate_at(&self, need: usize, place: usize) -> (usize, usize) {
        let (number, side) = ((need - self.cells.len()) as u32, self.geometry.side as u32);
        (self.geometry.cell_at((number / side) as usize, place), (number % side) as usize)
    }

    #[inline(always)]
    pub fn need_of(&self, unit: usize, digit: usize) -> usize {
        self.cells.len() + unit * self.geometry.side + digit
    }

    #[inline(always)]
    fn clear(&mut self, cell: usize, digit: usize) {
        for (need, bit) in self.needs_of(cell, digit) {
            self.clear_bit(need, bit);
        }
        for at in 0..self.geometry.diagonals_at(cell).len() {
            let home = self.geometry.diagonals_at(cell)[at];
            self.clear_bit(self.need_of(home.unit.into(), digit), home.place.into());
        }
    }

    #[inline(always)]
    fn clear_bit(&mut self, need: usize, bit: usize) {
        let before = self.needs[need];
        let after = before & !(1 << bit);
        self.needs[need] = after;
        if (after != before) & (after & after.wrapping_sub(1) == 0) {
            self.take_stock(need);
        }
    }

    /// Notes a single or a contradiction in a need that is not met.
    #[inline(always)]
    fn take_stock(&mut self, need: usize) {
        match self.needs[need] {
            0 => self.has_contradiction = true,
            bits if bits & (bits - 1) != 0 => {}
            _ if need < self.cells.len() => self.naked.push(need as u16),
            _ => self.hidden.push(need as u16),
        }
    }
}
