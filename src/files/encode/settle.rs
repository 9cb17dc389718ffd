//! Settling which columns of a layout are the input's, and which are our fields.

use super::columns::{ColumnSource, Kept};
use super::{BoardStyle, Column, Field, Format, Layout, Speciality};
use crate::base::error::{Error, Result};
use crate::base::names;
use crate::base::option_names::option;
use crate::files::kept::{ColumnSurvey, InputColumn, Keeping, Role};

/// What a task does with its records. That decides what a name means if both the input and we have it.
#[derive(Clone, Copy, PartialEq)]
pub enum Treatment {
    /// It works our fields out, as solving and grading do.
    Answer,
    Score,
    /// It groups scores by the column, and takes the input's if there is one.
    Group,
    /// It writes the records as they are, and so keeps the input's columns unless others are chosen.
    Copy,
    /// It changes the puzzles, which would make the input's labels stale.
    Change,
}

impl Layout {
    /// Whether a bare name of this field means the input's column, if there is one.
    fn yields(&self, field: Field, treatment: Treatment) -> bool {
        match (field, field.speciality()) {
            (Field::Puzzle | Field::Solution | Field::Box, _) => false,
            (Field::Prompt | Field::Messages, _) if self.prompt.is_some() => false,
            (Field::Completion | Field::Messages, _) if self.think.is_some() => false,
            _ if treatment == Treatment::Group => true,
            (_, Some(Speciality::Scores)) => treatment != Treatment::Score,
            // These cannot be worked out from the puzzle.
            (Field::Source | Field::Family, _) => true,
            _ => treatment == Treatment::Copy,
        }
    }

    /// The columns that the reader must keep.
    pub(crate) fn keeping(&self, treatment: Treatment) -> Keeping {
        let may_be_kept = |column: &&Column| match column.source {
            ColumnSource::Name(field) => field.is_none_or(|field| self.yields(field, treatment)),
            _ => false,
        };
        let names = self.columns.iter().filter(may_be_kept).map(|column| column.name.clone());
        match Vec::from_iter(names) {
            _ if !self.format.is_table() => Keeping::Nothing,
            _ if self.columns.is_empty() && treatment == Treatment::Copy => Keeping::MoreThanBoards,
            _ if self.columns.iter().any(|column| column.source == ColumnSource::Every) => {
                Keeping::All
            }
            names if names.is_empty() => Keeping::Nothing,
            names => Keeping::Named(names),
        }
    }

    /// A survey that finds what this layout needs to know.
    pub(crate) fn new_survey(&self) -> ColumnSurvey {
        let has_nested_name = self.columns.iter().any(|column| column.name.contains('.'));
        ColumnSurvey::new(self.format == Format::Parquet || has_nested_name)
    }

    /// Whether a chosen name is no field, and no column of the rows so far.
    pub(crate) fn lacks_a_column(&self, survey: &ColumnSurvey) -> bool {
        let is_lacking = |column: &Column| {
            column.source == ColumnSource::Name(None) && survey.named(&column.name).is_none()
        };
        self.columns.iter().any(is_lacking)
    }

    /// This layout for checking before the input is read. Every name that may be the input's is taken for that.
    pub(crate) fn provisional(&self, treatment: Treatment) -> Self {
        let mut layout = self.at_likely_size();
        for column in layout.columns.iter_mut().filter(|_| self.format.is_table()) {
            match column.source {
                ColumnSource::Name(Some(field)) if !self.yields(field, treatment) => {}
                ColumnSource::Name(_) | ColumnSource::Every => {
                    column.source = ColumnSource::Kept(Kept::default())
                }
                _ => {}
            }
        }
        layout
    }

    /// This layout with the columns of the input that it asks for. `boards` are the columns for the input's
    /// boards, which stand in if no column of the input is just such a board.
    pub(crate) fn settled(
        &self,
        survey: &ColumnSurvey,
        treatment: Treatment,
        boards: &[Column],
    ) -> Result<Self> {
        let keeping = self.keeping(treatment);
        let keeps_all = matches!(keeping, Keeping::All | Keeping::MoreThanBoards);
        let mut layout = Self { columns: vec![], keeps_all, ..self.clone() };
        if keeping == Keeping::MoreThanBoards && !survey.is_empty() {
            layout.columns = self.every_column(survey, treatment, boards)?;
            layout.columns.extend(self.implied_columns());
        }
        for column in &self.columns {
            let own = survey.named(&column.name);
            match (&column.source, own) {
                (ColumnSource::Every, _) if keeps_all => {
                    layout.columns.extend(self.every_column(survey, treatment, boards)?);
                }
                (ColumnSource::Name(field), Some(own))
                    if field.is_none_or(|field| self.yields(field, treatment)) =>
                {
                    layout.columns.push(self.column_for(own, treatment)?);
                }
                (ColumnSource::Name(None), None) => return Err(no_such_column(&column.name)),
                _ => layout.columns.push(column.clone()),
            }
        }
        Ok(layout)
    }

    fn every_column(
        &self,
        survey: &ColumnSurvey,
        treatment: Treatment,
        boards: &[Column],
    ) -> Result<Vec<Column>> {
        let all = survey.all().map(|own| self.column_for(own, treatment));
        let mut columns = all.collect::<Result<Vec<_>>>()?;
        for board in boards {
            let mut all = columns.iter().chain(&self.columns);
            if !all.any(|it| it.board() == board.board() || it.name == board.name) {
                columns.push(board.clone());
            }
        }
        // A column that is also chosen by its name stands in that place.
        let is_chosen = |name: &str| {
            self.columns.iter().any(|it| it.source == ColumnSource::Name(None) && it.name == name)
        };
        columns.retain(|column| !is_chosen(&column.name));
        Ok(columns)
    }

    fn column_for(&self, own: InputColumn, treatment: Treatment) -> Result<Column> {
        let InputColumn { mut name, role, shape, is_repeated } = own;
        if is_repeated {
            let flag = option("columns");
            let cause = format!(
                "two of the input's columns are named {name:?}; rename one, or choose others with {flag}"
            );
            return Err(Error::Impossible(cause));
        }
        let board =
            role.map(|role| if role == Role::Puzzle { Field::Puzzle } else { Field::Solution });
        if let Some(board) = board.filter(|_| name.bytes().all(|byte| byte.is_ascii_digit())) {
            // A table without a header has numbers for names.
            name = board.to_string();
        }
        let is_changed = treatment == Treatment::Change;
        let is_respelled = is_changed || self.has_chosen_blank || self.board != BoardStyle::Line;
        let stale = names::find::<Field>(&name)
            .ok()
            .filter(|&field| is_changed && field != Field::Index && !self.yields(field, treatment));
        // CSV cannot hold rules as lists. And a variant may have been given for rows that do not name it.
        let rules = Field::of_rules(&name).filter(|&field| match field {
            Field::Variant => !self.variants.is_empty(),
            _ => self.format == Format::Csv,
        });
        let source = match board.filter(|_| is_respelled).or(stale).or(rules) {
            Some(field) => ColumnSource::Field(field),
            None => ColumnSource::Kept(Kept { board, shape }),
        };
        Ok(Column { name, source })
    }
}

/// The error for a name that is no field of ours and no column of the input.
fn no_such_column(name: &str) -> Error {
    Error::Invalid(format!("the input has no column {name:?}, and {}", why_no_field(name)))
}

pub(super) fn why_no_field(name: &str) -> String {
    names::find::<Field>(name).err().map(|error| error.to_string()).unwrap_or_default()
}
