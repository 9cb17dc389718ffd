//! The workers' side of a format: records into chunks.

use fearless_simd::Level;

#[cfg(feature = "parquet")]
use super::parquet;
use super::{Field, Format, Layout, Row, Stencil, html, npy, table, text};
use crate::base::error::{Error, Result};
use crate::board::Cells;

/// Encoded records, on their way from a worker to the writer.
#[derive(Default)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    pub records: u64,
    /// On a page, what follows all the records.
    pub(super) answers: Vec<u8>,
    /// In a format with row groups, the rows that [`Encoder::push`] could not encode yet.
    pub loose_rows: Vec<Row>,
    #[cfg(feature = "parquet")]
    pub(super) row_group: parquet::RowGroup,
}

impl Chunk {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.answers.clear();
        self.loose_rows.clear();
        self.records = 0;
    }
}

/// A checked [`Layout`], with what can be prepared once.
pub struct Encoder {
    layout: Layout,
    /// For a table, what stands before each value of a row.
    prefixes: Vec<Vec<u8>>,
    stencil: Option<Stencil>,
    /// If so, rows are shorter than those of grids, and no size is foretold.
    pub lacks_solutions: bool,
}

impl Encoder {
    pub fn new(layout: Layout) -> Result<Self> {
        if let Some(field) = layout.shown().find(|field| field.is_of_answer()) {
            return Err(Error::Impossible(format!("only scores have the column {field}")));
        }
        Self::for_scores(layout)
    }

    pub fn for_scores(layout: Layout) -> Result<Self> {
        layout.check()?;
        let mut encoder = Self {
            prefixes: table::prefixes(&layout),
            layout,
            stencil: None,
            lacks_solutions: false,
        };
        if encoder.layout.shown().eq([Field::Solution]) && encoder.is_flat() {
            encoder.stencil = Stencil::trace(|cells| encoder.encode_one(cells));
        }
        Ok(encoder)
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The fast way to encode a solved grid, if the layout has one.
    pub fn stencil(&self) -> Option<&Stencil> {
        self.stencil.as_ref()
    }

    /// Whether a chunk becomes a row group. Its size then shows in the file, and should be
    /// large and fixed.
    pub fn has_row_groups(&self) -> bool {
        self.layout.format == Format::Parquet
    }

    /// Whether the file is a header, and then each record's bytes in turn.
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
            Format::Parquet => return chunk.loose_rows.push(*row),
            Format::Html => html::figure(&self.layout, row, chunk),
            _ => self.append(row, &mut chunk.bytes),
        }
        chunk.records += 1;
    }

    /// Adds a line that is not a record to `chunk`.
    pub fn push_line(&self, text: &str, chunk: &mut Chunk) {
        chunk.bytes.extend_from_slice(text.as_bytes());
        chunk.bytes.extend_from_slice(self.layout.line_end());
    }

    /// Overwrites `chunk` with these rows: a whole row group, if the format has those.
    pub fn encode(&self, rows: impl Iterator<Item = Row> + Clone, chunk: &mut Chunk) -> Result<()> {
        chunk.clear();
        #[cfg(feature = "parquet")]
        if self.has_row_groups() {
            return parquet::encode(&self.layout, rows, chunk);
        }
        rows.for_each(|row| self.push(&row, chunk));
        Ok(())
    }

    /// Like [`Self::encode`], for solved grids that are numbered from `first`.
    pub fn encode_grids(&self, first: u64, grids: &[Cells], chunk: &mut Chunk) -> Result<()> {
        match &self.stencil {
            Some(stencil) => stencil.records(Level::new(), grids.len(), chunk).push_grids(grids),
            None => {
                let row = |(at, grid)| Row::of_grid(first.wrapping_add(at as u64), grid);
                self.encode(grids.iter().enumerate().map(row), chunk)?;
            }
        }
        Ok(())
    }

    /// The size of a file of `count` records, and whether that is exact or a lower bound.
    pub fn file_size(&self, count: u128) -> (u128, bool) {
        if !self.is_flat() || self.layout.compression.is_some() || self.lacks_solutions {
            return (0, false);
        }
        let is_exact = self.layout.shown().all(Field::is_board);
        let record = self.encode_one(&[1; 81]).len() as u128;
        (count.saturating_mul(record).saturating_add(self.header(count).len() as u128), is_exact)
    }

    /// The number of lines in a text file of `count` records.
    pub fn lines(&self, count: u128) -> u128 {
        let lines = |text: Vec<u8>| memchr::memchr_iter(b'\n', &text).count() as u128;
        lines(self.header(count)) + count * lines(self.encode_one(&[1; 81]))
    }

    pub(super) fn header(&self, count: u128) -> Vec<u8> {
        match self.layout.format {
            Format::Csv => table::csv_header(&self.layout),
            Format::Npy => npy::header(count, self.layout.shown().count()),
            _ => vec![],
        }
    }

    /// No row is shorter: no value is narrower than those of a grid at index 0.
    fn encode_one(&self, cells: &Cells) -> Vec<u8> {
        let mut bytes = vec![];
        self.append(&Row::of_grid(0, cells), &mut bytes);
        bytes
    }

    fn append(&self, row: &Row, out: &mut Vec<u8>) {
        let layout = &self.layout;
        let boards = layout.shown().filter_map(|field| row.cells(field));
        match layout.format {
            Format::Text => boards.for_each(|cells| text::spaced(layout, cells, out)),
            Format::Pretty => boards.for_each(|cells| text::ruled(layout, cells, out)),
            Format::Line => text::line(layout, boards.last(), row.remark.into(), out),
            Format::Npy => boards.for_each(|cells| out.extend_from_slice(cells)),
            Format::Csv | Format::Jsonl => table::row(layout, &self.prefixes, row, out),
            Format::Parquet | Format::Html => unreachable!("these are not flat"),
        }
    }
}
