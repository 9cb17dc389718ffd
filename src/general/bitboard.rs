//! The candidates of a board of up to 8 x 8, where one word holds a set of cells.
//!
//! On so small a board, setting up the marks and a learning search takes longer than the search
//! itself. Here a sweep finds all singles at once, without branches, and the search is plain.

use fearless_simd::{Level, dispatch};

use super::geometry::Geometry;
use super::marks::SizedMarks;
use crate::base::bits::{lowest, ones};
use crate::board::{Board, Size};

const MOST_DIGITS: usize = 8;

#[derive(Clone, Copy)]
pub struct Bitboard {
    /// For each digit, the cells where it may stand. A digit that the size lacks has none.
    places: [u64; MOST_DIGITS],
    size: Size,
    units: &'static [u64],
    level: Level,
}

impl Bitboard {
    /// A solved grid, or `None` if it is too large.
    pub fn of_grid(level: Level, grid: &Board) -> Option<Self> {
        let size = grid.size();
        let units = Geometry::of(size).unit_sets.as_deref()?;
        let mut places = [0; MOST_DIGITS];
        for (cell, &digit) in grid.cells().iter().enumerate() {
            places[usize::from(digit) - 1] |= 1 << cell;
        }
        Some(Self { places, size, units, level })
    }

    /// Allows every digit in these cells.
    pub fn with_blanks(mut self, blanks: u64) -> Self {
        self.places[..self.size.side()].iter_mut().for_each(|places| *places |= blanks);
        self
    }

    pub fn without(mut self, cell: usize, digit: usize) -> Self {
        self.places[digit] &= !(1 << cell);
        self
    }

    /// The cells that have several candidates.
    pub fn open(&self) -> u64 {
        self.at_least()[1]
    }

    /// Fills singles until there are none, or until these cells are filled.
    pub fn fill_singles_up_to(&mut self, cells: u64) {
        dispatch!(self.level, _ => while self.open() & cells != 0 && self.sweep() {});
    }

    pub fn has_solution(mut self) -> bool {
        if !dispatch!(self.level, _ => self.fill_singles()) {
            return false;
        }
        let [_, open, thrice] = self.at_least();
        let pairs = open & !thrice;
        let cell = lowest(if pairs == 0 { open } else { pairs });
        let solves_with = |digit: usize| {
            let mut guess = Self { places: self.places.map(|places| places & !cell), ..self };
            guess.places[digit] |= cell;
            guess.has_solution()
        };
        open == 0 || (0..MOST_DIGITS).filter(|&it| self.places[it] & cell != 0).any(solves_with)
    }

    /// Marks with the same cells filled.
    pub fn to_marks(self) -> SizedMarks {
        let mut cells = vec![0; self.size.cells()];
        let open = self.open();
        for (digit, places) in (1..).zip(self.places) {
            ones(places & !open).for_each(|cell| cells[cell] = digit);
        }
        SizedMarks::new(self.size, &cells)
    }

    /// Returns false on a contradiction.
    #[inline(always)]
    fn fill_singles(&mut self) -> bool {
        loop {
            let filled = self.at_least()[0].count_ones() as usize;
            if filled < self.size.cells() || self.places[..self.size.side()].contains(&0) {
                return false;
            }
            if !self.sweep() {
                return true;
            }
        }
    }

    /// The cells with at least one candidate, at least two, and at least three.
    #[inline(always)]
    fn at_least(&self) -> [u64; 3] {
        self.places.iter().fold([0; 3], |[once, twice, thrice], places| {
            [once | places, twice | (once & places), thrice | (twice & places)]
        })
    }

    /// Applies every single that there is, and returns whether that changed anything.
    #[inline(always)]
    fn sweep(&mut self) -> bool {
        let open = self.open();
        let (mut ruled_out, mut hidden) = ([0; MOST_DIGITS], [0; MOST_DIGITS]);
        for unit in self.units {
            for digit in 0..MOST_DIGITS {
                let here = self.places[digit] & unit;
                // Of two naked singles only one stays, so the other's cell shows the contradiction.
                let naked = lowest(here & !open);
                ruled_out[digit] |= if naked == 0 { 0 } else { unit ^ naked };
                // A digit that has no place in one unit loses all its places.
                ruled_out[digit] |= if here == 0 { !0 } else { 0 };
                hidden[digit] |= if here == lowest(here) { here } else { 0 };
            }
        }
        let taken = hidden.iter().fold(0, |all, cells| all | cells);
        let before = self.places;
        for digit in 0..MOST_DIGITS {
            self.places[digit] &= !ruled_out[digit] & (hidden[digit] | !taken);
        }
        self.places != before
    }
}
