//! A solution as the order in which its cells are written down.

use strum::VariantArray;

use super::Technique;
use super::steps::Steps;
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::Puzzle;

impl Puzzle {
    /// Each cell as its row, its column, its digit and a technique: first the clues, row by row, and
    /// then the blanks in the [order](super::Rated::order) of solving. It is `None` unless the puzzle
    /// has exactly one solution.
    ///
    /// Rows and columns count from 0. The technique is 0 for a clue. For a blank it is the
    /// [number](Technique::from_number) of the hardest step since the cell before.
    ///
    /// ```
    /// use sudoku_gen::{Puzzle, Technique};
    ///
    /// let puzzle: Puzzle =
    ///     "..7.63.9......8....23.1...8..5.31.2...482...6...4..3......7...279......5.......41".parse()?;
    /// let moves = puzzle.moves().unwrap();
    /// assert_eq!(moves[0], [0, 2, 7, 0]);
    /// assert_eq!(moves[puzzle.clues()], [8, 6, 7, 2]);
    /// assert_eq!(Technique::from_number(2), Some(Technique::HiddenSingle));
    /// assert!(moves.iter().any(|&[.., number]| Technique::from_number(number) == Some(Technique::XWing)));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn moves(&self) -> Option<[[u8; 4]; 81]> {
        moves(self, &Cancel::default()).ok()?
    }
}

pub fn moves(puzzle: &Puzzle, cancel: &Cancel) -> Result<Option<[[u8; 4]; 81]>> {
    let Some(solution) = puzzle.only_solution() else { return Ok(None) };
    let clues = (0..).zip(puzzle.0).filter(|&(_, digit)| digit != 0);
    let mut moves = Vec::from_iter(clues.map(|(cell, digit)| [cell / 9, cell % 9, digit, 0]));
    let mut steps = Steps::new(&puzzle.0, &solution.0);
    let mut hardest = None;
    while let Some(step) = steps.try_next(cancel)? {
        let (se, technique) =
            hardest.filter(|&(se, _)| se >= step.se).unwrap_or((step.se, step.technique));
        hardest = step.place.is_empty().then_some((se, technique));
        for placed in step.place {
            let number = technique as u8 + 1;
            moves.push([placed.cell.row - 1, placed.cell.column - 1, placed.digit, number]);
        }
    }
    Ok(Some(moves.try_into().expect("the steps fill every blank once")))
}

impl Technique {
    /// The technique that has this number in [`Puzzle::moves`]: its place in this list, from 1.
    pub fn from_number(number: u8) -> Option<Self> {
        Self::VARIANTS.get(usize::from(number).checked_sub(1)?).copied()
    }
}
