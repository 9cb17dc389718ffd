//! Parquet. Workers encode and compress whole row groups; the writer only splices them in.

use std::borrow::Borrow;
use std::fs::File;
use std::io::{self, Write};
use std::sync::Arc;

use bytes::Bytes;
use parquet::basic::{Compression, LogicalType, Repetition, Type as Physical, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriteSpec, PageWriter};
use parquet::column::writer::{ColumnCloseResult, ColumnWriter, get_column_writer};
use parquet::data_type::ByteArray;
use parquet::errors::ParquetError;
use parquet::file::metadata::{KeyValue, ParquetMetaDataReader};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use parquet::file::writer::{SerializedFileWriter, SerializedPageWriter, TrackedWrite};
use parquet::schema::types::{SchemaDescriptor, Type};

use super::columns::ValueType;
use super::row::{Shown, order_text};
use super::strings::Speller;
use super::{Chunk, Column, Field, Layout, Row, zstd_frame};
use crate::base::error::Result;

/// How many rows are held as plain values at a time.
const BATCH: usize = 1024;

/// The keys of the metadata that say how to read the boards. 9 x 9 with its usual digits has neither.
pub const BOX_KEY: &str = "sudoku.box";
pub const SYMBOLS_KEY: &str = "sudoku.symbols";

const CREATOR: &str = "sudoku-gen";

/// The compressed columns of one chunk.
#[derive(Default)]
pub struct RowGroup(Vec<(Bytes, ColumnCloseResult)>);

fn failed(error: ParquetError) -> io::Error {
    io::Error::other(error)
}

fn schema(layout: &Layout) -> Result<Arc<Type>, ParquetError> {
    let field = |column: &Column| {
        let of_type = |physical| Type::primitive_type_builder(&column.name, physical);
        let builder = match column.field.value_type() {
            ValueType::Int64 => of_type(Physical::INT64),
            ValueType::Float64 => of_type(Physical::DOUBLE),
            ValueType::Bool => of_type(Physical::BOOLEAN),
            ValueType::String => {
                of_type(Physical::BYTE_ARRAY).with_logical_type(Some(LogicalType::String))
            }
        };
        builder.with_repetition(Repetition::OPTIONAL).build().map(Arc::new)
    };
    let fields = layout.columns.iter().map(field).collect::<Result<_, _>>()?;
    Type::group_type_builder("schema").with_fields(fields).build().map(Arc::new)
}

fn properties(layout: &Layout, origin: Option<String>) -> Arc<WriterProperties> {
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
    let names = metadata.schema_descr().columns().iter().map(|column| column.name());
    let wanted = layout.columns.iter().map(|column| &*column.name);
    Some(metadata.created_by() == Some(CREATOR) && names.eq(wanted))
}

pub fn encode(
    layout: &Layout,
    speller: &Speller,
    rows: impl Iterator<Item: Borrow<Row>> + Clone,
    chunk: &mut Chunk,
) -> Result<()> {
    let schema = SchemaDescriptor::new(schema(layout).map_err(failed)?);
    let properties = properties(layout, None);
    chunk.row_group.0.clear();
    for (column, descriptor) in layout.columns.iter().zip(schema.columns()) {
        let mut bytes = TrackedWrite::new(vec![]);
        let pages = Box::new(ZstdPages(SerializedPageWriter::new(&mut bytes)));
        let writer = get_column_writer(descriptor.clone(), properties.clone(), pages);
        let mut summary =
            encode_column(speller, column.field, rows.clone(), writer).map_err(failed)?;
        let metadata = summary.metadata.into_builder();
        let metadata = metadata.set_compression(Compression::ZSTD(ZstdLevel::default()));
        summary.metadata = metadata.build().map_err(failed)?;
        chunk.records = summary.rows_written;
        chunk.row_group.0.push((bytes.into_inner().map_err(failed)?.into(), summary));
    }
    Ok(())
}

/// Compresses the pages itself, because the `parquet` crate has no way to leave out the search.
struct ZstdPages<W>(W);

impl<W: PageWriter> PageWriter for ZstdPages<W> {
    fn write_page(&mut self, plain: CompressedPage) -> Result<PageWriteSpec, ParquetError> {
        let mut page = plain.compressed_page().clone();
        let Page::DataPage { buf, .. } = &mut page else {
            unreachable!("the properties allow only these pages");
        };
        *buf = zstd_frame::pack(buf, ZstdLevel::default().compression_level())?.into();
        self.0.write_page(CompressedPage::new(page, plain.uncompressed_size()))
    }

    fn close(&mut self) -> Result<(), ParquetError> {
        self.0.close()
    }
}

fn encode_column(
    speller: &Speller,
    field: Field,
    rows: impl Iterator<Item: Borrow<Row>>,
    mut writer: ColumnWriter<'_>,
) -> Result<ColumnCloseResult, ParquetError> {
    let mut rows = rows.peekable();
    while rows.peek().is_some() {
        let mut texts = Vec::<ByteArray>::new();
        let mut numbers = vec![];
        let mut is_present = vec![];
        let mut decimals = vec![];
        let mut truths = vec![];
        for row in rows.by_ref().take(BATCH) {
            let value = row.borrow().value(field);
            is_present.push(i16::from(!matches!(value, Shown::Missing)));
            match value {
                Shown::Text(text) => texts.push(speller.spell(text).into()),
                Shown::Box(size) => texts.push(size.box_text().into_bytes().into()),
                Shown::Word(word) => texts.push(Bytes::from_static(word.as_bytes()).into()),
                Shown::Number(number) => numbers.push(number.cast_signed()),
                Shown::Decimal(number) => decimals.push(number),
                Shown::Truth(truth) => truths.push(truth),
                Shown::Order(rated) => texts.push(order_text(rated).into()),
                Shown::Missing => {}
            }
        }
        match &mut writer {
            ColumnWriter::Int64ColumnWriter(column) => {
                column.write_batch(&numbers, Some(&is_present), None)?
            }
            ColumnWriter::DoubleColumnWriter(column) => {
                column.write_batch(&decimals, Some(&is_present), None)?
            }
            ColumnWriter::ByteArrayColumnWriter(column) => {
                column.write_batch(&texts, Some(&is_present), None)?
            }
            ColumnWriter::BoolColumnWriter(column) => {
                column.write_batch(&truths, Some(&is_present), None)?
            }
            _ => unreachable!("the schema has only these four types"),
        };
    }
    writer.close()
}

/// Lays out the file in a buffer that is emptied after every step, so that the output itself
/// need not be `Send` and its errors keep their kind.
pub struct FileWriter(SerializedFileWriter<Vec<u8>>);

impl FileWriter {
    pub fn new(layout: &Layout, origin: Option<String>) -> io::Result<Self> {
        let schema = schema(layout).map_err(failed)?;
        SerializedFileWriter::new(vec![], schema, properties(layout, origin))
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
