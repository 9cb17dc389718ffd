//! What the items of a JSON list add up to: a row of a board, a board, a chat, or rows of a table.

use std::mem;

use super::item::Item;
use crate::board::{Board, is_complete};
use crate::files::read::error::{ParseError, Parsed};
use crate::files::read::members::Members;
use crate::files::read::options::{Options, Role};
use crate::files::read::pile::Pile;
use crate::files::read::row::{InputRow, NamedValue};
use crate::files::read::value::{MOST_ITEMS, Value, scaled};

/// A list that has lost or gained up to one cell in this many is meant as a row of a board.
const CELLS_PER_SLIP: usize = 3;

#[derive(Default)]
pub struct List {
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
    /// The line of the first item that has no board and is no row of one.
    stray: Option<u64>,
    /// How many such items have come since the last row of the pile.
    strays: usize,
    error: Option<ParseError>,
    has_containers: bool,
    is_chat: bool,
    /// It is an object whose keys are numbers, as pandas writes a list.
    is_keyed: bool,
    is_streaming: bool,
}

impl List {
    pub fn keyed() -> Self {
        Self { is_keyed: true, ..Self::default() }
    }

    pub fn push(&mut self, item: Item, line: u64, options: &Options) -> Parsed {
        self.length += 1;
        self.has_containers |= matches!(item, Item::Rows(_));
        match item {
            Item::Message(content, is_models) => {
                self.is_chat = true;
                return match (*content, options.holds_answers) {
                    (_, true) | (Item::Plain(Value::Other | Value::Empty), _) if !is_models => {
                        Ok(())
                    }
                    (content, true) => Ok(self.pile.append(content.into_rows(line, options)?)?),
                    (content, false) => self.push(content, line, options),
                };
            }
            Item::Rows(column)
                if column.count > 1
                    && self.pile.count == 0
                    && !self.is_streaming
                    && !options.holds_answers =>
            {
                return self.columns.add("", column, false, options);
            }
            _ if item.has_rows() => {
                self.catch_up(line, options)?;
                return Ok(self.pile.append(item.into_rows(line, options)?)?);
            }
            Item::Plain(Value::Row(row)) => {
                return self.push_row(&row[..options.size().side()], line, options);
            }
            Item::Plain(value) if self.length <= scaled(MOST_ITEMS, options.size()) => {
                self.cells.extend(value.cell())
            }
            Item::Plain(_) | Item::Rows(_) => {}
            Item::BadRow => self.bad_rows += 1,
            Item::Damaged(error) => drop(self.error.get_or_insert(error)),
        }
        self.stray.get_or_insert(line);
        self.strays += 1;
        Ok(())
    }

    /// The rows that no later item can change. Two could yet be a puzzle and its solution.
    pub fn take_settled(&mut self, options: &Options) -> Result<Pile, ParseError> {
        self.is_streaming |= self.pile.count > 2;
        match self.error.take_if(|_| self.is_streaming).or(self.stray.map(not_a_record)) {
            _ if !self.is_streaming => Ok(Pile::default()),
            Some(error) if !options.holds_answers => Err(error),
            _ => Ok(mem::take(&mut self.pile)),
        }
    }

    /// Moves the items that have been waiting into the pile.
    fn catch_up(&mut self, line: u64, options: &Options) -> Parsed {
        if options.holds_answers {
            let count = mem::take(&mut self.strays)
                + mem::take(&mut self.rows).len() / options.size().side();
            return Ok(
                (0..count).try_for_each(|_| self.pile.push(InputRow::of(Value::Other, line)))?
            );
        }
        if self.columns.has_pairs() {
            // Then the other items are the table's other columns.
            self.stray = None;
        }
        Ok(self.pile.append(mem::take(&mut self.columns).into_records(options, &mut 0)?)?)
    }

    fn push_row(&mut self, row: &[u8], line: u64, options: &Options) -> Parsed {
        if self.rows.is_empty() {
            self.catch_up(line, options)?;
            self.rows_line = line;
        }
        self.rows.extend(row);
        if self.rows.len() == options.size().cells() {
            let board = Board::of(options.size(), &self.rows);
            self.rows.clear();
            self.pile.push(InputRow::of(Value::Board(board), self.rows_line))?;
        }
        Ok(())
    }

    /// It `may_be_row` of a table if it stands in a list, or alone on a line.
    pub fn finish(
        mut self,
        may_be_row: bool,
        line: u64,
        options: &Options,
    ) -> Result<Item, ParseError> {
        let has_rows = self.pile.count > 0 || self.is_streaming;
        let value = match Value::of_list(&self.cells, self.length, options.size()) {
            // Keys do not tell a row from a column.
            Value::Row(_) if self.is_keyed => Value::Other,
            value => value,
        };
        if let ([row], true, None, false) = (
            &self.pile.held[..],
            self.length == options.size().side(),
            self.stray,
            self.is_streaming,
        ) && let Some(board) = row.only_board().filter(|_| self.rows.is_empty())
        {
            return Ok(Item::Plain(Value::Board(board.clone())));
        }
        if options.holds_answers
            && !has_rows
            && matches!(value, Value::Row(_) | Value::Board(_) | Value::Empty)
        {
            return Ok(Item::Plain(value));
        }
        self.catch_up(line, options)?;
        Ok(match options.holds_answers {
            true => self.into_answers(may_be_row, line)?,
            false => self.into_records(value, may_be_row, line, options),
        })
    }

    fn into_answers(self, may_be_row: bool, line: u64) -> Result<Item, ParseError> {
        if self.is_chat && !self.is_streaming {
            let last = self.pile.drain()?.last().transpose()?;
            return Ok(Item::Plain(
                last.and_then(|row| row.boards().next().cloned())
                    .map_or(Value::Other, Value::Board),
            ));
        }
        if !may_be_row
            || (self.has_containers && self.pile.has_boards)
            || (self.pile.has_boards && self.pile.count > self.pile.held.len() as u64)
        {
            return Ok(Item::Rows(self.pile));
        }
        let boards = (1..).zip(&self.pile.held).filter_map(|(number, row): (u32, _)| {
            let value = Value::Board(row.only_board()?.clone());
            Some(NamedValue { name: number.to_string().into(), role: Role::Unnamed, value })
        });
        Ok(match Vec::from_iter(boards) {
            fields if fields.is_empty() => Item::Plain(Value::Other),
            fields => Item::Rows(Pile::of(InputRow { line, fields, family: None })),
        })
    }

    fn into_records(
        mut self,
        value: Value,
        may_be_row: bool,
        line: u64,
        options: &Options,
    ) -> Item {
        let side = options.size().side();
        let slips = side / CELLS_PER_SLIP;
        let rows = self.rows.len() / side;
        let has_records = self.pile.count > 0 || self.is_streaming;
        let is_like_row =
            self.cells.len() >= side - slips && self.length <= side + slips && !self.is_keyed;
        match (self.error, self.stray) {
            (Some(error), _) => return Item::Damaged(error),
            _ if has_records => {}
            // A list with most of its rows is meant as a board.
            _ if 2 * (rows + self.bad_rows) <= side => {
                return if is_like_row && matches!(value, Value::Other) {
                    Item::BadRow
                } else {
                    Item::of_value(value, line)
                };
            }
            (_, Some(line)) => {
                return damaged(
                    line,
                    format!("this row of the board is not {side} cells from 0 to {side}"),
                );
            }
            _ => return damaged(line, format!("this board has {rows} rows instead of {side}")),
        }
        let is_pair = (self.pile.count, self.pile.puzzles, self.pile.grids) == (2, 1, 1);
        let is_row = (may_be_row && !self.has_containers || self.is_chat)
            && !self.is_streaming
            && (is_pair || self.pile.count == 1);
        if is_row && is_pair {
            self.pile.held.sort_by_key(|row| row.boards().any(|board| is_complete(board.cells())));
            let line = self.pile.held[0].line;
            let fields = self.pile.held.into_iter().flat_map(|row| row.fields).collect();
            self.pile = Pile::of(InputRow { line, fields, family: None });
        }
        if is_row && self.stray.is_some() {
            options.pass_over(b"items beside a board", None);
        }
        // A row may hold an id or a rating, but not what is left of a board.
        let is_clean = is_row && !self.is_chat && self.bad_rows == 0 && self.length < side + rows;
        match self.stray.or((rows > 0).then_some(self.rows_line)) {
            Some(line) if !is_clean || rows > 1 => Item::Damaged(not_a_record(line)),
            _ => Item::Rows(self.pile),
        }
    }
}

fn damaged(line: u64, cause: String) -> Item {
    Item::of_value(Value::Damaged(cause), line)
}

fn not_a_record(line: u64) -> ParseError {
    ParseError::at(line, "this item has no board, but others in its list have; mend or remove it")
}
