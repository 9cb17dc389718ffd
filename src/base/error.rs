//! The library's one error type.

use std::{fmt, io};

/// What can go wrong. Each message names the cause in words fit to show a user.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Text or cells that are not a grid or a puzzle.
    #[error("{0}")]
    Invalid(String),

    /// A request that nothing can meet, such as 16 clues or a position past the last grid.
    #[error("{0}")]
    Impossible(String),

    /// A request that might be possible, but was not met in the attempts allowed.
    #[error("{0}")]
    GaveUp(String),

    /// A thread could not start, or stopped by a panic.
    #[error("{0}")]
    Thread(String),

    /// Writing failed.
    #[error(transparent)]
    Io(#[from] io::Error),

    /// An input cannot be read, or is damaged.
    #[error(transparent)]
    Read(#[from] ReadError),

    /// An output was not put in place, because it would replace an input that has faults. This is its name.
    #[error("{0} is left as it was, since the output would lack some of its records")]
    InputKept(String),

    /// [`Workers::cancel`](crate::Workers::cancel) stopped the call.
    #[error("cancelled")]
    Cancelled,
}

/// Where an input stopped making sense, and why. It prints as `file:line: cause`, and then
/// what was not understood.
///
/// ```
/// use sudoku_gen::Reader;
///
/// let text = format!("# one cell short\n{}\n", ".".repeat(80));
/// let error = Reader::new("set.txt", std::io::Cursor::new(text)).next().unwrap().unwrap_err();
/// assert_eq!((&*error.file, error.line), ("set.txt", Some(2)));
/// assert_eq!(error.cause, "80 cells instead of 81");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct ReadError {
    /// The name of the input.
    pub file: String,
    /// The line, from 1, unless the file is wrong as a whole. A binary format counts records.
    pub line: Option<u64>,
    /// What is wrong.
    pub cause: String,
    /// The start of the text that was not understood, if it is text.
    pub excerpt: Option<String>,
    /// True if only this row is at fault, so that a task could [keep going](crate::Checks::keep_going).
    pub is_of_row: bool,
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause)?,
            None => write!(f, "{}: {}", self.file, self.cause)?,
        }
        self.excerpt.iter().try_for_each(|text| write!(f, "; mend or remove the line {text:?}"))
    }
}

/// Puts what was being done in front of an error's message, and keeps its kind.
pub fn context(action: impl fmt::Display, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{action}: {error}"))
}

pub fn cannot_start_thread(cause: impl fmt::Display) -> Error {
    Error::Thread(format!("cannot start a thread: {cause}"))
}

pub type Result<T, E = Error> = std::result::Result<T, E>;
