//! What a worker sends to the writer.

use super::{Note, NoteKind, Row};
use crate::base::error::{Error, ReadError};

/// The result of one job: its encoded records, and what the writer should report about them.
#[derive(Default)]
pub struct Chunk {
    pub bytes: Vec<u8>,
    /// How many records are encoded.
    pub records: u64,
    /// For HTML: the solutions, which go at the end of the page.
    pub(super) answers: Vec<u8>,
    /// For Parquet: rows that wait to be gathered into a row group.
    pub loose_rows: Vec<Row>,
    #[cfg(feature = "parquet")]
    pub(super) row_group: super::parquet::RowGroup,

    /// How many records of the run or the input this job finishes, whether written or dropped.
    pub finished: u64,
    pub faults: u64,
    /// How many of the puzzles have several solutions.
    pub multiple: u64,
    pub notes: Vec<Note>,
    /// An error that ends the file after this chunk's records.
    pub error: Option<Error>,
}

impl Chunk {
    /// Removes the records, and keeps the buffers for reuse.
    pub fn clear_records(&mut self) {
        self.bytes.clear();
        self.answers.clear();
        self.loose_rows.clear();
        self.records = 0;
    }

    pub fn note(&mut self, kind: NoteKind, line: u64, text: impl Into<String>) {
        self.notes.push(Note { kind, file: String::new(), line, text: text.into() });
    }

    /// Counts a row that holds no record as a fault.
    pub fn note_unreadable(&mut self, error: &ReadError) {
        self.notes.push(Note::of_unreadable(error));
        self.faults += 1;
    }

    /// Gives the latest notes the name of their input.
    pub fn name_notes(&mut self, file: &str) {
        let unnamed = self.notes.iter_mut().rev().take_while(|note| note.file.is_empty());
        unnamed.for_each(|note| note.file = file.into());
    }
}
