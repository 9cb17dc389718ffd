//! What a reader needs of each format.

use super::error::ParseError;
use super::options::Options;
use super::record::Record;
use super::row::InputRow;

pub trait Source: Send {
    /// Appends records, hardly more than `wanted`. Returns false at the end of the file.
    fn read(&mut self, records: &mut Vec<Record>, wanted: usize) -> Result<bool, ParseError>;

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

pub enum Opened {
    Records(Box<dyn Source>),
    Rows(RowSource),
}

/// A file that is all rows.
pub struct RowSource {
    pub rows: Box<dyn Iterator<Item = Result<InputRow, ParseError>> + Send>,
    pub count: Option<u64>,
    pub passed_over: u64,
    pub options: Options,
}

impl Source for RowSource {
    fn read(&mut self, records: &mut Vec<Record>, _: usize) -> Result<bool, ParseError> {
        let Some(row) = self.rows.next().transpose()? else { return Ok(false) };
        records.push(row.into_record(&self.options)?);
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
