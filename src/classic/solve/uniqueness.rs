//! Whether clues can go from a puzzle whose one solution is known.
//!
//! The answer is a fact about the puzzle, so no shortcut here can change a dataset.

use fearless_simd::{Level, dispatch, prelude::*};

use super::Solver;
use super::candidates::{Candidates, for_every_digit};
use super::shortcuts::Gap;
use crate::board::{ALL_CELLS, CellSet, Cells, SPOTS, spot_of, spots};

pub struct Uniqueness {
    solver: Solver,
    solution: Candidates,
    /// The index of the digit at each spot.
    digits: [u8; SPOTS],
    /// By spot, or empty without a memory.
    witnesses: Vec<Witnesses>,
}

/// Sets of cells in which another solution was found to differ, each holding one spot. A puzzle
/// needs a clue in every one.
#[derive(Clone, Copy)]
struct Witnesses {
    sets: [CellSet; WITNESSES],
    oldest: usize,
}

const WITNESSES: usize = 32;

impl Uniqueness {
    pub fn new(solution: &Cells) -> Self {
        Self::at_level(Level::new(), solution)
    }

    pub(super) fn at_level(level: Level, solution: &Cells) -> Self {
        let solver = Solver { level, stack: Vec::with_capacity(32), ..Solver::default() };
        let board = dispatch!(solver.level, simd => Candidates::new(simd, solution));
        let mut digits = [0; SPOTS];
        for (cell, digit) in solution.iter().enumerate() {
            digits[spot_of(cell)] = digit - 1;
        }
        Self { solver, solution: board, digits, witnesses: vec![] }
    }

    /// Has it remember why clues could not go. That pays if many similar puzzles are tried.
    pub fn with_memory(self) -> Self {
        let none = Witnesses { sets: [ALL_CELLS; WITNESSES], oldest: 0 };
        Self { witnesses: vec![none; SPOTS], ..self }
    }

    /// Whether the solution stays the only one when `removed` is taken from `clues`.
    pub fn survives(&mut self, clues: CellSet, removed: CellSet) -> bool {
        let mut clues = clues;
        // Any new solution differs in the cell just removed, so only that needs to be sought.
        spots(removed).all(|spot| {
            clues &= !(1 << spot);
            if let Some(known) = self.witnesses.get(spot) {
                return known.sets.iter().all(|set| set & clues != 0) && !self.learn(clues, spot);
            }
            self.shortcut(clues, spot).unwrap_or_else(|| self.other_solution(clues, spot).is_none())
        })
    }

    /// Removes each of the orbits that can go, in turn.
    pub fn minimise(&mut self, clues: CellSet, orbits: &[CellSet]) -> CellSet {
        let remove =
            |clues, &orbit| if self.survives(clues, orbit) { clues & !orbit } else { clues };
        orbits.iter().fold(clues, remove)
    }

    /// Whether the other clues fix the digit at `spot`, if that shows without a search.
    fn shortcut(&self, clues: CellSet, spot: usize) -> Option<bool> {
        dispatch!(self.solver.level, simd => {
            let gap = Gap::new(simd, &self.solution, clues, self.digits[spot].into(), spot);
            if gap.is_single() { Some(true) } else { gap.can_swap().then_some(false) }
        })
    }

    /// Looks for another solution, and remembers where it differs.
    fn learn(&mut self, clues: CellSet, spot: usize) -> bool {
        let Some(other) = self.other_solution(clues, spot) else { return false };
        let differences = (0..9).map(|index| self.solution.places(index) & !other.places(index));
        let known = &mut self.witnesses[spot];
        known.sets[known.oldest] = differences.fold(0, |all, more| all | more);
        known.oldest = (known.oldest + 1) % WITNESSES;
        true
    }

    /// A solution that has another digit at `spot`.
    fn other_solution(&mut self, clues: CellSet, spot: usize) -> Option<Candidates> {
        let board = dispatch!(self.solver.level, simd => self.board_without(simd, clues, spot));
        self.solver.start_at(board);
        self.solver.next_near(Some(&self.solution))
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
