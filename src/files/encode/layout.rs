//! The choices that decide how records become bytes.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::{Column, Compression, Field, Format};
use crate::base::error::{Error, Result};
use crate::board::{BLANKS, Cells};

/// A format, with the columns, blank, line ending and compression to write it with.
///
/// Wherever a layout is wanted, a plain [`Format`] will do.
///
/// ```
/// use sudoku_gen::{Column, Field, Format, Layout, Puzzles, Run, Workers, Writer};
///
/// let columns = [Column::named("quiz", Field::Puzzle), Field::Rating.into()];
/// let layout = Layout::new(Format::Csv).columns(columns).blank('0')?;
///
/// let mut csv = Vec::new();
/// let run = Run::puzzles(&Puzzles::new(1), 0..1)?;
/// Writer::new(&mut csv, layout, &Workers::default()).write_run(&run)?;
/// assert!(csv.starts_with(b"quiz,rating\n") && !csv.contains(&b'.'));
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    pub(crate) format: Format,
    pub(crate) line_ending: LineEnding,
    pub(crate) blank: char,
    pub(crate) columns: Vec<Column>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) compression: Option<Compression>,
}

/// How the lines of a text format end.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, Display, VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LineEnding {
    /// A line feed.
    #[default]
    Lf,
    /// A carriage return and a line feed.
    Crlf,
}

impl FromStr for LineEnding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::base::names::find(text)
    }
}

impl From<Format> for Layout {
    fn from(format: Format) -> Self {
        Self::new(format)
    }
}

impl From<&Layout> for Layout {
    fn from(layout: &Layout) -> Self {
        layout.clone()
    }
}

impl Layout {
    /// The usual columns of whatever is written, `.` for a blank, and LF.
    pub fn new(format: Format) -> Self {
        Self { format, line_ending: LineEnding::Lf, blank: '.', columns: vec![], compression: None }
    }

    /// Chooses the columns. None at all stands for the usual ones.
    ///
    /// A [table](Format::is_table) has all of them. An array or a page has the puzzle and the
    /// solution among them, and the plain text formats have the first of those.
    #[must_use]
    pub fn columns(self, columns: impl IntoIterator<Item: Into<Column>>) -> Self {
        Self { columns: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Like [`Layout::columns`], but leaves none out.
    ///
    /// # Errors
    ///
    /// If the format cannot show them all.
    pub fn only_columns(self, columns: impl IntoIterator<Item: Into<Column>>) -> Result<Self> {
        let layout = self.columns(columns);
        if layout.shown().count() == layout.columns.len() {
            return Ok(layout);
        }
        let format = layout.format;
        let both = if layout.has_both_boards() { "and" } else { "or" };
        Err(Error::Impossible(format!(
            "{format} holds only the puzzle {both} the solution; more needs csv, jsonl or parquet"
        )))
    }

    /// Sets the character for a blank cell. An array always has 0.
    ///
    /// # Errors
    ///
    /// Unless it is one of `. 0 _ x X * -`.
    pub fn blank(self, blank: char) -> Result<Self> {
        let layout = Self { blank, ..self };
        layout.check_blank().map(|()| layout)
    }

    /// Sets how lines end.
    #[must_use]
    pub fn line_ending(self, line_ending: LineEnding) -> Self {
        Self { line_ending, ..self }
    }

    /// Sets how a text format is compressed, if at all. The workers do it.
    #[must_use]
    pub fn compression(self, compression: Option<Compression>) -> Self {
        Self { compression, ..self }
    }

    /// The usual extension without its first dot, such as `csv` or `csv.gz`.
    pub fn extension(&self) -> String {
        let packed = self.compression.map(|kind| format!(".{}", kind.extension()));
        self.format.extension().to_owned() + &packed.unwrap_or_default()
    }

    /// The format.
    pub fn format(&self) -> Format {
        self.format
    }

    /// This layout, with these fields unless columns were chosen.
    pub(crate) fn or_fields(&self, usual: &[Field]) -> Self {
        match self.columns.is_empty() {
            true => self.clone().columns(usual.iter().copied()),
            false => self.clone(),
        }
    }

    pub(crate) fn shows(&self, field: Field) -> bool {
        self.shown().any(|shown| shown == field)
    }

    pub(crate) fn shows_grade(&self) -> bool {
        let is_book = self.format == Format::Html && self.shows(Field::Puzzle);
        is_book || self.shows(Field::Difficulty) || self.shows(Field::Rating)
    }

    /// Whether a column needs the puzzle to be solved step by step.
    pub(crate) fn shows_steps(&self) -> bool {
        self.shown().any(|field| matches!(field, Field::Se | Field::Technique | Field::Order))
    }

    /// Whether a column depends on the puzzle having exactly one solution.
    pub(crate) fn needs_uniqueness(&self) -> bool {
        self.shows_grade()
            || self.shows_steps()
            || self.shows(Field::Remark)
            || self.shows(Field::SolutionCount)
    }

    /// Whether a puzzle that has no solution can be written.
    pub(crate) fn can_lack_solution(&self) -> bool {
        self.format.is_table()
            || self.format == Format::Line
            || !self.shows(Field::Solution)
            || (self.format == Format::Html && self.shows(Field::Puzzle))
    }

    pub(crate) fn shown(&self) -> impl Iterator<Item = Field> {
        let is_table = self.format.is_table();
        let most = if self.has_both_boards() { usize::MAX } else { 1 };
        let fields = self.columns.iter().map(|column| column.field);
        fields.filter(move |field| is_table || field.is_board()).take(most)
    }

    fn has_both_boards(&self) -> bool {
        self.format.is_table() || matches!(self.format, Format::Npy | Format::Html)
    }

    pub(super) fn line_end(&self) -> &'static [u8] {
        match self.line_ending {
            LineEnding::Lf => b"\n",
            LineEnding::Crlf => b"\r\n",
        }
    }

    pub(super) fn characters(&self, cells: &Cells) -> [u8; 81] {
        cells.map(|cell| if cell == 0 { self.blank as u8 } else { b'0' + cell })
    }

    fn check_blank(&self) -> Result<()> {
        match BLANKS.contains(self.blank) {
            true => Ok(()),
            false => Err(Error::Impossible("a blank must be one of . 0 _ x X * -".into())),
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let refuse = |cause: String| Err(Error::Impossible(cause));
        self.check_blank()?;
        if self.format == Format::Parquet && cfg!(not(feature = "parquet")) {
            return refuse(
                "this build has no Parquet support; enable the `parquet` feature".into(),
            );
        }
        match (self.compression, self.format) {
            (Some(_), Format::Parquet) => {
                return refuse("parquet is compressed already, and must stay as it is".into());
            }
            (Some(_), Format::Npy) => {
                return refuse("npy cannot be compressed, or numpy would not load it".into());
            }
            (Some(Compression::Zstd), _) if cfg!(not(feature = "zstd")) => {
                return refuse("this build has no zstd support; enable the `zstd` feature".into());
            }
            _ => {}
        }
        if self.shown().next().is_none() {
            return refuse(format!("{} needs the column puzzle or solution", self.format));
        }
        for (at, Column { name, .. }) in self.columns.iter().enumerate() {
            if name.is_empty() {
                return refuse(format!("column {} has no name", at + 1));
            }
            if self.columns[..at].iter().any(|earlier| earlier.name == *name) {
                return refuse(format!("two columns are named {name:?}"));
            }
            if self.format == Format::Csv && name.starts_with(['=', '+', '-', '@', '\t', '\r']) {
                return refuse(format!(
                    "a spreadsheet would run the column name {name:?} as a formula"
                ));
            }
        }
        Ok(())
    }
}
