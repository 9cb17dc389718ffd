//! One board from a string.

use std::io::Cursor;
use std::str::FromStr;

use super::{Reader, Record};
use crate::base::error::{Error, ReadError, Result};
use crate::board::{Grid, Puzzle, parse_cells};

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        only_record(text).map(|record| record.puzzle)
    }
}

/// Of a record that has both a puzzle and a solution, this takes the solution.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let record = only_record(text)?;
        record.solution.unwrap_or(record.puzzle).try_into()
    }
}

fn only_record(text: &str) -> Result<Record> {
    let word = text.trim();
    if !word.contains(|character: char| character.is_whitespace() || matches!(character, ',' | '"'))
    {
        return Ok(Puzzle(parse_cells(word.as_bytes()).map_err(Error::Invalid)?).into());
    }
    let invalid = |ReadError { line, cause, .. }| match line {
        Some(line) => Error::Invalid(format!("line {line}: {cause}")),
        None => Error::Invalid(cause),
    };
    let records = Reader::new("", Cursor::new(text.to_owned())).collect::<Result<Vec<_>, _>>();
    match records.map_err(invalid)?[..] {
        [record] => Ok(record),
        ref several => Err(Error::Invalid(format!("{} records instead of one", several.len()))),
    }
}
