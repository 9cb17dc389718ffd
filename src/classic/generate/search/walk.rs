//! Moves that keep the solution: add a few clues, and then remove those that became redundant.

use super::Clued;
use super::anneal::Moves;
use crate::base::random::Rng;
use crate::board::{ALL_CELLS, CellSet, Cells};
use crate::classic::generate::removal::Orbits;
use crate::classic::solve::Uniqueness;

const MOST_ADDED: usize = 3;

pub struct GridWalk<'a> {
    pub puzzle: Clued,
    orbits: &'a Orbits,
    uniqueness: Uniqueness,
    /// The orbits that are clues, and the others.
    given: Vec<CellSet>,
    blank: Vec<CellSet>,
}

impl<'a> GridWalk<'a> {
    /// Starts at a random minimal puzzle.
    pub fn new(solution: &Cells, orbits: &'a Orbits, rng: &mut Rng) -> Self {
        let mut uniqueness = Uniqueness::new(solution);
        let clues = orbits.remove(&mut uniqueness, None, rng).unwrap_or(ALL_CELLS);
        Self::at(Clued { solution: *solution, clues }, orbits, uniqueness)
    }

    /// `uniqueness` must be that of the puzzle's solution.
    pub fn at(puzzle: Clued, orbits: &'a Orbits, uniqueness: Uniqueness) -> Self {
        let uniqueness = uniqueness.with_memory();
        let mut walk = Self { puzzle, orbits, uniqueness, given: vec![], blank: vec![] };
        walk.accept(puzzle);
        walk
    }
}

impl Moves for GridWalk<'_> {
    const WORK: u64 = 1;

    fn propose(&mut self, rng: &mut Rng) -> Option<Clued> {
        let count = 1 + rng.below(MOST_ADDED);
        let added = rng.choose(&mut self.blank, count);
        let more = added.iter().fold(self.puzzle.clues, |all, orbit| all | orbit);
        // Try the old clues first. If none can go, the move would only lead back to this puzzle.
        rng.shuffle(&mut self.given);
        let fewer =
            Some(self.uniqueness.minimise(more, &self.given)).filter(|&left| left != more)?;
        Some(Clued { clues: self.uniqueness.minimise(fewer, added), ..self.puzzle })
    }

    fn accept(&mut self, puzzle: Clued) {
        self.puzzle = puzzle;
        (self.given, self.blank) =
            self.orbits.sets.iter().partition(|&orbit| orbit & puzzle.clues != 0);
    }
}
