//! Boards in text, at any size.
//!
//! ```text
//! line -> classify -+-> a row -> assembler -> blocks -+-> pairs -> records  (loose)
//!                   +-> a whole record ---------------+
//!                   +-> a note -> notes: passed over, or an error
//!
//! prose -> reply::scan -> rows -> blocks -> boards                          (reply)
//! ```

mod assembler;
mod blocks;
mod classify;
mod damage;
mod fields;
mod label;
mod loose;
mod normalise;
mod notes;
mod pairs;
mod parser;
pub mod reply;
mod stencil;
mod words;

pub use assembler::Assembler;
pub use blocks::Block;
pub use classify::{LineKind, classify, is_comment};
pub use damage::{count_cells, why_no_board};
pub use label::Label;
pub use loose::Loose;
pub use normalise::normalise;
pub use words::{DELIMITERS, bare, words};
