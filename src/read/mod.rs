//! The one reader: any file of grids or puzzles, as records with line numbers.
//!
//! The form is found from the content. Nothing is dropped or guessed in silence: a line that
//! might be a damaged record is an error. `docs/input.md` has the rules.

mod blocks;
mod classify;
mod fast;
mod fields;
mod lines;
mod npy;
#[cfg(feature = "parquet")]
mod parquet;
mod parse;
mod record;
mod sheet;
mod sniff;
mod table;
mod text;
mod titles;

pub use record::Record;

use std::fmt;
use std::io::Read;
use std::path::Path;

use crate::error::ReadError;
use lines::Lines;
use sniff::{Content, Input};

/// Why a file cannot be read on.
#[derive(Debug)]
struct Damage {
    line: Option<u64>,
    cause: String,
}

impl Damage {
    fn at(line: u64, cause: impl ToString) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    fn of_file(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    fn and(self, more: impl std::fmt::Display) -> Self {
        Self { cause: format!("{}; {more}", self.cause), ..self }
    }

    fn in_file(self, name: &str) -> ReadError {
        ReadError { file: name.into(), line: self.line, cause: self.cause }
    }
}

impl From<std::io::Error> for Damage {
    fn from(error: std::io::Error) -> Self {
        Self::of_file(error)
    }
}

type Step = Result<(), Damage>;

trait Source: Send {
    /// Appends records, hardly more than `wanted`. Returns false at the end of the file.
    fn read(&mut self, records: &mut Vec<Record>, wanted: usize) -> Result<bool, Damage>;

    /// About how many records the file has.
    fn expected(&self) -> Option<u64>;
}

/// The records of a file of grids or puzzles, in any form that `docs/input.md` lists.
///
/// The form is found from the content, and the file is streamed. All records before a damaged
/// one come before the error, and nothing comes after it. Records that are already in memory
/// convert into a reader from a `Vec`.
///
/// ```
/// use std::io::Cursor;
/// use sudoku_gen::{Puzzles, Reader};
///
/// let (puzzle, solution) = Puzzles::new(1).get(0)?;
/// let csv = format!("id,answer,quiz\n7,{solution},{puzzle}\n");
/// for record in Reader::new("set.csv", Cursor::new(csv)) {
///     let record = record?;
///     assert_eq!((record.puzzle, record.solution), (puzzle, Some(solution.into())));
///     assert_eq!(record.line, 2);
/// }
/// # Ok::<(), sudoku_gen::Error>(())
/// ```
pub struct Reader {
    name: String,
    /// The file being read, if it is one.
    pub(crate) metadata: Option<std::fs::Metadata>,
    state: State,
    /// Records that were read, but not yet handed over.
    ready: std::vec::IntoIter<Record>,
    has_records: bool,
    batch_size: usize,
}

enum State {
    Unread(Input),
    Reading(Box<dyn Source>),
    Damaged(Damage),
    Ended,
}

impl Reader {
    /// Reads a stream. Errors call it `name`.
    pub fn new(name: &str, stream: impl Read + Send + 'static) -> Self {
        Self::in_state(name, State::Unread(Input::new(stream)))
    }

    /// Reads a file.
    ///
    /// # Errors
    ///
    /// If it cannot be opened.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReadError> {
        let (path, name) = (path.as_ref(), path.as_ref().display().to_string());
        let input = Input::open(path).map_err(|damage| damage.in_file(&name))?;
        Ok(Self { metadata: path.metadata().ok(), ..Self::in_state(&name, State::Unread(input)) })
    }

    /// Reads standard input.
    pub fn stdin() -> Self {
        Self::new("standard input", std::io::stdin())
    }

    /// What errors call the input.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Reads a text that holds something other than boards, such as ranks. Gives the number
    /// and the trimmed text of each line, in whichever encoding, but for gaps and comments.
    ///
    /// # Errors
    ///
    /// If the input is not text, or records have been taken from it.
    pub fn lines(
        self,
    ) -> Result<impl Iterator<Item = Result<(u64, String), ReadError>> + Send, ReadError> {
        let lines = match self.state {
            State::Unread(input) => input.lines(),
            _ => Err(Damage::of_file("it is being read as records, not as lines")),
        };
        let mut lines = Some(lines.map_err(|damage| damage.in_file(&self.name))?);
        Ok(std::iter::from_fn(move || {
            loop {
                match lines.as_mut()?.read().transpose()? {
                    Ok(line) if classify::is_gap(line.text) => {}
                    Ok(line) => {
                        let text = String::from_utf8_lossy(line.text.trim_ascii());
                        return Some(Ok((line.number, text.into_owned())));
                    }
                    Err(damage) => {
                        lines = None;
                        return Some(Err(damage.in_file(&self.name)));
                    }
                }
            }
        }))
    }

    fn in_state(name: &str, state: State) -> Self {
        let ready = Vec::new().into_iter();
        Self { name: name.into(), metadata: None, state, ready, has_records: false, batch_size: 1 }
    }

    /// About how many records the file has, judged by what has been read.
    pub(crate) fn expected(&self) -> Option<u64> {
        match &self.state {
            State::Reading(source) => source.expected(),
            _ => None,
        }
    }

    /// The next records. Batches start small, so that a short file is still shared between
    /// workers, and grow to about `largest`.
    pub(crate) fn next_batch(&mut self, largest: usize) -> Option<Result<Vec<Record>, ReadError>> {
        let wanted = self.batch_size.min(largest);
        self.batch_size = wanted + wanted.div_ceil(4);
        let mut records = Vec::with_capacity(wanted);
        records.extend(self.ready.by_ref().take(wanted));
        while records.len() < wanted {
            self.state = match std::mem::replace(&mut self.state, State::Ended) {
                State::Unread(input) => {
                    source_of(input).map_or_else(State::Damaged, State::Reading)
                }
                State::Reading(source) => self.read_on(source, &mut records, wanted),
                State::Damaged(damage) if records.is_empty() => {
                    return Some(Err(damage.in_file(&self.name)));
                }
                last => {
                    self.state = last;
                    break;
                }
            };
        }
        (!records.is_empty()).then_some(Ok(records))
    }

    fn read_on(
        &mut self,
        mut source: Box<dyn Source>,
        records: &mut Vec<Record>,
        wanted: usize,
    ) -> State {
        let missing = wanted - records.len();
        let outcome = source.read(records, missing);
        self.has_records |= !records.is_empty();
        match outcome {
            Ok(true) => State::Reading(source),
            Ok(false) if self.has_records => State::Ended,
            Ok(false) => State::Damaged(Damage::of_file("no grids or puzzles found")),
            Err(damage) => State::Damaged(damage),
        }
    }
}

fn source_of(input: Input) -> Result<Box<dyn Source>, Damage> {
    Ok(match input.sniff()? {
        Content::Text { stream, size } => Box::new(text::Text::new(stream, size)),
        Content::Npy(bytes) => Box::new(npy::Array::new(bytes)?),
        #[cfg(feature = "parquet")]
        Content::Parquet(file) => Box::new(parquet::Table::new(file)?),
    })
}

impl Iterator for Reader {
    type Item = Result<Record, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        const BATCH: usize = 256;
        if self.ready.len() == 0 {
            match self.next_batch(BATCH)? {
                Ok(records) => self.ready = records.into_iter(),
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.next().map(Ok)
    }
}

/// The reader is called `records`. Each record's line is its place in the list, from 1.
impl<T: Into<Record>> From<Vec<T>> for Reader {
    fn from(records: Vec<T>) -> Self {
        let number = |(line, record): (u64, T)| Record { line, ..record.into() };
        let ready = Vec::from_iter((1..).zip(records).map(number)).into_iter();
        Self { ready, ..Self::in_state("records", State::Ended) }
    }
}

impl fmt::Debug for Reader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Reader").field("name", &self.name).finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests;
