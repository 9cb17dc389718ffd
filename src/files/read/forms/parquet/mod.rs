//! Parquet tables, read a few pages at a time. Only the columns that may be needed are decoded.

mod keep;
mod leaves;
mod pages;

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::{ColumnChunkMetaData, ParquetMetaData, ParquetMetaDataReader};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::TypePtr;

use crate::board::{Size, Symbols};
use crate::files::encode::{BOX_KEY, SYMBOLS_KEY, count_leaves};
use crate::files::kept::TableHeader;
use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::names::{BOX_COLUMN, FAMILY_COLUMN, Role, rule_field};
use crate::files::read::options::Options;
use crate::files::read::rows::{InputRow, RowSource, Rows, TakeValue};
use keep::kept_value;
use leaves::{Leaf, Levels, fields_of};
use pages::{PageSize, Pages, TooLarge, check_size};

/// About this many bytes are decoded at a time.
const BATCH: u64 = 256 << 10;

/// A string of more bytes than this, or a list of more items, is no bare board of any size.
const WIDEST_VALUE: u64 = 4 << 10;

struct ParquetTable {
    file: Arc<File>,
    metadata: ParquetMetaData,
    largest_page: u64,
    /// The columns that are read, and a reader for each of their leaves in the open row group.
    columns: Arc<[TypePtr]>,
    readers: Vec<ColumnReader>,
    next_group: usize,
    /// The rows taken, those of all the groups that have been opened, and those of a batch.
    taken: u64,
    opened: u64,
    batch: u64,
}

/// The `parquet` crate panics on some damaged files, and returns an error for others.
fn guarded<T>(read: impl FnOnce() -> Result<T>) -> Parsed<T> {
    let outcome = catch_unwind(AssertUnwindSafe(read));
    outcome.map_err(|_| ReadError::of_file("damaged Parquet data"))?.map_err(|error| match error {
        ParquetError::External(cause) if cause.is::<TooLarge>() => ReadError::of_file(cause),
        error => ReadError::of_file(format!("damaged or unsupported Parquet data ({error})")),
    })
}

/// Puts the size and the symbols that a file of ours states into `options`.
pub fn rows(file: File, options: &mut Options) -> Parsed<Box<dyn RowSource>> {
    let metadata = guarded(|| read_index(&file, options.largest_block))?;
    let about = metadata.file_metadata();
    let pairs = about.key_value_metadata().into_iter().flatten();
    let value_of = |key| pairs.clone().find(|pair| pair.key == key)?.value.as_deref();
    if let Some(boxed) = value_of(BOX_KEY) {
        let size = options.agree_with(Size::parse_box(boxed)?)?;
        let symbols = value_of(SYMBOLS_KEY).map(str::parse::<Symbols>).transpose()?;
        symbols.iter().try_for_each(|symbols| symbols.check_size(size))?;
        (options.given_size, options.symbols) = (Some(size), symbols);
    }
    let columns = guarded(|| needed_columns(&file, &metadata, options))?;
    let (file, largest_page) = (file.into(), options.largest_block);
    let (readers, next_group, taken, opened, batch) = Default::default();
    Ok(Box::new(ParquetTable {
        file,
        metadata,
        largest_page,
        columns,
        readers,
        next_group,
        taken,
        opened,
        batch,
    }))
}

fn read_index(file: &File, limit: u64) -> Result<ParquetMetaData> {
    // The file ends with the footer's length and a signature.
    if let [a, b, c, d, b'P', b'A', b'R', b'1'] =
        file.get_bytes(file.len().saturating_sub(8), 8)?[..]
    {
        check_size("footer", u32::from_le_bytes([a, b, c, d]).into(), limit)?;
    }
    ParquetMetaDataReader::new().parse_and_finish(file)
}

/// The columns that must be decoded. If names give both the puzzle and the solution, no other column is
/// needed. Otherwise a column is left out only if it is costly to decode, and its values have the wrong size
/// for boards.
fn needed_columns(
    file: &File,
    metadata: &ParquetMetaData,
    options: &Options,
) -> Result<Arc<[TypePtr]>> {
    let schema = metadata.file_metadata().schema_descr();
    let all = schema.root_schema().get_fields();
    let has = |role| all.iter().any(|column| options.has_role(column.name(), role));
    let are_named = !options.is_for_answers && has(Role::Puzzle) && has(Role::Solution);
    let mut is_wanted = vec![!are_named; all.len()];
    for group in metadata.row_groups().iter().filter(|group| group.num_rows() > 0).take(1) {
        for (leaf, chunk) in group.columns().iter().enumerate().filter(|_| !are_named) {
            let page = PageSize::at(file, chunk.byte_range().0)?;
            let items = (chunk.num_values() / group.num_rows()).unsigned_abs();
            let fits = (16..WIDEST_VALUE).contains(&(page.bytes / page.values.max(1)));
            is_wanted[schema.get_column_root_idx(leaf)] &=
                items < WIDEST_VALUE && (page.bytes <= options.largest_block || fits);
        }
    }
    let has_rules = |name: &str| {
        let mut paths = schema.columns().iter().map(|leaf| leaf.path().parts());
        paths.any(|path| path[0] == name && path.iter().any(|key| rule_field(key).is_some()))
    };
    let is_needed = |name: &str| {
        options.expects_boards_in(name)
            || options.keeps.includes(name)
            || has_rules(name)
            || [BOX_COLUMN, FAMILY_COLUMN].contains(&name)
    };
    let (needed, others): (Vec<_>, _) =
        all.iter().zip(is_wanted).partition(|(it, is_wanted)| *is_wanted || is_needed(it.name()));
    others.iter().for_each(|(column, _)| options.pass_over(column.name()));
    Ok(needed.into_iter().map(|(column, _)| column.clone()).collect())
}

impl ParquetTable {
    /// Opens the next row group. Returns false if there is none.
    fn open_next_group(&mut self) -> Result<bool> {
        let Some(group) = self.metadata.row_groups().get(self.next_group) else { return Ok(false) };
        let (schema, rows) = (group.schema_descr(), u64::try_from(group.num_rows())?);
        let is_read = |&leaf: &usize| {
            self.columns.iter().any(|it| Arc::ptr_eq(it, &schema.get_column_root_ptr(leaf)))
        };
        let chunks = (0..group.num_columns()).filter(is_read).map(|leaf| group.column(leaf));
        let per_row = |count: i64| count.unsigned_abs() / rows.max(1);
        let open = |chunk: &ColumnChunkMetaData| {
            if per_row(chunk.num_values()) > WIDEST_VALUE {
                let cause = format!("the lists of {} are too long", chunk.column_path());
                return Err(ParquetError::General(cause));
            }
            let pages = Pages::new(self.file.clone(), chunk.byte_range().0, self.largest_page);
            let pages = SerializedPageReader::new(pages.into(), chunk, rows.try_into()?, None)?;
            Ok(get_column_reader(chunk.column_descr_ptr(), Box::new(pages)))
        };
        self.readers = chunks.clone().map(open).collect::<Result<_>>()?;
        let bytes =
            chunks.map(|it| per_row(it.uncompressed_size()) + 32 * per_row(it.num_values()));
        self.batch = BATCH.div_ceil(bytes.sum::<u64>().max(1));
        (self.next_group, self.opened) = (self.next_group + 1, self.opened + rows);
        Ok(true)
    }
}

impl RowSource for ParquetTable {
    fn next_rows(&mut self, most: usize) -> Parsed<Option<Rows>> {
        while self.taken == self.opened {
            if self.columns.is_empty() || !guarded(|| self.open_next_group())? {
                return Ok(None);
            }
        }
        let count = most.min(self.batch.min(self.opened - self.taken) as usize);
        let leaves: Vec<_> =
            guarded(|| self.readers.iter_mut().map(|it| Leaf::read(it, count)).collect())?;
        let (first, columns) = (self.taken + 1, self.columns.clone());
        self.taken += count as u64;
        Ok(Some(Box::new(move |visit| {
            leaves.iter().for_each(Leaf::rewind);
            let as_stored = |take: TakeValue<'_>| {
                leaves.iter().for_each(Leaf::restart_row);
                let mut rest = &leaves[..];
                for column in &*columns {
                    let own = rest.split_off(..count_leaves(column)).unwrap_or_default();
                    take(column.name(), kept_value(column, own));
                }
            };
            (first..).take(count).try_for_each(|line| {
                leaves.iter().for_each(Leaf::start_row);
                let row = InputRow::new(line, fields_of(&columns, &leaves, Levels::default()));
                visit(Ok(InputRow { as_stored: Some(&as_stored), ..row }))
            })
        })))
    }

    fn header(&self) -> TableHeader {
        TableHeader { is_ragged: false, types: Some(self.columns.clone()) }
    }

    fn expected(&self) -> Option<u64> {
        self.metadata.file_metadata().num_rows().try_into().ok()
    }
}

/// The number of rows that a file's index gives, if that can be read.
pub fn count_rows(file: &File) -> Option<u64> {
    guarded(|| read_index(file, u32::MAX.into())).ok()?.file_metadata().num_rows().try_into().ok()
}
