//! Tools that any program of this kind could use: the pipeline of workers, seeded randomness,
//! tree search, bit tricks, spill files and the error type.
//!
//! This is the lowest floor. It knows no sudoku, and imports nothing from the rest of the crate.

pub mod bits;
pub mod error;
pub mod names;
pub mod option_names;
pub mod paths;
pub mod permutation;
pub mod pipeline;
pub mod random;
pub mod search;
pub mod sort;
pub mod spill;
pub mod vectors;
