//! A JSON value that has been read to its end.

use json_event_parser::JsonEvent;

use crate::board::Size;
use crate::files::read::error::ParseError;
use crate::files::read::find::value_in;
use crate::files::read::options::{Options, Role};
use crate::files::read::pile::Pile;
use crate::files::read::row::{InputRow, no_board};
use crate::files::read::value::Value;

pub enum Item {
    Plain(Value),
    /// A list that is nearly a row of a board.
    BadRow,
    Rows(Pile),
    /// A chat message, and whether it is the model's.
    Message(Box<Item>, bool),
    /// This is an error, unless it turns out to be a remark beside a whole record.
    Damaged(ParseError),
}

impl Item {
    pub fn of_scalar(event: &JsonEvent<'_>, role: Role, line: u64, options: &Options) -> Self {
        let value = match event {
            JsonEvent::String(text) => value_in(text.as_bytes(), role, options),
            JsonEvent::Number(text) => value_of_number(text, options),
            JsonEvent::Null => Value::Empty,
            _ => Value::Other,
        };
        Self::of_value(value, line)
    }

    pub fn of_value(value: Value, line: u64) -> Self {
        match value {
            Value::Damaged(cause) => Self::Damaged(ParseError::at(line, cause)),
            value => Self::Plain(value),
        }
    }

    pub fn has_rows(&self) -> bool {
        matches!(self, Self::Plain(Value::Board(_)) | Self::Rows(_))
    }

    /// Makes a row of damage, so that it fails in its turn and not the whole list. If it `is_record`,
    /// having no board is damage too.
    pub fn with_damage_as_row(self, is_record: bool, line: u64) -> Self {
        let value = match self {
            Self::Damaged(error) => Value::Damaged(error.cause),
            Self::Plain(Value::Other | Value::Empty) if is_record => Value::Other,
            item => return item,
        };
        Self::Rows(Pile::of(InputRow::of(value, line)))
    }

    /// Among answers, anything is a row.
    pub fn into_rows(self, line: u64, options: &Options) -> Result<Pile, ParseError> {
        match self {
            Self::Plain(board @ Value::Board(_)) => Ok(Pile::of(InputRow::of(board, line))),
            Self::Rows(pile) => Ok(pile),
            Self::Message(content, _) => content.into_rows(line, options),
            _ if options.holds_answers => Ok(Pile::of(InputRow::of(Value::Other, line))),
            Self::Damaged(error) => Err(error),
            _ => Err(ParseError::at(line, no_board(options.size()))
                .and(format_args!("a board is {}", ways_to_write(options.size())))),
        }
    }
}

/// A number too large for a cell may be a board that has lost its quotes.
fn value_of_number(text: &str, options: &Options) -> Value {
    let number = match text.as_bytes() {
        [digit] => Some(f64::from(digit - b'0')),
        _ => text.parse().ok(),
    };
    match (number.map(|number| Value::of_number(number, options.size())), &options.spelling) {
        (Some(cell @ Value::Cell(_)), _) => cell,
        (_, Some(spelling)) => spelling.packed(text.as_bytes()).map_or(Value::Other, Value::Board),
        (_, None) => Value::of_word(text.as_bytes()),
    }
}

pub fn ways_to_write(size: Size) -> String {
    format!("a string of cells, {} numbers or {1} x {1}", size.cells(), size.side())
}
