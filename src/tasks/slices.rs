//! Making or answering slices of 9 x 9 boards in memory, on all cores.

use crate::base::error::{Error, Result};
use crate::base::pipeline::{Cancel, Workers};
use crate::board::{Grid, Puzzle, Solved};
use crate::classic::generate::{Grids, Puzzles};
use crate::classic::grade::Grade;
use crate::classic::rank::{rank_all, unrank_all};
use crate::classic::rate::steps::{Step, Steps};
use crate::classic::rate::{Rated, moves};
use crate::classic::solve::{Solver, count_solutions};
use crate::classic::symmetry::Minlex;
use crate::tasks::job_size;

impl Grids {
    /// Fills a slice with the grids from position `start` on. Its items may be [`Grid`]s or
    /// plain `[u8; 81]`.
    ///
    /// # Errors
    ///
    /// If the slice goes past [`Grids::capacity`], or the workers are cancelled.
    ///
    /// ```
    /// use sudoku_gen::{Grids, Workers};
    ///
    /// let grids = Grids::new(1);
    /// let mut cells = vec![[0u8; 81]; 10_000];
    /// grids.fill(5_000_000, &mut cells, &Workers::default())?;
    /// assert_eq!(&cells[9_999], grids.get(5_009_999).unwrap().cells());
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn fill<G: From<Grid> + Send>(
        &self,
        start: u128,
        grids: &mut [G],
        workers: &Workers,
    ) -> Result<()> {
        let total = grids.len();
        self.check_end(start.saturating_add(total as u128))?;
        let size = job_size::for_slice(total, job_size::GRIDS, workers);
        let mut start = start;
        let mut rest = grids;
        // A job ends where a block does. Otherwise two jobs would both search for its frames.
        let jobs = std::iter::from_fn(|| {
            let size = size - 1 + Grids::rest_of_block(start + size as u128 - 1) as usize;
            let grids = rest.split_off_mut(..size.min(rest.len())).filter(|job| !job.is_empty())?;
            start += grids.len() as u128;
            Some((start - grids.len() as u128, grids))
        });
        workers.for_each(total, jobs, |(start, grids), _| {
            let mut filled = 0;
            self.for_each_few(start..start + grids.len() as u128, &mut |few| {
                for (grid, &cells) in grids[filled..].iter_mut().zip(few) {
                    *grid = Grid(cells).into();
                }
                filled += few.len();
            });
            Ok(filled)
        })
    }
}

impl Puzzles {
    /// Fills two slices of one length with the puzzles from position `start` on, and with their
    /// solutions. The items may also be plain `[u8; 81]`.
    ///
    /// # Errors
    ///
    /// As for [`Puzzles::get`], or if the lengths differ, or the workers are cancelled.
    ///
    /// ```
    /// use sudoku_gen::{Grid, Puzzle, Puzzles, Workers};
    ///
    /// let (mut x, mut y) = ([Puzzle::default(); 32], [Grid::default(); 32]);
    /// Puzzles::new(1).fill(64, &mut x, &mut y, &Workers::default())?;
    /// assert_eq!((x[1], y[1]), Puzzles::new(1).get(65)?);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn fill<P: From<Puzzle> + Send, G: From<Grid> + Send>(
        &self,
        start: u128,
        puzzles: &mut [P],
        solutions: &mut [G],
        workers: &Workers,
    ) -> Result<()> {
        self.check_end(start.saturating_add(puzzles.len() as u128))?;
        self.fill_at(start.., puzzles, solutions, workers)
    }

    /// Like [`Puzzles::fill`], with the puzzles at any positions.
    ///
    /// # Errors
    ///
    /// Also if the positions end before the slices do.
    pub fn fill_at<P: From<Puzzle> + Send, G: From<Grid> + Send>(
        &self,
        positions: impl IntoIterator<Item = u128>,
        puzzles: &mut [P],
        solutions: &mut [G],
        workers: &Workers,
    ) -> Result<()> {
        let total = puzzles.len();
        if total != solutions.len() {
            let other = solutions.len();
            return Err(Error::Invalid(format!("room for {total} puzzles, but {other} solutions")));
        }
        let mut positions = positions.into_iter();
        let mut places = puzzles.iter_mut().zip(solutions).map(|place| (positions.next(), place));
        let jobs = std::iter::from_fn(|| {
            let size = job_size::for_slice(total, job_size::for_puzzles(self), workers);
            Some(Vec::from_iter(places.by_ref().take(size))).filter(|job| !job.is_empty())
        });
        workers.for_each(total, jobs, |places, cancel| {
            let filled = places.len();
            for (position, (puzzle, solution)) in places {
                let position = position.ok_or_else(|| {
                    Error::Invalid(format!("room for {total} puzzles, but fewer positions"))
                })?;
                self.check_end(position.saturating_add(1))?;
                let made = self.make(position as u64, cancel)?;
                (*puzzle, *solution) = (made.0.into(), made.1.into());
            }
            Ok(filled)
        })
    }
}

/// Each of these answers a slice in its order, and fails if the workers are cancelled.
///
/// ```
/// use sudoku_gen::{Puzzles, Solved, Workers};
///
/// let workers = Workers::default();
/// let (puzzle, solution) = Puzzles::new(1).get(0)?;
/// assert_eq!(workers.solve(&[puzzle])?, [Solved::Unique(solution)]);
/// assert_eq!(workers.grade(&[puzzle])?, [puzzle.grade()]);
/// assert_eq!(workers.rate(&[puzzle])?, [puzzle.rate()]);
/// assert_eq!(workers.unrank(&workers.rank(&[solution])?)?, [solution]);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
impl Workers {
    /// [`Puzzle::solve`] for each puzzle.
    pub fn solve(&self, puzzles: &[Puzzle]) -> Result<Vec<Solved>> {
        self.map_slice(puzzles, job_size::SOLUTIONS, |puzzles, _| {
            let mut solver = Solver::default();
            Ok(puzzles.iter().map(|puzzle| solver.solve(&puzzle.0)).collect())
        })
    }

    /// [`Puzzle::count_solutions`] for each puzzle. One with many solutions uses all cores.
    pub fn count_solutions(&self, puzzles: &[Puzzle], limit: u64) -> Result<Vec<u64>> {
        self.map_slice(puzzles, job_size::COUNTS, |puzzles, cancel| {
            puzzles.iter().map(|puzzle| count_solutions(&puzzle.0, limit, cancel)).collect()
        })
    }

    /// [`Puzzle::grade`] for each puzzle.
    pub fn grade(&self, puzzles: &[Puzzle]) -> Result<Vec<Option<Grade>>> {
        self.map_slice(puzzles, job_size::GRADES, |puzzles, _| {
            Ok(puzzles.iter().map(Puzzle::grade).collect())
        })
    }

    /// [`Puzzle::rate`] for each puzzle.
    pub fn rate(&self, puzzles: &[Puzzle]) -> Result<Vec<Option<Rated>>> {
        self.map_slice(puzzles, job_size::SE_RATINGS, |puzzles, cancel| {
            let rate =
                |puzzle: &Puzzle| Some(Rated::of(&puzzle.0, &puzzle.only_solution()?.0, cancel));
            puzzles.iter().map(|puzzle| rate(puzzle).transpose()).collect()
        })
    }

    /// [`Puzzle::explain`] for each puzzle: all its steps, or only the first `limit`.
    pub fn explain(
        &self,
        puzzles: &[Puzzle],
        limit: Option<u64>,
    ) -> Result<Vec<Option<Vec<Step>>>> {
        self.map_slice(puzzles, job_size::SE_RATINGS, |puzzles, cancel| {
            let list = |mut steps: Steps| {
                (0..limit.unwrap_or(u64::MAX))
                    .map_while(|_| steps.try_next(cancel).transpose())
                    .collect()
            };
            puzzles.iter().map(|puzzle| puzzle.explain().map(list).transpose()).collect()
        })
    }

    /// [`Puzzle::moves`] for each puzzle.
    pub fn moves(&self, puzzles: &[Puzzle]) -> Result<Vec<Option<[[u8; 4]; 81]>>> {
        self.map_slice(puzzles, job_size::SE_RATINGS, |puzzles, cancel| {
            puzzles.iter().map(|puzzle| moves(puzzle, cancel)).collect()
        })
    }

    /// [`Puzzle::canonical`] for each board.
    pub fn canonical(&self, boards: &[Puzzle]) -> Result<Vec<Puzzle>> {
        self.map_slice(boards, job_size::MINLEX_FORMS, |boards, _| {
            let mut minlex = Minlex::default();
            Ok(boards.iter().map(|board| Puzzle(minlex.form(&board.0))).collect())
        })
    }

    /// Fills `copies` with equally many [equivalents](Puzzle::equivalent) of each board in turn.
    /// Its items may also be plain `[u8; 81]`.
    pub fn augment<P: From<Puzzle> + Send>(
        &self,
        boards: &[Puzzle],
        seed: u64,
        copies: &mut [P],
    ) -> Result<()> {
        let total = copies.len();
        if !total.is_multiple_of(boards.len()) {
            let count = boards.len();
            return Err(Error::Invalid(format!("{count} boards cannot share {total} copies")));
        }
        let each = total / boards.len().max(1);
        let size = job_size::for_slice(total, job_size::COPIES, self);
        let jobs = (0..).step_by(size).zip(copies.chunks_mut(size));
        self.for_each(total, jobs, |(first, copies), _| {
            for (at, copy) in (first..).zip(&mut *copies) {
                *copy = boards[at / each]
                    .equivalent(seed, (at / each) as u64, (at % each) as u64)
                    .into();
            }
            Ok(copies.len())
        })
    }

    /// [`Grid::rank`] for each grid.
    pub fn rank(&self, grids: &[Grid]) -> Result<Vec<u128>> {
        self.map_slice(grids, job_size::RANKS, |grids, _| Ok(rank_all(grids)))
    }

    /// [`Grid::unrank`] for each rank.
    pub fn unrank(&self, ranks: &[u128]) -> Result<Vec<Grid>> {
        self.map_slice(ranks, job_size::RANKS, |ranks, _| {
            Ok(unrank_all(ranks)?.into_iter().map(Grid).collect())
        })
    }

    /// Cuts `items` into jobs, and joins their answers in order.
    pub(super) fn map_slice<Item: Sync, Answer: Send + 'static>(
        &self,
        items: &[Item],
        largest_job: usize,
        answer: impl Fn(&[Item], &Cancel) -> Result<Vec<Answer>> + Send + Sync,
    ) -> Result<Vec<Answer>> {
        let meter = self.meter(Some(items.len() as u128));
        let jobs = items.chunks(job_size::for_slice(items.len(), largest_job, self)).map(Ok);
        let mut answers = Vec::with_capacity(items.len());
        self.pipeline(|pipeline| {
            for some in pipeline.map(jobs, answer) {
                let some = some?;
                meter.advance(some.len() as u64);
                answers.extend(some);
            }
            Ok(answers)
        })
    }

    /// Does each job, which returns how many of the `total` records it has finished.
    pub(super) fn for_each<Job: Send>(
        &self,
        total: usize,
        jobs: impl Iterator<Item = Job>,
        work: impl Fn(Job, &Cancel) -> Result<usize> + Send + Sync,
    ) -> Result<()> {
        let meter = self.meter(Some(total as u128));
        self.pipeline(|pipeline| {
            pipeline
                .map(jobs.map(Ok), work)
                .try_for_each(|done| done.map(|count| meter.advance(count as u64)))
        })
    }
}
