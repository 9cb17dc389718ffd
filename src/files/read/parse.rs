//! One board from a string.

use std::io::Cursor;
use std::str::FromStr;

use super::find::value_of;
use super::options::Role;
use super::reader::Reader;
use super::record::Record;
use super::reply::is_models_role;
use crate::base::error::{Error, ReadError, Result};
use crate::board::{Grid, Puzzle, parse_cells};

impl Puzzle {
    /// The answer in a model's reply: the last of its fullest boards. Answer tags and `\boxed{}`
    /// outrank the rest, and `<think>` never counts. It takes time linear in the reply's length.
    ///
    /// ```
    /// use sudoku_gen::{Grid, Puzzle};
    ///
    /// let grid = Grid::default();
    /// assert_eq!(Puzzle::in_reply(&format!("It is **{grid}**.")), Some(grid.into()));
    /// assert_eq!(Puzzle::in_reply(&format!("<think>{grid}</think> I give up.")), None);
    /// ```
    pub fn in_reply(reply: &str) -> Option<Self> {
        value_of(reply.as_bytes(), Role::Unnamed, true).answer()
    }

    /// [The answer](Puzzle::in_reply) in the last message of the assistant. Each message is its
    /// role and its content.
    pub fn in_chat<'a>(messages: impl IntoIterator<Item = (&'a str, &'a str)>) -> Option<Self> {
        let is_models = |(role, _): &(&str, _)| is_models_role(role.as_bytes()) == Some(true);
        Self::in_reply(messages.into_iter().filter(is_models).last()?.1)
    }
}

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
