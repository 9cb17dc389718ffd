//! Putting rows together from *leaves*, the columns in which Parquet stores nested values.
//!
//! A leaf stores only the values that are there, and two levels for each place. The *definition level*
//! says how many of the optional things around the place exist. The *repetition level* says in which of the
//! lists around it the place starts a new item. The crate's own reader of rows is twice as slow.

use std::cell::Cell;

use parquet::basic::Repetition;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
use parquet::errors::{ParquetError, Result};
use parquet::schema::types::{Type, TypePtr};

use crate::board::LONGEST_SIDE;
use crate::files::encode::count_leaves;
use crate::files::read::rows::{Fields, Value};

/// Some rows of a leaf. Levels that can only be 0 are left out.
#[derive(Default)]
pub struct Leaf {
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
    stored: Vec<Stored>,
    /// How many places and how many values have been taken.
    taken: Cell<(usize, usize)>,
    /// The same at the start of the current row.
    row_start: Cell<(usize, usize)>,
}

pub enum Stored {
    Bool(bool),
    Whole(i64),
    Float(f64),
    Bytes(ByteArray),
    Other,
}

#[derive(Clone, Copy, Default)]
pub struct Levels {
    definition: i16,
    repetition: i16,
}

impl Leaf {
    pub fn read(reader: &mut ColumnReader, rows: usize) -> Result<Self> {
        use ColumnReader::*;
        match reader {
            BoolColumnReader(typed) => Self::decode(typed, rows, Stored::Bool),
            Int32ColumnReader(typed) => Self::decode(typed, rows, |it| Stored::Whole(it.into())),
            Int64ColumnReader(typed) => Self::decode(typed, rows, Stored::Whole),
            Int96ColumnReader(typed) => Self::decode(typed, rows, |_| Stored::Other),
            FloatColumnReader(typed) => Self::decode(typed, rows, |it| Stored::Float(it.into())),
            DoubleColumnReader(typed) => Self::decode(typed, rows, Stored::Float),
            ByteArrayColumnReader(typed) => Self::decode(typed, rows, Stored::Bytes),
            FixedLenByteArrayColumnReader(typed) => {
                Self::decode(typed, rows, |it| Stored::Bytes(it.into()))
            }
        }
    }

    fn decode<T: DataType>(
        reader: &mut ColumnReaderImpl<T>,
        rows: usize,
        store: impl Fn(T::T) -> Stored,
    ) -> Result<Self> {
        let (mut leaf, mut values) = (Self::default(), vec![]);
        let (definitions, repetitions) = (Some(&mut leaf.definitions), Some(&mut leaf.repetitions));
        match reader.read_records(rows, definitions, repetitions, &mut values)? {
            (read, ..) if read == rows => {
                Ok(Self { stored: values.into_iter().map(store).collect(), ..leaf })
            }
            _ => Err(ParquetError::General("a column has too few rows".into())),
        }
    }

    pub fn rewind(&self) {
        self.taken.take();
    }

    pub fn start_row(&self) {
        self.row_start.set(self.taken.get());
    }

    pub fn restart_row(&self) {
        self.taken.set(self.row_start.get());
    }

    /// The value of the next place in a column that is not nested, unless that is a null.
    pub fn next_stored(&self) -> Option<&Stored> {
        self.stored
            .get(self.taken.get().1)
            .filter(|_| self.definitions.is_empty() || self.definition() > 0)
    }

    /// The definition level of the next place.
    fn definition(&self) -> i16 {
        self.definitions.get(self.taken.get().0).copied().unwrap_or(0)
    }

    fn skip_null(&self) {
        self.taken.update(|(places, values)| (places + 1, values));
    }

    #[inline]
    fn take(&self) -> Value<'_> {
        let are_cells = |bytes: &[u8]| {
            bytes.len() >= 16 && bytes.iter().all(|&byte| usize::from(byte) <= LONGEST_SIDE)
        };
        let (places, values) = self.taken.get();
        self.taken.set((places + 1, values + 1));
        match self.stored.get(values) {
            Some(&Stored::Bool(value)) => Value::Bool(value),
            Some(&Stored::Whole(number)) => Value::Number(number.into()),
            Some(&Stored::Float(number)) => Value::of_float(number),
            Some(Stored::Bytes(bytes)) if are_cells(bytes.data()) => {
                Value::Cells(bytes.data().into())
            }
            Some(Stored::Bytes(bytes)) => Value::Text(bytes.data().into()),
            Some(Stored::Other) | None => Value::Null,
        }
    }
}

/// Takes the next values of some members of a group, which lies at the levels `outer`.
pub fn fields_of<'a>(members: &'a [TypePtr], mut leaves: &'a [Leaf], outer: Levels) -> Fields<'a> {
    let field = |member: &'a TypePtr| {
        let own = leaves.split_off(..count_leaves(member)).unwrap_or_default();
        (member.name().into(), value_of(member, own, outer))
    };
    members.iter().map(field).collect()
}

#[inline]
pub fn value_of<'a>(node: &'a Type, leaves: &'a [Leaf], outer: Levels) -> Value<'a> {
    let Some(first) = leaves.first() else { return Value::Null };
    let is = |node: &Type, repetition| node.get_basic_info().repetition() == repetition;
    let is_list = is(node, Repetition::REPEATED);
    let own = Levels {
        definition: outer.definition + i16::from(!is(node, Repetition::REQUIRED)),
        repetition: outer.repetition + i16::from(is_list),
    };
    if first.definition() < own.definition {
        leaves.iter().for_each(Leaf::skip_null);
        return if is_list { Value::List(vec![]) } else { Value::Null };
    }
    let members = node.is_group().then(|| node.get_fields());
    let item = || match members {
        None => first.take(),
        // A list has a group around it, and another around each item.
        Some([only]) if is_list || is(only, Repetition::REPEATED) => value_of(only, leaves, own),
        Some(members) => Value::Object(fields_of(members, leaves, own)),
    };
    if !is_list {
        return item();
    }
    let more = first.repetitions.iter().skip(first.taken.get().0 + 1);
    let count = 1 + more
        .take_while(|&&level| level >= own.repetition)
        .filter(|&&level| level == own.repetition)
        .count();
    Value::List((0..count).map(|_| item()).collect())
}
