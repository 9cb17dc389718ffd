//! What the items of a JSON list or object add up to.

use std::mem;

use json_event_parser::JsonEvent;

use crate::files::read::fields::{NO_BOARD, Role};
use crate::files::read::members::Members;
use crate::files::read::pile::Pile;
use crate::files::read::value::Value;
use crate::files::read::{ParseError, Parsed, Record};

/// A finished value.
pub enum Item {
    Plain(Value),
    /// A list that is nearly a row.
    BadRow,
    Records(Pile),
    /// This is an error, unless it turns out to be a remark beside a whole record.
    Damaged(ParseError),
}

impl Item {
    pub fn of_scalar(event: &JsonEvent<'_>, is_named: bool, line: u64) -> Self {
        let value = match event {
            JsonEvent::String(text) if is_named => Value::of_named_text(text.as_bytes()),
            JsonEvent::String(text) => Value::of_text(text.as_bytes()),
            JsonEvent::Number(text) => match text.parse().map_or(Value::Other, Value::of_number) {
                Value::Other => Value::of_word(text.as_bytes()),
                cell => cell,
            },
            JsonEvent::Null => Value::Empty,
            _ => Value::Other,
        };
        Self::of_value(value, line)
    }

    fn of_value(value: Value, line: u64) -> Self {
        match value {
            Value::Damaged(cause) => Self::Damaged(ParseError::at(line, cause)),
            value => Self::Plain(value),
        }
    }

    pub fn into_records(self, line: u64) -> Result<Pile, ParseError> {
        match self {
            Self::Plain(Value::Board(cells)) => Ok(Pile::of(Record::new(cells, None, line))),
            Self::Records(pile) => Ok(pile),
            Self::Damaged(error) => Err(error),
            _ => Err(ParseError::at(line, NO_BOARD)
                .and("a board is a string of cells, 81 numbers or 9 x 9")),
        }
    }

    fn has_records(&self) -> bool {
        matches!(self, Self::Plain(Value::Board(_)) | Self::Records(_))
    }
}

pub struct Container {
    pub line: u64,
    /// It stands in a list or alone, and so may be a row of a table.
    may_be_row: bool,
    content: Holding,
}

enum Holding {
    List(List),
    Object(Object),
}

impl Container {
    pub fn new(is_list: bool, may_be_row: bool, line: u64) -> Self {
        let content = if is_list {
            Holding::List(List::default())
        } else {
            Holding::Object(Object::default())
        };
        Self { line, may_be_row, content }
    }

    pub fn is_list(&self) -> bool {
        matches!(self.content, Holding::List(_))
    }

    /// Whether the key before the next value names a board.
    pub fn expects_board(&self) -> bool {
        matches!(&self.content, Holding::Object(object) if object.role != Role::Unnamed)
    }

    pub fn set_key(&mut self, key: &str) {
        let Holding::Object(object) = &mut self.content else { return };
        // This is how pandas writes a list.
        if !mem::replace(&mut object.has_keys, true) && key.parse::<u64>().is_ok() {
            self.content = Holding::List(List { is_keyed: true, ..List::default() });
        } else {
            object.role = Role::of_name(key.as_bytes());
            key.clone_into(&mut object.key);
        }
    }

    pub fn push(&mut self, item: Item, line: u64) -> Parsed {
        match &mut self.content {
            Holding::List(list) => list.push(item, line),
            Holding::Object(object) => object.push(item, line),
        }
    }

    /// The records that no later item can change.
    pub fn take_settled(&mut self) -> Result<Pile, ParseError> {
        match &mut self.content {
            Holding::List(list) if list.pile.count > 2 || list.is_streaming => {
                list.is_streaming = true;
                let error = list.error.take().or(list.stray.map(not_a_record));
                error.map_or_else(|| Ok(mem::take(&mut list.pile)), Err)
            }
            _ => Ok(Pile::default()),
        }
    }

    pub fn finish(self, passed_over: &mut u64) -> Result<Item, ParseError> {
        match self.content {
            Holding::List(mut list) => {
                list.join_columns().map(|()| list.finish(self.may_be_row, self.line))
            }
            Holding::Object(object) => object.finish(passed_over),
        }
    }
}

#[derive(Default)]
struct List {
    length: usize,
    /// The items that are cells, as far as they could make a board.
    cells: Vec<u8>,
    /// The cells of the rows since the last whole board, and the line of the first.
    rows: Vec<u8>,
    rows_line: u64,
    bad_rows: usize,
    /// The first items, if each has several boards and may be a column of a table.
    columns: Members,
    pile: Pile,
    /// The line of the first item that is neither a row nor has records.
    stray: Option<u64>,
    error: Option<ParseError>,
    has_containers: bool,
    is_keyed: bool,
    is_streaming: bool,
}

impl List {
    fn push(&mut self, item: Item, line: u64) -> Parsed {
        self.length += 1;
        self.has_containers |= matches!(item, Item::Records(_));
        match item {
            Item::Records(column)
                if column.count > 1 && self.pile.count == 0 && !self.is_streaming =>
            {
                return self.columns.add("", column, false);
            }
            _ if item.has_records() => {
                self.join_columns()?;
                return Ok(self.pile.append(item.into_records(line)?)?);
            }
            Item::Plain(Value::Row(row)) => return self.push_row(row, line),
            Item::Plain(Value::Cell(cell)) if self.length <= 100 => self.cells.push(cell),
            Item::Plain(Value::Empty) if self.length <= 100 => self.cells.push(0),
            Item::BadRow => self.bad_rows += 1,
            Item::Damaged(error) => drop(self.error.get_or_insert(error)),
            _ => {}
        }
        self.stray.get_or_insert(line);
        Ok(())
    }

    fn join_columns(&mut self) -> Parsed {
        if self.columns.has_pairs() {
            // Then the other items are the table's other columns.
            self.stray = None;
        }
        Ok(self.pile.append(mem::take(&mut self.columns).finish(&mut 0)?)?)
    }

    fn push_row(&mut self, row: [u8; 9], line: u64) -> Parsed {
        self.join_columns()?;
        if self.rows.is_empty() {
            self.rows_line = line;
        }
        self.rows.extend(row);
        if let Ok(cells) = self.rows[..].try_into() {
            self.rows.clear();
            self.pile.push((Record::new(cells, None, self.rows_line), Role::Unnamed))?;
        }
        Ok(())
    }

    fn finish(mut self, may_be_row: bool, line: u64) -> Item {
        let rows = self.rows.len() / 9;
        let has_records = self.pile.count > 0 || self.is_streaming;
        if let Some(error) = self.error {
            return Item::Damaged(error);
        }
        if !has_records && rows + self.bad_rows >= 5 {
            return Item::Damaged(match self.stray {
                Some(line) => {
                    ParseError::at(line, "this row of the board is not 9 cells from 0 to 9")
                }
                None => ParseError::at(line, format!("this board has {rows} rows instead of 9")),
            });
        }
        if !has_records {
            return match Value::of_list(&self.cells, self.length) {
                // Keys do not tell a row from a column.
                Value::Row(_) if self.is_keyed => Item::Plain(Value::Other),
                Value::Other if self.cells.len() >= 6 && self.length <= 12 && !self.is_keyed => {
                    Item::BadRow
                }
                value => Item::of_value(value, line),
            };
        }
        if let ([(board, _)], 9, None, 0) = (&self.pile.held[..], self.length, self.stray, rows)
            && !self.is_streaming
        {
            return Item::Plain(Value::Board(board.puzzle.0));
        }
        let is_pair = (self.pile.count, self.pile.puzzles, self.pile.grids) == (2, 1, 1);
        let is_row = may_be_row
            && !self.is_streaming
            && !self.has_containers
            && (is_pair || self.pile.count == 1);
        if is_row && is_pair {
            self.pile.held.sort_by_key(|(record, _)| record.is_grid());
            let [puzzle, grid] = [0, 1].map(|at| self.pile.held[at].0);
            self.pile = Pile::of(Record { solution: Some(grid.puzzle), ..puzzle });
        }
        // A row may hold an id or a rating, but not what is left of a board.
        let is_clean = is_row && self.bad_rows == 0 && self.length < 9 + rows;
        match self.stray.or((rows > 0).then_some(self.rows_line)) {
            Some(line) if !is_clean || rows > 1 => Item::Damaged(not_a_record(line)),
            _ => Item::Records(self.pile),
        }
    }
}

fn not_a_record(line: u64) -> ParseError {
    ParseError::at(line, "this item has no board, but others in its list have; mend or remove it")
}

#[derive(Default)]
struct Object {
    has_keys: bool,
    key: String,
    role: Role,
    members: Members,
    /// The first damage under each role.
    error: [Option<ParseError>; 3],
    lacks_solution: bool,
}

impl Object {
    fn push(&mut self, item: Item, line: u64) -> Parsed {
        let error = match (item, self.role) {
            (item, _) if item.has_records() => {
                let is_single = matches!(item, Item::Plain(_));
                return self.members.add(&self.key, item.into_records(line)?, is_single);
            }
            (Item::Damaged(error), _) => error,
            (Item::Plain(Value::Digits(digits)), _)
                if digits.len() > 40 && !self.key.to_ascii_lowercase().ends_with("id") =>
            {
                ParseError::at(line, format!("{} cells instead of 81", digits.len()))
            }
            (_, Role::Unnamed) => return Ok(()),
            (Item::Plain(Value::Empty), Role::Solution) => {
                self.lacks_solution = true;
                return Ok(());
            }
            // A count, such as `"puzzles": 3`.
            (Item::Plain(Value::Cell(_) | Value::Other), _) if self.key.ends_with('s') => {
                return Ok(());
            }
            _ => ParseError::at(
                line,
                format!("{:?} must be a string of cells, 81 numbers or 9 x 9", self.key),
            ),
        };
        self.error[self.role as usize].get_or_insert(error);
        Ok(())
    }

    fn finish(self, passed_over: &mut u64) -> Result<Item, ParseError> {
        let Self { members, error: [unnamed, puzzle, solution], .. } = self;
        let is_missing = |role| members.named(role).is_none();
        let error = puzzle
            .filter(|_| is_missing(Role::Puzzle))
            .or(solution.filter(|_| is_missing(Role::Solution)))
            .or(unnamed.filter(|_| !members.is_one_record() && !members.is_table()));
        if let Some(error) = error {
            return Ok(Item::Damaged(error));
        }
        Ok(match members.finish(passed_over)? {
            pile if pile.count == 0 => Item::Plain(Value::Other),
            pile if pile.count == 1
                && self.lacks_solution
                && pile.held[0].0.has_no_solution_field() =>
            {
                Item::Records(Pile::of(Record { lacks_solution: true, ..pile.held[0].0 }))
            }
            pile => Item::Records(pile),
        })
    }
}
