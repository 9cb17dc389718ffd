//! Moves that change the solution: take a clue away, and put in another that leaves one solution.

use super::Clued;
use super::anneal::Moves;
use crate::base::random::Rng;
use crate::board::{CellSet, spot_of, spots};
use crate::classic::generate::removal::{Orbits, cells_of};
use crate::classic::solve::{Solver, Uniqueness};

/// If taking a clue away leaves more solutions than this, listing them is slow, and one new clue is
/// unlikely to rule out all but one.
const MOST_SOLUTIONS: usize = 100;

/// The puzzles that have another clue in place of the one at `spot`, by digit and then by cell.
pub fn swaps(puzzle: &Clued, spot: usize, solver: &mut Solver) -> Vec<Clued> {
    let rest = puzzle.clues & !(1 << spot);
    let deciding = solver.deciding_clues(&cells_of(&puzzle.solution, rest), MOST_SOLUTIONS);
    let all = deciding.into_iter().map(|(at, solution)| Clued { solution, clues: rest | 1 << at });
    let is_same = |other: &Clued| other.clues == puzzle.clues && other.solution == puzzle.solution;
    all.filter(|other| other.clues != rest && !is_same(other)).collect()
}

/// Removes redundant clues in a random order, until the puzzle is minimal.
pub fn minimised(puzzle: Clued, orbits: &Orbits, rng: &mut Rng) -> Clued {
    let order = orbits.shuffled(puzzle.clues, rng);
    Clued { clues: Uniqueness::new(&puzzle.solution).minimise(puzzle.clues, &order), ..puzzle }
}

pub struct SwapWalk<'a> {
    puzzle: Clued,
    orbits: &'a Orbits,
    solver: Solver,
    /// Swaps that the last search found, and that have not been used. Finding swaps is the slow part of a
    /// move.
    spare: Vec<Clued>,
}

impl<'a> SwapWalk<'a> {
    pub fn new(puzzle: Clued, orbits: &'a Orbits) -> Self {
        Self { puzzle, orbits, solver: Solver::default(), spare: vec![] }
    }
}

impl Moves for SwapWalk<'_> {
    const WORK: u64 = 3;

    fn propose(&mut self, rng: &mut Rng) -> Option<Clued> {
        const KEPT_SWAPS: usize = 3;
        if self.spare.is_empty() {
            // Half the time, add a clue or two first. Swaps alone would only lose clues, and the
            // hardest puzzles are not those with the fewest.
            let added: CellSet =
                (0..[0, 0, 1, 2][rng.below(4)]).fold(0, |all, _| all | 1 << spot_of(rng.below(81)));
            let spot = spots(self.puzzle.clues).nth(rng.below(self.puzzle.count()))?;
            let more = Clued { clues: self.puzzle.clues | added, ..self.puzzle };
            self.spare = rng.choose(&mut swaps(&more, spot, &mut self.solver), KEPT_SWAPS).into();
        }
        Some(minimised(self.spare.pop()?, self.orbits, rng))
    }

    fn accept(&mut self, puzzle: Clued) {
        self.puzzle = puzzle;
        self.spare.clear();
    }
}
