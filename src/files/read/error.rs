//! Making the errors of reading. Each gets its file's name on the way out of the reader.

use std::fmt::Display;

use crate::base::error::Error;
pub use crate::base::error::ReadError;
use crate::base::option_names::option;

/// Enough to show a whole board.
const LONGEST_EXCERPT: usize = 100;

pub type Parsed<T = ()> = Result<T, ReadError>;

pub fn fail<T>(line: u64, cause: impl Display) -> Parsed<T> {
    Err(ReadError::at(line, cause))
}

impl ReadError {
    pub(crate) fn at(line: u64, cause: impl Display) -> Self {
        Self { line: Some(line), ..Self::of_file(cause) }
    }

    pub(crate) fn of_file(cause: impl Display) -> Self {
        let (file, cause) = (String::new(), cause.to_string());
        Self { file, line: None, cause, excerpt: None, is_of_row: false }
    }

    /// Names the file, unless the error is from another.
    pub(crate) fn in_file(self, name: &str) -> Self {
        if self.file.is_empty() { Self { file: name.into(), ..self } } else { self }
    }

    /// Quotes the text that was not understood, unless some is quoted already.
    pub(super) fn quoting(self, text: &[u8]) -> Self {
        Self { excerpt: self.excerpt.or_else(|| Some(excerpt(text))), ..self }
    }

    /// Quotes the text of a line, if that is the one at fault.
    pub(super) fn quoting_line(self, line: u64, text: &[u8]) -> Self {
        if self.line == Some(line) { self.quoting(text) } else { self }
    }

    pub(crate) fn and(self, more: impl Display) -> Self {
        Self { cause: format!("{}; {more}", self.cause), ..self }
    }

    /// Adds some columns, and the flag that names one of them for a purpose such as `puzzle`.
    pub(super) fn asking_for<'a>(self, purpose: &str, all: impl Iterator<Item = &'a str>) -> Self {
        let names = Vec::from_iter(all.filter(|it| !it.is_empty()).map(|it| format!("{it:?}")));
        let flag = option(&format!("{purpose}-column"));
        let advice = format!("name one of {} with {flag}", names.join(", "));
        if names.is_empty() { self } else { self.and(advice) }
    }

    /// Marks an error that has a line as the fault of that row alone.
    pub(super) fn of_row(self) -> Self {
        Self { is_of_row: self.line.is_some(), ..self }
    }
}

impl From<Error> for ReadError {
    fn from(error: Error) -> Self {
        if let Error::Read(error) = error { error } else { Self::of_file(error) }
    }
}

impl From<std::io::Error> for ReadError {
    fn from(error: std::io::Error) -> Self {
        Self::of_file(error)
    }
}

pub fn excerpt(text: &[u8]) -> String {
    let text = text.trim_ascii();
    let start = String::from_utf8_lossy(&text[..text.len().min(LONGEST_EXCERPT)]);
    if text.len() > LONGEST_EXCERPT { format!("{start}…") } else { start.into_owned() }
}
