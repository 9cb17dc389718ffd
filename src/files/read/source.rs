//! What a reader needs of each format.

use std::path::{Path, PathBuf};

use super::error::{ParseError, fail};
use super::options::Options;
use super::record::{Record, Records};
use super::row::InputRow;
use crate::board::{Board, Size};

pub trait Source: Send {
    /// Appends records, hardly more than `wanted`. Returns false at the end of the file.
    /// It may be called again after an error that is [of a row](ParseError::is_of_row).
    fn read(&mut self, records: &mut Records, wanted: usize) -> Result<bool, ParseError>;

    /// About how many records the file has.
    fn expected(&self) -> Option<u64> {
        None
    }

    fn passed_over(&self) -> u64 {
        0
    }

    /// Whether the next record has not arrived yet.
    fn may_wait(&mut self) -> bool {
        false
    }

    /// Whether the records so far came from named columns.
    fn has_columns(&self) -> bool {
        false
    }
}

/// What is known of a folder before it is read.
#[derive(Default)]
pub struct Origin {
    /// The name and the folder of each of its splits.
    pub splits: Vec<(String, PathBuf)>,
    /// The files that hold its records.
    pub files: Vec<PathBuf>,
    /// The real paths that belong to it: the folder, and for a split the rest of its dataset.
    pub owned: Vec<PathBuf>,
    /// If it is HRM's, how many records it has.
    pub token_rows: Option<u64>,
    /// The number of the split that a conversion sends its records to.
    pub split: usize,
}

impl Origin {
    /// Whether `path` is in its dataset, or leads there by a link. The path need not exist.
    pub fn owns(&self, path: &Path) -> bool {
        let Ok(path) = std::path::absolute(path) else { return false };
        let resolve =
            |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
        let is_owned = |skipped| {
            let real = path.ancestors().skip(skipped).find_map(resolve);
            real.is_some_and(|real| self.owned.iter().any(|owned| real.starts_with(owned)))
        };
        !self.owned.is_empty() && (is_owned(0) || is_owned(1))
    }
}

pub enum Opened {
    Records(Box<dyn Source>),
    Rows(RowSource),
}

impl Opened {
    pub fn into_source(self) -> Box<dyn Source> {
        match self {
            Self::Records(source) => source,
            Self::Rows(rows) => Box::new(rows),
        }
    }
}

/// A file that is all rows.
pub struct RowSource {
    pub rows: Box<dyn Iterator<Item = Result<InputRow, ParseError>> + Send>,
    pub count: Option<u64>,
    pub passed_over: u64,
    pub options: Options,
}

impl Source for RowSource {
    fn read(&mut self, records: &mut Records, _: usize) -> Result<bool, ParseError> {
        let Some(row) = self.rows.next().transpose()? else { return Ok(false) };
        records.push(row.into_record(&self.options).map_err(ParseError::of_row)?);
        Ok(true)
    }

    fn expected(&self) -> Option<u64> {
        self.count
    }

    fn passed_over(&self) -> u64 {
        self.passed_over
    }

    fn has_columns(&self) -> bool {
        true
    }
}

/// Records that are in memory, each with its place from 1.
pub struct InMemory<I> {
    pub records: I,
    /// That of the first.
    pub size: Option<Size>,
}

impl<I: Iterator<Item = (u64, Record<Board>)> + Send> Source for InMemory<I> {
    fn read(&mut self, records: &mut Records, _: usize) -> Result<bool, ParseError> {
        let Some((line, record)) = self.records.next() else { return Ok(false) };
        let sizes = [&record.puzzle].into_iter().chain(&record.solution).map(Board::size);
        if let Some(other) = sizes.into_iter().find(|&size| Some(size) != self.size) {
            return fail(line, format!("this board is {other}, unlike the first"));
        }
        records.push(Record { line, ..record });
        Ok(true)
    }
}
