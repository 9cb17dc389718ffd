//! The names of a table's columns, and the rows that its values make.

use std::sync::Arc;

use super::options::{Options, Role};
use super::row::{InputRow, NamedValue};
use super::value::Value;

/// A field of each row.
pub struct Heading {
    pub name: Arc<str>,
    pub role: Role,
    /// Its column, or one for each of its 81 cells.
    pub columns: Vec<usize>,
}

/// The fields that a table's rows may need.
pub struct Header(pub Vec<Heading>);

impl Header {
    pub fn new(names: &[&[u8]], options: &Options) -> Self {
        let roles = Vec::from_iter(names.iter().map(|name| options.role_of(name)));
        let named = [Role::Puzzle, Role::Solution].map(|role| {
            (0..names.len()).filter(|&at| roles[at].0 == role).min_by_key(|&at| roles[at].1)
        });
        let heading = |columns: &[usize], role| {
            let name = String::from_utf8_lossy(names[columns[0]]).into();
            Heading { name, role, columns: columns.into() }
        };
        let cells = cell_columns(names);
        let mut headings =
            Vec::from_iter(cells.chunks(81).map(|cells| heading(cells, Role::Unnamed)));
        for at in (0..names.len()).filter(|at| !cells.contains(at)) {
            let is_named = named.contains(&Some(at));
            // Beside columns of cells, a `puzzle` may be just a number.
            let has_role = options.holds_answers || (is_named && cells.is_empty());
            if options.holds_answers || is_named || (cells.is_empty() && named.contains(&None)) {
                headings.push(heading(&[at], if has_role { roles[at].0 } else { Role::Unnamed }));
            }
        }
        Self(headings)
    }

    /// Whether the names say where any boards are.
    pub fn names_boards(&self) -> bool {
        self.has_cells() || self.0.iter().any(|heading| heading.role != Role::Unnamed)
    }

    pub fn has_cells(&self) -> bool {
        self.0.first().is_some_and(|heading| heading.columns.len() > 1)
    }

    /// `value_at` gives the value in a column that has a role.
    pub fn row(&self, line: u64, mut value_at: impl FnMut(usize, Role) -> Value) -> InputRow {
        let field = |Heading { name, role, columns }: &Heading| {
            let value = if let [column] = columns[..] {
                value_at(column, *role)
            } else {
                let cells = Vec::from_iter(columns.iter().map(|&at| value_at(at, *role).cell()));
                Vec::from_iter(cells.into_iter().map_while(|cell| cell))
                    .try_into()
                    .map_or_else(wrong_cell, Value::Board)
            };
            NamedValue { name: name.clone(), role: *role, value }
        };
        InputRow { line, fields: self.0.iter().map(field).collect() }
    }
}

fn wrong_cell(before: Vec<u8>) -> Value {
    Value::Damaged(format!("cell {} holds a value outside 0 to 9", before.len() + 1))
}

/// The columns of a table that has one for each cell of a board or of two, in the order of the cells.
fn cell_columns(names: &[&[u8]]) -> Vec<usize> {
    let part = |at: usize, is_number| {
        String::from_iter(
            names[at]
                .iter()
                .filter(|byte| byte.is_ascii_digit() == is_number)
                .map(|&byte| char::from(byte)),
        )
    };
    // Columns whose names differ only in their digits, each with its number.
    let mut series: Vec<(String, Vec<(u64, usize)>)> = vec![];
    for at in (0..names.len()).filter(|&at| {
        (81..MOST_COLUMNS).contains(&names.len()) && !names[at].starts_with(b"Unnamed")
    }) {
        let (stem, Ok(number)) = (part(at, false), part(at, true).parse()) else { continue };
        match series.iter_mut().find(|(other, _)| *other == stem) {
            Some((_, columns)) => columns.push((number, at)),
            None => series.push((stem, vec![(number, at)])),
        }
    }
    let mut series = Vec::from_iter(
        series.into_iter().map(|(_, columns)| columns).filter(|columns| columns.len() >= 9),
    );
    let mut columns = Vec::from_iter(series.iter().flatten().map(|&(_, at)| at));
    columns.sort_unstable();
    // A row of cells also has 81 fields with digits, but those repeat.
    let is_distinct = |at: &&usize| !names[..**at].contains(&names[**at]);
    if !matches!(columns.len(), 81 | 162) || columns.iter().filter(is_distinct).count() < 81 {
        return vec![];
    }
    // Where numbers count the cells, they give the order, even if the names were sorted as text.
    series.iter_mut().for_each(|columns| columns.sort_unstable());
    let counts = |columns: &Vec<(u64, usize)>| {
        columns.len() >= 81 && columns.is_sorted_by(|a, b| a.0 == b.0.wrapping_sub(1))
    };
    if series.iter().all(counts) {
        series.concat().into_iter().map(|(_, at)| at).collect()
    } else {
        columns
    }
}

/// A wider table is not searched for columns of cells.
const MOST_COLUMNS: usize = 1_000;
