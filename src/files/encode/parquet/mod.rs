//! Parquet. Workers encode and compress whole row groups; the writer only splices them in.

mod leaves;
mod schema;

pub use leaves::count_leaves;
pub use schema::schema;

use std::cell::LazyCell;
use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, Type as Physical, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriteSpec, PageWriter};
use parquet::column::writer::{ColumnCloseResult, get_column_writer};
use parquet::errors::ParquetError;
use parquet::file::metadata::{KeyValue, ParquetMetaDataReader};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{SchemaDescriptor, TypePtr};

use super::row::Shown;
use super::strings::Speller;
use super::zstd_frame::PagePacker;
use super::{Chunk, Column, Format, Layout, Row};
use crate::base::error::{Error, Result};
use crate::files::kept::{KeptRow, KeptValue, Kind};
use leaves::{LeafLevels, LeafValues, take_apart};

/// How many rows are held as plain values at a time.
const BATCH: usize = 1024;

/// A page ends once it has this many bytes. It then stays in a core's cache until it is packed.
const PAGE_BYTES: usize = 256 << 10;

/// Boards have no distant repeats for zstd to find, so their pages lose little by being smaller and quicker to copy.
const PAGE_BYTES_OF_BOARDS: usize = 128 << 10;

/// The keys of the metadata that say how to read the boards. 9 x 9 with its usual digits has neither.
pub const BOX_KEY: &str = "sudoku.box";
pub const SYMBOLS_KEY: &str = "sudoku.symbols";

const CREATOR: &str = "sudoku-gen";

/// The compressed columns of one chunk.
#[derive(Default)]
pub struct RowGroup(Vec<(Bytes, ColumnCloseResult)>);

pub fn failed(error: ParquetError) -> io::Error {
    io::Error::other(error)
}

fn properties(layout: &Layout, origin: Option<String>, page_bytes: usize) -> Arc<WriterProperties> {
    let is_usual = layout.size.is_classic() && layout.symbols.is_none();
    let values = [
        ("sudoku", origin),
        (BOX_KEY, (!is_usual).then(|| layout.size.box_text())),
        (SYMBOLS_KEY, layout.symbols.map(String::from)),
    ];
    let pairs =
        values.into_iter().filter_map(|(key, value)| Some(KeyValue::new(key.into(), value?)));
    let metadata = Some(Vec::from_iter(pairs)).filter(|pairs| !pairs.is_empty());
    let builder = WriterProperties::builder()
        .set_created_by(CREATOR.into())
        .set_key_value_metadata(metadata)
        .set_data_page_size_limit(page_bytes)
        // Cells never repeat and have no useful range, so these would only cost time and space.
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .set_offset_index_disabled(true);
    Arc::new(builder.build())
}

/// Whether we wrote this file, with the columns of `layout`. It is `None` if it is not Parquet.
pub fn has_our_columns(file: &File, layout: &Layout) -> Option<bool> {
    let metadata = ParquetMetaDataReader::new().parse_and_finish(file).ok()?;
    let metadata = metadata.file_metadata();
    let names = metadata.schema().get_fields().iter().map(|column| column.name());
    let wanted = layout.columns.iter().map(|column| &*column.name);
    Some(metadata.created_by() == Some(CREATOR) && names.eq(wanted))
}

/// Overwrites `chunk` with a row group of the rows that `feed` hands over.
pub fn encode(
    layout: &Layout,
    speller: &Speller,
    feed: impl FnOnce(&mut dyn FnMut(&Row)),
    chunk: &mut Chunk,
) -> Result<()> {
    let schema = SchemaDescriptor::new(schema(layout)?);
    let mut outputs = Vec::from_iter(schema.columns().iter().map(|_| TrackedWrite::new(vec![])));
    let mut writers = vec![];
    for (at, output) in outputs.iter_mut().enumerate() {
        let holds_boards = layout.columns[schema.get_column_root_idx(at)].board().is_some();
        let pages = ZstdPages {
            out: SerializedPageWriter::new(output),
            packer: PagePacker::new(holds_boards),
        };
        let page_bytes = if holds_boards { PAGE_BYTES_OF_BOARDS } else { PAGE_BYTES };
        let properties = properties(layout, None, page_bytes);
        writers.push(get_column_writer(schema.column(at), properties, Box::new(pages)));
    }

    let mut leaves = Vec::from_iter(writers.iter().map(|_| LeafValues::default()));
    let mut drain = |leaves: &mut [LeafValues], least: usize| {
        let mut full =
            leaves.iter_mut().zip(&mut writers).filter(|it| it.0.definitions.len() >= least);
        full.try_for_each(|(leaf, writer)| leaf.drain_into(writer)).map_err(failed)
    };
    let (types, mut outcome) = (schema.root_schema().get_fields(), Ok(()));
    feed(&mut |row| {
        if outcome.is_ok() {
            outcome = add_row(row, layout.columns.iter().zip(types), speller, &mut leaves)
                .and_then(|()| Ok(drain(&mut leaves, BATCH)?));
        }
    });
    outcome?;
    drain(&mut leaves, 1)?;

    let summaries = Vec::from_iter(writers.into_iter().map(|writer| {
        let mut summary = writer.close()?;
        let metadata = summary.metadata.into_builder();
        summary.metadata =
            metadata.set_compression(Compression::ZSTD(ZstdLevel::default())).build()?;
        Ok(summary)
    }));
    chunk.row_group.0.clear();
    for (output, summary) in outputs.into_iter().zip(summaries) {
        let summary = summary.map_err(failed)?;
        chunk.records = summary.rows_written;
        chunk.row_group.0.push((output.into_inner().map_err(failed)?.into(), summary));
    }
    Ok(())
}

#[inline]
fn add_row<'c>(
    row: &Row,
    columns: impl Iterator<Item = (&'c Column, &'c TypePtr)>,
    speller: &Speller,
    mut leaves: &mut [LeafValues],
) -> Result<()> {
    let kept = LazyCell::new(|| KeptRow::new(row.kept.as_deref().unwrap_or_default()));
    for (column, node) in columns {
        let own = leaves.split_off_mut(..count_leaves(node)).unwrap_or_default();
        match column.field() {
            Some(field) if node.is_primitive() => own[0].push(speller, row.value(field)),
            _ => add_nested_or_kept(row, &kept, column, node, speller, own)?,
        }
    }
    Ok(())
}

#[inline(never)]
fn add_nested_or_kept(
    row: &Row,
    kept: &KeptRow<'_>,
    column: &Column,
    node: &TypePtr,
    speller: &Speller,
    leaves: &mut [LeafValues],
) -> Result<()> {
    let value = match column.field().map(|field| row.value(field)) {
        Some(Shown::Chat(texts)) => KeptValue::new(Kind::Nested, speller.chat(texts).into_bytes()),
        Some(_) => KeptValue::NULL,
        None => kept_value(row, kept, column, node, speller),
    };
    take_apart(node, &value, LeafLevels::default(), leaves).ok_or_else(|| {
        Error::Impossible(format!(
            "at index {}, the column {:?} has a value that its Parquet type cannot hold exactly; write jsonl",
            row.index, column.name
        ))
    })
}

/// The value for a column of the input. A board that does not suit the column's type gets our own spelling.
fn kept_value<'k>(
    row: &Row,
    kept: &'k KeptRow<'_>,
    column: &Column,
    node: &TypePtr,
    speller: &Speller,
) -> KeptValue<'k> {
    let is_text = node.is_primitive() && node.get_physical_type() == Physical::BYTE_ARRAY;
    let suits = |value: &KeptValue<'_>| {
        column.board().is_none() || !is_text || !matches!(value.kind, Kind::Nested | Kind::Number)
    };
    let respelled = || match column.board().map(|it| row.value(it)) {
        Some(Shown::Text(board)) => {
            KeptValue::new(Kind::Text, speller.to_string(board).into_bytes())
        }
        _ => KeptValue::NULL,
    };
    Row::kept_value(column, kept, Format::Parquet).filter(suits).unwrap_or_else(respelled)
}

/// Compresses the pages itself, because the `parquet` crate has no way to leave out the search.
struct ZstdPages<W> {
    out: W,
    packer: PagePacker,
}

impl<W: PageWriter> PageWriter for ZstdPages<W> {
    fn write_page(&mut self, plain: CompressedPage) -> Result<PageWriteSpec, ParquetError> {
        let mut page = plain.compressed_page().clone();
        let Page::DataPage { buf, .. } = &mut page else {
            unreachable!("the properties allow only these pages");
        };
        *buf = self.packer.pack(buf)?.into();
        self.out.write_page(CompressedPage::new(page, plain.uncompressed_size()))
    }

    fn close(&mut self) -> Result<(), ParquetError> {
        self.out.close()
    }
}

/// Lays out the file in a buffer that is emptied after every step, so that the output itself
/// need not be `Send` and its errors keep their kind.
pub struct FileWriter(SerializedFileWriter<Vec<u8>>);

impl FileWriter {
    pub fn new(layout: &Layout, origin: Option<String>) -> io::Result<Self> {
        let schema = schema(layout).map_err(io::Error::other)?;
        SerializedFileWriter::new(vec![], schema, properties(layout, origin, PAGE_BYTES))
            .map(Self)
            .map_err(failed)
    }

    pub fn write(&mut self, chunk: &mut Chunk, out: &mut impl Write) -> io::Result<()> {
        if chunk.records == 0 {
            return Ok(());
        }
        let mut group = self.0.next_row_group().map_err(failed)?;
        for (bytes, summary) in chunk.row_group.0.drain(..) {
            group.append_column(&bytes, summary).map_err(failed)?;
        }
        group.close().map_err(failed)?;
        self.drain(out)
    }

    pub fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.0.finish().map_err(failed)?;
        self.drain(out)
    }

    fn drain(&mut self, out: &mut impl Write) -> io::Result<()> {
        self.0.flush()?;
        out.write_all(self.0.inner())?;
        self.0.inner_mut().clear();
        Ok(())
    }
}
