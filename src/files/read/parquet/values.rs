//! One column as a value for each row.

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescPtr;

use crate::board::{Board, Size};
use crate::files::read::find::value_in;
use crate::files::read::options::{Options, Role};
use crate::files::read::reply::is_models_role;
use crate::files::read::value::Value;

/// A column of one row group.
pub struct Leaf {
    pub reader: ColumnReader,
    /// If it has the contents of chat messages, the column with their roles.
    pub speakers: Option<ColumnReader>,
    pub column: ColumnDescPtr,
    pub role: Role,
    pub options: Options,
}

impl Leaf {
    /// The values of the next rows.
    pub fn read(&mut self, rows: usize) -> Result<Vec<Value>> {
        use ColumnReader::*;
        let (column, options) = (&self.column, &self.options);
        let (size, is_reply) = (options.size(), options.holds_answers);
        let role = if column.max_rep_level() > 0 { Role::Unnamed } else { self.role };
        let is_cell = |&byte: &u8| usize::from(byte) <= size.side();
        let text = |bytes: &[u8]| match bytes.len() == size.cells() && bytes.iter().all(is_cell) {
            true => Value::Board(Board::of(size, bytes)),
            false => value_in(bytes, role, options),
        };
        let number = |number| Value::of_number(number, size);
        let mut batch = Batch { column: column.clone(), rows, size, is_reply, models: None };
        if let Some(ByteArrayColumnReader(roles)) = &mut self.speakers {
            let (levels, stored) = decode(roles, rows)?;
            let highest = levels.iter().map(|level| level.0).max();
            let mut roles = stored.iter().map(|role| is_models_role(role.data()) == Some(true));
            batch.models = Some(Vec::from_iter(
                levels.iter().map(|level| Some(level.0) == highest && roles.next() == Some(true)),
            ));
        }
        match &mut self.reader {
            ByteArrayColumnReader(typed) => batch.read(typed, |bytes| text(bytes.data())),
            FixedLenByteArrayColumnReader(typed) => batch.read(typed, |bytes| text(bytes.data())),
            Int32ColumnReader(typed) => batch.read(typed, |&cell| number(cell.into())),
            Int64ColumnReader(typed) => batch.read(typed, |&cell| number(cell as f64)),
            FloatColumnReader(typed) => batch.read(typed, |&cell| number(cell.into())),
            DoubleColumnReader(typed) => batch.read(typed, |&cell| number(cell)),
            BoolColumnReader(typed) => batch.read(typed, |_| Value::Other),
            Int96ColumnReader(typed) => batch.read(typed, |_| Value::Other),
        }
    }
}

/// The next rows of the column `family`.
pub fn families(reader: &mut ColumnReader, rows: usize) -> Result<Vec<Option<u32>>> {
    fn read<T: DataType>(
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        number: impl Fn(&T::T) -> f64,
    ) -> Result<Vec<Option<u32>>> {
        let (levels, stored) = decode(reader, rows)?;
        let has_all = stored.len() == levels.len();
        let mut stored = stored
            .iter()
            .map(number)
            .map(|it| Some(it as u32).filter(|&whole| f64::from(whole) == it));
        Ok(levels
            .iter()
            .map(|level| if has_all || level.0 > 0 { stored.next()? } else { None })
            .collect())
    }
    match reader {
        ColumnReader::Int32ColumnReader(typed) => read(typed, rows, |&number| number.into()),
        ColumnReader::Int64ColumnReader(typed) => read(typed, rows, |&number| number as f64),
        ColumnReader::DoubleColumnReader(typed) => read(typed, rows, |&number| number),
        _ => Ok(vec![]),
    }
}

/// A definition level and a repetition level for each place.
type Levels = Vec<(i16, i16)>;

/// Parquet stores only the values that are there, and two levels for each place. A *definition
/// level* below the highest marks a null or an empty list, and a *repetition level* says which list
/// an item starts anew.
fn decode<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    rows: usize,
) -> Result<(Levels, Vec<T::T>)> {
    let mut definitions = vec![];
    let mut repetitions = vec![];
    let mut stored = vec![];
    let (.., places) =
        reader.read_records(rows, Some(&mut definitions), Some(&mut repetitions), &mut stored)?;
    // Levels that can only be 0 are left out.
    definitions.resize(places, 0);
    repetitions.resize(places, 0);
    Ok((definitions.into_iter().zip(repetitions).collect(), stored))
}

struct Batch {
    column: ColumnDescPtr,
    rows: usize,
    size: Size,
    is_reply: bool,
    /// In a chat, whether each place has a message of the model's.
    models: Option<Vec<bool>>,
}

impl Batch {
    fn read<T: DataType>(
        self,
        reader: &mut ColumnReaderImpl<T>,
        convert: impl Fn(&T::T) -> Value,
    ) -> Result<Vec<Value>> {
        let (levels, stored) = decode(reader, self.rows)?;
        let present = self.column.max_def_level();
        let innermost = self.column.max_rep_level();
        let missing = || ParquetError::General("values are missing".into());
        let mut stored = stored.iter();
        let mut item = |definition: i16| match definition == present {
            true => stored.next().map(&convert).ok_or_else(missing),
            false => Ok(Value::Empty),
        };
        if innermost == 0 {
            return levels.into_iter().map(|(definition, _)| item(definition)).collect();
        }
        let null_item = present - i16::from(self.column.self_type().is_optional());
        let mut lists: Vec<Flattened> = vec![];
        for (place, (definition, repetition)) in levels.into_iter().enumerate() {
            lists.extend((repetition == 0).then(Flattened::default));
            let Some(list) = lists.last_mut() else { continue };
            // An inner list must start where a row does, and only there.
            list.is_ragged |=
                innermost > 1 && (repetition < innermost) != (list.length % self.size.side() == 0);
            let item = item(definition)?;
            match self.models.as_ref().map(|models| models.get(place)) {
                None if definition >= null_item => list.push(item, self.size.side()),
                Some(Some(true)) => list.boards = Vec::from_iter(item.board().cloned()),
                _ => {}
            }
        }
        Ok(lists.into_iter().map(|list| list.finish(self.size, self.is_reply)).collect())
    }
}

/// The cells of a list, however it is nested, and the items that are whole boards.
#[derive(Default)]
struct Flattened {
    cells: Vec<u8>,
    length: usize,
    is_ragged: bool,
    boards: Vec<Board>,
}

impl Flattened {
    fn push(&mut self, item: Value, side: usize) {
        self.length += if matches!(item, Value::Row(_)) { side } else { 1 };
        match item {
            Value::Board(board) => self.boards.push(board),
            Value::Row(row) => self.cells.extend(&row[..side]),
            _ => self.cells.extend(item.cell()),
        }
    }

    fn finish(self, size: Size, is_reply: bool) -> Value {
        match (Value::of_list(&self.cells, self.length, size), self.boards.len()) {
            (Value::Board(_), _) if self.is_ragged => {
                Value::Damaged(format!("its rows are not {} cells each", size.side()))
            }
            (_, 2..) if !is_reply => Value::Other,
            (value, _) => {
                self.boards.into_iter().max_by_key(Board::clues).map_or(value, Value::Board)
            }
        }
    }
}
