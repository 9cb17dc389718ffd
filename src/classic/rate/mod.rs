//! The SE of a puzzle: its value on the scale of Sudoku Explainer, found by solving it step by
//! step as a person would.
//!
//! The SE is promised. It depends on the order in which each search meets its candidates,
//! so that order is frozen too.

mod aligned;
mod chain;
mod convert;
mod engine;
mod patterns;
mod scale;
mod singles;
pub mod steps;
mod unique;
mod words;

pub use scale::{Se, Technique};

use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Cells, Puzzle};
use steps::{Cell, Step, Steps};

/// A puzzle with one solution has at least 17 clues.
const MOST_BLANKS: usize = 81 - 17;

/// What solving a puzzle step by step shows. See [`Puzzle::rate`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Rated {
    se: Se,
    technique: Option<Technique>,
    order: [u8; MOST_BLANKS],
    filled: u8,
}

impl Rated {
    /// The rating of a solved grid, which needs no step.
    pub(crate) const OF_GRIDS: Self =
        Self { se: Se::NONE, technique: None, order: [0; MOST_BLANKS], filled: 0 };

    /// The rating that all the steps of a 9 x 9 puzzle give.
    pub(crate) fn of_steps(steps: &[Step]) -> Self {
        let mut rated = Self::OF_GRIDS;
        steps.iter().for_each(|step| rated.add(step));
        rated
    }

    /// Rates a puzzle that has this one solution. It gives up with `None` once the SE is above `most`.
    pub(crate) fn up_to(
        most: Se,
        cells: &Cells,
        solution: &Cells,
        cancel: &Cancel,
    ) -> Result<Option<Self>> {
        let mut steps = Steps::new(cells, solution);
        let mut rated = Self::OF_GRIDS;
        while let Some(step) = steps.next_up_to(most, cancel)? {
            rated.add(&step);
        }
        Ok(steps.rating().map(|_| rated))
    }

    fn add(&mut self, step: &Step) {
        if step.se > self.se {
            self.se = step.se;
            self.technique = Some(step.technique);
        }
        for placed in &step.place {
            self.order[usize::from(self.filled)] = placed.cell.index() as u8;
            self.filled += 1;
        }
    }

    /// The value of the hardest step.
    pub fn se(&self) -> Se {
        self.se
    }

    /// The technique of the first step that has the puzzle's SE. A solved grid has none.
    pub fn technique(&self) -> Option<Technique> {
        self.technique
    }

    /// The blank cells, in the order in which the steps fill them.
    pub fn order(&self) -> impl ExactSizeIterator<Item = Cell> {
        self.order[..self.filled.into()].iter().map(|&index| Cell::at(index.into(), 9))
    }
}

impl Puzzle {
    /// The puzzle's SE, or `None` unless it has exactly one solution.
    /// Equivalent puzzles get the same. Most take under a millisecond, and the hardest known
    /// take seconds.
    ///
    /// ```
    /// use sudoku_gen::{Puzzle, Technique};
    ///
    /// let puzzle: Puzzle =
    ///     "..7.63.9......8....23.1...8..5.31.2...482...6...4..3......7...279......5.......41".parse()?;
    /// let rated = puzzle.rate().unwrap();
    /// assert_eq!(rated.se().to_string(), "3.2");
    /// assert_eq!(rated.technique(), Some(Technique::XWing));
    /// assert_eq!(rated.order().len(), 81 - puzzle.clues());
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn rate(&self) -> Option<Rated> {
        Rated::up_to(Se::MAX, &self.0, &self.only_solution()?.0, &Cancel::default()).ok()?
    }

    /// The steps behind [`Puzzle::rate`], or `None` unless the puzzle has exactly one solution.
    /// [`Board::explain`](crate::Board::explain) and [`Board::hint`](crate::Board::hint) take any size.
    ///
    /// ```
    /// use sudoku_gen::Puzzle;
    ///
    /// let puzzle: Puzzle =
    ///     "..7.63.9......8....23.1...8..5.31.2...482...6...4..3......7...279......5.......41".parse()?;
    /// let first = puzzle.explain().unwrap().next().unwrap();
    /// assert_eq!(first.text(), "hidden-single (1.2): 7 fits only r9c7 in box 9. Place 7 in r9c7.");
    ///
    /// let hardest = puzzle.explain().unwrap().map(|step| step.se).max();
    /// assert_eq!(hardest, puzzle.rate().map(|rated| rated.se()));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn explain(&self) -> Option<Steps> {
        Some(Steps::new(&self.0, &self.only_solution()?.0))
    }
}

#[cfg(test)]
mod tests;
