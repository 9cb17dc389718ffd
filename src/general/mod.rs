//! The engine for every size but 9 x 9, and for the variants. It makes grids and puzzles, solves,
//! grades and explains them, and rearranges them. It also writes the traces of every size. The size is
//! a run-time value. Tests run it at 9 x 9, against `classic`.
//!
//! It works on boards in memory, and knows no file or format. It may import `board` and `base`,
//! and from `classic` the names that both engines use, such as a grade.

mod bitboard;
mod cages;
pub mod class;
pub mod generate;
mod geometry;
pub mod ladder;
mod marks;
mod patterns;
pub mod solve;
pub mod steps;
pub mod trace;
pub mod transform;

#[cfg(test)]
mod tests;
