//! The one reader: any file of grids, puzzles or answers.
//!
//! ```text
//! bytes -> unwrap -+-> csv, json, parquet, archive -> rows -+-> row:     puzzle and solution
//!                  |                                        +-> survey:  a model's answer
//!                  +-> npy, opensudoku, loose text ------------> records
//! ```
//!
//! A format with columns gives *rows* of named values, and `find` says which board a string holds.
//! Only loose text is guessed at. Among puzzles, a line is a record, an error, or passed over for a
//! reason that `docs/input.md` states. Among answers, a bad one is merely unreadable.
//!
//! At another size than 9 x 9, or with other symbols, the formats with columns are read by the same
//! code. Only strings and loose text go elsewhere, to `strict`.

mod answer_text;
mod answers;
mod archive;
mod cells;
mod csv;
mod error;
mod find;
mod header;
mod json;
mod lines;
mod loose;
mod members;
mod normalise;
mod npy;
mod open;
mod opensudoku;
mod options;
mod other_size;
#[cfg(feature = "parquet")]
mod parquet;
mod parse;
mod pile;
mod quoted;
mod reader;
mod record;
mod reply;
mod row;
mod source;
mod spelling;
mod strict;
mod strict_text;
mod survey;
#[cfg(test)]
mod tests;
mod text;
mod unused;
mod unwrap;
mod value;
mod words;

pub use answers::Answers;
pub use error::ParseError;
pub use npy::array_rows;
pub use options::{BOX_COLUMN, ColumnName, Options};
#[cfg(feature = "parquet")]
pub use parquet::count_rows as parquet_rows;
pub use reader::Reader;
pub use record::{Record, Records};
pub use source::{Origin, Source};
