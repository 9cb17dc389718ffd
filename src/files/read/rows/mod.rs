//! Rows of named values, which every form with columns gives, and the records in them.
//!
//! A [`RowSource`] only finds where its rows start and end. They are parsed when they are visited,
//! which may be on another thread.

mod boards;
mod keep;
mod pick;
mod records;
mod rules;
mod source;
mod value;

pub use boards::{Speaker, board_in, is_damaged, is_list_of_cells, is_mask, spelling_of};
pub use pick::Picker;
pub use records::RowRecords;
pub use rules::gives_rules;
pub use source::{CutRows, Cutter, Decoder, RowSource, Rows, Visit};
pub use value::{Fields, InputRow, TakeValue, Value, are_cell_columns};
