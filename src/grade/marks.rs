//! Pencil marks: the candidates that a person would note.

use crate::board::{ALL_CELLS, CellSet, Cells, PEERS, SPOTS, UNIT_SETS, UNITS, spot_of, spots};

#[derive(Clone, PartialEq)]
pub struct Marks {
    /// The cells not yet filled.
    pub open: CellSet,
    /// For each digit, the open cells where it may stand.
    pub places: [CellSet; 9],
}

impl Marks {
    pub fn new(cells: &Cells) -> Self {
        let mut marks = Self { open: ALL_CELLS, places: [ALL_CELLS; 9] };
        for (cell, &digit) in cells.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            marks.open &= !(1 << spot_of(cell));
            marks.places[usize::from(digit) - 1] &= !PEERS[spot_of(cell)];
        }
        marks.places = marks.places.map(|places| places & marks.open);
        marks
    }

    /// Fills these cells with one digit. Returns whether there were any.
    pub fn fill(&mut self, digit: usize, cells: CellSet) -> bool {
        if cells == 0 {
            return false;
        }
        self.open &= !cells;
        self.places = self.places.map(|places| places & !cells);
        spots(cells).for_each(|spot| self.places[digit] &= !PEERS[spot]);
        true
    }

    /// Removes a digit from these cells. Returns whether any had it.
    pub fn remove(&mut self, digit: usize, cells: CellSet) -> bool {
        let had = self.places[digit] & cells;
        self.places[digit] ^= had;
        had != 0
    }

    /// The cells with at least one, two, three and four candidates.
    pub fn at_least(&self) -> [CellSet; 4] {
        self.places.iter().fold([0; 4], |[one, two, three, four], &places| {
            [one | places, two | one & places, three | two & places, four | three & places]
        })
    }

    /// The candidates at each spot, a bit for each digit.
    pub fn candidates(&self) -> [u16; SPOTS] {
        let mut candidates = [0; SPOTS];
        for (digit, places) in self.places.into_iter().enumerate() {
            for (piece, cells) in candidates.as_chunks_mut::<16>().0.iter_mut().enumerate() {
                let places = (places >> (16 * piece)) as u16;
                for (at, cell) in cells.iter_mut().enumerate() {
                    *cell |= if places & 1 << at != 0 { 1 << digit } else { 0 };
                }
            }
        }
        candidates
    }

    /// The places of a digit in a unit, a bit for each of the unit's cells.
    #[inline]
    pub fn places_in(&self, digit: usize, unit: usize) -> u16 {
        let shifted = (self.places[digit] & UNIT_SETS[unit]) >> spot_of(UNITS[unit][0].into());
        match unit / 9 {
            0 => shifted as u16,
            1 => pack_column(shifted),
            _ => pack_box(shifted as u32),
        }
    }
}

/// Moves the nine cells of the first column into bits 0 to 8, top first.
#[inline]
fn pack_column(cells: CellSet) -> u16 {
    let [top, middle, bottom] = [0, 32, 64].map(|band| (cells >> band) as u32);
    let bands = top | middle << 3 | bottom << 6;
    ((bands | bands >> 8 | bands >> 16) & 0o777) as u16
}

/// Moves the nine cells of the first box into bits 0 to 8, row by row.
#[inline]
fn pack_box(cells: u32) -> u16 {
    ((cells | cells >> 6 | cells >> 12) & 0o777) as u16
}
