//! From records to bytes. Workers use an [`Encoder`]; the writer puts its chunks in a [`Sink`].

mod aligned;
mod columns;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod sink;
mod stencil;
mod table;
mod text;

pub use columns::{Column, Field, Row};
pub use sink::Sink;
pub use stencil::{Spread, Stencil, Stenciller, vector_level};

use std::str::FromStr;

use fearless_simd::Level;

use crate::board::{BLANKS, Cells};
use crate::error::{Error, Result};

/// A file format. `docs/formats.md` gives each one's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Format {
    /// Nine lines of nine spaced cells, then an empty line.
    Text,
    /// 81 cells a line.
    Line,
    /// A ruled block, for a terminal.
    Pretty,
    /// Comma-separated values with a header.
    Csv,
    /// One JSON object a line.
    Jsonl,
    /// A NumPy array of `uint8`.
    Npy,
    /// Parquet, compressed with zstd. Writing it needs the `parquet` feature.
    Parquet,
}

impl FromStr for Format {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::names::find(text)
    }
}

/// Everything that decides how records become bytes.
#[derive(Clone, Debug)]
pub struct Layout {
    pub format: Format,
    pub crlf: bool,
    pub blank: u8,
    /// A table has all of them. An array has the puzzle and the solution among them, and the
    /// plain text formats have the first.
    pub columns: Vec<Column>,
    /// How the records were made, as JSON, for a format that has a place for it.
    pub origin: String,
}

impl Layout {
    pub fn new(format: Format, fields: &[Field]) -> Self {
        let columns = fields.iter().copied().map(Column::from).collect();
        Self { format, crlf: false, blank: b'.', columns, origin: String::new() }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.format, Format::Csv | Format::Jsonl | Format::Parquet)
    }

    pub fn line_end(&self) -> &'static [u8] {
        if self.crlf { b"\r\n" } else { b"\n" }
    }

    /// Whether the output shows this field.
    pub fn shows(&self, field: Field) -> bool {
        self.shown().any(|shown| shown == field)
    }

    fn shown(&self) -> impl Iterator<Item = Field> {
        let fields = self.columns.iter().map(|column| column.field);
        let most = if self.is_table() || self.format == Format::Npy { usize::MAX } else { 1 };
        fields.filter(|field| self.is_table() || field.is_cells()).take(most)
    }

    fn characters(&self, cells: &Cells) -> [u8; 81] {
        cells.map(|cell| if cell == 0 { self.blank } else { b'0' + cell })
    }

    fn check(&self) -> Result<()> {
        let refuse = |cause: String| Err(Error::Impossible(cause));
        if !BLANKS.as_bytes().contains(&self.blank) {
            return refuse(format!("a blank must be one of {BLANKS}"));
        }
        if self.format == Format::Parquet && cfg!(not(feature = "parquet")) {
            return refuse(
                "this build has no Parquet support; enable the `parquet` feature".into(),
            );
        }
        for (at, Column { name, .. }) in self.columns.iter().enumerate() {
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

/// Encoded records, on their way from a worker to the writer.
#[derive(Default)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    pub records: u64,
    #[cfg(feature = "parquet")]
    row_group: parquet::RowGroup,
}

/// A checked [`Layout`], with what can be prepared once.
pub struct Encoder {
    layout: Layout,
    /// For a table, what stands before each value of a row.
    prefixes: Vec<Vec<u8>>,
    stencil: Option<Stencil>,
}

impl Encoder {
    pub fn new(layout: Layout) -> Result<Self> {
        layout.check()?;
        let mut encoder = Self { prefixes: table::prefixes(&layout), layout, stencil: None };
        if encoder.layout.shown().eq([Field::Solution]) && encoder.layout.format != Format::Parquet
        {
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

    /// Overwrites `chunk` with these rows.
    pub fn encode(&self, rows: impl Iterator<Item = Row> + Clone, chunk: &mut Chunk) -> Result<()> {
        chunk.bytes.clear();
        chunk.records = 0;
        #[cfg(feature = "parquet")]
        if self.has_row_groups() {
            return parquet::encode(&self.layout, rows, chunk);
        }
        for row in rows {
            self.append(&row, &mut chunk.bytes);
            chunk.records += 1;
        }
        Ok(())
    }

    /// Overwrites `chunk` with these solved grids.
    pub fn encode_grids(&self, grids: &[Cells], chunk: &mut Chunk) -> Result<()> {
        match &self.stencil {
            Some(stencil) => stencil.records(Level::new(), grids.len(), chunk).push_grids(grids),
            None => self.encode(grids.iter().map(Row::of_grid), chunk)?,
        }
        Ok(())
    }

    /// The size of a file of `count` records, and whether that is exact or a lower bound.
    pub fn file_size(&self, count: u128) -> (u128, bool) {
        if self.has_row_groups() {
            return (0, false);
        }
        let is_exact = self.layout.shown().all(Field::is_cells);
        let record = self.encode_one(&[1; 81]).len() as u128;
        (count.saturating_mul(record).saturating_add(self.header(count).len() as u128), is_exact)
    }

    fn header(&self, count: u128) -> Vec<u8> {
        match self.layout.format {
            Format::Csv => table::csv_header(&self.layout),
            Format::Npy => npy::header(count, self.layout.shown().count()),
            _ => vec![],
        }
    }

    fn encode_one(&self, cells: &Cells) -> Vec<u8> {
        let mut bytes = vec![];
        self.append(&Row::of_grid(cells), &mut bytes);
        bytes
    }

    fn append(&self, row: &Row, out: &mut Vec<u8>) {
        let layout = &self.layout;
        let boards = layout.shown().filter_map(|field| row.cells(field));
        match layout.format {
            Format::Text => boards.for_each(|cells| text::spaced(layout, cells, out)),
            Format::Pretty => boards.for_each(|cells| text::ruled(layout, cells, out)),
            Format::Line => text::line(layout, boards.last(), row.remark, out),
            Format::Npy => boards.for_each(|cells| out.extend_from_slice(cells)),
            Format::Csv | Format::Jsonl => table::row(layout, &self.prefixes, row, out),
            Format::Parquet => unreachable!("Parquet is encoded by column"),
        }
    }
}
