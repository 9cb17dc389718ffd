//! Parquet tables, read a few pages at a time. Only the columns that may have boards are decoded.

mod pages;
mod values;

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use parquet::basic::Type as Physical;
use parquet::column::reader::{ColumnReader, get_column_reader};
use parquet::errors::ParquetError;
use parquet::file::metadata::{ParquetMetaData, ParquetMetaDataReader, RowGroupMetaData};
use parquet::file::reader::{ChunkReader, Length};
use parquet::file::serialized_reader::SerializedPageReader;
use parquet::schema::types::ColumnDescriptor;

use super::error::ParseError;
use super::header::{Header, Heading};
use super::options::{FAMILY_COLUMN, Options, Role};
use super::row::InputRow;
use super::source::RowSource;
use super::value::{Value, scaled};
use crate::board::{Size, Symbols};
use crate::files::encode::{BOX_KEY, SYMBOLS_KEY};
use pages::{PageSize, Pages, TooLarge, check_size};
use values::{Leaf, families};

/// How many rows are decoded at a time, and how many tell whether a column has boards.
const BATCH: usize = 128;

/// The most bytes that a board's string takes, and the most items that its list has. Both grow
/// with a larger board.
const WIDEST_STRING: usize = 2 << 10;
const LONGEST_LIST: usize = 200;

struct Table {
    file: Arc<File>,
    metadata: ParquetMetaData,
    options: Options,
    header: Header,
    /// The columns of the header in the open row group, each with its number.
    leaves: Vec<(usize, Leaf)>,
    /// By the column's number, its values that are decoded and not yet taken.
    decoded: Vec<std::vec::IntoIter<Value>>,
    /// The same two for the column `family`.
    family_column: Option<ColumnReader>,
    families: std::vec::IntoIter<Option<u32>>,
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

pub fn open(file: File, options: &Options) -> Result<RowSource, ParseError> {
    let metadata = guarded(|| read_index(&file, options.largest_block))?;
    let options = &settle_size(&metadata, options)?;
    let count = metadata.file_metadata().num_rows().try_into().ok();
    let mut table = Table {
        file: Arc::new(file),
        metadata,
        options: options.clone(),
        header: Header(vec![]),
        leaves: vec![],
        decoded: vec![],
        family_column: None,
        families: Default::default(),
        next_group: 0,
        rows: 0,
        rows_opened: 0,
    };
    guarded(|| table.choose_columns())?;
    if table.header.0.is_empty() {
        return Err(ParseError::of_file(
            "no column holds boards; name the one that should as the puzzle column",
        ));
    }
    let rows = Box::new(std::iter::from_fn(move || guarded(|| table.next_row()).transpose()));
    Ok(RowSource { rows, count, passed_over: 0, options: options.clone() })
}

/// The options with the size and the symbols that a file of ours gives.
fn settle_size(metadata: &ParquetMetaData, options: &Options) -> Result<Options, ParseError> {
    let pairs = metadata.file_metadata().key_value_metadata().into_iter().flatten();
    let value_of = |key| pairs.clone().find(|pair| pair.key == key)?.value.as_deref();
    let Some(boxed) = value_of(BOX_KEY) else { return Ok(options.clone()) };
    let size = options.agree_with(Size::parse_box(boxed).map_err(ParseError::of_file)?)?;
    let symbols = value_of(SYMBOLS_KEY).map(str::parse).transpose().map_err(ParseError::of_file)?;
    symbols
        .iter()
        .try_for_each(|own: &Symbols| own.check_size(size))
        .map_err(ParseError::of_file)?;
    Ok(options.with_size(size, symbols))
}

impl Table {
    fn limit(&self, for_classic: usize) -> u64 {
        scaled(for_classic, self.options.size()).max(for_classic) as u64
    }

    fn choose_columns(&mut self) -> Result<(), ParquetError> {
        let options = &self.options;
        let columns = self.metadata.file_metadata().schema_descr().columns();
        let mut names = Vec::from_iter(columns.iter().map(|column| name_of(column, options)));
        let role = |name: &String| options.role_of(name.as_bytes()).0;
        let is_number = |at: usize| columns[at].max_rep_level() == 0 && !is_bytes(&columns[at]);
        let has_puzzles =
            (0..names.len()).any(|at| role(&names[at]) == Role::Puzzle && !is_number(at));
        for (_, name) in names.iter_mut().enumerate().filter(|&(at, _)| is_number(at)) {
            // A number called `puzzle` or `solutions` is an id or a count. Beside puzzles, others are no cells.
            let is_cell = role(name) == Role::Unnamed && (options.holds_answers || !has_puzzles);
            if !is_cell && !name.eq_ignore_ascii_case("solution") && !options.chooses(name) {
                name.clear();
            }
        }
        let first_group = self.metadata.row_groups().iter().find(|group| group.num_rows() > 0);
        for heading in Header::new(&Vec::from_iter(names.iter().map(String::as_bytes)), options).0 {
            let Heading { name, role, columns } = &heading;
            let is_named = *role != Role::Unnamed || columns.len() > 1 || options.chooses(name);
            let is_wanted = match first_group {
                Some(group) if !is_named && !is_number(columns[0]) => {
                    self.may_have_boards(group, columns[0])?
                }
                _ => is_named || (options.holds_answers && options.suggests_answers(name)),
            };
            self.header.0.extend(is_wanted.then_some(heading));
        }
        for (at, column) in columns.iter().enumerate() {
            if !self.header.0.iter().any(|heading| heading.columns.contains(&at)) {
                options.pass_over(name_of(column, options).as_bytes(), None);
            }
        }
        self.decoded.resize_with(names.len(), Default::default);
        Ok(())
    }

    /// Judges by the column's size, and among puzzles by its first rows too.
    fn may_have_boards(&self, group: &RowGroupMetaData, at: usize) -> Result<bool, ParquetError> {
        let chunk = group.column(at);
        let is_too_long = chunk.num_values() / group.num_rows() > self.limit(LONGEST_LIST) as i64;
        if is_too_long || self.options.holds_answers {
            return Ok(!is_too_long);
        }
        let page = PageSize::at(&self.file, chunk.byte_range().0)?;
        let width = page.bytes / page.values.max(1);
        let is_too_narrow = page.bytes > self.options.largest_block
            && is_bytes(chunk.column_descr())
            && width < self.options.size().cells() as u64;
        if is_too_narrow || width > self.limit(WIDEST_STRING) {
            return Ok(false);
        }
        let values = self.leaf(group, at, Role::Unnamed)?.read(BATCH)?;
        Ok(values.iter().any(|value| matches!(value, Value::Board(_) | Value::Damaged(_))))
    }

    fn leaf(&self, group: &RowGroupMetaData, at: usize, role: Role) -> Result<Leaf, ParquetError> {
        let column = group.column(at).column_descr_ptr();
        let is_reply = self.options.holds_answers;
        let is_role = |&other: &usize| match (
            column.path().parts(),
            group.column(other).column_path().parts(),
        ) {
            ([own @ .., content], [others @ .., role]) => {
                own == others && content == "content" && role == "role"
            }
            _ => false,
        };
        let speakers = (0..group.num_columns()).filter(|_| is_reply).find(is_role);
        let speakers = speakers.map(|other| self.reader(group, other)).transpose()?;
        Ok(Leaf {
            reader: self.reader(group, at)?,
            speakers,
            column,
            role,
            options: self.options.clone(),
        })
    }

    fn reader(&self, group: &RowGroupMetaData, at: usize) -> Result<ColumnReader, ParquetError> {
        let chunk = group.column(at);
        if chunk.num_values() / group.num_rows().max(1) > self.limit(LONGEST_LIST) as i64 {
            return Err(fault(format!(
                "the lists of {} are too long for boards",
                chunk.column_path()
            )));
        }
        let pages = Pages::new(self.file.clone(), chunk.byte_range().0, self.options.largest_block);
        let pages =
            SerializedPageReader::new(Arc::new(pages), chunk, group.num_rows().try_into()?, None)?;
        Ok(get_column_reader(chunk.column_descr_ptr(), Box::new(pages)))
    }

    fn next_row(&mut self) -> Result<Option<InputRow>, ParquetError> {
        while self.leaves.first().is_none_or(|&(at, _)| self.decoded[at].len() == 0) {
            for (at, leaf) in &mut self.leaves {
                self.decoded[*at] = leaf.read(BATCH)?.into_iter();
            }
            if let Some(column) = &mut self.family_column {
                self.families = families(column, BATCH)?.into_iter();
            }
            let mut lengths = self.leaves.iter().map(|&(at, _)| self.decoded[at].len());
            let length = lengths.next().unwrap_or(0);
            if lengths.any(|other| other != length)
                || (length == 0 && self.rows != self.rows_opened)
            {
                return Err(fault("a row group has not the rows that its index gives".into()));
            }
            if length == 0 {
                let Some(group) = self.metadata.row_groups().get(self.next_group) else {
                    return Ok(None);
                };
                let columns = self
                    .header
                    .0
                    .iter()
                    .flat_map(|heading| heading.columns.iter().map(|&at| (at, heading.role)));
                self.leaves = columns
                    .map(|(at, role)| Ok((at, self.leaf(group, at, role)?)))
                    .collect::<Result<_, ParquetError>>()?;
                let family = group
                    .columns()
                    .iter()
                    .position(|it| it.column_path().parts() == [FAMILY_COLUMN]);
                self.family_column = family.map(|at| self.reader(group, at)).transpose()?;
                self.rows_opened += u64::try_from(group.num_rows())?;
                self.next_group += 1;
            }
        }
        self.rows += 1;
        let row = self.header.row(self.rows, self.options.size(), |at, _| {
            self.decoded[at].next().unwrap_or(Value::Other)
        });
        Ok(Some(InputRow { family: self.families.next().flatten(), ..row }))
    }
}

fn fault(cause: String) -> ParquetError {
    ParquetError::General(cause)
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

/// The names that its maker gave to a column and to the fields inside it, as JSON would have them:
/// without the levels of lists and of chats. Among puzzles, the innermost name is enough.
fn name_of(column: &ColumnDescriptor, options: &Options) -> String {
    const LEVELS: [&str; 7] =
        ["list", "element", "item", "array", "bag", "array_element", "content"];
    let parts = column.path().parts().iter().map(String::as_str).enumerate();
    let names = Vec::from_iter(
        parts.filter(|(depth, name)| *depth == 0 || !LEVELS.contains(name)).map(|(_, name)| name),
    );
    match names[..] {
        [.., innermost] if !options.holds_answers => innermost.into(),
        _ => names.join("."),
    }
}

fn is_bytes(column: &ColumnDescriptor) -> bool {
    matches!(column.physical_type(), Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY)
}

/// The number of rows that a file's index gives, if that can be read.
pub fn count_rows(file: &File) -> Option<u64> {
    guarded(|| read_index(file, u32::MAX.into())).ok()?.file_metadata().num_rows().try_into().ok()
}
