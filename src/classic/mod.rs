//! The engine for 9 x 9 sudoku. It makes grids and puzzles, solves and ranks them, finds their
//! canonical forms, and measures how hard they are for a person.
//!
//! It works on boards in memory, and knows no file or format. It may import `board` and `base`.

mod band;
pub mod generate;
pub mod grade;
pub mod pattern;
pub mod rank;
pub mod rate;
pub mod solve;
pub mod symmetry;
