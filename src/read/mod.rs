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
mod sheet;
mod sniff;
mod table;
mod text;
mod titles;

pub use lines::Lines;
pub use sniff::Input;

use crate::board::Cells;
use crate::error::{Error, Result};
use sniff::Content;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    /// A puzzle, or a grid if it has no blank.
    pub cells: Cells,
    /// The solution that the file gives with it.
    pub solution: Option<Cells>,
    /// Where it starts, from 1. In a binary format, this counts records.
    pub line: u64,
}

/// Why a file cannot be read on.
#[derive(Debug)]
pub struct Damage {
    line: Option<u64>,
    cause: String,
}

impl Damage {
    pub fn at(line: u64, cause: impl ToString) -> Self {
        Self { line: Some(line), cause: cause.to_string() }
    }

    pub fn of_file(cause: impl ToString) -> Self {
        Self { line: None, cause: cause.to_string() }
    }

    fn and(self, more: impl std::fmt::Display) -> Self {
        Self { cause: format!("{}; {more}", self.cause), ..self }
    }

    pub fn in_file(self, name: &str) -> Error {
        Error::Invalid(match self.line {
            Some(line) => format!("{name}:{line}: {}", self.cause),
            None => format!("{name}: {}", self.cause),
        })
    }
}

impl From<std::io::Error> for Damage {
    fn from(error: std::io::Error) -> Self {
        Self::of_file(error)
    }
}

type Step = Result<(), Damage>;

trait Source {
    /// Appends records, hardly more than `wanted`. Returns false at the end of the file.
    fn read(&mut self, records: &mut Vec<Record>, wanted: usize) -> Result<bool, Damage>;

    /// About how many records the file has.
    fn expected(&self) -> Option<u64>;
}

/// The records of one file, in batches. All records before a damaged one come before the error.
pub struct Reader {
    name: String,
    source: Option<Box<dyn Source>>,
    damage: Option<Damage>,
    has_records: bool,
    batch_size: usize,
    largest_batch: usize,
}

impl Reader {
    /// Batches start small, so that a short file is still shared between workers, and grow to
    /// about `largest_batch` records.
    pub fn new(input: Input, largest_batch: usize) -> Result<Self> {
        let name = input.name().to_owned();
        let open = || -> Result<Box<dyn Source>, Damage> {
            Ok(match input.sniff()? {
                Content::Text { stream, size } => Box::new(text::Text::new(stream, size)),
                Content::Npy(bytes) => Box::new(npy::Array::new(bytes)?),
                #[cfg(feature = "parquet")]
                Content::Parquet(file) => Box::new(parquet::Table::new(file)?),
            })
        };
        let source = Some(open().map_err(|damage| damage.in_file(&name))?);
        Ok(Self { name, source, damage: None, has_records: false, batch_size: 1, largest_batch })
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// About how many records the file has, judged by what has been read.
    pub fn expected(&self) -> Option<u64> {
        self.source.as_ref()?.expected()
    }
}

impl Iterator for Reader {
    type Item = Result<Vec<Record>>;

    fn next(&mut self) -> Option<Self::Item> {
        let wanted = self.batch_size;
        self.batch_size = self.largest_batch.min(wanted + wanted.div_ceil(4));
        let mut records = Vec::with_capacity(wanted);
        while records.len() < wanted
            && let Some(source) = &mut self.source
        {
            let missing = wanted - records.len();
            let outcome = source.read(&mut records, missing);
            self.has_records |= !records.is_empty();
            match outcome {
                Ok(true) => continue,
                Ok(false) if self.has_records => {}
                Ok(false) => self.damage = Some(Damage::of_file("no grids or puzzles found")),
                Err(damage) => self.damage = Some(damage),
            }
            self.source = None;
        }
        if records.is_empty() {
            return self.damage.take().map(|damage| Err(damage.in_file(&self.name)));
        }
        Some(Ok(records))
    }
}

#[cfg(test)]
mod tests;
