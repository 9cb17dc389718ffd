//! The one reader: any file of grids, puzzles or answers.
//!
//! ```text
//! bytes -> unwrap -+-> form -+-> loose text ------------------> text::Loose -----> records
//!                  |         |      +-> a row for each reply --+
//!                  |         +-> CSV, JSON, XML -+             +-> answers
//!                  +-> npy, npz, Parquet --------+-> rows -----+-> rows::RowRecords -> records
//! ```
//!
//! A file has one form and one size, which its head shows unless a flag gives them. Each form with
//! columns gives *rows* of named values. A column is chosen by its flag, else by a usual name, else as
//! the only one that could be meant. Where that is in doubt, the reader asks.

mod answers;
mod doubts;
mod error;
mod form;
mod forms;
mod lines;
mod names;
mod open;
mod options;
mod parse;
mod reader;
mod record;
mod rows;
mod source;
mod spelling;
#[cfg(test)]
mod tests;
mod text;
mod unwrap;

pub use answers::{AnswerRow, Answers};
pub use forms::npy::array_rows;
#[cfg(feature = "parquet")]
pub use forms::parquet::count_rows as parquet_rows;
pub use options::{ColumnName, Options, OtherColumns};
pub use reader::Reader;
pub use record::{Record, Records};
pub use source::{Origin, Source, Supplied};
