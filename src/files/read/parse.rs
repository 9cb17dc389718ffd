//! One board from a string.

use std::io::Cursor;
use std::str::FromStr;

use super::reader::Reader;
use super::record::Record;
use super::spelling::Spelling;
use super::text::reply::{final_board, is_models_role, strict_board};
use crate::base::error::{Error, ReadError, Result};
use crate::board::{Board, Grid, Puzzle, Size, parse_cells};

impl Puzzle {
    /// The answer in a model's reply. The last answer tag or `\boxed{}` decides, and `<think>` never counts.
    /// Among several boards it is the one with the most digits, and the last if those tie. Finding it takes
    /// time linear in the reply's length.
    ///
    /// ```
    /// use sudoku_gen::{Grid, Puzzle};
    ///
    /// let grid = Grid::default();
    /// assert_eq!(Puzzle::in_reply(&format!("It is **{grid}**.")), Some(grid.into()));
    /// assert_eq!(Puzzle::in_reply(&format!("<think>{grid}</think> I give up.")), None);
    /// ```
    pub fn in_reply(reply: &str) -> Option<Self> {
        Self::try_from(&Board::in_reply(reply, Size::CLASSIC)?).ok()
    }
}

impl Board {
    /// The puzzle of one record in any text [`Format`](crate::Format) but HTML.
    ///
    /// # Errors
    ///
    /// If the text is no such record. Without a size, it is read at the first that it fits, from 9 x 9.
    pub fn parse(text: &str, size: Option<Size>) -> Result<Self> {
        let at = |size| only_record(text, size).map(|record| record.puzzle);
        let packed = Size::with_cells(text.trim().len()).filter(|_| is_one_word(text));
        let mut others = Size::all().filter(|size| !size.is_classic() && !is_one_word(text));
        match size.or(packed) {
            Some(size) => at(size),
            None => {
                at(Size::CLASSIC).or_else(|error| others.find_map(|it| at(it).ok()).ok_or(error))
            }
        }
    }

    /// [`Puzzle::in_reply`] at any size.
    pub fn in_reply(reply: &str, size: Size) -> Option<Self> {
        final_board(reply.as_bytes(), &Spelling::new(size, None)).filter(|board| board.clues() > 0)
    }

    /// Like [`Board::in_reply`], but only if the reply has exactly one `<answer>` tag outside its thoughts, and that
    /// tag holds nothing but the board. A reply that hedges has no such answer.
    ///
    /// ```
    /// use sudoku_gen::{Board, Size};
    ///
    /// let strictly = |reply: &str| Board::in_strict_reply(reply, Size::new(4).unwrap());
    /// assert!(strictly("So: <answer>1234 3412 2143 4321</answer>").is_some());
    /// assert!(strictly("<answer>perhaps 1234 3412 2143 4321</answer>").is_none());
    /// ```
    pub fn in_strict_reply(reply: &str, size: Size) -> Option<Self> {
        strict_board(reply.as_bytes(), &Spelling::new(size, None)).filter(|board| board.clues() > 0)
    }

    /// The assistant's last message. Each message is a role and its content.
    #[doc(hidden)]
    pub fn reply_in_chat<'a>(
        messages: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Option<&'a str> {
        let is_models = |(role, _): &(&str, _)| is_models_role(role.as_bytes());
        Some(messages.into_iter().filter(is_models).last()?.1)
    }

    /// [The answer](Puzzle::in_reply) in the assistant's last message. Each message is a role and its content.
    pub fn in_chat<'a>(
        messages: impl IntoIterator<Item = (&'a str, &'a str)>,
        size: Size,
    ) -> Option<Self> {
        Self::in_reply(Self::reply_in_chat(messages)?, size)
    }
}

impl FromStr for Puzzle {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::try_from(&only_record(text, Size::CLASSIC)?.puzzle)
    }
}

/// Of a record that has both a puzzle and a solution, this takes the solution.
impl FromStr for Grid {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let record = only_record(text, Size::CLASSIC)?;
        Puzzle::try_from(&record.solution.unwrap_or(record.puzzle))?.try_into()
    }
}

fn is_one_word(text: &str) -> bool {
    !text.trim().contains(|it: char| it.is_whitespace() || matches!(it, ',' | '"'))
}

fn only_record(text: &str, size: Size) -> Result<Record<Board>> {
    let word = text.trim().as_bytes();
    if is_one_word(text) && size.is_classic() {
        return Ok(Board::of_classic(parse_cells(word).map_err(Error::Invalid)?).into());
    } else if is_one_word(text) && word.len() == size.cells() {
        return Ok(Spelling::new(size, None).packed(word).map_err(Error::Invalid)?.into());
    }
    let reader = Reader::new("", Cursor::new(text.to_owned())).size(size);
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
