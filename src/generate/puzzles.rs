//! A seeded sequence of puzzles, each with one solution.

use std::io::Write;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

use super::removal::{Orbits, Symmetry};
use super::{Grids, Options, Sequence, write_plainly};
use crate::board::{Grid, Puzzle, spot_of};
use crate::error::{Error, Result};
use crate::format::{Chunk, Encoder, Field, Format, Layout, Row};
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

/// Puzzles in a Parquet row group.
const ROW_GROUP: u128 = 1 << 13;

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
    solutions: Grids,
    symmetry: Symmetry,
    orbits: Orbits,
    clues: Option<RangeInclusive<usize>>,
    /// Ascending. Empty stands for all.
    difficulties: Vec<Difficulty>,
    threads: usize,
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
        self.check(&(position..position.saturating_add(1)))?;
        self.make(position as u64, &Cancel::default())
    }

    /// All the puzzles in order, made on the calling thread.
    pub fn iter(&self) -> impl Iterator<Item = Result<(Puzzle, Grid)>> + Send + use<> {
        let puzzles = self.clone();
        (0..LENGTH).map(move |position| puzzles.get(position))
    }

    /// Writes the puzzles at `positions` as a whole file, on all cores. A table gets the
    /// columns `puzzle`, `solution`, `clues` and `difficulty`.
    ///
    /// # Errors
    ///
    /// As for [`Puzzles::get`], or if writing fails.
    pub fn write(&self, positions: Range<u128>, format: Format, out: impl Write) -> Result<()> {
        write_plainly(self, positions, Layout::new(format, &Field::USUAL), self.threads, out)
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

    fn make(&self, position: u64, cancel: &Cancel) -> Result<(Puzzle, Grid)> {
        let target = self.target(position);
        let mut rng = Key::new(self.seed, Purpose::Removal).child(position).rng();
        for grid in (0..GRIDS_PER_PUZZLE).take_while(|_| !cancel.is_set()) {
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

    fn puzzles_per_chunk(&self) -> u64 {
        let (puzzles, attempts) =
            (self.cost.puzzles.load(Relaxed), self.cost.attempts.load(Relaxed));
        (ATTEMPTS_PER_CHUNK * puzzles / attempts.max(1)).clamp(1, ATTEMPTS_PER_CHUNK)
    }
}

impl Sequence for Puzzles {
    fn noun(&self) -> &'static str {
        "puzzles"
    }

    fn length(&self) -> u128 {
        LENGTH
    }

    fn options(&self) -> Options {
        let mut options = self.solutions.options();
        options.remove("uniform");
        options.insert("kind".into(), self.noun().into());
        options
            .insert("clues".into(), self.clues.as_ref().map(|c| vec![*c.start(), *c.end()]).into());
        options.insert("difficulty".into(), self.difficulty_names().into());
        options.insert("symmetry".into(), self.symmetry.to_string().into());
        options
    }

    fn chunk_size(&self, _: u128, encoder: &Encoder) -> u128 {
        if encoder.has_row_groups() { ROW_GROUP } else { self.puzzles_per_chunk().into() }
    }

    fn encode(
        &self,
        positions: Range<u128>,
        encoder: &Encoder,
        chunk: &mut Chunk,
        cancel: &Cancel,
    ) -> Result<()> {
        let needs_grade =
            [Field::Difficulty, Field::Rating].into_iter().any(|f| encoder.layout().shows(f));
        let row = |index| {
            let (Puzzle(puzzle), Grid(solution)) = self.make(index, cancel)?;
            let grade = needs_grade.then(|| Grade::of(&puzzle));
            Ok(Row { index, grade, ..Row::new(puzzle, Some(solution)) })
        };
        let (start, end) = (positions.start as u64, positions.end as u64);
        // A row group is too much work for one worker. But a worker that waits for others takes
        // on more jobs, so every clue count is met alone first: a hopeless one then fails early.
        let alone = if encoder.has_row_groups() {
            1 + 2 * self.clue_counts().len() as u64
        } else {
            end - start
        };
        let middle = end.min(start + alone);
        let mut rows = (start..middle).map(row).collect::<Result<Vec<_>>>()?;
        rows.extend((middle..end).into_par_iter().map(row).collect::<Result<Vec<_>>>()?);
        encoder.encode(rows.iter().copied(), chunk)
    }
}
