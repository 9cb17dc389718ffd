//! Whether clues can go from a puzzle whose one solution is known.
//!
//! The answer is a fact about the puzzle, so no shortcut here can change a dataset.

use fearless_simd::{Level, dispatch, prelude::*};

use super::Search;
use super::candidates::{Candidates, for_every_digit};
use crate::board::{ALL_CELLS, CellSet, Cells, PEERS, SPOTS, UNITS_AT, seen_from, spot_of, spots};

pub struct Uniqueness {
    search: Search,
    solution: Candidates,
    /// The cells of each digit.
    places: [CellSet; 9],
    /// The index of the digit at each spot.
    digits: [u8; SPOTS],
}

impl Uniqueness {
    pub fn new(solution: &Cells) -> Self {
        Self::at_level(Level::new(), solution)
    }

    pub(super) fn at_level(level: Level, solution: &Cells) -> Self {
        let search = Search { level, stack: Vec::with_capacity(32), ..Search::default() };
        let board = dispatch!(search.level, simd => Candidates::new(simd, solution));
        let mut digits = [0; SPOTS];
        for (cell, digit) in solution.iter().enumerate() {
            digits[spot_of(cell)] = digit - 1;
        }
        let places = std::array::from_fn(|index| board.places(index));
        Self { search, solution: board, places, digits }
    }

    /// Whether the solution stays the only one when `removed` is taken from `clues`.
    pub fn survives(&mut self, clues: CellSet, removed: CellSet) -> bool {
        let mut clues = clues;
        // Any new solution differs in the cell just removed, so only that needs to be sought.
        spots(removed).all(|spot| {
            clues &= !(1 << spot);
            self.is_single(clues, spot)
                || !(self.can_swap(clues, spot) || self.has_other_digit(clues, spot))
        })
    }

    /// Whether the clues alone make this cell a naked or a hidden single.
    fn is_single(&self, clues: CellSet, spot: usize) -> bool {
        let seen = clues & PEERS[spot];
        if self.places.iter().filter(|&&places| places & seen != 0).count() == 8 {
            return true;
        }
        let same_digit = clues & self.places[usize::from(self.digits[spot])];
        let closed = clues | 1 << spot | seen_from(same_digit);
        UNITS_AT[spot].iter().any(|unit| unit & !closed == 0)
    }

    /// Whether this cell's digit can trade places with another in blank cells alone.
    fn can_swap(&self, clues: CellSet, spot: usize) -> bool {
        let own = self.places[usize::from(self.digits[spot])];
        self.places.iter().filter(|&&other| other & (clues & PEERS[spot] | 1 << spot) == 0).any(
            |other| {
                // A swapped cell forces the cells of the two digits that it sees to swap too.
                let (mut unreached, mut newest) = ((own | other) ^ 1 << spot, 1 << spot);
                while newest != 0 && newest & clues == 0 {
                    newest = seen_from(newest) & unreached;
                    unreached ^= newest;
                }
                newest == 0
            },
        )
    }

    fn has_other_digit(&mut self, clues: CellSet, spot: usize) -> bool {
        let board = dispatch!(self.search.level, simd => self.board_without(simd, clues, spot));
        self.search.start_at(board);
        self.search.next_near(Some(&self.solution)).is_some()
    }

    /// The candidates of a puzzle, less the solution's digit at `spot`.
    #[inline(always)]
    fn board_without<S: Simd>(&self, simd: S, clues: CellSet, spot: usize) -> Candidates {
        let blanks = for_every_digit(simd, ALL_CELLS & !clues);
        let cell = for_every_digit(simd, 1 << spot);
        let mut digits = self.solution.load(simd);
        for (half, digit) in digits.iter_mut().enumerate() {
            *digit = (*digit | blanks[half]) ^ (*digit & cell[half]);
        }
        Candidates::store(digits)
    }
}
