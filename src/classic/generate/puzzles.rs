//! A seeded sequence of puzzles, each with one solution.

use std::collections::BTreeSet;
use std::ops::{Range, RangeBounds, RangeInclusive};
use std::sync::Arc;

use super::families::{LARGEST_FAMILY, ORDERS_OF_LINES};
use super::make::{LENGTH, WorkSpent};
use super::removal::{Orbits, Symmetry};
use super::search::changes_the_grid;
use super::{Grids, Solutions};
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::board::{Grid, Puzzle, Size, check_effort, check_end};
use crate::classic::grade::Difficulty;
use crate::classic::rate::{Se, Technique};

/// No puzzle with fewer has one solution (McGuire, Tugemann and Civario, 2012).
const FEWEST_CLUES: usize = 17;

/// The puzzles of a seed, in a fixed order: the same that `sudoku puzzles` writes.
///
/// Unless [`Puzzles::solutions`] says otherwise, each has exactly one solution. The solutions
/// never repeat, and are drawn uniformly but for the tightest filters.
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
    pub(super) seed: u64,
    pub(crate) grids: Grids,
    pub(crate) symmetry: Symmetry,
    pub(super) orbits: Orbits,
    pub(crate) clues: Option<RangeInclusive<usize>>,
    /// Ascending. Empty stands for all.
    pub(crate) difficulties: Vec<Difficulty>,
    pub(crate) se: Option<RangeInclusive<Se>>,
    /// Ascending. Empty stands for all.
    pub(crate) techniques: Vec<Technique>,
    pub(crate) must_search: bool,
    pub(crate) is_balanced: bool,
    pub(super) asks_for_hardest: bool,
    pub(crate) family: Option<u32>,
    pub(crate) solutions: Solutions,
    pub(crate) effort: f64,
    pub(crate) threads: usize,
    pub(super) spent: Arc<WorkSpent>,
}

impl Puzzles {
    /// Minimal puzzles of any grade: no clue can be removed.
    pub fn new(seed: u64) -> Self {
        Self {
            seed,
            grids: Grids::with_first_digit(seed, None).uniform(true),
            symmetry: Symmetry::None,
            orbits: Orbits::new(Symmetry::None),
            clues: None,
            difficulties: vec![],
            se: None,
            techniques: vec![],
            must_search: false,
            is_balanced: false,
            asks_for_hardest: false,
            family: None,
            solutions: Solutions::One,
            effort: 1.0,
            threads: 0,
            spent: Arc::default(),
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
        Ok(Self { grids: self.grids.first_digit(digit)?, ..self })
    }

    /// Keeps only these grades. None at all stands for every grade.
    #[must_use]
    pub fn difficulties(self, difficulties: impl IntoIterator<Item = Difficulty>) -> Self {
        Self { difficulties: sorted(difficulties), spent: Arc::default(), ..self }
    }

    /// Keeps only puzzles with this [SE](Puzzle::rate), and so [searches](Puzzles::search). A range
    /// that starts past 11.0 implies [`Puzzles::hardest`].
    ///
    /// # Errors
    ///
    /// If the range has no value with one decimal from 0 to 25.
    ///
    /// ```
    /// use sudoku_gen::Puzzles;
    ///
    /// let (puzzle, _) = Puzzles::new(1).se(9.0..)?.get(0)?;
    /// assert!(puzzle.rate().unwrap().se().tenths() >= 90);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn se(self, ratings: impl RangeBounds<f64>) -> Result<Self> {
        Ok(Self { se: Some(Se::within(ratings)?), spent: Arc::default(), ..self })
    }

    /// Keeps only puzzles whose [hardest step](crate::Rated::technique) is one of these, and so
    /// [searches](Puzzles::search). None at all stands for every technique.
    #[must_use]
    pub fn techniques(self, techniques: impl IntoIterator<Item = Technique>) -> Self {
        Self { techniques: sorted(techniques), spent: Arc::default(), ..self }
    }

    /// Finds each puzzle by local search, instead of by fresh attempts. That gives other puzzles,
    /// and for a tight filter is far faster. Without it, the search still takes over where
    /// 200,000 attempts fail, and for 18 clues.
    ///
    /// For 18 clues, and from SE 9.5, the search changes the solution. A sequence then
    /// has only 362,880 puzzles, or 40,320 with a first digit.
    #[must_use]
    pub fn search(self, search: bool) -> Self {
        Self { must_search: search, spent: Arc::default(), ..self }
    }

    /// Makes minimal puzzles of SE 10.0 and up, by a search of their own that builds them round one
    /// pattern. [`Puzzles::se`] narrows it.
    ///
    /// It also combines with a first digit, an effort, and 22 to 29 clues. Any other filter is
    /// refused once a puzzle is asked for. The sequence has 1,881,169,920 puzzles, or a ninth of
    /// that with a first digit.
    ///
    /// ```
    /// use sudoku_gen::Puzzles;
    ///
    /// let (puzzle, _) = Puzzles::new(1).hardest(true).get(0)?;
    /// assert!(puzzle.rate().unwrap().se().tenths() >= 100);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    #[must_use]
    pub fn hardest(self, hardest: bool) -> Self {
        Self { asks_for_hardest: hardest, spent: Arc::default(), ..self }
    }

    /// Takes each run of this many of the [hardest](Puzzles::hardest) puzzles from one search,
    /// counted from position 0. That is much faster. They are kin, but no two are equivalent.
    ///
    /// Clones share the latest families. So take positions in order: one far from the last costs
    /// its family's search up to that member.
    ///
    /// # Errors
    ///
    /// Unless it is from 1 to 10,000.
    pub fn family(self, size: u32) -> Result<Self> {
        match (1..=LARGEST_FAMILY).contains(&size) {
            true => Ok(Self { family: Some(size), spent: Arc::default(), ..self }),
            false => Err(Error::Impossible(format!(
                "a family has from 1 to {LARGEST_FAMILY} puzzles, not {size}"
            ))),
        }
    }

    /// Gives equal numbers of each chosen difficulty, or of all five. Counted from position 0,
    /// each run of that many puzzles has each once.
    #[must_use]
    pub fn balance(self, balance: bool) -> Self {
        Self { is_balanced: balance, spent: Arc::default(), ..self }
    }

    /// Makes puzzles with no solution or with several. The grid that comes with one is the grid
    /// that it was made from. They have no grade or SE, so those filters are then refused.
    #[must_use]
    pub fn solutions(self, solutions: Solutions) -> Self {
        Self { solutions, spent: Arc::default(), ..self }
    }

    /// Multiplies the bound on the search for one puzzle, which is under a minute, or a few
    /// minutes from SE 9.4, or most of an hour from 11.2; or on the attempts at one with no or many
    /// solutions. It never changes a puzzle that is found, and so does not bound the fresh attempts
    /// that come before a search.
    ///
    /// # Errors
    ///
    /// Unless it is a finite number above 0.
    pub fn effort(self, effort: f64) -> Result<Self> {
        check_effort(effort).map(|()| Self { effort, spent: Arc::default(), ..self })
    }

    /// Sets how many workers [`Puzzles::write`] uses, as [`Grids::threads`] does.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// How many puzzles the sequence has: 10^18, or fewer where [the search](Puzzles::search)
    /// changes the solution, and for the [hardest](Puzzles::hardest).
    pub fn capacity(&self) -> u128 {
        if self.is_hardest() {
            return self.grids.round_length() * ORDERS_OF_LINES as u128;
        }
        let is_limited = |goal| changes_the_grid(&goal, &self.orbits);
        match self.solutions == Solutions::One && self.goals(0..LENGTH).any(is_limited) {
            true => self.grids.round_length(),
            false => LENGTH,
        }
    }

    /// The puzzle at a position below the [capacity](Puzzles::capacity), and its solution.
    ///
    /// # Errors
    ///
    /// If the position is too large, the filters contradict each other or are known to be out of
    /// reach, or the [bounded](Puzzles::effort) search does not meet them.
    pub fn get(&self, position: u128) -> Result<(Puzzle, Grid)> {
        self.check_end(position.saturating_add(1))?;
        self.make(position as u64, &Cancel::default())
    }

    /// All the puzzles in order, made on the calling thread. To start far in, use
    /// [`Iterator::skip`], which takes constant time.
    pub fn iter(&self) -> impl Iterator<Item = Result<(Puzzle, Grid)>> + Send + use<> {
        PuzzleIter { puzzles: self.clone(), positions: 0..self.capacity() as u64 }
    }

    pub(crate) fn check_end(&self, end: u128) -> Result<()> {
        check_end(end, LENGTH, "puzzles")
    }

    fn checked(self) -> Result<Self> {
        self.clues.iter().try_for_each(|clues| Size::CLASSIC.check_clues(clues))?;
        let cause = match self.clues.clone().map(RangeInclusive::into_inner) {
            Some((..FEWEST_CLUES, _)) => {
                format!("no puzzle with fewer than {FEWEST_CLUES} clues has one solution")
            }
            Some(_) if self.clue_counts().is_empty() => {
                format!(
                    "{} symmetry makes only 4k or 4k + 1 clues, such as 24, 25, 28 or 29",
                    self.symmetry
                )
            }
            _ => return Ok(Self { spent: Arc::default(), ..self }),
        };
        Err(Error::Impossible(cause))
    }

    pub(super) fn clue_counts(&self) -> Vec<usize> {
        self.clues
            .clone()
            .into_iter()
            .flatten()
            .filter(|&count| self.orbits.can_make(count))
            .collect()
    }
}

fn sorted<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    BTreeSet::from_iter(items).into_iter().collect()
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
