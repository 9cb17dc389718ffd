//! Equivalent boards: those that relabelling, transposing and swapping lines turn into each other.

mod colours;
mod minlex;
mod random;
mod sides;

pub use colours::{quick_form, to_quick_form};
pub use minlex::Minlex;
pub use random::Equivalents;
pub use sides::Sides;

use std::array::from_fn;

use crate::board::{Cells, Grid, Puzzle};

/// Where the rows, columns and digits of an equivalent board come from. All count from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Arrangement {
    /// If so, its rows come from columns and its columns from rows.
    pub is_transposed: bool,
    pub rows: [u8; 9],
    pub columns: [u8; 9],
    pub digits: [u8; 9],
}

impl Arrangement {
    /// The cell that a cell comes from.
    pub fn source(&self, cell: usize) -> usize {
        let (row, column) = (self.rows[cell / 9], self.columns[cell % 9]);
        usize::from(if self.is_transposed { 9 * column + row } else { 9 * row + column })
    }

    /// The plain twin of [`Sides::arranged`].
    pub fn apply(&self, cells: &Cells) -> Cells {
        let mut names = [0; 10];
        (1..).zip(self.digits).for_each(|(name, digit)| names[usize::from(digit) + 1] = name);
        from_fn(|cell| names[usize::from(cells[self.source(cell)])])
    }
}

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
        Self(Sides::new(&self.0).arranged(&Equivalents::new(seed, index).get(copy)))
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
