//! Where rows come from.

use super::value::InputRow;
use crate::files::kept::TableHeader;
use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::lines::Lines;

/// A chunk ends once it has this many bytes, so that the chunks under way stay small.
const CHUNK: usize = 128 << 10;

/// Is given each row, or the reason why it cannot be read. An error that it returns ends the visit.
pub type Visit<'v> = &'v mut dyn FnMut(Parsed<InputRow<'_>>) -> Parsed;

/// A chunk of rows that have not been parsed. It can be visited more than once.
pub type Rows = Box<dyn FnMut(Visit<'_>) -> Parsed + Send>;

pub trait RowSource: Send {
    /// The next rows, from one to `most`. They end early rather than wait for a pipe.
    fn next_rows(&mut self, most: usize) -> Parsed<Option<Rows>>;

    /// About how many rows the file has.
    fn expected(&self) -> Option<u64>;

    fn header(&self) -> TableHeader;

    /// Whether the next row has yet to come from another program.
    fn would_wait(&self) -> bool {
        false
    }
}

/// Finds the bytes of each row in a stream.
pub trait Cutter: Send + 'static {
    /// Appends the next row to `bytes`, and returns its line.
    fn cut(&mut self, lines: &mut Lines, bytes: &mut Vec<u8>) -> Parsed<Option<u64>>;
}

/// Parses the bytes of a row. Each chunk has a clone, which may keep buffers.
pub trait Decoder: Clone + Send + 'static {
    /// Whether any row may bring new columns.
    const IS_RAGGED: bool = false;

    fn decode(&mut self, bytes: &[u8], line: u64, visit: Visit<'_>) -> Parsed;
}

/// The rows of a form in which each is a stretch of bytes.
pub struct CutRows<C, D> {
    lines: Lines,
    cutter: C,
    decoder: D,
    count: u64,
    /// An error that must wait until the rows before it have been taken.
    error: Option<ReadError>,
}

impl<C: Cutter, D: Decoder> CutRows<C, D> {
    pub fn boxed(lines: Lines, cutter: C, decoder: D) -> Box<dyn RowSource> {
        Box::new(Self { lines, cutter, decoder, count: 0, error: None })
    }
}

impl<C: Cutter, D: Decoder> RowSource for CutRows<C, D> {
    fn next_rows(&mut self, most: usize) -> Parsed<Option<Rows>> {
        let mut bytes = Vec::with_capacity(most.saturating_mul(128).min(CHUNK));
        let mut rows = Vec::with_capacity(most.min(CHUNK));
        while rows.len() < most && bytes.len() < CHUNK && self.error.is_none() {
            let start = bytes.len();
            match self.cutter.cut(&mut self.lines, &mut bytes) {
                Ok(Some(line)) => rows.push((line, start..bytes.len())),
                Ok(None) => break,
                Err(error) => self.error = Some(error),
            }
            if self.would_wait() {
                break;
            }
        }
        if rows.is_empty() {
            return self.error.take().map_or(Ok(None), Err);
        }
        self.count += rows.len() as u64;
        let mut decoder = self.decoder.clone();
        Ok(Some(Box::new(move |visit| {
            rows.iter()
                .try_for_each(|(line, row)| decoder.decode(&bytes[row.clone()], *line, visit))
        })))
    }

    fn expected(&self) -> Option<u64> {
        self.lines.extrapolate(self.count)
    }

    fn header(&self) -> TableHeader {
        TableHeader::new(D::IS_RAGGED)
    }

    fn would_wait(&self) -> bool {
        self.lines.would_wait()
    }
}
