//! Pencil marks: the candidates that a person would note.

use super::MarkSet;
use crate::board::{ALL_CELLS, CellSet, Cells, SPOTS, cell_set, seen_from};

#[derive(Clone, PartialEq)]
pub struct Marks {
    /// The cells not yet filled.
    pub open: CellSet,
    /// For each digit, the open cells where it may stand.
    pub places: MarkSet,
    /// For each digit, the cells where it stands.
    pub filled: MarkSet,
}

impl Marks {
    pub fn new(cells: &Cells) -> Self {
        let filled = places_of_digits(cells);
        let open = ALL_CELLS & !filled.cells();
        Self { open, places: MarkSet(filled.map(|cells| open & !seen_from(cells))), filled }
    }

    /// Fills these cells with one digit. Returns whether there were any.
    #[inline(always)]
    pub fn fill(&mut self, digit: usize, cells: CellSet) -> bool {
        if cells == 0 {
            return false;
        }
        self.open &= !cells;
        self.places.iter_mut().for_each(|places| *places &= !cells);
        self.places[digit] &= !seen_from(cells);
        self.filled[digit] |= cells;
        true
    }

    /// Removes these candidates.
    pub fn remove(&mut self, marks: MarkSet) {
        self.places = self.places - marks;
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

    /// The places of a digit in each unit, a bit for each of the unit's cells.
    #[inline(always)]
    pub fn places_by_unit(&self, digit: usize) -> [u16; 27] {
        let bands = [0, 32, 64].map(|band| (self.places[digit] >> band) as u32);
        let mut units = [0; 27];
        for unit in 0..9 {
            let (band, third) = (bands[unit / 3], unit % 3);
            units[unit] = (band >> (9 * third) & 0o777) as u16;
            units[9 + unit] = pack_column(bands, unit);
            units[18 + unit] = pack_box(band >> (3 * third) & 0o007_007_007);
        }
        units
    }
}

fn places_of_digits(cells: &Cells) -> MarkSet {
    // Blanks get an entry too, which saves a branch that cannot be predicted.
    let mut bands = [[0u32; 3]; 16];
    for (band, cells) in cells.as_chunks::<27>().0.iter().enumerate() {
        for (at, digit) in cells.iter().enumerate() {
            bands[usize::from(digit & 15)][band] |= 1 << at;
        }
    }
    MarkSet(std::array::from_fn(|digit| cell_set(&bands[digit + 1])))
}

/// Moves the nine cells of a column into bits 0 to 8, top first.
#[inline(always)]
fn pack_column([top, middle, bottom]: [u32; 3], column: usize) -> u16 {
    let cells = |band: u32| band >> column & 0o001_001_001;
    let bands = cells(top) | cells(middle) << 3 | cells(bottom) << 6;
    ((bands | bands >> 8 | bands >> 16) & 0o777) as u16
}

/// Moves the nine cells of the first box into bits 0 to 8, row by row.
#[inline(always)]
fn pack_box(cells: u32) -> u16 {
    ((cells | cells >> 6 | cells >> 12) & 0o777) as u16
}
