//! A seeded sequence of puzzles, each with one solution.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::removal::{Orbits, Symmetry};
use super::{Grids, check_end};
use crate::board::{Grid, Puzzle, spot_of};
use crate::error::{Error, Result};
use crate::grade::{Difficulty, Grade};
use crate::pipeline::Cancel;
use crate::random::{Key, Purpose};
use crate::solve::Uniqueness;

/// No puzzle with fewer has one solution (McGuire, Tugemann and Civario, 2012).
const FEWEST_CLUES: usize = 17;

/// How many puzzles a sequence has. Puzzle `n` may use grids `n`, `n + LENGTH` and so on, so
/// no two puzzles can have one solution.
const LENGTH: u128 = 10u128.pow(18);

/// A puzzle keeps its first grid for this many removal orders, so that all but the tightest
/// filters leave the solutions uniform. Symmetry makes an attempt cheaper, and adds to them.
const ATTEMPTS_PER_GRID: u64 = 1_000;

/// Some grids have no puzzle that meets a tight filter, so this many are tried.
const GRIDS_PER_PUZZLE: u64 = 200;

/// A chunk aims at this many attempts: a few milliseconds of work.
const ATTEMPTS_PER_CHUNK: u64 = 64;

/// The puzzles of a seed, in a fixed order: the same that `sudoku puzzles` writes.
///
/// Each has exactly one solution. The solutions are drawn uniformly and never repeat.
///
/// ```
/// use sudoku_gen::{Difficulty, Puzzles, Solved};
///
/// let puzzles = Puzzles::new(7).clues(28..=28)?.difficulties([Difficulty::Hard]);
/// let (puzzle, solution) = puzzles.get(0)?;
/// assert_eq!(puzzle.clues(), 28);
/// assert_eq!(puzzle.solve(), Solved::Unique(solution));
/// assert_eq!(puzzle.grade().unwrap().difficulty(), Difficulty::Hard);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Puzzles {
    seed: u64,
    pub(crate) solutions: Grids,
    pub(crate) symmetry: Symmetry,
    orbits: Orbits,
    pub(crate) clues: Option<RangeInclusive<usize>>,
    /// Ascending. Empty stands for all.
    pub(crate) difficulties: Vec<Difficulty>,
    pub(crate) threads: usize,
    cost: Arc<Cost>,
}

/// The work done so far. It sizes chunks, and never shows in the output.
#[derive(Debug, Default)]
struct Cost {
    attempts: AtomicU64,
    puzzles: AtomicU64,
}

impl Puzzles {
    /// Minimal puzzles of any grade: no clue can be removed.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            solutions: Grids::with_first_digit(seed, None).uniform(true),
            symmetry: Symmetry::None,
            orbits: Orbits::new(Symmetry::None),
            clues: None,
            difficulties: vec![],
            threads: 0,
            cost: Arc::default(),
        }
    }

    /// Spreads the puzzles evenly over these numbers of clues, leaving out any that the
    /// symmetry cannot make.
    ///
    /// # Errors
    ///
    /// If the range is not within 17 to 81, or the symmetry can make none of it.
    pub fn clues(self, clues: RangeInclusive<usize>) -> Result<Self> {
        Self { clues: Some(clues), ..self }.checked()
    }

    /// Places the clues symmetrically. A minimal puzzle is then one from which no symmetric
    /// set of clues can be removed.
    ///
    /// # Errors
    ///
    /// If the symmetry can make none of the chosen numbers of clues.
    pub fn symmetry(self, symmetry: Symmetry) -> Result<Self> {
        Self { symmetry, orbits: Orbits::new(symmetry), ..self }.checked()
    }

    /// Sets the top-left digit of the solutions. By default it is any.
    ///
    /// # Errors
    ///
    /// If the digit is not 1 to 9.
    pub fn first_digit(self, digit: Option<u8>) -> Result<Self> {
        Ok(Self { solutions: self.solutions.first_digit(digit)?, ..self })
    }

    /// Keeps only these grades. None at all stands for every grade.
    #[must_use]
    pub fn difficulties(self, difficulties: impl IntoIterator<Item = Difficulty>) -> Self {
        let mut difficulties = Vec::from_iter(difficulties);
        difficulties.sort_unstable();
        difficulties.dedup();
        Self { difficulties, cost: Arc::default(), ..self }
    }

    /// Sets how many workers [`Puzzles::write`] uses, as [`Grids::threads`] does.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The puzzle at a position below 10^18, and its solution.
    ///
    /// # Errors
    ///
    /// If the position is too large, or a bounded number of attempts does not meet the filters.
    pub fn get(&self, position: u128) -> Result<(Puzzle, Grid)> {
        self.check_end(position.saturating_add(1))?;
        self.make(position as u64, &Cancel::default())
    }

    /// All the puzzles in order, made on the calling thread. To start far in, use
    /// [`Iterator::skip`], which takes constant time.
    pub fn iter(&self) -> impl Iterator<Item = Result<(Puzzle, Grid)>> + Send + use<> {
        PuzzleIter { puzzles: self.clone(), positions: 0..LENGTH as u64 }
    }

    pub(crate) fn check_end(&self, end: u128) -> Result<()> {
        check_end(end, LENGTH, "puzzles")
    }

    fn checked(self) -> Result<Self> {
        let cause = match self.clues.clone().map(RangeInclusive::into_inner) {
            Some((least, most)) if least > most => {
                format!("the range of clues {least}..{most} is backwards")
            }
            Some((..FEWEST_CLUES, _)) => {
                format!("no puzzle with fewer than {FEWEST_CLUES} clues has one solution")
            }
            Some((_, 82..)) => "a puzzle has at most 81 clues".into(),
            Some(_) if self.clue_counts().is_empty() => {
                format!(
                    "{} symmetry makes only 4k or 4k + 1 clues, such as 24, 25, 28 or 29",
                    self.symmetry
                )
            }
            _ => return Ok(Self { cost: Arc::default(), ..self }),
        };
        Err(Error::Impossible(cause))
    }

    fn clue_counts(&self) -> Vec<usize> {
        self.clues
            .clone()
            .into_iter()
            .flatten()
            .filter(|&count| self.orbits.can_make(count))
            .collect()
    }

    /// Each run of as many puzzles as there are clue counts has every count once.
    fn target(&self, position: u64) -> Option<usize> {
        let mut counts = self.clue_counts();
        let run = position.checked_div(counts.len() as u64)?;
        Key::new(self.seed, Purpose::ClueCounts).child(run).rng().shuffle(&mut counts);
        Some(counts[(position % counts.len() as u64) as usize])
    }

    pub(crate) fn make(&self, position: u64, cancel: &Cancel) -> Result<(Puzzle, Grid)> {
        let target = self.target(position);
        let mut rng = Key::new(self.seed, Purpose::Removal).child(position).rng();
        for grid in 0..GRIDS_PER_PUZZLE {
            cancel.check()?;
            let solution =
                self.solutions.cells_at(u128::from(position) + u128::from(grid) * LENGTH);
            let mut uniqueness = Uniqueness::new(&solution);
            for attempt in 1..=self.attempts_per_grid() {
                let Some(clues) = self.orbits.remove(&mut uniqueness, target, &mut rng) else {
                    continue;
                };
                let cells =
                    std::array::from_fn(|cell| solution[cell] * (clues >> spot_of(cell) & 1) as u8);
                if self.difficulties.is_empty()
                    || self.difficulties.contains(&Grade::of(&cells).difficulty())
                {
                    self.cost
                        .attempts
                        .fetch_add(grid * self.attempts_per_grid() + attempt, Relaxed);
                    self.cost.puzzles.fetch_add(1, Relaxed);
                    return Ok((Puzzle(cells), Grid(solution)));
                }
            }
        }
        Err(self.give_up(position, target))
    }

    fn attempts_per_grid(&self) -> u64 {
        ATTEMPTS_PER_GRID * self.orbits.size as u64
    }

    fn give_up(&self, position: u64, target: Option<usize>) -> Error {
        let (mut wanted, mut advice) = (vec![], vec![]);
        if let Some(count) = target {
            wanted.push(format!("{count} clues"));
            advice.push(if count < 30 { "more clues" } else { "fewer clues" });
        }
        if !self.difficulties.is_empty() {
            wanted.push(format!("difficulty {}", self.difficulty_names().join(" or ")));
            advice.push("more difficulties");
        }
        if self.symmetry != Symmetry::None {
            wanted.push(format!("{} symmetry", self.symmetry));
            advice.push("no symmetry");
        }
        Error::GaveUp(format!(
            "found no puzzle with {} in {} attempts at position {position}; try {}",
            wanted.join(" and "),
            GRIDS_PER_PUZZLE * self.attempts_per_grid(),
            advice.join(", or "),
        ))
    }

    fn difficulty_names(&self) -> Vec<&'static str> {
        self.difficulties.iter().map(|difficulty| difficulty.into()).collect()
    }

    /// How many puzzles make a few milliseconds of work, judged by those made so far.
    pub(crate) fn per_chunk(&self) -> u64 {
        let (puzzles, attempts) =
            (self.cost.puzzles.load(Relaxed), self.cost.attempts.load(Relaxed));
        (ATTEMPTS_PER_CHUNK * puzzles / attempts.max(1)).clamp(1, ATTEMPTS_PER_CHUNK)
    }
}

struct PuzzleIter {
    puzzles: Puzzles,
    positions: Range<u64>,
}

impl Iterator for PuzzleIter {
    type Item = Result<(Puzzle, Grid)>;

    fn next(&mut self) -> Option<Self::Item> {
        self.nth(0)
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        self.positions.nth(skipped).map(|position| self.puzzles.get(position.into()))
    }
}
