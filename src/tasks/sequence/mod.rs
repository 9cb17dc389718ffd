//! A seeded sequence of grids or puzzles, at any size.

mod fill;
mod items;
mod maker;
mod options;

pub use items::Made;
pub use maker::Maker;

use std::fmt;
use std::marker::PhantomData;

use crate::base::error::Result;
use crate::board::{Board, Grid, Puzzle, Size};
use crate::classic::generate::Recipe;

/// The distinct solved 9 x 9 grids of a seed: the same that `sudoku -c` writes.
///
/// ```
/// use sudoku_gen::Grids;
///
/// let grids = Grids::new(42).uniform(true);
/// assert_eq!(grids.iter().nth(2), grids.get(2));
/// assert_eq!(grids.capacity(), 6_670_903_752_021_072_936_960);
/// ```
pub type Grids = Sequence<Grid>;

/// The 9 x 9 puzzles of a seed, each with its solution: the same that `sudoku puzzles` writes.
///
/// The solutions never repeat, and are drawn uniformly except under the tightest filters.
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
pub type Puzzles = Sequence<(Puzzle, Grid)>;

/// [`Grids`] at any size, as [`Board`]s.
///
/// ```
/// use sudoku_gen::{Size, SizedGrids};
///
/// let grids = SizedGrids::new(1, Size::new(16)?)?.first_digit(Some(16))?;
/// assert!(grids.get(1_000_000).unwrap().to_string().starts_with('G'));
/// assert_eq!(SizedGrids::new(1, Size::new(4)?)?.capacity(), 288);
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub type SizedGrids = Sequence<Board>;

/// [`Puzzles`] at any size, as [`Board`]s. No puzzle repeats. Nor does a solution, except at 4 x 4, and by
/// chance among jigsaws and diagonal sudoku.
///
/// ```
/// use sudoku_gen::{Size, SizedPuzzles, Solved};
///
/// for side in [4, 9, 16] {
///     let (puzzle, solution) = SizedPuzzles::new(7, Size::new(side)?)?.get(0)?;
///     assert_eq!(puzzle.solve(), Solved::Unique(solution));
/// }
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub type SizedPuzzles = Sequence<(Board, Board)>;

/// The records of a seed and its options, in a fixed order. Any record can be made without the earlier ones.
///
/// [`Grids`], [`Puzzles`], [`SizedGrids`] and [`SizedPuzzles`] are this one type, and differ only in the type
/// that a record is returned as. Start from one of them, or from a [`Recipe`].
#[derive(Clone)]
pub struct Sequence<Item = (Board, Board)> {
    /// The recipe before its defaults were filled in. Splits and started folders may settle those otherwise.
    pub(super) asked: Recipe,
    recipe: Recipe,
    pub(super) maker: Maker,
    item: PhantomData<Item>,
}

impl Grids {
    /// The grids of `seed` by the fast method, with 4 in the top-left cell.
    ///
    /// They are varied but not uniform: groups of 240 share their top three rows up to relabelling, and a
    /// grid has 11.2 swappable rectangles on average, where all grids have 11.58.
    pub fn new(seed: u64) -> Self {
        Self::unchecked(Recipe::grids(seed))
    }
}

impl Puzzles {
    /// Minimal puzzles of any grade: each has one solution, and no clue can be removed.
    pub fn new(seed: u64) -> Self {
        Self::unchecked(Recipe::puzzles(seed))
    }
}

impl SizedGrids {
    /// The grids that `sudoku -c --size` writes. At any size but 9 x 9 they are [uniform](Self::uniform).
    pub fn new(seed: u64, size: Size) -> Result<Self> {
        Self::checked(Recipe { size, ..Recipe::grids(seed) })
    }
}

impl SizedPuzzles {
    /// Puzzles of any grade. Up to 12 x 12 they are minimal. On a larger board, a clue is removed only if the
    /// techniques up to the hardest chosen difficulty still solve the puzzle, so none is extreme.
    pub fn new(seed: u64, size: Size) -> Result<Self> {
        Self::checked(Recipe { size, ..Recipe::puzzles(seed) })
    }

    /// The records of a recipe. A grid is returned twice, as the puzzle and as its solution.
    ///
    /// # Errors
    ///
    /// If an option is wrong by itself, or for the size. Filters that cannot be met together are refused
    /// later, when a record is asked for.
    ///
    /// ```
    /// use sudoku_gen::{Recipe, Sequence, Size};
    ///
    /// let mut recipe = Recipe::puzzles(1);
    /// recipe.size = Size::new(6)?;
    /// recipe.clues = Some(14..=14);
    /// let (puzzle, _solution) = Sequence::of(&recipe)?.get(0)?;
    /// assert_eq!(puzzle.clues(), 14);
    ///
    /// recipe.hardest = true;
    /// assert!(Sequence::of(&recipe).is_err());
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn of(recipe: &Recipe) -> Result<Self> {
        Self::checked(recipe.clone())
    }
}

impl<Item> Sequence<Item> {
    /// The recipe, with every default filled in.
    pub fn recipe(&self) -> &Recipe {
        &self.recipe
    }

    /// How many records there are. Some filters lower this.
    pub fn capacity(&self) -> u128 {
        self.maker.capacity()
    }

    /// The same records as boards.
    pub(super) fn to_boards(&self) -> Result<Sequence> {
        let (asked, recipe) = (self.asked.clone().checked()?, self.recipe.clone());
        Ok(Sequence { asked, recipe, maker: self.maker.clone(), item: PhantomData })
    }

    fn checked(asked: Recipe) -> Result<Self> {
        asked.checked().map(Self::unchecked)
    }

    fn unchecked(asked: Recipe) -> Self {
        Self { recipe: asked.resolved(), maker: Maker::new(&asked), asked, item: PhantomData }
    }
}

impl<Item> fmt::Debug for Sequence<Item> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sequence").field(&self.recipe).finish()
    }
}
