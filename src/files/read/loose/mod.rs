//! Loose text, which has no grammar: the only place that guesses.
//!
//! ```text
//! line --> classify: a record ---------------> pairs --> records
//!                    a row ------> blocks -----^
//!                    a note -----> notes: passed over, or an error
//! ```

mod blocks;
mod classify;
pub mod fast;
mod label;
mod notes;
mod pairs;
mod parser;
mod rows;
mod sheet;

pub use classify::{Kind, Remains, classify, is_gap, is_mangled};
pub use label::Label;
pub use parser::Parser;
pub use rows::{Blanks, BlockRow};
