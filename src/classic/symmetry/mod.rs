//! Equivalent boards: those that relabelling, transposing and swapping lines turn into each other.

mod arrangement;
mod colours;
mod minlex;
mod random;

pub use arrangement::Arrangement;
pub use colours::{quick_form, to_quick_form};
pub use minlex::Minlex;
pub use random::{drawn_arrangement, random_arrangement};

use crate::board::{Grid, Puzzle};

impl Puzzle {
    /// The minlex form: the least of all equivalent boards as a string, with blanks lowest. Two
    /// boards are equivalent exactly if their forms are equal. The board need not be solvable.
    ///
    /// ```
    /// use sudoku_gen::Puzzles;
    ///
    /// let (puzzle, _) = Puzzles::new(1).get(0)?;
    /// assert!(puzzle.canonical().to_string().starts_with("......"));
    /// assert_eq!(puzzle.equivalent(7, 0, 0).canonical(), puzzle.canonical());
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    #[must_use]
    pub fn canonical(&self) -> Self {
        Self(Minlex::default().form(&self.0))
    }

    /// A random equivalent: copy number `copy` of record number `index`, both from 0, as
    /// [`Conversion::augment`](crate::Conversion::augment) makes it from `seed`. The same
    /// numbers move a solution alike.
    #[must_use]
    pub fn equivalent(&self, seed: u64, index: u64, copy: u64) -> Self {
        Self(random_arrangement(seed, index, copy).apply(&self.0))
    }
}

impl Grid {
    /// See [`Puzzle::canonical`].
    #[must_use]
    pub fn canonical(&self) -> Self {
        Self(Puzzle(self.0).canonical().0)
    }

    /// See [`Puzzle::equivalent`].
    #[must_use]
    pub fn equivalent(&self, seed: u64, index: u64, copy: u64) -> Self {
        Self(Puzzle(self.0).equivalent(seed, index, copy).0)
    }
}
