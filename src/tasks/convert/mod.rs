//! Converting: writing the records of other files again, in any format, after dropping and
//! changing some.
//!
//! ```text
//! inputs -> sift: filters, and keys -> select: dedupe, exclude -> order: sort, splits -> copies
//! ```
//!
//! Groups of records pass from each step to the next. The two steps in the middle are skipped unless they
//! are asked for, since each must see all records before it can give any.

mod clues;
mod contents;
mod conversion;
mod converter;
mod copies;
mod deal;
mod group;
mod jobs;
mod leaks;
mod order;
mod select;
mod sift;
mod splits;
mod spool;
mod write;

pub use conversion::{Conversion, Converted, SortKey};
pub use splits::Splits;
