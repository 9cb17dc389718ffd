//! The usual columns of a conversion, which follow the input's first record.

use crate::board::is_complete;
use crate::files::encode::{Column, Field, Format, Layout};
use crate::files::read::Record;

/// What a record holds. Each variant holds more than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Contents {
    Grid,
    Puzzle,
    Pair,
}

impl Contents {
    pub fn of(record: Record<&[u8]>) -> Self {
        match (record.has_no_solution_field(), is_complete(record.puzzle)) {
            (true, true) => Self::Grid,
            (true, false) => Self::Puzzle,
            (false, _) => Self::Pair,
        }
    }

    /// `layout`, with the columns for these contents unless it has its own.
    pub fn complete(self, layout: &Layout) -> Layout {
        match (self, layout.format) {
            (Self::Grid, Format::Html) => layout.or_fields(&[Field::Solution]),
            // The column shows the record itself, which needs no solving.
            (Self::Grid, format) if format.is_table() => {
                layout.or_fields(&[Column::named("solution", Field::Puzzle)])
            }
            (_, Format::Text | Format::Line | Format::Pretty) => layout.or_fields(&[Field::Puzzle]),
            (_, Format::Html | Format::Hrm) | (Self::Pair, _) => {
                layout.or_fields(&[Field::Puzzle, Field::Solution])
            }
            _ => layout.or_fields(&[Field::Puzzle]),
        }
    }

    /// A test for a record that holds more than all before it, and would have got more columns.
    pub fn watch_for_fuller(self, layout: Layout) -> impl FnMut(Record<&[u8]>) -> bool {
        let mut most = self;
        move |record| {
            let contents = Self::of(record);
            if contents <= most {
                return false;
            }
            let before = std::mem::replace(&mut most, contents);
            before.complete(&layout) != contents.complete(&layout)
        }
    }
}
