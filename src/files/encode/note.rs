//! Remarks on records that the output has no place for.

use std::fmt;

use crate::base::error::ReadError;

/// A remark on a record of an input. It prints as `file:line: text`. See
/// [`Writer::watch_notes`](crate::Writer::watch_notes).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// What happened.
    pub kind: NoteKind,
    /// The name of the input.
    pub file: String,
    /// The record's [line](crate::Record::line).
    pub line: u64,
    /// The details, in words that may change between releases.
    pub text: String,
}

impl Note {
    pub(crate) fn of_unreadable(ReadError { file, line, cause, .. }: &ReadError) -> Self {
        let (line, text) = (line.unwrap_or(0), format!("unreadable: {cause}"));
        Self { kind: NoteKind::Unreadable, file: file.clone(), line, text }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.text)
    }
}

/// The kinds of [`Note`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum NoteKind {
    /// The puzzle has several solutions, and one is written.
    MultipleSolutions,
    /// The puzzle has no solution, and is written without one.
    NoSolution,
    /// The puzzle has no solution and the layout needs one, so it is not written.
    LeftOut,
    /// The puzzle does not have exactly one solution, so it has no grade.
    NoGrade,
    /// The puzzle does not have exactly one solution, so it has no steps.
    NoSteps,
    /// No clues are added, because the solution to take them from is not known.
    NoCluesAdded,
    /// The puzzle has more solutions than are listed.
    LimitReached,
    /// The record holds more than the columns show, which the first record set.
    TooFewColumns,
    /// The row holds no record, and the task [keeps going](crate::Reader::keep_going).
    Unreadable,
}
