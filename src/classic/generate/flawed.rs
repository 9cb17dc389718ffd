//! Puzzles with no solution or with several, for testing solvers.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::ClassicPuzzles;
use super::make::ATTEMPTS_PER_GRID;
use super::removal::cells_of;
use crate::base::error::Result;
use crate::base::names::parse_by_name;
use crate::base::pipeline::Cancel;
use crate::base::random::Rng;
use crate::board::{ALL_CELLS, CellSet, Cells, PEERS, Purpose, Puzzle, cell_at, spots};
use crate::classic::solve::{MOST_COUNTED, Uniqueness};

/// The usual bound.
const ATTEMPTS: f64 = 20_000.0;

/// How many solutions each puzzle of a sequence has. See [`Puzzles::solutions`](crate::Sequence::solutions).
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Solutions {
    /// Exactly one solution.
    #[default]
    One,
    /// No solution, though no two clues clash.
    None,
    /// From 2 to a million solutions.
    Many,
}

parse_by_name!(Solutions);

impl ClassicPuzzles {
    /// Spoils a minimal puzzle. Returns the spoiled puzzle, and the grid that it came from.
    pub(super) fn flawed(
        &self,
        position: u64,
        clues: Option<usize>,
        cancel: &Cancel,
    ) -> Result<Option<(Cells, Cells)>> {
        let mut rng = Purpose::Flaws.key(self.key).child(position).rng();
        for attempt in 0..(self.recipe.effort * ATTEMPTS) as u64 {
            cancel.check()?;
            let grid = self.grid(position, attempt / ATTEMPTS_PER_GRID);
            let minimal = self.orbits.remove(&mut Uniqueness::new(&grid), None, &mut rng);
            let minimal = minimal.unwrap_or(ALL_CELLS);
            let cells = match self.recipe.solutions {
                Solutions::Many => self.with_several(&grid, minimal, clues, &mut rng),
                _ => self
                    .resized(minimal, clues, &mut rng, |_| true)
                    .and_then(|kept| with_none(&grid, kept, &mut rng)),
            };
            if let Some(cells) = cells {
                self.count_work(attempt + 1);
                return Ok(Some((cells, grid)));
            }
        }
        Ok(None)
    }

    /// A minimal puzzle needs every clue, so any one fewer leaves several solutions.
    fn with_several(
        &self,
        grid: &Cells,
        minimal: CellSet,
        wanted: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Cells> {
        let count = |clues, limit| Puzzle(cells_of(grid, clues)).count_solutions(limit);
        let fewer = minimal & !self.orbits.shuffled(minimal, rng).first()?;
        let clues = self.resized(fewer, wanted, rng, |more| count(more, 2) == 2)?;
        (count(clues, MOST_COUNTED + 1) <= MOST_COUNTED).then(|| cells_of(grid, clues))
    }

    /// Removes clues, or adds those that `may_grow` allows, until there are as many as wanted.
    fn resized(
        &self,
        mut clues: CellSet,
        wanted: Option<usize>,
        rng: &mut Rng,
        may_grow: impl Fn(CellSet) -> bool,
    ) -> Option<CellSet> {
        let Some(wanted) = wanted.map(|count| count as u32) else { return Some(clues) };
        for orbit in self.orbits.shuffled(clues, rng) {
            clues &= if (clues & !orbit).count_ones() >= wanted { !orbit } else { !0 };
        }
        for orbit in self.orbits.shuffled(!clues, rng) {
            if (clues | orbit).count_ones() <= wanted && may_grow(clues | orbit) {
                clues |= orbit;
            }
        }
        (clues.count_ones() == wanted).then_some(clues)
    }
}

/// Changes one clue to a digit that clashes with no other clue, but leaves the puzzle without a solution.
fn with_none(grid: &Cells, clues: CellSet, rng: &mut Rng) -> Option<Cells> {
    let is_free = |spot: usize, digit| {
        spots(clues & (PEERS[spot] | 1 << spot)).all(|other| grid[cell_at(other)] != digit)
    };
    let all = spots(clues).flat_map(|spot| (1..=9).map(move |digit| (spot, digit)));
    let mut changes = Vec::from_iter(all.filter(|&(spot, digit)| is_free(spot, digit)));
    rng.shuffle(&mut changes);
    changes.into_iter().find_map(|(spot, digit)| {
        let mut cells = cells_of(grid, clues);
        cells[cell_at(spot)] = digit;
        (Puzzle(cells).count_solutions(1) == 0).then_some(cells)
    })
}
