//! A JSON value that has been read to its end.

use json_event_parser::JsonEvent;

use crate::files::read::error::ParseError;
use crate::files::read::find::value_of;
use crate::files::read::options::{Options, Role};
use crate::files::read::pile::Pile;
use crate::files::read::row::{InputRow, NO_BOARD};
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
            JsonEvent::String(text) => value_of(text.as_bytes(), role, options.holds_answers),
            JsonEvent::Number(digit) if digit.len() == 1 => Value::Cell(digit.as_bytes()[0] - b'0'),
            JsonEvent::Number(text) => match text.parse().map_or(Value::Other, Value::of_number) {
                Value::Other => Value::of_word(text.as_bytes()),
                cell => cell,
            },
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

    /// Among answers, anything is a row.
    pub fn into_rows(self, line: u64, options: &Options) -> Result<Pile, ParseError> {
        match self {
            Self::Plain(board @ Value::Board(_)) => Ok(Pile::of(InputRow::of(board, line))),
            Self::Rows(pile) => Ok(pile),
            Self::Message(content, _) => content.into_rows(line, options),
            _ if options.holds_answers => Ok(Pile::of(InputRow::of(Value::Other, line))),
            Self::Damaged(error) => Err(error),
            _ => Err(ParseError::at(line, NO_BOARD)
                .and("a board is a string of cells, 81 numbers or 9 x 9")),
        }
    }
}
