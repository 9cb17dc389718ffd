//! Boards of any size in memory: one at a time, or slices of them on all cores.

use super::engine::Engine;
use super::job_size;
use super::score::{Score, reward, score};
use crate::base::error::{Error, Result};
use crate::base::pipeline::{Cancel, Workers};
use crate::board::{Board, Puzzle, Size, Solved, solves};
use crate::classic::grade::Grade;
use crate::general::generate::{SizedGrids, SizedPuzzles};
use crate::general::transform::equivalent;

/// These do what their namesakes of [`Puzzle`] do. On a large board a search can be long, and only
/// the methods of [`Workers`] can be cancelled.
impl Board {
    /// [`Puzzle::solve`].
    pub fn solve(&self) -> Solved<Self> {
        with_engine(self.size(), |engine| engine.solve(self.cells()))
    }

    /// [`Puzzle::count_solutions`].
    pub fn count_solutions(&self, limit: u64) -> u64 {
        with_engine(self.size(), |engine| engine.count(self.cells(), limit))
    }

    /// [`Puzzle::grade`].
    pub fn grade(&self) -> Option<Grade> {
        with_engine(self.size(), |engine| engine.grade_if_unique(self.cells()))
    }

    /// [`Puzzle::score`]. An answer of another size has nothing right.
    pub fn score(&self, answer: &Self) -> Score {
        with_engine(self.size(), |engine| score(engine, self.cells(), answer))
    }

    /// [`Puzzle::reward`].
    pub fn reward(&self, answer: &Self, partial: bool) -> f64 {
        with_engine(self.size(), |engine| reward(engine, self.cells(), answer, partial))
    }

    /// Whether this is a valid grid that keeps the clues of `puzzle`. It needs no search.
    pub fn solves(&self, puzzle: &Self) -> bool {
        self.size() == puzzle.size() && solves(self.size(), self.cells(), puzzle.cells())
    }

    /// [`Puzzle::equivalent`]. Only a board with square boxes can be transposed.
    #[must_use]
    pub fn equivalent(&self, seed: u64, index: u64, copy: u64) -> Self {
        match self.classic() {
            Some(&cells) => Puzzle(cells).equivalent(seed, index, copy).into(),
            None => equivalent(self, seed, index, copy),
        }
    }
}

/// For work that nobody can cancel, and that so cannot fail.
fn with_engine<T>(size: Size, work: impl FnOnce(&mut Engine<'_>) -> Result<T>) -> T {
    work(&mut Engine::new(size, &Cancel::default())).expect("it is not cancelled")
}

/// Each of these answers a slice in its order, and fails if the workers are cancelled. The boards
/// may differ in size.
impl Workers {
    /// [`Board::solve`] for each puzzle.
    pub fn solve_boards(&self, puzzles: &[Board]) -> Result<Vec<Solved<Board>>> {
        self.map_boards(puzzles, job_size::SOLUTIONS, |engine, at| {
            engine.solve(puzzles[at].cells())
        })
    }

    /// [`Board::count_solutions`] for each puzzle.
    pub fn count_board_solutions(&self, puzzles: &[Board], limit: u64) -> Result<Vec<u64>> {
        self.map_boards(puzzles, job_size::COUNTS, |engine, at| {
            engine.count_with_help(puzzles[at].cells(), limit)
        })
    }

    /// [`Board::grade`] for each puzzle.
    pub fn grade_boards(&self, puzzles: &[Board]) -> Result<Vec<Option<Grade>>> {
        self.map_boards(puzzles, job_size::GRADES, |engine, at| {
            engine.grade_if_unique(puzzles[at].cells())
        })
    }

    /// [`Board::score`] for each puzzle and its answer. It is an error if their numbers differ.
    pub fn score_boards(&self, puzzles: &[Board], answers: &[Board]) -> Result<Vec<Score>> {
        if puzzles.len() != answers.len() {
            let (puzzles, answers) = (puzzles.len(), answers.len());
            return Err(Error::Invalid(format!("{puzzles} puzzles, but {answers} answers")));
        }
        self.map_boards(puzzles, job_size::SOLUTIONS, |engine, at| {
            score(engine, puzzles[at].cells(), &answers[at])
        })
    }

    /// Fills `cells` with equally many [equivalents](Board::equivalent) of each board in turn. These
    /// boards must have one size.
    pub fn augment_boards(&self, boards: &[Board], seed: u64, cells: &mut [u8]) -> Result<()> {
        let size = boards.first().map_or(Size::CLASSIC, Board::size);
        if boards.iter().any(|board| board.size() != size) {
            return Err(Error::Invalid("the boards differ in size".into()));
        }
        let total = count_boards(size, cells)?;
        if !total.is_multiple_of(boards.len()) {
            return Err(Error::Invalid(format!(
                "{} boards cannot share {total} copies",
                boards.len()
            )));
        }
        let each = total / boards.len().max(1);
        let length = job_size::for_slice(total, size.scale_count(job_size::COPIES), self);
        let jobs = (0..).step_by(length).zip(cells.chunks_mut(length * size.cells()));
        self.for_each(total, jobs, |(first, cells), _| {
            for (at, copy) in (first..).zip(cells.chunks_mut(size.cells())) {
                let (index, number) = (at / each, at % each);
                copy.copy_from_slice(
                    boards[index].equivalent(seed, index as u64, number as u64).cells(),
                );
            }
            Ok(cells.len() / size.cells())
        })
    }

    /// `answer` is given an engine for the board at an index, and that index.
    fn map_boards<Answer: Send + 'static>(
        &self,
        boards: &[Board],
        largest_job: usize,
        answer: impl Fn(&mut Engine<'_>, usize) -> Result<Answer> + Send + Sync,
    ) -> Result<Vec<Answer>> {
        let largest_job = boards.first().map_or(1, |board| board.size().scale_count(largest_job));
        self.map_slice(&Vec::from_iter(0..boards.len()), largest_job, |indices, cancel| {
            let mut engine = Engine::new(Size::CLASSIC, cancel);
            let answer_at = |&at: &usize| {
                engine.size = boards[at].size();
                answer(&mut engine, at)
            };
            indices.iter().map(answer_at).collect()
        })
    }
}

impl SizedGrids {
    /// Fills a slice with the cells of one grid after another, from position `start` on.
    ///
    /// # Errors
    ///
    /// If the slice ends inside a grid or goes past [`SizedGrids::capacity`], or the workers are
    /// cancelled.
    pub fn fill(&self, mut start: u128, mut cells: &mut [u8], workers: &Workers) -> Result<()> {
        let each = self.asked.size.cells();
        let total = count_boards(self.asked.size, cells)?;
        self.check_end(start.saturating_add(total as u128))?;
        let jobs = std::iter::from_fn(|| {
            let count = (self.rest_of_block(start) as usize).min(cells.len() / each);
            let first = start as u64;
            start += count as u128;
            Some((first..start as u64, cells.split_off_mut(..count * each).filter(|_| count > 0)?))
        });
        workers.for_each(total, jobs, |(positions, cells), _| {
            cells.copy_from_slice(&self.cells_in(positions));
            Ok(cells.len() / each)
        })
    }
}

impl SizedPuzzles {
    /// Fills one slice with the cells of the puzzles at some positions, and another with those of
    /// their solutions.
    ///
    /// # Errors
    ///
    /// As for [`SizedPuzzles::get`], or if a slice has not just the room for them, or the workers are
    /// cancelled.
    pub fn fill_at(
        &self,
        positions: &[u128],
        puzzles: &mut [u8],
        solutions: &mut [u8],
        workers: &Workers,
    ) -> Result<()> {
        let size = self.asked.size;
        let total = positions.len();
        if [count_boards(size, puzzles)?, count_boards(size, solutions)?] != [total; 2] {
            return Err(Error::Invalid(format!(
                "the room is not for {total} puzzles and solutions"
            )));
        }
        let length = job_size::for_slice(total, job_size::for_sized_puzzles(size), workers);
        let room = length * size.cells();
        let jobs =
            positions.chunks(length).zip(puzzles.chunks_mut(room).zip(solutions.chunks_mut(room)));
        workers.for_each(total, jobs, |(positions, (puzzles, solutions)), cancel| {
            let places = puzzles.chunks_mut(size.cells()).zip(solutions.chunks_mut(size.cells()));
            for (&position, (puzzle, solution)) in positions.iter().zip(places) {
                let made = self.make(position, cancel)?;
                puzzle.copy_from_slice(made.0.cells());
                solution.copy_from_slice(made.1.cells());
            }
            Ok(positions.len())
        })
    }
}

fn count_boards(size: Size, cells: &[u8]) -> Result<usize> {
    match cells.len().is_multiple_of(size.cells()) {
        true => Ok(cells.len() / size.cells()),
        false => {
            Err(Error::Invalid(format!("{} cells are no whole boards of {size}", cells.len())))
        }
    }
}
