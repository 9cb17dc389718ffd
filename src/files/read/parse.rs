//! One board from a string.

use std::io::Cursor;
use std::str::FromStr;

use super::find::value_in;
use super::options::{Options, Role};
use super::reader::Reader;
use super::record::Record;
use super::reply::is_models_role;
use super::spelling::Spelling;
use crate::base::error::{Error, ReadError, Result};
use crate::board::{Board, Grid, Puzzle, Size, parse_cells};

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
        Board::in_reply(reply, Size::CLASSIC)?.classic().copied().map(Self)
    }

    /// [The answer](Puzzle::in_reply) in the last message of the assistant. Each message is its
    /// role and its content.
    pub fn in_chat<'a>(messages: impl IntoIterator<Item = (&'a str, &'a str)>) -> Option<Self> {
        Board::in_chat(messages, Size::CLASSIC)?.classic().copied().map(Self)
    }
}

impl Board {
    /// The puzzle of one record in any text [`Format`](crate::Format) but HTML.
    ///
    /// # Errors
    ///
    /// If the text is no such record. Without a size, it is read at the first that it fits, from 9 x 9.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self> {
        let word = text.trim().as_bytes();
        let packed = Size::with_cells(word.len()).filter(|_| is_one_word(text));
        let Some(size) = size.or(packed) else {
            let at = |size| Self::parse(text, Some(size));
            let mut others = Size::all().filter(|size| !size.is_classic() && !is_one_word(text));
            return at(Size::CLASSIC)
                .or_else(|error| others.find_map(|size| at(size).ok()).ok_or(error));
        };
        if size.is_classic() {
            return text.parse::<Puzzle>().map(Self::from);
        }
        if packed.is_some_and(|packed| packed.side() == size.side()) {
            return Spelling::new(size, None).packed(word).map_err(Error::Invalid);
        }
        let reader = Reader::new("", Cursor::new(text.to_owned())).size(size);
        only_record_of(reader).map(|record| record.puzzle)
    }

    /// [`Puzzle::in_reply`] at any size.
    pub fn in_reply(reply: &str, size: Size) -> Option<Self> {
        let options = Options { holds_answers: true, ..Options::default() }.with_size(size, None);
        value_in(reply.as_bytes(), Role::Unnamed, &options).answer()
    }

    /// [`Puzzle::in_chat`] at any size.
    pub fn in_chat<'a>(
        messages: impl IntoIterator<Item = (&'a str, &'a str)>,
        size: Size,
    ) -> Option<Self> {
        let is_models = |(role, _): &(&str, _)| is_models_role(role.as_bytes()) == Some(true);
        Self::in_reply(messages.into_iter().filter(is_models).last()?.1, size)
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

fn is_one_word(text: &str) -> bool {
    !text
        .trim()
        .contains(|character: char| character.is_whitespace() || matches!(character, ',' | '"'))
}

fn only_record(text: &str) -> Result<Record> {
    if is_one_word(text) {
        return Ok(Puzzle(parse_cells(text.trim().as_bytes()).map_err(Error::Invalid)?).into());
    }
    let reader = Reader::new("", Cursor::new(text.to_owned())).size(Size::CLASSIC);
    only_record_of(reader).map(Record::into_classic)
}

fn only_record_of(reader: Reader) -> Result<Record<Board>> {
    let invalid = |ReadError { line, cause, .. }| match line {
        Some(line) => Error::Invalid(format!("line {line}: {cause}")),
        None => Error::Invalid(cause),
    };
    let records = reader.boards().collect::<Result<Vec<_>, _>>().map_err(invalid)?;
    let [record] = records.try_into().map_err(|several: Vec<_>| {
        Error::Invalid(format!("{} records instead of one", several.len()))
    })?;
    Ok(record)
}
