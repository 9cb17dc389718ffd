//! Text at a known size other than 9 x 9, or with other symbols. It is read strictly: a line that
//! could be what is left of a board is an error.
//!
//! ```text
//! line --> classify: boards ------------------> records
//!                    a row ------> blocks ------^
//!                    a title ----> passed over, but only between boards
//! ```

mod blocks;
mod classify;
mod scan;

pub use blocks::StrictParser;
pub use classify::{StrictLine, classify};
pub use scan::boards;
