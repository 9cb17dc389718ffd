//! Scoring: how well the answers of a solver or a model solve their puzzles.

mod table;

use std::collections::BTreeMap;
use std::ops::AddAssign;

use crate::base::error::Result;
use crate::base::pipeline::Workers;
use crate::board::{Board, Puzzle, Solved, count_clues, keeps_clues, solves};
use crate::classic::grade::Difficulty;
use crate::tasks::engine::Engine;
use crate::tasks::job_size;

/// The score of one answer, or the sum for many.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Score {
    /// How many puzzles there are.
    pub puzzles: u64,
    /// How many answers are valid grids that keep their puzzle's clues.
    pub solved: u64,
    /// How many blanks the puzzles have.
    pub blanks: u64,
    /// How many of those the answers fill rightly.
    pub right: u64,
}

/// The scores of a whole file of answers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scorecard {
    /// The sum for all puzzles.
    pub all: Score,
    /// The sums by difficulty. Puzzles without exactly one solution have none.
    pub by_difficulty: BTreeMap<Option<Difficulty>, Score>,
    /// How many answers were missing or unreadable, or had no digit.
    pub unreadable: u64,
    /// The column that the answers are from, if their file has columns.
    pub answer_column: Option<String>,
}

impl Score {
    /// The share of puzzles that are solved, from 0 to 1.
    pub fn accuracy(&self) -> f64 {
        self.solved as f64 / self.puzzles.max(1) as f64
    }

    /// The share of blanks that are filled rightly. If there are none, it is the share solved.
    pub fn cell_accuracy(&self) -> f64 {
        if self.blanks == 0 { self.accuracy() } else { self.right as f64 / self.blanks as f64 }
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.puzzles += other.puzzles;
        self.solved += other.solved;
        self.blanks += other.blanks;
        self.right += other.right;
    }
}

impl Puzzle {
    /// Scores an answer, which may have blanks. Any valid completion solves the puzzle.
    ///
    /// A blank is right if it has the solution's digit. Of several solutions, one counts that
    /// agrees with the whole answer, or else the one that [`Puzzle::solve`] finds.
    ///
    /// ```
    /// use sudoku_gen::{Puzzle, Puzzles};
    ///
    /// let (puzzle, solution) = Puzzles::new(1).clues(31..=31)?.get(0)?;
    /// let score = puzzle.score(&solution.into());
    /// assert_eq!((score.solved, score.right, score.blanks), (1, 50, 50));
    /// assert_eq!(puzzle.score(&Puzzle::default()).cell_accuracy(), 0.0);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn score(&self, answer: &Self) -> Score {
        Board::from(*self).score(&Board::from(*answer))
    }

    /// A reward for training: 1 if the answer solves the puzzle, and otherwise 0. If `partial`,
    /// it is the share of blanks that are right, or 0 if a clue was changed or left out.
    ///
    /// ```
    /// use sudoku_gen::{Puzzle, Puzzles};
    ///
    /// let (puzzle, solution) = Puzzles::new(1).get(0)?;
    /// let answer = Puzzle::in_reply(&format!("<answer>{solution}</answer>")).unwrap_or_default();
    /// assert_eq!(puzzle.reward(&answer, false), 1.0);
    /// assert_eq!(puzzle.reward(&puzzle, true), 0.0);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn reward(&self, answer: &Self, partial: bool) -> f64 {
        Board::from(*self).reward(&Board::from(*answer), partial)
    }
}

pub(super) fn score(engine: &mut Engine<'_>, puzzle: &[u8], answer: &Board) -> Result<Score> {
    let blanks = (puzzle.len() - count_clues(puzzle)) as u64;
    let fits = answer.size() == engine.size;
    let is_solved = fits && solves(engine.size, answer.cells(), puzzle);
    let right = match is_solved {
        true => blanks,
        false if fits && answer.clues() > 0 => count_right(engine, puzzle, answer.cells())?,
        false => 0,
    };
    Ok(Score { puzzles: 1, solved: is_solved.into(), blanks, right })
}

pub(super) fn reward(
    engine: &mut Engine<'_>,
    puzzle: &[u8],
    answer: &Board,
    partial: bool,
) -> Result<f64> {
    if partial && keeps_clues(puzzle, answer.cells()) {
        return Ok(score(engine, puzzle, answer)?.cell_accuracy());
    }
    Ok((answer.size() == engine.size && solves(engine.size, answer.cells(), puzzle)).into())
}

fn count_right(engine: &mut Engine<'_>, puzzle: &[u8], answer: &[u8]) -> Result<u64> {
    let pairs = || puzzle.iter().zip(answer);
    let filled =
        Vec::from_iter(pairs().map(|(&clue, &digit)| if clue == 0 { digit } else { clue }));
    for board in [&filled, puzzle] {
        if let Solved::Unique(grid) | Solved::Multiple(grid) = engine.solve(board)? {
            let is_right =
                |((clue, digit), solved): &((&u8, &u8), &u8)| **clue == 0 && digit == solved;
            return Ok(pairs().zip(grid.cells()).filter(is_right).count() as u64);
        }
    }
    Ok(0)
}

impl Workers {
    /// [`Puzzle::score`] for each puzzle and its answer.
    pub fn score(&self, pairs: &[(Puzzle, Puzzle)]) -> Result<Vec<Score>> {
        self.map_slice(pairs, job_size::SOLUTIONS, |pairs, _| {
            Ok(pairs.iter().map(|(puzzle, answer)| puzzle.score(answer)).collect())
        })
    }
}
