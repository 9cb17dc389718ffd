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

use super::geometry::{Geometry, UnitPlace};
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
pub struct CellMasks {
    level: Level,
    side: usize,
    /// The places of a digit on an empty board, and those in rows alone.
    whole: UnitLanes,
    rows: UnitLanes,
    /// For each cell, its own bits, and the other bits that a digit loses by standing there. The two masks of the cell
    /// after the last overlap, so filling that cell is a contradiction.
    cells: Vec<[UnitLanes; 2]>,
    /// The cell at each bit of each lane. A flag leads to the cell after the last.
    cell_at: [[u8; 16]; 32],
    /// The row and the column of each cell.
    lines: Vec<[u8; 2]>,
}

impl Geometry {
    /// It is `None` if the board is too large.
    pub fn masks(&self) -> Option<&CellMasks> {
        self.masks.get_or_init(|| CellMasks::new(Level::new(), self).map(Box::new)).as_deref()
    }
}

impl CellMasks {
    pub fn new(level: Level, geometry: &Geometry) -> Option<Self> {
        let (side, count) =
            Some((geometry.side, geometry.homes.len())).filter(|it| it.0 <= MOST_DIGITS)?;
        let (mut cells, mut cell_at) =
            (vec![[UnitLanes::default(); 2]; count + 1], [[count as u8; 16]; 32]);
        for (cell, [own, _]) in cells[..count].iter_mut().enumerate() {
            geometry.all_homes(cell).for_each(|UnitPlace { unit, place }| {
                own.0[usize::from(unit)] = 1 << place;
                cell_at[usize::from(unit)][usize::from(place)] = cell as u8;
            });
        }
        let mut whole = UnitLanes::default();
        for (unit, members) in cell_at[..geometry.units()].iter().enumerate() {
            let members = || members[..side].iter().map(|&cell| usize::from(cell));
            let mut all =
                members().fold(UnitLanes::default(), |all, cell| all.with(&cells[cell][0]));
            all.0[unit] |= LACKS;
            members().for_each(|cell| {
                cells[cell][1] = cells[cell][1].with(&all.without(&cells[cell][0]))
            });
            whole = whole.with(&all);
        }
        cells[count] = [whole; 2];
        let rows = UnitLanes(from_fn(|lane| if lane < side { whole.0[lane] & !LACKS } else { 0 }));
        let lines = geometry.homes.iter().map(|[row, ..]| [row.unit, row.place]).collect();
        Some(Self { level, side, whole, rows, cells, cell_at, lines })
    }
}

/// What is left when no single is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Settled {
    Solved,
    Contradiction,
    /// The first open cell with the fewest candidates.
    Open(usize),
}

#[derive(Clone, Copy)]
pub struct Bitboard<'m> {
    /// For each digit, the places that see no cell with that digit. Those that are also `open` are its candidates.
    places: [UnitLanes; MOST_DIGITS],
    open: UnitLanes,
    masks: &'m CellMasks,
}

impl<'m> Bitboard<'m> {
    /// The clues must not clash.
    pub fn new(masks: &'m CellMasks, cells: &[u8]) -> Self {
        let places =
            from_fn(|digit| if digit < masks.side { masks.whole } else { UnitLanes::default() });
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
        let CellMasks { whole, cells, level, .. } = self.masks;
        dispatch!(*level, _ => {
            self.open = self.open.with(&cells[cell][0]);
            self.places[digit] =
                ones(others).fold(*whole, |places, other| places.without(&cells[other][1]));
        })
    }

    #[inline(always)]
    pub fn is_open(&self, cell: usize) -> bool {
        let [row, column] = self.masks.lines[cell];
        self.open.0[usize::from(row) % 32] >> column & 1 == 1
    }

    /// The candidates of an open cell.
    #[inline(always)]
    pub fn digits(&self, cell: usize) -> u16 {
        let [row, column] = self.masks.lines[cell];
        let has = |digit: usize| self.places[digit].0[usize::from(row) % 32] >> column & 1;
        (0..MOST_DIGITS).fold(0, |all, digit| all | has(digit) << digit)
    }

    /// Fills singles until there are none, or until all these cells are filled. There must be a solution.
    pub fn fill_singles_up_to(&mut self, cells: &[usize]) {
        dispatch!(self.masks.level, simd => {
            while cells.iter().any(|&cell| self.is_open(cell))
                && self.sweep(simd, &mut |_, _| {}) == Some(true)
            {}
        });
    }

    /// Fills singles until there are none, and tells `note` each cell and its digit, perhaps twice. At a
    /// contradiction, that cell may be off the board.
    #[inline]
    pub fn settle(&mut self, mut note: impl FnMut(usize, usize)) -> Settled {
        dispatch!(self.masks.level, simd => loop {
            match self.sweep(simd, &mut note) {
                Some(true) => {}
                Some(false) => break self.cell_with_fewest(simd).map_or(Settled::Solved, Settled::Open),
                None => break Settled::Contradiction,
            }
        })
    }

    /// The cells in which some solution differs from `grid`, if one differs in any of `cells`.
    pub fn other_solution(&self, grid: &[u8], cells: &[usize]) -> Option<u128> {
        cells.iter().filter(|&&cell| self.is_open(cell)).find_map(|&cell| {
            let (mut other, digit) = (*self, usize::from(grid[cell]) - 1);
            other.places[digit] = other.places[digit].without(&self.masks.cells[cell][0]);
            other.search_near(grid, 0)
        })
    }

    /// Tries the digits of `grid` first. `differing` are the cells so far that have other digits.
    fn search_near(&mut self, grid: &[u8], mut differing: u128) -> Option<u128> {
        let differs = |cell: usize, digit: usize| {
            u128::from(grid.get(cell) != Some(&(digit as u8 + 1))) << cell
        };
        let cell = match self.settle(|cell, digit| differing |= differs(cell, digit)) {
            Settled::Open(cell) => cell,
            end => return (end == Settled::Solved).then_some(differing),
        };
        let (digits, first) = (self.digits(cell), 1 << (grid[cell] - 1));
        ones(digits & first).chain(ones(digits & !first)).find_map(|digit| {
            let mut guess = *self;
            guess.place(cell, digit);
            guess.search_near(grid, differing | differs(cell, digit))
        })
    }

    /// Fills the singles of each digit in turn, and returns whether there were any. It gives `None` on a contradiction.
    #[inline(always)]
    fn sweep<S: Simd>(&mut self, simd: S, note: &mut impl FnMut(usize, usize)) -> Option<bool> {
        let (masks, none) = (self.masks, u16x32::splat(simd, 0));
        let mut open = u16x32::load_array(simd, self.open.0);
        let ([once, twice], open_cells) = (self.at_least(simd), self.open_cells(simd));
        if (open_cells & !once).simd_ne(0).any_true() {
            return None;
        }
        let (naked, mut clashes, mut found) =
            ((open_cells & !twice).combine(none.split().0), none, 0);
        for (digit, lanes) in self.places[..masks.side].iter_mut().enumerate() {
            let all = u16x32::load_array(simd, lanes.0);
            let places = all & open;
            // The flag stays in a unit that has one place for the digit, or none.
            let singles =
                (places & ((places - 1) | LACKS)).simd_eq(LACKS).select(places, places & naked);
            let (units, mut filled, mut lost) = (singles.simd_ne(0).to_bitmask(), none, none);
            for unit in ones(units) {
                let cell = usize::from(
                    masks.cell_at[unit % 32][singles[unit % 32].trailing_zeros() as usize % 16],
                );
                filled |= u16x32::load_array(simd, masks.cells[cell][0].0);
                lost |= u16x32::load_array(simd, masks.cells[cell][1].0);
                note(cell, digit);
            }
            (open, clashes, found) = (open & !filled, clashes | filled & lost, found | units);
            lanes.0 = (all & !lost).to_array();
        }
        self.open.0 = open.to_array();
        (!clashes.simd_ne(0).any_true()).then_some(found != 0)
    }

    #[inline(always)]
    fn open_cells<S: Simd>(&self, simd: S) -> u16x16<S> {
        u16x16::from_slice(simd, &self.open.0[..16])
            & u16x16::from_slice(simd, &self.masks.rows.0[..16])
    }

    /// The cells that have at least one digit, at least two, and so on. It looks at the first 16 units,
    /// among which are all rows.
    #[inline(always)]
    fn at_least<S: Simd, const N: usize>(&self, simd: S) -> [u16x16<S>; N] {
        let mut counts = [u16x16::splat(simd, 0); N];
        for places in &self.places[..self.masks.side] {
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
        let open = self.open_cells(simd);
        for more in &self.at_least::<S, { MOST_DIGITS + 1 }>(simd)[2..] {
            let cells = open & !*more;
            if let Some(row) = ones(cells.simd_ne(0).to_bitmask()).next() {
                return Some(row * self.masks.side + cells[row % 16].trailing_zeros() as usize);
            }
        }
        None
    }
}
