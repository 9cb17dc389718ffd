//! The options of a sequence. Each sets one field of its recipe.

use std::ops::{RangeBounds, RangeInclusive};

use super::items::Made;
use super::{Puzzles, Sequence, SizedPuzzles};
use crate::base::error::Result;
use crate::board::Variant;
use crate::classic::generate::{Recipe, Solutions, Symmetry};
use crate::classic::grade::Difficulty;
use crate::classic::rate::{Se, Technique};

impl<Item> Sequence<Item> {
    /// Sets the top-left digit of each grid or solution. `None` lets it be any.
    ///
    /// # Errors
    ///
    /// If the size has no such digit.
    pub fn first_digit(self, digit: Option<u8>) -> Result<Self> {
        Self::checked(Recipe { first_digit: Some(digit.into()), ..self.asked })
    }
}

/// For grids.
impl<G: Made> Sequence<G> {
    /// Makes every grid equally likely, and lets the top-left digit be any unless it is
    /// [set](Self::first_digit). At 9 x 9 this is about ten times the work.
    ///
    /// At other sizes it is the default, and each grid comes from a random walk that has no known bias. With
    /// false, each 2,048 neighbours are one grid, relabelled and rearranged, which is some hundred times as
    /// fast. Sizes 4 and 6 are exactly uniform either way.
    #[must_use]
    pub fn uniform(self, uniform: bool) -> Self {
        Self::unchecked(Recipe { uniform: Some(uniform), ..self.asked })
    }
}

/// For puzzles of any size. Sequences with different filters are unrelated, even with the same seed.
impl<P, G> Sequence<(P, G)> {
    /// Spreads the puzzles evenly over these numbers of clues, leaving out any that the symmetry cannot make.
    ///
    /// # Errors
    ///
    /// If no puzzle of this size has so few or so many clues, or the symmetry can make none of the numbers.
    pub fn clues(self, clues: RangeInclusive<usize>) -> Result<Self> {
        Self::checked(Recipe { clues: Some(clues), ..self.asked })
    }

    /// Places the clues symmetrically. A minimal puzzle is then one from which no symmetric set of clues can
    /// be removed.
    ///
    /// # Errors
    ///
    /// If the symmetry can make none of the chosen numbers of clues.
    pub fn symmetry(self, symmetry: Symmetry) -> Result<Self> {
        Self::checked(Recipe { symmetry, ..self.asked })
    }

    /// Keeps only puzzles of these difficulties. An empty list allows all.
    #[must_use]
    pub fn difficulties(self, difficulties: impl IntoIterator<Item = Difficulty>) -> Self {
        Self::unchecked(Recipe { difficulty: difficulties.into_iter().collect(), ..self.asked })
    }

    /// Gives equal numbers of each chosen difficulty, or of all that the size has. With five difficulties,
    /// records 0 to 4 have one of each, as do 5 to 9, and so on.
    #[must_use]
    pub fn balance(self, balance: bool) -> Self {
        Self::unchecked(Recipe { balance, ..self.asked })
    }

    /// Gives puzzle n the same solution under every filter, wherever that grid has such a puzzle. This suits
    /// an experiment that varies only the clues, but leaks between a training set and a test set.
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
    pub fn share_solutions(self, share_solutions: bool) -> Self {
        Self::unchecked(Recipe { share_solutions, ..self.asked })
    }

    /// Multiplies the work after which the search for one puzzle gives up. That usually takes up to a minute,
    /// a few minutes from SE 9.4, and most of an hour from 11.2. The effort never changes a puzzle that is found,
    /// so at 9 x 9 it does not limit the fresh attempts that come before a search.
    ///
    /// # Errors
    ///
    /// Unless it is a finite number above 0.
    pub fn effort(self, effort: f64) -> Result<Self> {
        Self::checked(Recipe { effort, ..self.asked })
    }
}

/// For puzzles that can carry [`Rules`](crate::Rules).
impl SizedPuzzles {
    /// Makes killers, jigsaws or diagonal sudoku. Each needs its rule: as plain sudoku it would not have just its
    /// solution. A killer has no clues unless [they are asked for](Self::clues).
    ///
    /// # Errors
    ///
    /// Unless the size is 6, 8 or 9.
    pub fn variant(self, variant: Option<Variant>) -> Result<Self> {
        Self::checked(Recipe { variant, ..self.asked })
    }
}

/// For puzzles of 9 x 9.
impl Puzzles {
    /// Keeps only puzzles whose [SE](crate::Puzzle::rate) is in this range. They are found by
    /// [local search](Self::search). From 9.3 they are the [hardest](Self::hardest) puzzles instead, if those
    /// pass every filter and are quicker to find; up to 11.0, `search(true)` keeps the local search.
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
        Ok(Self::unchecked(Recipe { se: Some(Se::within(ratings)?), ..self.asked }))
    }

    /// Keeps only puzzles whose hardest step uses one of these techniques. They are found by
    /// [local search](Self::search). An empty list allows all.
    #[must_use]
    pub fn techniques(self, techniques: impl IntoIterator<Item = Technique>) -> Self {
        Self::unchecked(Recipe { technique: techniques.into_iter().collect(), ..self.asked })
    }

    /// Chooses between local search and fresh attempts, which give different puzzles. The default is the
    /// quicker of the two for the filters. Even with false, the search takes over after 200,000 failed
    /// attempts, and is used for an SE, a technique or 18 clues.
    ///
    /// For 18 clues, and from SE 9.5, the search changes the solution. A sequence then has only 362,880
    /// puzzles, or 40,320 with a first digit.
    #[must_use]
    pub fn search(self, search: bool) -> Self {
        Self::unchecked(Recipe { search: Some(search), ..self.asked })
    }

    /// Makes minimal puzzles of SE 10.0 and up, by a search that builds them around one pattern.
    /// [`Self::se`] narrows the range.
    ///
    /// It combines with a first digit, an effort, and 22 to 29 clues. Any other filter is refused when a puzzle
    /// is asked for. The sequence has 1,881,169,920 puzzles, or a ninth of that with a first digit.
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
        Self::unchecked(Recipe { hardest, ..self.asked })
    }

    /// Takes the [hardest](Self::hardest) puzzles in families of this size, each family from one search. That is
    /// much faster. The puzzles of a family are similar, but no two are equivalent.
    ///
    /// Only the latest searches are kept, so take positions in order. A distant position repeats its family's
    /// search up to that member.
    ///
    /// # Errors
    ///
    /// Unless the size is from 1 to 10,000.
    pub fn family(self, size: u32) -> Result<Self> {
        Self::checked(Recipe { family: Some(size), ..self.asked })
    }

    /// Makes puzzles with no solution or with several, for testing solvers. Each comes with the grid that it was
    /// made from. Such puzzles have no grade or SE, so those filters are then refused.
    #[must_use]
    pub fn solutions(self, solutions: Solutions) -> Self {
        Self::unchecked(Recipe { solutions, ..self.asked })
    }
}
