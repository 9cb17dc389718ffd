//! Why parsing stopped.

use std::fmt::Display;

use crate::base::error::ReadError;

/// Enough to show a whole board.
const LONGEST_EXCERPT: usize = 100;

/// A [`ReadError`] that need not know its file yet.
#[derive(Clone, Debug)]
pub struct ParseError {
    file: Option<Box<str>>,
    pub line: Option<u64>,
    pub cause: String,
    excerpt: Option<String>,
    /// Only one row is lost, and its source can go on with the next.
    pub is_of_row: bool,
}

pub type Parsed = Result<(), ParseError>;

pub fn fail<T>(line: u64, cause: impl Display) -> Result<T, ParseError> {
    Err(ParseError::at(line, cause))
}

impl ParseError {
    pub fn at(line: u64, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::of_file(cause) }
    }

    pub fn of_file(cause: impl Display) -> Self {
        Self { file: None, line: None, cause: cause.to_string(), excerpt: None, is_of_row: false }
    }

    /// Quotes the text that was not understood, unless some is quoted already.
    pub fn quoting(self, text: &[u8]) -> Self {
        Self { excerpt: self.excerpt.or_else(|| Some(excerpt(text))), ..self }
    }

    /// Quotes the text of a line, if that is the one at fault.
    pub fn quoting_line(self, line: u64, text: &[u8]) -> Self {
        if self.line == Some(line) { self.quoting(text) } else { self }
    }

    pub fn and(self, more: impl Display) -> Self {
        Self { cause: format!("{}; {more}", self.cause), ..self }
    }

    pub fn of_row(self) -> Self {
        Self { is_of_row: true, ..self }
    }

    /// [`Self::quoting_line`] for a line that has just been taken. The error is of that row alone
    /// if the line `stands_alone`, and is the one at fault.
    pub fn after_line(self, line: u64, text: &[u8], stands_alone: bool) -> Self {
        Self { is_of_row: stands_alone && self.line == Some(line), ..self.quoting_line(line, text) }
    }

    /// For a fault that is not that line's, so that nobody is told to mend it.
    pub fn unquoted(self) -> Self {
        Self { excerpt: None, is_of_row: false, ..self }
    }

    pub fn in_file(self, name: &str) -> ReadError {
        let file = self.file.map_or(name.into(), String::from);
        let Self { line, cause, excerpt, is_of_row, .. } = self;
        ReadError { file, line, cause, excerpt, is_of_row }
    }
}

impl From<ReadError> for ParseError {
    fn from(ReadError { file, line, cause, excerpt, .. }: ReadError) -> Self {
        Self { file: Some(file.into()), line, cause, excerpt, is_of_row: false }
    }
}

impl From<std::io::Error> for ParseError {
    fn from(error: std::io::Error) -> Self {
        Self::of_file(error)
    }
}

pub fn excerpt(text: &[u8]) -> String {
    let text = text.trim_ascii();
    let start = String::from_utf8_lossy(&text[..text.len().min(LONGEST_EXCERPT)]);
    if text.len() > LONGEST_EXCERPT { format!("{start}…") } else { start.into_owned() }
}
