//! Sudoku data in bulk: fast, reproducible and unbiased.
#![allow(dead_code, unused_imports)]
mod band;
mod error;
mod format;
mod generate;
mod grade;
mod grid;
mod names;
mod permutation;
mod pipeline;
mod random;
mod rank;
mod search;
mod solve;
#[cfg(test)]
mod testing;
mod validity;

pub use error::Error;
pub use format::Format;
pub use generate::{Grids, Puzzles, Symmetry};
pub use grade::{Difficulty, Grade};
pub use grid::{Grid, Puzzle};
pub use solve::Solved;
