//! The usual columns of a conversion, which follow the input's first record.

use crate::base::error::Result;
use crate::board::{BoardRef, Size, Variant, is_complete};
use crate::files::encode::{Column, Encoder, Field, Format, Layout, Treatment};
use crate::files::kept::ColumnSurvey;
use crate::files::read::Record;

/// What the first record of the inputs and their columns settle.
pub struct Outset {
    pub encoder: Encoder,
    pub contents: Contents,
    /// True if each record is written as it is, under the name `solution`.
    pub expects_grids: bool,
    /// The most bytes that a row has kept of its input's columns.
    pub widest: usize,
}

/// What the first record of the inputs shows.
#[derive(Clone)]
pub struct First {
    pub size: Size,
    pub contents: Contents,
    pub has_family: bool,
    pub variants: Vec<Variant>,
}

impl First {
    /// `layout`, with all the columns that it gets from the input and from this record.
    pub fn complete(
        &self,
        layout: &Layout,
        survey: &ColumnSurvey,
        treatment: Treatment,
    ) -> Result<Layout> {
        let sized = Layout { variants: self.variants.clone(), ..layout.at_size(self.size) };
        let boards = self.contents.complete(&Format::Csv.into()).columns;
        let mut complete = self.contents.complete(&sized.settled(survey, treatment, &boards)?);
        let family = Column::named(Field::Family.to_string(), Field::Family);
        let is_usual_table = layout.columns.is_empty() && layout.format.is_table();
        if self.has_family
            && is_usual_table
            && complete.columns.iter().all(|it| it.name != family.name)
        {
            // A later conversion into splits needs this column to keep each family together.
            complete.columns.push(family);
        }
        Ok(complete)
    }
}

/// What a record holds. Each variant holds more than the one before.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Contents {
    Grid,
    Puzzle,
    Pair,
}

impl Contents {
    pub fn of(record: Record<BoardRef<'_>>) -> Self {
        match (
            record.has_no_solution_field(),
            is_complete(record.puzzle.cells) && record.puzzle.rules.is_none(),
        ) {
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

    /// Returns a test for whether a record holds more than all earlier records, and so would have got more
    /// columns.
    pub fn watch_for_fuller(self, layout: Layout) -> impl FnMut(Record<BoardRef<'_>>) -> bool {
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
