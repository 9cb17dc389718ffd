//! Facts about each candidate of a puzzle. The searches for hard puzzles steer by these facts.

use fearless_simd::{Level, dispatch};

use super::Solver;
use super::candidates::Candidates;
use super::propagate::propagate;
use crate::board::{CellSet, Cells, spots};

/// Of the `tried` candidates, those that singles and locked candidates do not refute. `places`
/// has the cells where each digit may stand.
pub fn survivors(places: &[CellSet; 9], tried: &[CellSet; 9]) -> [CellSet; 9] {
    let mut surviving = [0; 9];
    dispatch!(Level::new(), simd => {
        let board = Candidates::of_places(places);
        for index in 0..9 {
            for spot in spots(tried[index] & !surviving[index]) {
                let mut digits = board.with(simd, index, spot);
                if let Some(open) = propagate(simd, &mut digits) {
                    // What a survivor leads to survives too.
                    let after = Candidates::store(digits);
                    for (other, surviving) in surviving.iter_mut().enumerate() {
                        *surviving |= after.places(other) & !open & tried[other];
                    }
                }
            }
        }
    });
    surviving
}

impl Solver {
    /// Finds each clue that would leave exactly one solution, ordered by digit and then by spot. Each comes
    /// as its spot and that solution. None is found if the puzzle has more than `most` solutions.
    pub fn deciding_clues(&mut self, cells: &Cells, most: usize) -> Vec<(usize, Cells)> {
        self.start(cells);
        let solutions = Vec::from_iter(self.take(most + 1));
        if solutions.len() > most {
            return vec![];
        }
        let mut deciding = vec![];
        for index in 0..9 {
            let count = |[once, twice]: [CellSet; 2], solution: &Candidates| {
                [once | solution.places(index), twice | (once & solution.places(index))]
            };
            let [once, twice] = solutions.iter().fold([0; 2], count);
            for spot in spots(once & !twice) {
                let only =
                    solutions.iter().find(|solution| solution.places(index) >> spot & 1 == 1);
                deciding.extend(only.map(|solution| (spot, solution.cells())));
            }
        }
        deciding
    }
}
