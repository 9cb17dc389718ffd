//! The workers' side of a format: rows into chunks.

use std::borrow::Borrow;

#[cfg(feature = "parquet")]
use super::parquet;
use super::strings::Speller;
use super::{
    BoardStyle, Chunk, Field, Format, Layout, Reasoning, Row, Shown, Speciality, html, npy, table,
    text,
};
use crate::base::error::{Error, Result};
use crate::board::{Board, Cells};

/// Rows of 9 x 9 in a Parquet row group.
const ROW_GROUP: usize = 1 << 13;

/// Solved grids of 9 x 9 in a row group. They are made so fast that one job makes a whole group.
const GRID_ROW_GROUP: usize = 1 << 15;

/// A row group ends early once it has this many bytes of steps, traces, prompts and kept values.
const WORDS_IN_ROW_GROUP: usize = 1 << 20;

/// A checked [`Layout`], with what can be prepared once.
pub struct Encoder {
    layout: Layout,
    /// For a table, what stands before each value of a row.
    prefixes: Vec<Vec<u8>>,
    speller: Speller,
    spaced: text::Spaced,
    ruled: text::Ruled,
    /// True if the solutions are empty, so that the file's size is unknown.
    pub lacks_solutions: bool,
}

impl Encoder {
    pub fn new(layout: Layout) -> Result<Self> {
        Self::allowing(layout, None)
    }

    /// Like [`Self::new`], but allows the columns that only these records have.
    pub fn allowing(layout: Layout, records: Option<Speciality>) -> Result<Self> {
        layout.check_is_file()?;
        Self::of_file_or_folder(layout, records)
    }

    /// Also allows [`Format::Hrm`], whose bytes are the tokens of each puzzle and solution in turn.
    pub fn of_file_or_folder(layout: Layout, records: Option<Speciality>) -> Result<Self> {
        for field in layout.shown() {
            if let Some(owners) = field.speciality().filter(|&owners| Some(owners) != records) {
                return Err(Error::Impossible(format!("only {owners} have the column {field}")));
            }
        }
        layout.check()?;
        #[cfg(feature = "parquet")]
        if layout.format == Format::Parquet {
            parquet::schema(&layout)?;
        }
        Ok(Self {
            prefixes: table::prefixes(&layout),
            speller: Speller::new(&layout),
            spaced: text::Spaced::new(&layout),
            ruled: text::Ruled::new(&layout),
            layout,
            lacks_solutions: false,
        })
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// Whether the bytes of any two solved grids of 9 x 9 differ only where their usual digits stand.
    pub fn varies_only_in_cells(&self) -> bool {
        self.layout.shown().eq([Field::Solution])
            && !self.layout.has_kept_columns()
            && self.is_flat()
            && self.layout.symbols.is_none()
    }

    /// Whether a chunk becomes a row group. Its size then shows in the file, and should be
    /// large and fixed.
    pub fn has_row_groups(&self) -> bool {
        self.layout.format == Format::Parquet
    }

    pub fn row_group(&self) -> usize {
        self.layout.size.scale_count(ROW_GROUP)
    }

    /// How many of `more` a row group can take before it has too many words.
    pub fn rows_that_fit(&self, group: &[Row], more: &[Row]) -> usize {
        let prompt = self.layout.prompt.as_ref().map_or(0, String::len);
        if prompt == 0 && !self.layout.has_long_texts() && !self.layout.has_kept_columns() {
            return more.len();
        }
        let words = |row: &Row| {
            let length =
                |it: &Reasoning| it.thoughts.len() + it.trace.as_ref().map_or(0, String::len);
            prompt
                + row.reasoning.as_deref().map_or(0, length)
                + row.kept.as_ref().map_or(0, |it| it.len())
        };
        let mut held: usize = group.iter().map(words).sum();
        let fits = |row: &&Row| {
            let before = held;
            held += words(row);
            before < WORDS_IN_ROW_GROUP
        };
        more.iter().take_while(fits).count()
    }

    pub fn grid_row_group(&self) -> usize {
        self.layout.size.scale_count(GRID_ROW_GROUP)
    }

    /// Whether the file is each record's bytes in turn, between a header and a footer.
    fn is_flat(&self) -> bool {
        !matches!(self.layout.format, Format::Parquet | Format::Html)
    }

    /// Refuses a file of more records than its format can take.
    pub fn check_count(&self, count: u128) -> Result<()> {
        if self.layout.format == Format::Html { html::check_count(count) } else { Ok(()) }
    }

    /// Adds a row to `chunk`.
    pub fn push(&self, row: &Row, chunk: &mut Chunk) {
        match self.layout.format {
            Format::Parquet => return chunk.loose_rows.push(row.clone()),
            Format::Html => html::figure(&self.layout, row, chunk),
            _ => self.append(row, &mut chunk.bytes),
        }
        chunk.records += 1;
    }

    /// A row's board, prompt or completion, without quoting or escaping.
    pub fn spell(&self, row: &Row, field: Field) -> Option<String> {
        let Shown::Text(text) = row.value(field) else { return None };
        Some(self.speller.to_string(text))
    }

    /// Adds a line that is not a record to `chunk`.
    pub fn push_line(&self, text: &str, chunk: &mut Chunk) {
        chunk.bytes.extend_from_slice(text.as_bytes());
        chunk.bytes.extend_from_slice(self.layout.line_end());
    }

    /// Overwrites `chunk` with these rows: a whole row group, if the format has those.
    pub fn encode(&self, rows: impl Iterator<Item: Borrow<Row>>, chunk: &mut Chunk) -> Result<()> {
        self.encode_fed(|take| rows.for_each(|row| take(row.borrow())), chunk)
    }

    /// [`Self::encode`] for the cells of one grid after another, numbered from `first`.
    pub fn encode_grids(&self, first: u64, cells: &[u8], chunk: &mut Chunk) -> Result<()> {
        let size = self.layout.size;
        // Reuse one row for all grids, since making a new row is slow.
        let mut row = Row::of_grid(first, Board::empty(size));
        let feed = |take: &mut dyn FnMut(&Row)| {
            for grid in cells.chunks(size.cells()) {
                for board in row.solution.iter_mut().chain([&mut row.puzzle]) {
                    board.cells_mut().copy_from_slice(grid);
                }
                take(&row);
                row.index = row.index.wrapping_add(1);
            }
        };
        self.encode_fed(feed, chunk)
    }

    fn encode_fed(&self, feed: impl FnOnce(&mut dyn FnMut(&Row)), chunk: &mut Chunk) -> Result<()> {
        chunk.clear_records();
        #[cfg(feature = "parquet")]
        if self.has_row_groups() {
            return parquet::encode(&self.layout, &self.speller, feed, chunk);
        }
        feed(&mut |row| self.push(row, chunk));
        Ok(())
    }

    /// The size of a file of `count` records, and whether that is exact or a lower bound.
    pub fn file_size(&self, count: u128) -> (u128, bool) {
        if self.layout.is_compressed() { (0, false) } else { self.text_size(count) }
    }

    /// A size that no file of `count` random equivalents of one record is below.
    pub fn least_size_of_copies(&self, count: u128) -> u128 {
        if !self.layout.is_compressed() {
            return self.text_size(count).0;
        }
        // A puzzle of 9 x 9 has about 2^40 equivalents, so no compressor can store a random one in under five
        // bytes.
        let has_board = self.layout.shows(Field::Puzzle) || self.layout.gives_solution();
        if has_board && self.layout.size.side() >= 9 { count.saturating_mul(5) } else { 0 }
    }

    /// The length of `count` records before compression, if that is known.
    #[cfg(feature = "zstd")]
    pub fn text_length(&self, count: u128) -> Option<u64> {
        let (size, is_exact) = self.text_size(count);
        size.try_into().ok().filter(|_| is_exact)
    }

    fn text_size(&self, count: u128) -> (u128, bool) {
        if !self.is_flat() || self.lacks_solutions {
            return (0, false);
        }
        let is_spaced = self.layout.format == Format::Text || self.layout.board == BoardStyle::Text;
        let is_fixed = |field| match field {
            Field::Puzzle => !is_spaced || text::widest_word(&self.layout) == 1,
            _ => matches!(field, Field::Solution | Field::Box),
        };
        let is_exact = self.layout.shown().all(is_fixed)
            && !self.layout.has_kept_columns()
            && !self.layout.keeps_all;
        let record = self.shortest_record().len() as u128;
        let ends = self.header(count).len() + self.footer(count).len();
        (count.saturating_mul(record).saturating_add(ends as u128), is_exact)
    }

    /// The number of lines in a text file of `count` records, as `lines_in` counts them.
    pub fn lines(&self, count: u128, lines_in: impl Fn(&[u8]) -> u128) -> u128 {
        let ends = [self.header(count), self.footer(count)].concat();
        lines_in(&ends) + count * lines_in(&self.shortest_record())
    }

    pub(super) fn header(&self, count: u128) -> Vec<u8> {
        match self.layout.format {
            Format::Csv if !self.layout.no_header => table::csv_header(&self.layout),
            Format::Npy => npy::boards_header(count, self.layout.shown().count(), self.layout.size),
            _ => vec![],
        }
    }

    pub(super) fn footer(&self, count: u128) -> Vec<u8> {
        match self.layout.format {
            Format::Json => table::json_footer(&self.layout, count),
            _ => vec![],
        }
    }

    /// Whether a file whose first record is `first` starts with `head`. The format must be flat.
    pub fn could_start(&self, head: &[u8], first: &Row) -> bool {
        let header = self.header(0);
        let mut record = vec![];
        self.append(first, &mut record);
        if self.layout.format == Format::Json {
            // See `table::item`.
            record[0] = b'[';
        }
        // An array's header holds its count.
        let has_header = head.starts_with(&header) || self.layout.format == Format::Npy;
        has_header && head.get(header.len()..).is_some_and(|rest| rest.starts_with(&record))
    }

    /// The bytes of a solved grid of 9 x 9 at index 0.
    pub fn encode_grid(&self, cells: &Cells) -> Vec<u8> {
        let mut bytes = vec![];
        self.append(&Row::of_grid(0, Board::of_classic(*cells)), &mut bytes);
        bytes
    }

    /// The bytes of the shortest row that this layout can have, given that a solution has each digit equally
    /// often.
    fn shortest_record(&self) -> Vec<u8> {
        let size = self.layout.size;
        let digits = Vec::from_iter((1..=size.side() as u8).cycle().take(size.cells()));
        let row = Row { puzzle: Board::empty(size), ..Row::of_grid(0, Board::of(size, &digits)) };
        let mut bytes = vec![];
        self.append(&row, &mut bytes);
        bytes
    }

    fn append(&self, row: &Row, out: &mut Vec<u8>) {
        let layout = &self.layout;
        let boards = layout.shown().filter_map(|field| row.board(field));
        match layout.format {
            Format::Text => boards.for_each(|board| self.spaced.append(layout, board, out)),
            Format::Pretty => boards.for_each(|board| self.ruled.append(board.cells(), out)),
            Format::Line => text::line(layout, boards.last(), row.remark.into(), out),
            Format::Npy => boards.for_each(|board| out.extend_from_slice(board.cells())),
            Format::Hrm => {
                boards.for_each(|board| out.extend(board.cells().iter().map(|cell| cell + 1)))
            }
            Format::Csv | Format::Jsonl | Format::Json => table::item(layout, out, |out| {
                table::row(layout, &self.prefixes, &self.speller, row, out)
            }),
            Format::Parquet | Format::Html => unreachable!("these are not flat"),
        }
    }
}
