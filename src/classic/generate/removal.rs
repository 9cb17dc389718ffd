//! From a solved grid to a puzzle: remove clues in a seeded order while one solution remains.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use crate::base::bits;
use crate::base::names::parse_by_name;
use crate::base::random::Rng;
use crate::board::{ALL_CELLS, CellSet, Cells, spot_of, spots};
use crate::classic::solve::Uniqueness;

/// A symmetry of the places of a puzzle's clues.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Symmetry {
    /// No symmetry.
    #[default]
    None,
    /// A half turn.
    Rotate180,
    /// A quarter turn.
    Rotate90,
    /// Left and right swapped.
    Mirror,
    /// Rows and columns swapped.
    Diagonal,
}

impl Symmetry {
    /// Where it takes a cell, on a board with this side.
    pub(crate) fn image(self, side: usize, cell: usize) -> usize {
        let (row, column) = (cell / side, cell % side);
        match self {
            Self::None => cell,
            Self::Rotate180 => side * side - 1 - cell,
            Self::Rotate90 => side * column + side - 1 - row,
            Self::Mirror => side * row + side - 1 - column,
            Self::Diagonal => side * column + row,
        }
    }

    /// Clues come in sets of this many, and this many cells are sets by themselves.
    pub(crate) fn clue_steps(self, side: usize) -> (usize, usize) {
        let middle_lines = side % 2;
        match self {
            Self::None => (1, 0),
            Self::Rotate180 => (2, middle_lines),
            Self::Rotate90 => (4, middle_lines),
            Self::Mirror => (2, middle_lines * side),
            Self::Diagonal => (2, side),
        }
    }
}

parse_by_name!(Symmetry);

/// The sets of cells that a symmetry makes stay or go together.
#[derive(Clone, Debug)]
pub struct Orbits {
    pub sets: Vec<CellSet>,
    /// How many cells a full orbit has. An orbit on an axis or in the centre has fewer.
    pub size: usize,
    /// How many orbits are smaller. Each of those is one cell.
    small: usize,
}

impl Orbits {
    pub fn new(symmetry: Symmetry) -> Self {
        let orbit =
            |cell| std::iter::successors(Some(cell), |&at| Some(symmetry.image(9, at))).take(4);
        let sets: Vec<CellSet> = (0..81)
            .filter(|&cell| orbit(cell).all(|other| cell <= other))
            .map(|cell| orbit(cell).fold(0, |set, at| set | 1 << spot_of(at)))
            .collect();
        let (size, small) = symmetry.clue_steps(9);
        Self { sets, size, small }
    }

    /// Each of these cells alone, and no others.
    pub fn within(cells: CellSet) -> Self {
        Self { sets: spots(cells).map(|spot| 1 << spot).collect(), size: 1, small: 0 }
    }

    /// The orbits among these cells, in a drawn order.
    pub fn shuffled(&self, cells: CellSet, rng: &mut Rng) -> Vec<CellSet> {
        let mut sets = Vec::from_iter(self.sets.iter().copied().filter(|set| set & cells != 0));
        rng.shuffle(&mut sets);
        sets
    }

    /// Tries to remove each orbit once, in a drawn order. Returns the clues that stay: exactly
    /// `target` of them if that is given, or `None` if this order cannot get there.
    pub fn remove(
        &self,
        uniqueness: &mut Uniqueness,
        target: Option<usize>,
        rng: &mut Rng,
    ) -> Option<CellSet> {
        let mut order: [u8; 81] = std::array::from_fn(|at| at as u8);
        let order = &mut order[..self.sets.len()];
        rng.shuffle(order);

        let mut clues = ALL_CELLS;
        let mut count = 81;
        let mut untried = 81;
        let mut small_untried = self.small;
        for &index in order.iter() {
            let orbit = self.sets[usize::from(index)];
            let size = if bits::is_single(orbit) { 1 } else { self.size };
            if target.is_some_and(|target| count == target || count - untried > target) {
                break;
            }
            untried -= size;
            small_untried -= usize::from(size < self.size);
            let leaves_target_in_reach = target.is_none_or(|target| {
                count
                    .checked_sub(target + size)
                    .is_some_and(|rest| rest % self.size <= small_untried)
            });
            if leaves_target_in_reach && uniqueness.survives(clues, orbit) {
                clues &= !orbit;
                count -= size;
            }
        }
        target.is_none_or(|target| count == target).then_some(clues)
    }
}

/// The puzzle that has these clues of a solution.
pub fn cells_of(solution: &Cells, clues: CellSet) -> Cells {
    std::array::from_fn(|cell| solution[cell] * (clues >> spot_of(cell) & 1) as u8)
}
