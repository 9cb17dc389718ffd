//! Parquet tables, read a few pages at a time. Only the columns with boards are decoded.

mod pages;
mod values;

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parquet::basic::Type as Physical;
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescriptor;

use super::answers::column_of_answers;
use super::fields::{NO_BOARD, Named, cell_columns, join_cells, pick};
use super::value::Value;
use super::{Options, ParseError, Record, Source};
use pages::{PageSize, Pages, TooLarge, check_size};

/// How many rows are decoded at a time, and how many tell whether a column has boards.
const BATCH: usize = 128;

/// The most bytes that a board's string takes, and the most items that its list has.
const WIDEST_STRING: u64 = 2 << 10;
const LONGEST_LIST: i64 = 200;

pub struct Table {
    file: Arc<File>,
    metadata: ParquetMetaData,
    largest_page: u64,
    holds_answers: bool,
    named: Named,
    /// The columns that are decoded, and whether each of them is one cell.
    columns: Vec<usize>,
    is_wide: bool,
    readers: Vec<ColumnReader>,
    next_group: usize,
    /// The rows taken, and those of all the groups that have been opened.
    rows: u64,
    rows_opened: u64,
}

/// The `parquet` crate panics on some damaged files, and returns an error for others.
fn guarded<T>(read: impl FnOnce() -> Result<T, ParquetError>) -> Result<T, ParseError> {
    let outcome = catch_unwind(AssertUnwindSafe(read))
        .map_err(|_| ParseError::of_file("damaged Parquet data"))?;
    outcome.map_err(|error| match error {
        ParquetError::External(cause) if cause.is::<TooLarge>() => ParseError::of_file(cause),
        error => ParseError::of_file(format!("damaged or unsupported Parquet data ({error})")),
    })
}

impl Table {
    pub fn new(file: File, options: Options) -> Result<Self, ParseError> {
        let Options { largest_block: largest_page, holds_answers, .. } = options;
        guarded(|| {
            let mut table = Self {
                metadata: read_index(&file, largest_page)?,
                file: Arc::new(file),
                largest_page,
                holds_answers,
                named: Named::default(),
                columns: vec![],
                is_wide: false,
                readers: vec![],
                next_group: 0,
                rows: 0,
                rows_opened: 0,
            };
            table.choose_columns().map(|()| table)
        })
    }

    fn choose_columns(&mut self) -> Result<(), ParquetError> {
        let schema = self.metadata.file_metadata().schema_descr_ptr();
        let all = || schema.columns().iter().map(|column| &**column);
        // A whole number called `puzzle` or `solutions` is an id or a count.
        let may_be_named = |column: &ColumnDescriptor| {
            !is_integer(column) || name_of(column).eq_ignore_ascii_case(b"solution")
        };
        let names = all().map(|column| if may_be_named(column) { name_of(column) } else { b"" });
        if let Some(column) = column_of_answers(names.clone()).filter(|_| self.holds_answers) {
            self.named.solution = Some(column);
            self.columns = vec![column];
            return Ok(());
        }
        self.named = Named::new(names);

        let first_group = self.metadata.row_groups().iter().find(|group| group.num_rows() > 0);
        for (at, column) in all().enumerate() {
            let may_be_unnamed =
                self.named.count() < 2 && (column.max_rep_level() > 0 || is_bytes(column));
            let chunk = first_group
                .filter(|_| may_be_unnamed)
                .map(|group| (group.column(at), group.num_rows()));
            if self.named.has(at)
                || chunk.map_or(Ok(false), |(chunk, rows)| self.has_boards(chunk, rows))?
            {
                self.columns.push(at);
            }
        }
        if self.columns.is_empty()
            && let Some(columns) = cell_columns(&Vec::from_iter(all().map(name_of)))
        {
            self.columns = columns;
            self.is_wide = true;
        }
        Ok(())
    }

    /// Judges by the first rows, unless the column's size already rules it out.
    fn has_boards(&self, chunk: &ColumnChunkMetaData, rows: i64) -> Result<bool, ParquetError> {
        let page = PageSize::at(&self.file, chunk.byte_range().0)?;
        let width = page.bytes / page.values.max(1);
        let is_too_narrow =
            page.bytes > self.largest_page && is_bytes(chunk.column_descr()) && width < 81;
        if is_too_narrow || width > WIDEST_STRING || chunk.num_values() / rows > LONGEST_LIST {
            return Ok(false);
        }
        let values =
            values::read(&mut self.open(chunk, rows)?, chunk.column_descr(), false, BATCH)?;
        Ok(values.iter().any(|value| matches!(value, Value::Board(_) | Value::Damaged(_))))
    }

    fn open(&self, chunk: &ColumnChunkMetaData, rows: i64) -> Result<ColumnReader, ParquetError> {
        if chunk.num_values() / rows.max(1) > LONGEST_LIST {
            return Err(ParquetError::General(format!(
                "the lists of {} are too long for boards",
                chunk.column_path()
            )));
        }
        let pages = Pages::new(self.file.clone(), chunk.byte_range().0, self.largest_page);
        let pages = SerializedPageReader::new(Arc::new(pages), chunk, rows.try_into()?, None)?;
        Ok(get_column_reader(chunk.column_descr_ptr(), Box::new(pages)))
    }

    fn open_next_group(&mut self) -> Result<bool, ParquetError> {
        if self.rows != self.rows_opened {
            return Err(ParquetError::General(
                "a row group has not the rows that its index gives".into(),
            ));
        }
        let Some(group) = self.metadata.row_groups().get(self.next_group) else { return Ok(false) };
        let open = |&at: &usize| self.open(group.column(at), group.num_rows());
        self.readers = self.columns.iter().map(open).collect::<Result<_, _>>()?;
        self.rows_opened += u64::try_from(group.num_rows())?;
        self.next_group += 1;
        Ok(true)
    }

    fn read_columns(
        &mut self,
        rows: usize,
    ) -> Result<Vec<std::vec::IntoIter<Value>>, ParquetError> {
        let schema = self.metadata.file_metadata().schema_descr();
        let read = |(reader, &at)| {
            values::read(reader, &schema.column(at), self.named.has(at), rows).map(Vec::into_iter)
        };
        self.readers.iter_mut().zip(&self.columns).map(read).collect()
    }

    fn record(&self, mut row: Vec<Value>) -> Result<Record, String> {
        if row.len() < self.columns.len() {
            return Err("a column ends before the others".into());
        }
        if self.is_wide {
            return join_cells(row.into_iter());
        }
        let mut take = |column: Option<usize>| {
            let at = self.columns.iter().position(|&at| Some(at) == column)?;
            Some(std::mem::replace(&mut row[at], Value::Other))
        };
        let (puzzle, solution) = (take(self.named.puzzle), take(self.named.solution));
        pick(puzzle, solution, row.into_iter())?.ok_or_else(|| NO_BOARD.into())
    }
}

impl Source for Table {
    fn read(&mut self, out: &mut Vec<Record>, wanted: usize) -> Result<bool, ParseError> {
        if self.columns.is_empty() {
            return Err(ParseError::of_file(
                "no column holds boards; call the one that should `puzzle`",
            ));
        }
        let mut columns = guarded(|| self.read_columns(wanted.min(BATCH)))?;
        let rows = columns.iter().map(ExactSizeIterator::len).max().unwrap_or(0);
        if rows == 0 {
            return guarded(|| self.open_next_group());
        }
        for _ in 0..rows {
            self.rows += 1;
            let record = self.record(columns.iter_mut().filter_map(Iterator::next).collect());
            out.push(match record {
                Ok(record) => Record { line: self.rows, ..record },
                Err(_) if self.holds_answers => Record::unreadable(self.rows),
                Err(cause) => return Err(ParseError::at(self.rows, cause)),
            });
        }
        Ok(true)
    }

    fn expected(&self) -> Option<u64> {
        self.metadata.file_metadata().num_rows().try_into().ok()
    }
}

/// A file ends with its index, the index's size, and the signature.
fn read_index(file: &File, limit: u64) -> Result<ParquetMetaData, ParquetError> {
    if let [a, b, c, d, b'P', b'A', b'R', b'1'] =
        file.get_bytes(file.len().saturating_sub(8), 8)?[..]
    {
        check_size("footer", u32::from_le_bytes([a, b, c, d]).into(), limit)?;
    }
    ParquetMetaDataReader::new().parse_and_finish(file)
}

/// The name that its maker gave it, without those that writers give to the levels of a list.
fn name_of(column: &ColumnDescriptor) -> &[u8] {
    const LEVELS: [&str; 6] = ["list", "element", "item", "array", "bag", "array_element"];
    let mut names = column.path().parts().iter().rev();
    names.find(|name| !LEVELS.contains(&name.as_str())).map_or(b"", |name| name.as_bytes())
}

fn is_bytes(column: &ColumnDescriptor) -> bool {
    matches!(column.physical_type(), Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY)
}

fn is_integer(column: &ColumnDescriptor) -> bool {
    column.max_rep_level() == 0
        && matches!(column.physical_type(), Physical::INT32 | Physical::INT64)
}

/// The number of rows that a file's index gives, if that can be read.
pub fn count_rows(file: &File) -> Option<u64> {
    guarded(|| read_index(file, u32::MAX.into())).ok()?.file_metadata().num_rows().try_into().ok()
}
