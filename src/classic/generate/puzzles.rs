//! A seeded sequence of puzzles, each with one solution.

use std::ops::{Range, RangeBounds, RangeInclusive};
use std::sync::Arc;

use super::families::ORDERS_OF_LINES;
use super::make::{LENGTH, WorkSpent};
use super::removal::{Orbits, Symmetry};
use super::search::changes_the_grid;
use super::{Grids, Recipe, Solutions};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::board::{Grid, Puzzle, check_end};
use crate::classic::grade::Difficulty;
use crate::classic::rate::{Se, Technique};

/// The puzzles of a seed, in a fixed order: the same that `sudoku puzzles` writes.
///
/// Unless [`Puzzles::solutions`] says otherwise, each has exactly one solution. The solutions
/// never repeat, and are drawn uniformly but for the tightest filters. Sequences with different filters
/// are unrelated, unless they [share their solutions](Puzzles::share_solutions).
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
    pub(crate) asked: Recipe,
    /// With every default filled in.
    pub(super) recipe: Recipe,
    /// What all draws come from.
    pub(super) key: u64,
    pub(super) grids: Grids,
    pub(super) orbits: Orbits,
    pub(crate) threads: usize,
    pub(super) spent: Arc<WorkSpent>,
}

impl Puzzles {
    /// Minimal puzzles of any grade: no clue can be removed.
    pub fn new(seed: u64) -> Self {
        Self::of(Recipe::puzzles(seed), 0)
    }

    pub(crate) fn of(asked: Recipe, threads: usize) -> Self {
        let recipe = asked.resolved();
        Self {
            key: recipe.key(),
            grids: Grids::of(recipe.solution_grids(), 0),
            orbits: Orbits::new(recipe.symmetry),
            spent: Arc::default(),
            asked,
            recipe,
            threads,
        }
    }

    /// Spreads the puzzles evenly over these numbers of clues, leaving out any that the
    /// symmetry cannot make.
    ///
    /// # Errors
    ///
    /// If the range is not within 17 to 81, or the symmetry can make none of it.
    pub fn clues(self, clues: RangeInclusive<usize>) -> Result<Self> {
        self.try_with(|recipe| recipe.clues = Some(clues))
    }

    /// Places the clues symmetrically. A minimal puzzle is then one from which no symmetric
    /// set of clues can be removed.
    ///
    /// # Errors
    ///
    /// If the symmetry can make none of the chosen numbers of clues.
    pub fn symmetry(self, symmetry: Symmetry) -> Result<Self> {
        self.try_with(|recipe| recipe.symmetry = symmetry)
    }

    /// Sets the top-left digit of the solutions. By default it is any.
    ///
    /// # Errors
    ///
    /// If the digit is not 1 to 9.
    pub fn first_digit(self, digit: Option<u8>) -> Result<Self> {
        self.try_with(|recipe| recipe.first_digit = Some(digit.into()))
    }

    /// Keeps only these grades. None at all stands for every grade.
    #[must_use]
    pub fn difficulties(self, difficulties: impl IntoIterator<Item = Difficulty>) -> Self {
        self.with(|recipe| recipe.difficulty = difficulties.into_iter().collect())
    }

    /// Keeps only puzzles with this [SE](Puzzle::rate), and so [searches](Puzzles::search). From 9.3,
    /// the puzzles are the [hardest](Puzzles::hardest) wherever those pass every filter and are quicker
    /// to find. Up to 11.0, [`Puzzles::search`] keeps the local search.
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
        let ratings = Se::within(ratings)?;
        Ok(self.with(|recipe| recipe.se = Some(ratings)))
    }

    /// Keeps only puzzles whose [hardest step](crate::Rated::technique) is one of these, and so
    /// [searches](Puzzles::search). None at all stands for every technique.
    #[must_use]
    pub fn techniques(self, techniques: impl IntoIterator<Item = Technique>) -> Self {
        self.with(|recipe| recipe.technique = techniques.into_iter().collect())
    }

    /// Chooses between local search and fresh attempts, which give different puzzles. The default is
    /// the quicker of the two for the filters. Even without search, it takes over where 200,000 attempts
    /// fail, and for an SE, a technique or 18 clues.
    ///
    /// For 18 clues, and from SE 9.5, the search changes the solution. A sequence then
    /// has only 362,880 puzzles, or 40,320 with a first digit.
    #[must_use]
    pub fn search(self, search: bool) -> Self {
        self.with(|recipe| recipe.search = Some(search))
    }

    /// Gives puzzle n the same solution under every filter, wherever its grid has such a puzzle. That
    /// suits an experiment that varies only the clues, and leaks between a training and a test set.
    ///
    /// ```
    /// use sudoku_gen::Puzzles;
    ///
    /// let solution = |clues, share| Puzzles::new(1).share_solutions(share).clues(clues)?.get(0).map(|it| it.1);
    /// assert_eq!(solution(30..=30, true)?, solution(40..=40, true)?);
    /// assert_ne!(solution(30..=30, false)?, solution(40..=40, false)?);
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    #[must_use]
    pub fn share_solutions(self, share: bool) -> Self {
        self.with(|recipe| recipe.share_solutions = share)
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
        self.with(|recipe| recipe.hardest = hardest)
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
        self.try_with(|recipe| recipe.family = Some(size))
    }

    /// Gives equal numbers of each chosen difficulty, or of all five. Counted from position 0,
    /// each run of that many puzzles has each once.
    #[must_use]
    pub fn balance(self, balance: bool) -> Self {
        self.with(|recipe| recipe.balance = balance)
    }

    /// Makes puzzles with no solution or with several. The grid that comes with one is the grid
    /// that it was made from. They have no grade or SE, so those filters are then refused.
    #[must_use]
    pub fn solutions(self, solutions: Solutions) -> Self {
        self.with(|recipe| recipe.solutions = solutions)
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
        self.try_with(|recipe| recipe.effort = effort)
    }

    /// Sets how many workers [`Puzzles::write`] uses, as [`Grids::threads`] does.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// How many puzzles the sequence has: 10^18, or fewer where [the search](Puzzles::search)
    /// changes the solution, and for the [hardest](Puzzles::hardest).
    pub fn capacity(&self) -> u128 {
        if self.recipe.hardest {
            return self.grids.round_length() * ORDERS_OF_LINES as u128;
        }
        let is_limited = |goal| changes_the_grid(&goal, &self.orbits);
        match self.recipe.solutions == Solutions::One && self.goals(0..LENGTH).any(is_limited) {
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

    fn with(mut self, change: impl FnOnce(&mut Recipe)) -> Self {
        change(&mut self.asked);
        Self::of(self.asked, self.threads)
    }

    fn try_with(mut self, change: impl FnOnce(&mut Recipe)) -> Result<Self> {
        change(&mut self.asked);
        Ok(Self::of(self.asked.checked()?, self.threads))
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
