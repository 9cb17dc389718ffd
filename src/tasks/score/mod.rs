//! Scoring: how well the answers of a solver or a model solve their puzzles.

mod card;
mod jobs;
mod table;

pub use card::Scorecard;
pub use table::{score, score_file};

use std::ops::AddAssign;

use crate::base::error::Result;
use crate::board::{Board, BoardRef, Solved, count_clues, keeps_clues};
use crate::tasks::engine::Engine;

/// The score of one answer, or the sum for many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// How many puzzles there are. In a [`Scorecard`], a puzzle that is repeated counts once.
    pub puzzles: u64,
    /// How many answers there are.
    pub answers: u64,
    /// How many answers are valid grids that keep their puzzle's clues.
    pub solved: u64,
    /// How many blanks the answers have to fill.
    pub blanks: u64,
    /// How many of those blanks the answers fill rightly.
    pub right: u64,
}

impl Score {
    /// The share of answers that solve their puzzles, from 0 to 1.
    pub fn accuracy(&self) -> f64 {
        self.solved as f64 / self.answers.max(1) as f64
    }

    /// The share of blanks that are filled rightly. If there are no blanks, it is the [accuracy](Self::accuracy).
    pub fn cell_accuracy(&self) -> f64 {
        if self.blanks == 0 { self.accuracy() } else { self.right as f64 / self.blanks as f64 }
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.puzzles += other.puzzles;
        self.answers += other.answers;
        self.solved += other.solved;
        self.blanks += other.blanks;
        self.right += other.right;
    }
}

impl Board {
    /// Scores an answer to this puzzle. The answer may have blanks, and any valid completion solves the puzzle.
    ///
    /// A blank is filled rightly if it has the solution's digit. If the puzzle has several solutions, the answer
    /// is compared with one that agrees with all of it, or else with the one that [`Board::solve`] finds. An
    /// answer of another size has nothing right.
    ///
    /// ```
    /// use sudoku_gen::{Board, Size, SizedPuzzles};
    ///
    /// let (puzzle, solution) = SizedPuzzles::new(1, Size::CLASSIC)?.clues(31..=31)?.get(0)?;
    /// let score = puzzle.score(&solution);
    /// assert_eq!((score.solved, score.right, score.blanks), (1, 50, 50));
    /// assert_eq!(puzzle.score(&puzzle).cell_accuracy(), 0.0);
    ///
    /// let answer = Board::in_reply(&format!("<answer>{solution}</answer>"), puzzle.size()).unwrap();
    /// assert_eq!(puzzle.reward(&answer, false), 1.0);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn score(&self, answer: &Self) -> Score {
        self.with_engine(|engine| score_of(engine, self.view(), answer))
    }

    /// A reward for training: 1 if the answer solves this puzzle, and otherwise 0. If `partial`, the reward is the
    /// share of blanks that are filled rightly, or 0 if a clue was changed or left out.
    pub fn reward(&self, answer: &Self, partial: bool) -> f64 {
        match partial && keeps_clues(self.cells(), answer.cells()) {
            true => self.score(answer).cell_accuracy(),
            false => answer.solves(self).into(),
        }
    }
}

pub(super) fn score_of(
    engine: &mut Engine<'_>,
    puzzle: BoardRef<'_>,
    answer: &Board,
) -> Result<Score> {
    let blanks = (puzzle.cells.len() - count_clues(puzzle.cells)) as u64;
    let fits = answer.size() == puzzle.size;
    let is_solved = fits && puzzle.is_solved_by(answer.cells());
    let right = match is_solved {
        true => blanks,
        false if fits && answer.clues() > 0 => count_right(engine, puzzle, answer.cells())?,
        false => 0,
    };
    Ok(Score { puzzles: 1, answers: 1, solved: is_solved.into(), blanks, right })
}

fn count_right(engine: &mut Engine<'_>, puzzle: BoardRef<'_>, answer: &[u8]) -> Result<u64> {
    let pairs = || puzzle.cells.iter().zip(answer);
    let filled =
        Vec::from_iter(pairs().map(|(&clue, &digit)| if clue == 0 { digit } else { clue }));
    for board in [puzzle.with_cells(&filled), puzzle] {
        if let Solved::Unique(grid) | Solved::Multiple(grid) = engine.solve(board)? {
            let is_right =
                |((clue, digit), solved): &((&u8, &u8), &u8)| **clue == 0 && digit == solved;
            return Ok(pairs().zip(grid.cells()).filter(is_right).count() as u64);
        }
    }
    Ok(0)
}
