//! The input's own columns, on their way from the reader to an encoder.
//!
//! The reader packs the values of each row into bytes, which travel with the record and can wait in a temporary
//! file. A [`ColumnSurvey`] of the rows finds the columns that the output needs.

mod rows;
mod shape;
mod survey;
mod value;

pub use rows::{KeptEntry, KeptRow, KeptRows, Role, TableHeader};
pub use shape::ValueShape;
pub use survey::{ColumnSurvey, InputColumn};
pub use value::{KeptValue, Kind};

/// Which of a table's columns the reader keeps.
#[derive(Clone, Default, PartialEq)]
pub enum Keeping {
    #[default]
    Nothing,
    Named(Vec<String>),
    /// All columns of each row that has more than boards.
    MoreThanBoards,
    All,
}

impl Keeping {
    /// What either of the two keeps.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, only) | (only, Self::Nothing) => only,
            (Self::Named(first), Self::Named(second)) => Self::Named([first, second].concat()),
            _ => Self::All,
        }
    }

    /// Whether it keeps nothing of a row that has only boards.
    #[inline]
    pub fn skips_bare_boards(&self) -> bool {
        matches!(self, Self::Nothing | Self::MoreThanBoards)
    }

    /// A nested value is named by its keys with dots between, and needs its whole column.
    pub fn includes(&self, name: &str) -> bool {
        let column = |name| str::split(name, '.').next().unwrap_or_default();
        match self {
            Self::Nothing => false,
            Self::Named(all) => all.iter().any(|it| column(it).eq_ignore_ascii_case(column(name))),
            Self::MoreThanBoards | Self::All => true,
        }
    }
}
