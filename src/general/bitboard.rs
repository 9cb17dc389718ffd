//! The candidates of a board of up to 9 x 9, with a vector for each digit. It knows any units, but no cages.
//!
//! On so small a board, setting up the marks and a learning search takes longer than the search itself.
//!
//! ```text
//! lane        row 1 .. row 9   column 1 .. column 9   box 1 .. box 9   diagonal 1, 2
//! bit 0 to 8  the places in that unit where the digit may stand
//! bit 15      set while the unit lacks the digit
//! ```
//!
//! Filling a cell takes two masks, and one comparison finds a digit's singles in all units.

use std::array::from_fn;

use fearless_simd::{Level, dispatch, prelude::*, u16x16, u16x32};

use super::geometry::Geometry;
use crate::base::bits::ones;
use crate::board::LARGEST_VARIANT as MOST_DIGITS;

const LACKS: u16 = 1 << 15;

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct UnitLanes([u16; 32]);

impl UnitLanes {
    #[inline(always)]
    fn with(self, other: &Self) -> Self {
        Self(from_fn(|lane| self.0[lane] | other.0[lane]))
    }

    #[inline(always)]
    fn without(self, other: &Self) -> Self {
        Self(from_fn(|lane| self.0[lane] & !other.0[lane]))
    }
}

/// A geometry as vectors.
pub struct CellMasks<'g> {
    geometry: &'g Geometry,
    level: Level,
    /// The places of a digit on an empty board.
    whole: UnitLanes,
    /// For each cell, its own bits, and the bits that a digit loses by standing there.
    cells: Vec<[UnitLanes; 2]>,
}

impl<'g> CellMasks<'g> {
    /// It is `None` if the board is too large.
    pub fn new(level: Level, geometry: &'g Geometry) -> Option<Self> {
        let count = Some(geometry.homes.len()).filter(|_| geometry.side <= MOST_DIGITS)?;
        let mut cells = vec![[UnitLanes::default(); 2]; count];
        for (cell, [own, _]) in cells.iter_mut().enumerate() {
            geometry
                .all_homes(cell)
                .for_each(|home| own.0[usize::from(home.unit)] = 1 << home.place);
        }
        let mut whole = UnitLanes::default();
        for unit in 0..geometry.units() {
            let members = || (0..geometry.side).map(|place| geometry.cell_at(unit, place));
            let lacking = UnitLanes(from_fn(|lane| if lane == unit { LACKS } else { 0 }));
            let all = members().fold(lacking, |all, cell| all.with(&cells[cell][0]));
            members().for_each(|cell| cells[cell][1] = cells[cell][1].with(&all));
            whole = whole.with(&all);
        }
        Some(Self { geometry, level, whole, cells })
    }
}

#[derive(Clone, Copy)]
pub struct Bitboard<'m> {
    /// For each digit, the places that see no cell with that digit. Those that are also `open` are its candidates.
    places: [UnitLanes; MOST_DIGITS],
    open: UnitLanes,
    masks: &'m CellMasks<'m>,
}

impl<'m> Bitboard<'m> {
    /// The clues must not clash.
    pub fn new(masks: &'m CellMasks<'m>, cells: &[u8]) -> Self {
        let places =
            from_fn(
                |digit| {
                    if digit < masks.geometry.side { masks.whole } else { UnitLanes::default() }
                },
            );
        let mut board = Self { places, open: masks.whole, masks };
        let clues = cells.iter().enumerate().filter(|(_, clue)| **clue != 0);
        clues.for_each(|(cell, &clue)| board.place(cell, usize::from(clue) - 1));
        board
    }

    #[inline(always)]
    pub fn place(&mut self, cell: usize, digit: usize) {
        let [own, lost] = &self.masks.cells[cell];
        (self.open, self.places[digit]) =
            (self.open.without(own), self.places[digit].without(lost));
    }

    /// Opens a cell again. The digit that it had stays in the cells `others`.
    #[inline]
    pub fn take_back(&mut self, cell: usize, digit: usize, others: u128) {
        let CellMasks { whole, cells, .. } = self.masks;
        self.open = self.open.with(&cells[cell][0]);
        self.places[digit] =
            ones(others).fold(*whole, |places, other| places.without(&cells[other][1]));
    }

    pub fn without(mut self, cell: usize, digit: usize) -> Self {
        self.places[digit] = self.places[digit].without(&self.masks.cells[cell][0]);
        self
    }

    #[inline(always)]
    pub fn is_open(&self, cell: usize) -> bool {
        let row = self.masks.geometry.homes[cell][0];
        self.open.0[usize::from(row.unit) % 32] >> row.place & 1 == 1
    }

    /// The candidates of an open cell.
    #[inline(always)]
    pub fn digits(&self, cell: usize) -> u16 {
        let row = self.masks.geometry.homes[cell][0];
        let has = |digit: usize| self.places[digit].0[usize::from(row.unit) % 32] >> row.place & 1;
        (0..MOST_DIGITS).fold(0, |all, digit| all | has(digit) << digit)
    }

    /// Fills singles until there are none, or until all these cells are filled. There must be a solution.
    pub fn fill_singles_up_to(&mut self, cells: &[usize]) {
        dispatch!(self.masks.level, simd => {
            while cells.iter().any(|&cell| self.is_open(cell)) && self.sweep(simd, &mut |_, _| {}) == Some(true) {}
        });
    }

    /// Fills singles until there are none, and tells `note` each cell and its digit. Gives the first open cell with the
    /// fewest candidates, or else whether the board is solved.
    #[inline]
    pub fn settle(&mut self, mut note: impl FnMut(usize, usize)) -> Result<usize, bool> {
        dispatch!(self.masks.level, simd => {
            while self.sweep(simd, &mut note).ok_or(false)? {}
            self.cell_with_fewest(simd).ok_or(true)
        })
    }

    /// It tries the digits of `likely` first.
    pub fn has_solution(mut self, likely: &[u8]) -> bool {
        self.settle(|_, _| {}).map_or_else(
            |is_solved| is_solved,
            |cell| {
                let (digits, first) = (self.digits(cell), 1 << (likely[cell] - 1));
                ones(digits & first).chain(ones(digits & !first)).any(|digit| {
                    let mut guess = self;
                    guess.place(cell, digit);
                    guess.has_solution(likely)
                })
            },
        )
    }

    /// Fills the singles of each digit in turn, and returns whether there were any. It gives `None` on a contradiction.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, note: &mut impl FnMut(usize, usize)) -> Option<bool> {
        let ([once, twice], open) =
            (self.at_least(simd), u16x32::load_array(simd, self.open.0).split().0 & !LACKS);
        if (open & !once).simd_ne(0).any_true() {
            return None;
        }
        let (naked, mut has_filled) = ((open & !twice).combine(u16x16::splat(simd, 0)), false);
        for digit in 0..self.masks.geometry.side {
            loop {
                let places = u16x32::load_array(simd, self.places[digit].0)
                    & u16x32::load_array(simd, self.open.0);
                let is_hidden = (places & (places - 1)).simd_eq(LACKS);
                let singles = is_hidden.select(places, places & naked);
                // A unit that has no place for the digit counts too.
                let units = (singles.simd_ne(0) | places.simd_eq(LACKS)).to_bitmask();
                let Some(unit) = ones(units).next() else { break };
                let place = ones(singles[unit % 32] & !LACKS).next()?;
                let cell = self.masks.geometry.cell_at(unit, place);
                self.place(cell, digit);
                note(cell, digit);
                has_filled = true;
            }
        }
        Some(has_filled)
    }

    /// The cells that have at least one digit, at least two, and so on. It looks at the first 16 units, among which are all
    /// rows.
    #[inline(always)]
    fn at_least<S: Simd, const N: usize>(&self, simd: S) -> [u16x16<S>; N] {
        let mut counts = [u16x16::splat(simd, 0); N];
        for places in &self.places {
            let places = u16x16::from_slice(simd, &places.0[..16]);
            for count in (1..N).rev() {
                counts[count] |= counts[count - 1] & places;
            }
            counts[0] |= places;
        }
        counts
    }

    #[inline(always)]
    fn cell_with_fewest<S: Simd>(&self, simd: S) -> Option<usize> {
        let open = u16x16::from_slice(simd, &self.open.0[..16]) & !LACKS;
        for more in &self.at_least::<S, { MOST_DIGITS + 1 }>(simd)[2..] {
            let cells = open & !*more;
            if let Some(row) = ones(cells.simd_ne(0).to_bitmask()).next() {
                return Some(
                    self.masks.geometry.cell_at(row, cells[row % 16].trailing_zeros() as usize),
                );
            }
        }
        None
    }
}
