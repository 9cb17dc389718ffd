//! Seeded sequences of grids and puzzles.
//!
//! Record `n` depends on the seed, the options and `n`, and on nothing else. The draws are frozen.

mod clues_left;
mod forms;
mod grids;
mod killer;
mod listed;
mod patterned;
mod puzzles;
mod removal;
mod shapes;
mod swaps;
mod walk;

pub use grids::GeneralGrids;
pub use puzzles::GeneralPuzzles;

#[cfg(test)]
mod tests;
