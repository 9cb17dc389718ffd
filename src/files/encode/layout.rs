//! The choices that decide how records become bytes.

use serde::{Deserialize, Serialize};
use strum::{Display, VariantArray};

use super::columns::ColumnSource;
use super::{BoardStyle, Column, Compression, Field, Format, Think};
use crate::base::error::{Error, Result};
use crate::base::names::parse_by_name;
use crate::board::{Board, Size, Symbols, Variant, character_of};

/// A format, with the columns, blank, symbols, line ending and compression to write it with.
///
/// Wherever a layout is wanted, a plain [`Format`] will do.
///
/// ```
/// use sudoku_gen::options::Column;
/// use sudoku_gen::{Field, Format, Layout, Puzzles, Run, Workers, Writer};
///
/// let columns = [Column::named("quiz", Field::Puzzle), Field::Rating.into()];
/// let layout = Layout::new(Format::Csv).columns(columns).blank('0')?;
///
/// let mut csv = Vec::new();
/// let run = Run::puzzles(&Puzzles::new(1), 0..1)?;
/// run.write(Writer::new(&mut csv, layout, &Workers::default()))?;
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) symbols: Option<Symbols>,
    #[serde(default, skip_serializing_if = "BoardStyle::is_line")]
    pub(crate) board: BoardStyle,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_header: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) prompt: Option<String>,
    /// It is filled in with the columns, if one of them has a completion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) think: Option<Think>,
    /// A page is never stored with a manifest.
    #[serde(skip)]
    pub(crate) title: Option<String>,
    /// The size of the boards. A task sets this once it has seen a record.
    #[serde(skip)]
    pub(crate) size: Size,
    /// The variants among the first records of an input.
    #[serde(skip)]
    pub(crate) variants: Vec<Variant>,
    /// True for the layout of a folder that has been started. Such a layout must stay as it is, even if a new
    /// folder would get other columns.
    #[serde(skip)]
    pub(crate) is_stored: bool,
    /// True if the boards of an input must get this blank, and not stay as they are.
    #[serde(skip)]
    pub(crate) has_chosen_blank: bool,
    /// True if no column of the input may be lost.
    #[serde(skip)]
    pub(crate) keeps_all: bool,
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

parse_by_name!(LineEnding);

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
        Self {
            format,
            line_ending: LineEnding::Lf,
            blank: '.',
            columns: vec![],
            compression: None,
            symbols: None,
            board: BoardStyle::Line,
            no_header: false,
            prompt: None,
            think: None,
            title: None,
            size: Size::CLASSIC,
            variants: vec![],
            is_stored: false,
            has_chosen_blank: false,
            keeps_all: false,
        }
    }

    /// Chooses the columns. An empty list stands for the usual columns.
    ///
    /// A [table](Format::is_table) shows every column. An array or a page shows only the puzzle and the
    /// solution, and a plain text format shows whichever of those two comes first. A table of boards with an
    /// unusual box gains [`Field::Box`], unless it has no header.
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
        if layout.format.is_table() || layout.shown().count() == layout.columns.len() {
            return Ok(layout);
        }
        layout.check_settled()?;
        let format = layout.format;
        let both = if layout.has_both_boards() { "and" } else { "or" };
        Err(Error::Impossible(format!(
            "{format} holds only the puzzle {both} the solution; \
            more needs csv, jsonl, json or parquet"
        )))
    }

    /// Sets the character for a blank cell, also in the boards of a table whose columns are kept. An array
    /// always has 0.
    ///
    /// # Errors
    ///
    /// Unless it is one of `. 0 _ x X * -`.
    pub fn blank(self, blank: char) -> Result<Self> {
        let layout = Self { blank, has_chosen_blank: true, ..self };
        layout.check_blank().map(|()| layout)
    }

    /// Sets the characters of the digits, for every format but an array. They also stand in place of
    /// the numbers in [`Format::Text`] and [`Format::Pretty`]. Writing fails unless there is one for
    /// each digit, and the blank is none of them.
    #[must_use]
    pub fn symbols(self, symbols: Option<Symbols>) -> Self {
        Self { symbols, ..self }
    }

    /// Sets how a board is spelled inside a [table](Format::is_table), also in a prompt or a
    /// completion. Writing any other format fails unless it is [`BoardStyle::Line`].
    #[must_use]
    pub fn board(self, board: BoardStyle) -> Self {
        Self { board, ..self }
    }

    /// Leaves out the header of [`Format::Csv`]. Writing any other format then fails.
    #[must_use]
    pub fn no_header(self, no_header: bool) -> Self {
        Self { no_header, ..self }
    }

    /// Sets the text of [`Field::Prompt`], in which `{puzzle}` stands for the puzzle and any rules of a
    /// variant. The usual columns gain that field. Writing fails if the text lacks `{puzzle}`, or no
    /// column shows it.
    ///
    /// ```
    /// use sudoku_gen::options::BoardStyle;
    /// use sudoku_gen::{Field, Format, Layout, Run, Size, SizedPuzzles, Workers, Writer};
    ///
    /// let layout = Layout::new(Format::Jsonl)
    ///     .columns([Field::Prompt, Field::Completion])
    ///     .board(BoardStyle::Rows)
    ///     .prompt(Some("Solve:\n{puzzle}"));
    /// let run = Run::sized_puzzles(&SizedPuzzles::new(1, Size::new(4)?)?, 0..1)?;
    /// let mut out = Vec::new();
    /// run.write(Writer::new(&mut out, layout, &Workers::default()))?;
    /// assert!(out.starts_with(br#"{"prompt":"Solve:\n"#) && out.ends_with(b"</answer>\"}\n"));
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    #[must_use]
    pub fn prompt(self, prompt: Option<&str>) -> Self {
        Self { prompt: prompt.map(String::from), ..self }
    }

    /// Sets what [`Field::Completion`] and [`Field::Messages`] reason with, in place of [`Think::Steps`]. The usual
    /// columns gain the completion. Writing fails if no column shows one.
    #[must_use]
    pub fn think(self, think: Option<Think>) -> Self {
        Self { think, ..self }
    }

    /// Sets the title of [`Format::Html`]. It is plain text. Writing any other format then fails.
    #[must_use]
    pub fn title(self, title: Option<&str>) -> Self {
        Self { title: title.map(String::from), ..self }
    }

    /// Sets how lines end.
    #[must_use]
    pub fn line_ending(self, line_ending: LineEnding) -> Self {
        Self { line_ending, ..self }
    }

    /// Sets how a text format is compressed, if at all. Compressing uses all workers.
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

    pub(crate) fn at_size(&self, size: Size) -> Self {
        Self { size, ..self.clone() }
    }

    /// For checking it before the size of the boards is known.
    pub(crate) fn at_likely_size(&self) -> Self {
        self.at_size(self.symbols.map_or(Size::CLASSIC, |symbols| symbols.size()))
    }

    /// This layout, with these columns unless others were chosen, and with an unusual box and the rules of variants.
    pub(crate) fn or_fields(&self, usual: &[impl Into<Column> + Clone]) -> Self {
        let mut layout = Self { has_chosen_blank: false, ..self.clone() };
        let is_chosen = !self.columns.is_empty();
        if !is_chosen {
            layout.columns.extend(usual.iter().cloned().map(Into::into));
        }
        layout.add_rule_columns(!is_chosen);
        let column = Column::from(Field::Box);
        let is_taken =
            |other: &Column| other.field() == column.field() || other.name == column.name;
        let needs_box = self.format.is_table()
            && !self.size.has_usual_box()
            && (layout.shown().any(Field::has_cells)
                || layout.holds(Field::Puzzle)
                || layout.holds(Field::Solution))
            && !layout.columns.iter().any(is_taken);
        if needs_box && !self.is_stored && !(is_chosen && self.no_header) {
            layout.columns.push(column);
        }
        if !is_chosen {
            layout.columns.extend(self.implied_columns());
        }
        if layout.shows_completion() {
            layout.think.get_or_insert_default();
        }
        for column in &mut layout.columns {
            if let ColumnSource::Name(Some(field)) = column.source {
                column.source = ColumnSource::Field(field);
            }
        }
        layout
    }

    /// The columns that its other choices ask for, where no columns are chosen.
    pub(super) fn implied_columns(&self) -> impl Iterator<Item = Column> + use<> {
        let prompt = self.prompt.as_ref().map(|_| Field::Prompt);
        prompt.into_iter().chain(self.think.map(|_| Field::Completion)).map(Column::from)
    }

    /// This layout with one more field, for working out a value that is not written.
    pub(crate) fn with_field(&self, field: Option<Field>) -> Self {
        let mut layout = self.clone();
        layout.columns.extend(field.map(|field| Column::named("", field)));
        layout
    }

    /// Whether a column holds this board, as our field or as the input spells it.
    pub(crate) fn holds(&self, board: Field) -> bool {
        self.columns.iter().any(|column| column.board() == Some(board))
    }

    /// Whether it may write values of the input, whose lengths are unknown.
    pub(crate) fn has_kept_columns(&self) -> bool {
        self.columns.iter().any(|column| column.field().is_none())
    }

    pub(crate) fn is_compressed(&self) -> bool {
        self.compression.is_some() || self.format == Format::Parquet
    }

    pub(crate) fn shows(&self, field: Field) -> bool {
        self.shown().any(|shown| shown == field)
    }

    pub(crate) fn shows_grade(&self) -> bool {
        let is_book = self.format == Format::Html && self.shows(Field::Puzzle);
        is_book || self.shows(Field::Difficulty) || self.shows(Field::Rating)
    }

    pub(crate) fn shows_se(&self) -> bool {
        self.shown().any(Field::needs_se)
    }

    pub(crate) fn shows_prompt(&self) -> bool {
        self.shows(Field::Prompt) || self.shows(Field::Messages)
    }

    pub(crate) fn shows_completion(&self) -> bool {
        self.shows(Field::Completion) || self.shows(Field::Messages)
    }

    /// What the completions reason with. It is [`Think::None`] if there are none.
    pub(crate) fn thoughts(&self) -> Think {
        if self.shows_completion() { self.think.unwrap_or_default() } else { Think::None }
    }

    /// Whether a column has the steps, in words or as the order of filling.
    pub(crate) fn shows_steps(&self) -> bool {
        self.shows(Field::Order) || self.thoughts() == Think::Steps
    }

    pub(crate) fn needs_trace(&self) -> bool {
        self.shows(Field::Trace) || self.shows(Field::Guesses) || self.thoughts() == Think::Trace
    }

    /// Whether a column needs a row's [`Reasoning`](super::Reasoning), which differs between equivalent puzzles.
    pub(crate) fn needs_reasoning(&self) -> bool {
        self.shows_steps() || self.needs_trace() || self.shows_completion()
    }

    /// Whether a column has steps or a trace as text, which can be long.
    pub(crate) fn has_long_texts(&self) -> bool {
        self.shows(Field::Trace) || self.thoughts() != Think::None
    }

    /// Whether a column holds the solution.
    pub(crate) fn gives_solution(&self) -> bool {
        self.shows(Field::Solution) || self.shows_completion()
    }

    /// Whether a column depends on how many solutions the puzzle has.
    pub(crate) fn needs_uniqueness(&self) -> bool {
        self.shows_grade()
            || self.shows_se()
            || self.needs_reasoning()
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
        let fields = self.columns.iter().filter_map(Column::field);
        fields.filter(move |field| is_table || field.is_board()).take(most)
    }

    fn has_both_boards(&self) -> bool {
        self.format.is_table() || matches!(self.format, Format::Npy | Format::Html | Format::Hrm)
    }

    pub(super) fn line_end(&self) -> &'static [u8] {
        match self.line_ending {
            LineEnding::Lf => b"\n",
            LineEnding::Crlf => b"\r\n",
        }
    }

    #[inline]
    pub(super) fn end_line(&self, out: &mut Vec<u8>) {
        out.extend((self.line_ending == LineEnding::Crlf).then_some(b'\r'));
        out.push(b'\n');
    }

    pub(super) fn character(&self, cell: u8) -> u8 {
        match (cell, &self.symbols) {
            (0, _) => self.blank as u8,
            (digit, Some(symbols)) => symbols.characters()[usize::from(digit) - 1],
            (digit, None) => character_of(digit),
        }
    }

    /// Appends a character for each cell.
    #[inline]
    pub(super) fn push_characters(&self, board: &Board, out: &mut Vec<u8>) {
        let blank = self.blank as u8;
        let usual = move |&cell: &u8| if cell == 0 { blank } else { character_of(cell) };
        // Without symbols this is vector code, and for a known length it has no loop.
        match (&self.symbols, board.classic()) {
            (Some(_), _) => out.extend(board.cells().iter().map(|&cell| self.character(cell))),
            (None, Some(cells)) => {
                let mut characters = [0; 81];
                for (character, &cell) in characters.iter_mut().zip(cells) {
                    *character = if cell == 0 { blank } else { b'0' + cell };
                }
                out.extend_from_slice(&characters);
            }
            (None, None) => out.extend(board.cells().iter().map(usual)),
        }
    }
}
