//! Seeded sequences of grids and puzzles.
//!
//! Record `n` depends on the seed, the options and `n`, and on nothing else.

mod families;
mod first_boxes;
mod flawed;
mod frames;
mod goal;
mod grids;
mod make;
mod puzzles;
mod reach;
mod recipe;
mod removal;
mod search;
mod stencil;
mod uniform;

pub use families::{Demand, Member};
pub use flawed::Solutions;
pub use grids::ClassicGrids;
pub use make::LENGTH as MOST_PUZZLES;
pub use puzzles::ClassicPuzzles;
pub use reach::BLANKS_OF_EASY;
pub use recipe::{FirstDigit, Flag, Recipe};
pub use removal::Symmetry;
pub use stencil::Stencil;

#[cfg(test)]
mod tests;
