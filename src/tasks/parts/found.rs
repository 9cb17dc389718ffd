//! Whether the records of a part are those that the manifest gives for it.

use super::{PartFile, Parts};
use crate::base::error::{Error, Result};
use crate::board::Board;
use crate::files::read::Records;

/// What reading a part has shown.
#[derive(Default)]
pub struct Found {
    pub(super) count: u128,
    /// The cells of its first and its last record.
    first: Vec<u8>,
    last: Vec<u8>,
}

impl Found {
    pub fn add(&mut self, records: &Records) {
        if let Some(last) = records.iter().next_back() {
            self.last = last.puzzle.into();
            if self.count == 0 {
                self.first = records.get(0).puzzle.into();
            }
        }
        self.count += records.len() as u128;
    }
}

impl PartFile {
    pub(super) fn wrong_count(&self, &Found { count, .. }: &Found) -> Option<String> {
        let expected = self.count();
        let length = if count < expected { "short" } else { "long" };
        (count != expected).then(|| format!("{length}: {count} records instead of {expected}"))
    }
}

impl Parts {
    fn has_at(&self, part: &PartFile, position: u128, board: &[u8]) -> Result<bool> {
        match self.run_of(part).sequence().get(position) {
            // The part was made with more effort than the manifest says, so we cannot make this
            // record again. Only the checksum can confirm it.
            Err(Error::GaveUp(_)) => Ok(true),
            boards => boards.map(|boards| is_either(board, &boards)),
        }
    }

    /// What is wrong with a part, by its count and by making its first and last record again.
    pub(super) fn mismatch(&self, part: &PartFile, found: &Found) -> Result<Option<String>> {
        let positions = &part.positions;
        let first = &found.first;
        Ok(if !self.has_at(part, positions.start, first)? {
            Some(match self.starting_with(first) {
                Some(other) => format!("swapped: it holds the records of {other}"),
                None => "it does not start with the record that the manifest gives".into(),
            })
        } else if let Some(reason) = part.wrong_count(found) {
            Some(reason)
        } else if !self.has_at(part, positions.end - 1, &found.last)? {
            Some("it does not end with the record that the manifest gives".into())
        } else {
            None
        })
    }

    /// The name of the part that should start with this board.
    fn starting_with(&self, board: &[u8]) -> Option<String> {
        let first_of = |file: PartFile| {
            Some((self.run_of(&file).sequence().get(file.positions.start).ok()?, file.path))
        };
        let all = || self.files(1..=self.count()).filter_map(first_of).collect();
        let (_, path) =
            self.firsts.get_or_init(all).iter().find(|first| is_either(board, &first.0))?;
        Some(path.strip_prefix(&self.folder).unwrap_or(path).display().to_string())
    }
}

/// A file may hold the puzzles, or only their solutions.
fn is_either(board: &[u8], (puzzle, solution): &(Board, Board)) -> bool {
    board == puzzle.cells() || board == solution.cells()
}
