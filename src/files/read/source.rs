//! What a reader needs of each kind of input.

use std::path::{Path, PathBuf};

use super::error::{Parsed, fail};
use super::record::{Record, Records};
use crate::board::{Board, Size};

pub trait Source: Send {
    /// Appends records, hardly more than `wanted`. Returns false at the end of the file.
    /// It may be called again after an error that is [of a row](crate::results::ReadError::is_of_row).
    fn read(&mut self, records: &mut Records, wanted: usize) -> Parsed<bool>;

    /// About how many records the file has.
    fn expected(&self) -> Option<u64> {
        None
    }

    fn passed_over(&self) -> u64 {
        0
    }

    /// Whether the records so far should be handed on, since the next have not arrived yet or come
    /// as a batch of their own.
    fn should_pause(&self) -> bool {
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
    /// For HRM's folder, how many records it has.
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

/// Records that an iterator gives. Each one's line is its place among them, from 1.
pub struct Supplied<I> {
    records: I,
    count: u64,
    taken: u64,
    /// The size of the first board.
    size: Option<Size>,
}

impl<I> Supplied<I> {
    pub fn new(records: I, count: u64) -> Self {
        Self { records, count, taken: 0, size: None }
    }
}

impl<I: Iterator<Item = Parsed<Record<Board>>> + Send> Source for Supplied<I> {
    fn read(&mut self, records: &mut Records, wanted: usize) -> Parsed<bool> {
        for _ in 0..wanted {
            let Some(record) = self.records.next().transpose()? else { return Ok(false) };
            self.taken += 1;
            let first = *self.size.get_or_insert(record.puzzle.size());
            let sizes = [Some(record.puzzle.size()), record.solution.as_ref().map(Board::size)];
            if let Some(other) = sizes.into_iter().flatten().find(|&size| size != first) {
                return fail(self.taken, format!("this board is {other}, unlike the first"));
            }
            records.push(Record { line: self.taken, ..record });
        }
        Ok(true)
    }

    fn expected(&self) -> Option<u64> {
        Some(self.count)
    }
}
