//! The names of a table's columns, and the rows that its values make.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::options::{Options, Role};
use super::row::{InputRow, NamedValue};
use super::value::{Value, out_of_range};
use crate::board::{Board, Size};

/// A wider table is not searched for columns of cells.
const WIDEST_TABLE: usize = 1_500;

/// A field of each row.
pub struct Heading {
    pub name: Arc<str>,
    pub role: Role,
    /// Its column, or one for each of its cells.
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
        let cells = cell_columns(names, options.size());
        let mut headings = Vec::from_iter(
            cells.chunks(options.size().cells()).map(|cells| heading(cells, Role::Unnamed)),
        );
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

    /// Whether a column has a role, or a cell.
    pub fn surely_takes(&self, column: usize) -> bool {
        let is_sure =
            |heading: &&Heading| heading.role != Role::Unnamed || heading.columns.len() > 1;
        self.0.iter().filter(is_sure).any(|heading| heading.columns.contains(&column))
    }

    pub fn has_cells(&self) -> bool {
        self.0.first().is_some_and(|heading| heading.columns.len() > 1)
    }

    /// `value_at` gives the value in a column that has a role.
    pub fn row(
        &self,
        line: u64,
        size: Size,
        mut value_at: impl FnMut(usize, Role) -> Value,
    ) -> InputRow {
        let field = |Heading { name, role, columns }: &Heading| {
            let value = if let [column] = columns[..] {
                value_at(column, *role)
            } else {
                board_of(
                    columns.iter().map(|&column| value_at(column, *role).cell()).collect(),
                    size,
                )
            };
            NamedValue { name: name.clone(), role: *role, value }
        };
        InputRow { line, fields: self.0.iter().map(field).collect(), family: None }
    }
}

fn board_of(cells: Vec<Option<u8>>, size: Size) -> Value {
    match cells.iter().position(Option::is_none) {
        Some(at) => Value::Damaged(out_of_range(format_args!("cell {}", at + 1), size)),
        None => Value::Board(Board::of(size, &Vec::from_iter(cells.into_iter().flatten()))),
    }
}

/// The columns of a table that has one for each cell of a board or of two, in the order of the cells.
fn cell_columns(names: &[&[u8]], size: Size) -> Vec<usize> {
    let count = size.cells();
    if !(count..WIDEST_TABLE).contains(&names.len()) {
        return vec![];
    }
    // Columns whose names differ only in their digits, each with its number.
    let mut series: Vec<(String, Vec<(u64, usize)>)> = vec![];
    for (at, name) in names.iter().enumerate().filter(|(_, name)| !name.starts_with(b"Unnamed")) {
        let (digits, stem): (String, String) =
            String::from_utf8_lossy(name).chars().partition(char::is_ascii_digit);
        let Ok(number) = digits.parse() else { continue };
        match series.iter_mut().find(|(other, _)| *other == stem) {
            Some((_, columns)) => columns.push((number, at)),
            None => series.push((stem, vec![(number, at)])),
        }
    }
    series.retain(|(_, columns)| columns.len() >= size.side());
    series.iter_mut().for_each(|(_, columns)| columns.sort_unstable());
    let mut cells =
        Vec::from_iter(series.iter().flat_map(|(_, columns)| columns).map(|&(_, at)| at));
    // A row of cells also has as many fields with digits, but those repeat.
    let distinct = BTreeSet::from_iter(cells.iter().map(|&at| names[at]));
    if ![count, 2 * count].contains(&cells.len()) || distinct.len() < count {
        return vec![];
    }
    // Where numbers count the cells, they give the order, even if the names were sorted as text.
    let counts_cells = |columns: &[(u64, usize)]| {
        columns.len() >= count && columns.is_sorted_by(|a, b| a.0 == b.0.wrapping_sub(1))
    };
    if !series.iter().all(|(_, columns)| counts_cells(columns)) {
        cells.sort_unstable();
    }
    cells
}
