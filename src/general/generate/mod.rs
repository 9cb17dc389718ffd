//! Seeded sequences of grids and puzzles.
//!
//! Record `n` depends on the seed, the options and `n`, and on nothing else. The draws are frozen.

mod forms;
mod grids;
mod listed;
mod puzzles;
mod removal;

pub use grids::SizedGrids;
pub use puzzles::SizedPuzzles;

#[cfg(test)]
mod tests;
