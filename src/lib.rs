//! Sudoku data in bulk: fast, reproducible and unbiased.
//!
//! [`Grids`] and [`Puzzles`] are seeded sequences. Each has an iterator, access by position,
//! and a parallel writer. A seed with its options gives the same records in every release, on
//! every processor and at any number of threads.
//!
//! ```
//! use sudoku_gen::{Format, Grids};
//!
//! let grids = Grids::new(1);
//! let first = grids.get(0).unwrap();
//! assert_eq!(first.to_string()[..18], *"476291358128653479");
//!
//! let mut file = Vec::new();
//! grids.write(0..1_000, Format::Text, &mut file)?;
//! assert_eq!(file.len(), 163_000);
//! assert!(file.starts_with(b"4 7 6 2 9 1 3 5 8\n"));
//! # Ok::<(), sudoku_gen::Error>(())
//! ```
//!
//! A [`Grid`] has a [rank](Grid::rank) among all grids. A [`Puzzle`] can be
//! [solved](Puzzle::solve) and [graded](Puzzle::grade). The library never prints, exits or
//! touches signals.

// Missing docs are allowed only where `internal` exposes the items.
mod band;
mod bits;
mod board;
mod error;
#[allow(missing_docs)]
mod format;
mod generate;
mod grade;
mod names;
mod permutation;
#[allow(missing_docs)]
mod pipeline;
mod random;
#[allow(missing_docs)]
mod rank;
#[allow(missing_docs)]
mod read;
mod search;
#[allow(missing_docs)]
mod solve;
#[cfg(test)]
mod testing;
#[allow(missing_docs)]
mod verify;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

pub use board::{Grid, Puzzle};
pub use error::Error;
pub use format::Format;
pub use generate::{Grids, Puzzles, Symmetry};
pub use grade::{Difficulty, Grade};
pub use solve::Solved;

/// What the `sudoku` command needs beyond the public API. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::board::{BLANKS, Cells};
    pub use crate::format::{Chunk, Column, Encoder, Field, Layout, Row, Sink, vector_level};
    pub use crate::generate::{Options, Sequence, origin, write_file};
    pub use crate::pipeline::{Cancel, Workers, catching_panics};
    pub use crate::rank::{SplitRank, rank_all, unrank_all};
    pub use crate::read::{Damage, Input, Lines, Reader, Record};
    pub use crate::solve::{Enumeration, Search, count_solutions};
    pub use crate::verify::{Checks, Fault, LEAST_MEMORY, Verifier};
}
