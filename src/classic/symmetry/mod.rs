//! Equivalent boards: those that relabelling, transposing and swapping lines turn into each other.

mod arrangement;
mod colours;
mod minlex;
mod random;

pub use arrangement::Arrangement;
pub use colours::{quick_form, to_quick_form};
pub use minlex::Minlex;
pub use random::{drawn_arrangement, random_arrangement};

use crate::board::Puzzle;

impl Puzzle {
    /// The minlex form: the least of all equivalent boards as a string, with blanks lowest. Two
    /// boards are equivalent exactly if their forms are equal. The board need not be solvable.
    ///
    /// ```
    /// use sudoku_gen::{Board, Puzzle, Puzzles};
    ///
    /// let (puzzle, _) = Puzzles::new(1).get(0)?;
    /// assert!(puzzle.canonical().to_string().starts_with("......"));
    /// let copy = Puzzle::try_from(&Board::from(puzzle).equivalent(7, 0, 0)?)?;
    /// assert_eq!(copy.canonical(), puzzle.canonical());
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    #[must_use]
    pub fn canonical(&self) -> Self {
        Self(Minlex::default().form(&self.0))
    }
}
