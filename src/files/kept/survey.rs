//! Finding the columns of some rows.

use super::rows::{KeptEntry, KeptRow, Role, TableHeader};
use super::shape::ValueShape;
use crate::base::error::{Error, Result};

/// Some files have a key of its own for each record.
const MOST_COLUMNS: usize = 4_096;

/// What is known of the columns of the rows so far.
#[derive(Default)]
pub struct ColumnSurvey {
    /// In the order of their first appearance.
    columns: Vec<SeenColumn>,
    /// Whether the types of the columns are wanted, which takes time.
    finds_shapes: bool,
    /// Whether later rows of the same input may bring new columns.
    pub is_ragged: bool,
    /// The most bytes that a row has kept.
    pub widest: usize,
    pub rows: u64,
}

#[derive(Clone, Default)]
pub struct InputColumn {
    pub name: String,
    /// The board that it holds, if it holds nothing else.
    pub role: Option<Role>,
    /// True if some row has it twice.
    pub is_repeated: bool,
    pub shape: ValueShape,
}

#[derive(Default)]
struct SeenColumn {
    found: InputColumn,
    /// The type that all inputs with this column declare.
    declared: Option<ValueShape>,
    /// How many rows have it, and the number of the last.
    rows: u64,
    last_row: u64,
}

impl ColumnSurvey {
    pub fn new(finds_shapes: bool) -> Self {
        Self { finds_shapes, ..Self::default() }
    }

    pub fn add(&mut self, row: &[u8], header: &TableHeader) -> Result<()> {
        self.rows += 1;
        self.is_ragged |= header.is_ragged;
        self.widest = self.widest.max(row.len());
        for (place, entry) in KeptRow::new(row).entries.iter().enumerate() {
            let at = self.place_of(entry, place)?;
            let column = &mut self.columns[at];
            column.found.is_repeated |= column.last_row == self.rows;
            (column.rows, column.last_row) = (column.rows + 1, self.rows);
            if self.finds_shapes {
                column.found.shape.add(&entry.value);
                let own = declared_in(header, entry.name);
                column.declared =
                    own.filter(|own| column.rows == 1 || column.declared.as_ref() == Some(own));
            }
        }
        Ok(())
    }

    /// The boards of all inputs share a column, whatever each input calls it.
    fn place_of(&mut self, entry: &KeptEntry<'_>, likely: usize) -> Result<usize> {
        let places = || (likely..self.columns.len()).chain(0..likely.min(self.columns.len()));
        let known = (entry
            .role
            .and_then(|_| places().find(|&at| self.columns[at].found.role == entry.role)))
        .or_else(|| places().find(|&at| self.columns[at].found.name.as_bytes() == entry.name));
        if let Some(at) = known {
            return Ok(at);
        } else if self.columns.len() == MOST_COLUMNS {
            return Err(Error::Impossible(format!("the input has over {MOST_COLUMNS} columns")));
        }
        let name = String::from_utf8_lossy(entry.name).into();
        let found = InputColumn { name, role: entry.role, ..InputColumn::default() };
        self.columns.push(SeenColumn { found, ..SeenColumn::default() });
        Ok(self.columns.len() - 1)
    }

    pub fn is_empty(&self) -> bool {
        self.columns.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = InputColumn> {
        self.columns.iter().map(|column| {
            let suits = |shape: &ValueShape| column.rows == self.rows || allows_nulls(shape);
            let declared = column.declared.clone().filter(suits);
            let shape = declared.unwrap_or_else(|| column.found.shape.clone());
            InputColumn { shape, ..column.found.clone() }
        })
    }

    /// The column of this name, in any letter case unless one has exactly this name. A name with dots may also
    /// be that of a nested value.
    pub fn named(&self, name: &str) -> Option<InputColumn> {
        let alike = self.all().filter(|column| column.name.eq_ignore_ascii_case(name));
        alike.min_by_key(|column| column.name != name).or_else(|| {
            let mut all = self.columns.iter().map(|column| &column.found);
            let shape = all.find_map(|column| shape_within(&column.shape, &column.name, name))?;
            Some(InputColumn { name: name.into(), shape, ..InputColumn::default() })
        })
    }
}

/// The type of the value that is named `wanted`, if that is within the value named `key`.
fn shape_within(shape: &ValueShape, key: &str, wanted: &str) -> Option<ValueShape> {
    match (shape, wanted.strip_prefix(key)?) {
        (_, "") => Some(shape.clone()),
        (ValueShape::List(only), _) => shape_within(only, key, wanted),
        (ValueShape::Object(members), rest) => {
            let rest = rest.strip_prefix('.')?;
            members.iter().find_map(|(key, shape)| shape_within(shape, key, rest))
        }
        _ => None,
    }
}

#[cfg_attr(not(feature = "parquet"), expect(unused_variables))]
fn declared_in(header: &TableHeader, name: &[u8]) -> Option<ValueShape> {
    #[cfg(feature = "parquet")]
    if let Some(types) = &header.types {
        return types
            .iter()
            .find(|it| it.name().as_bytes() == name)
            .cloned()
            .map(ValueShape::Declared);
    }
    None
}

fn allows_nulls(shape: &ValueShape) -> bool {
    match shape {
        #[cfg(feature = "parquet")]
        ValueShape::Declared(declared) => declared.is_optional(),
        _ => true,
    }
}
