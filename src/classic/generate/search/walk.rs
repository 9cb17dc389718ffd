//! Moves that keep the solution: add a few clues, and then remove all that can go.

use super::Clued;
use super::anneal::Moves;
use crate::base::random::Rng;
use crate::board::{ALL_CELLS, CellSet, Cells};
use crate::classic::generate::removal::Orbits;
use crate::classic::solve::Uniqueness;

const MOST_ADDED: usize = 3;

pub struct Walk<'a> {
    pub puzzle: Clued,
    orbits: &'a Orbits,
    uniqueness: Uniqueness,
    /// The orbits that are clues, and the others.
    given: Vec<CellSet>,
    blank: Vec<CellSet>,
}

impl<'a> Walk<'a> {
    /// Starts at a drawn minimal puzzle.
    pub fn new(solution: &Cells, orbits: &'a Orbits, rng: &mut Rng) -> Self {
        let mut uniqueness = Uniqueness::new(solution);
        let clues = orbits.remove(&mut uniqueness, None, rng).unwrap_or(ALL_CELLS);
        let (puzzle, uniqueness) = (Clued { solution: *solution, clues }, uniqueness.with_memory());
        let mut walk = Self { puzzle, orbits, uniqueness, given: vec![], blank: vec![] };
        walk.accept(puzzle);
        walk
    }
}

impl Moves for Walk<'_> {
    const WORK: u64 = 1;

    fn propose(&mut self, rng: &mut Rng) -> Option<Clued> {
        let count = 1 + rng.below(MOST_ADDED);
        let added = rng.choose(&mut self.blank, count);
        let more = added.iter().fold(self.puzzle.clues, |all, orbit| all | orbit);
        // The old clues are tried first. If none can go, the new ones would all go again.
        rng.shuffle(&mut self.given);
        let fewer = Some(self.uniqueness.minimise(more, &self.given)).filter(|&it| it != more)?;
        Some(Clued { clues: self.uniqueness.minimise(fewer, added), ..self.puzzle })
    }

    fn accept(&mut self, puzzle: Clued) {
        self.puzzle = puzzle;
        (self.given, self.blank) = self.orbits.sets.iter().partition(|&it| it & puzzle.clues != 0);
    }
}
