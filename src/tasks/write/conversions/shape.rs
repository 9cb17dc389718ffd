//! The usual columns of a conversion, which follow the input's first record.

use crate::files::encode::{Column, Field, Format, Layout};
use crate::files::read::Record;

/// Each holds more than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Shape {
    Grid,
    Puzzle,
    Pair,
}

impl Shape {
    pub fn of(record: &Record) -> Self {
        match (record.is_alone(), record.is_grid()) {
            (true, true) => Self::Grid,
            (true, false) => Self::Puzzle,
            (false, _) => Self::Pair,
        }
    }

    /// `layout`, with this shape's columns unless it has its own.
    pub fn complete(self, layout: &Layout) -> Layout {
        match (self, layout.format) {
            (Self::Grid, Format::Html) => layout.or_fields(&[Field::Solution]),
            // A grid is a puzzle with no blank. This way, a later puzzle is not lost to its solution.
            (Self::Grid, format) if format.is_table() && layout.columns.is_empty() => {
                layout.clone().columns([Column::named("solution", Field::Puzzle)])
            }
            (_, Format::Text | Format::Line | Format::Pretty) => layout.or_fields(&[Field::Puzzle]),
            (_, Format::Html) | (Self::Pair, _) => {
                layout.or_fields(&[Field::Puzzle, Field::Solution])
            }
            _ => layout.or_fields(&[Field::Puzzle]),
        }
    }

    /// A test that is true once: for the first record that would have had more columns.
    pub fn watch(self, layout: Layout) -> impl FnMut(&Record) -> bool {
        let mut most = self;
        move |record| {
            let shape = Self::of(record);
            shape > most
                && std::mem::replace(&mut most, shape).complete(&layout) != shape.complete(&layout)
        }
    }
}
