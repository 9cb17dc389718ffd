//! Moves that change the solution: take a clue away, and put in any that leaves one solution.

use super::Clued;
use super::anneal::Moves;
use crate::base::random::Rng;
use crate::board::{CellSet, spot_of, spots};
use crate::classic::generate::removal::{Orbits, cells_of};
use crate::classic::solve::{Solver, Uniqueness};

/// With more solutions than this, no one clue is likely to settle them, and listing them is slow.
const MOST_SOLUTIONS: usize = 100;

/// The puzzles that have another clue in place of the one at `spot`, by digit and then by cell.
pub fn swaps(puzzle: &Clued, spot: usize, solver: &mut Solver) -> Vec<Clued> {
    let rest = puzzle.clues & !(1 << spot);
    let deciding = solver.deciding_clues(&cells_of(&puzzle.solution, rest), MOST_SOLUTIONS);
    let all = deciding.into_iter().map(|(at, solution)| Clued { solution, clues: rest | 1 << at });
    all.filter(|it| it.clues != rest && (it.clues, it.solution) != (puzzle.clues, puzzle.solution))
        .collect()
}

/// Removes all clues that can go, in a drawn order.
pub fn minimised(puzzle: Clued, orbits: &Orbits, rng: &mut Rng) -> Clued {
    let order = orbits.shuffled(puzzle.clues, rng);
    Clued { clues: Uniqueness::new(&puzzle.solution).minimise(puzzle.clues, &order), ..puzzle }
}

pub struct Drift<'a> {
    puzzle: Clued,
    orbits: &'a Orbits,
    solver: Solver,
    /// More of the last swaps, since finding them is the dear part.
    spare: Vec<Clued>,
}

impl<'a> Drift<'a> {
    pub fn new(puzzle: Clued, orbits: &'a Orbits) -> Self {
        Self { puzzle, orbits, solver: Solver::default(), spare: vec![] }
    }
}

impl Moves for Drift<'_> {
    const WORK: u64 = 3;

    fn propose(&mut self, rng: &mut Rng) -> Option<Clued> {
        const KEPT_SWAPS: usize = 3;
        if self.spare.is_empty() {
            // Swaps alone could only lose clues, and the hardest puzzles do not have the fewest.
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
