//! One column as a value for each row.

use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::ColumnDescriptor;

use crate::files::read::value::Value;

/// The values of the next rows. `is_named` if the column's name says that it has boards.
pub fn read(
    reader: &mut ColumnReader,
    column: &ColumnDescriptor,
    is_named: bool,
    rows: usize,
) -> Result<Vec<Value>> {
    let is_list = column.max_rep_level() > 0;
    let of_bytes = |bytes: &[u8]| match <[u8; 81]>::try_from(bytes) {
        Ok(cells) if cells.iter().max() <= Some(&9) => Value::Board(cells),
        _ if is_named && !is_list => Value::of_named_text(bytes),
        _ => Value::of_text(bytes),
    };
    match reader {
        ColumnReader::ByteArrayColumnReader(typed) => {
            read_as(typed, column, rows, |bytes| of_bytes(bytes.data()))
        }
        ColumnReader::FixedLenByteArrayColumnReader(typed) => {
            read_as(typed, column, rows, |bytes| of_bytes(bytes.data()))
        }
        ColumnReader::Int32ColumnReader(typed) => {
            read_as(typed, column, rows, |&number| Value::of_number(number.into()))
        }
        ColumnReader::Int64ColumnReader(typed) => {
            read_as(typed, column, rows, |&number| Value::of_number(number as f64))
        }
        ColumnReader::FloatColumnReader(typed) => {
            read_as(typed, column, rows, |&number| Value::of_number(number.into()))
        }
        ColumnReader::DoubleColumnReader(typed) => {
            read_as(typed, column, rows, |&number| Value::of_number(number))
        }
        ColumnReader::BoolColumnReader(typed) => read_as(typed, column, rows, |_| Value::Other),
        ColumnReader::Int96ColumnReader(typed) => read_as(typed, column, rows, |_| Value::Other),
    }
}

/// Parquet stores only the values that are there. A *definition level* below the highest marks a
/// null or an empty list, and a *repetition level* says which list an item starts anew.
fn read_as<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    column: &ColumnDescriptor,
    rows: usize,
    convert: impl Fn(&T::T) -> Value,
) -> Result<Vec<Value>> {
    let mut definitions = vec![];
    let mut repetitions = vec![];
    let mut stored = vec![];
    let (.., levels) =
        reader.read_records(rows, Some(&mut definitions), Some(&mut repetitions), &mut stored)?;
    let present = column.max_def_level();
    let innermost = column.max_rep_level();
    definitions.resize(levels, present);
    let mut stored = stored.iter();
    let mut item = |definition: i16| match definition == present {
        true => stored
            .next()
            .map(&convert)
            .ok_or_else(|| ParquetError::General("values are missing".into())),
        false => Ok(Value::Empty),
    };
    if innermost == 0 {
        return definitions.into_iter().map(item).collect();
    }

    let mut lists: Vec<Flattened> = vec![];
    for (definition, repetition) in definitions.into_iter().zip(repetitions) {
        if repetition == 0 {
            lists.push(Flattened::default());
        }
        let Some(list) = lists.last_mut() else { continue };
        // An inner list must start where a row does, and only there.
        list.is_ragged |= innermost > 1 && (repetition < innermost) != (list.length % 9 == 0);
        if definition >= present - i16::from(column.self_type().is_optional()) {
            list.push(item(definition)?);
        }
    }
    Ok(lists.into_iter().map(Flattened::finish).collect())
}

/// The cells of a list, however it is nested.
#[derive(Default)]
struct Flattened {
    cells: Vec<u8>,
    length: usize,
    is_ragged: bool,
}

impl Flattened {
    fn push(&mut self, item: Value) {
        let cells: &[u8] = match &item {
            Value::Cell(cell) => std::slice::from_ref(cell),
            Value::Empty => &[0],
            Value::Row(row) => row,
            Value::Board(board) => board,
            _ => &[],
        };
        self.cells.extend(cells);
        self.length += cells.len().max(1);
    }

    fn finish(self) -> Value {
        match Value::of_list(&self.cells, self.length) {
            Value::Board(_) if self.is_ragged => {
                Value::Damaged("its rows are not 9 cells each".into())
            }
            value => value,
        }
    }
}
