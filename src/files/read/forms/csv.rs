//! The rows of a CSV table.

use std::sync::Arc;

use csv_core::{Reader, ReaderBuilder};

use crate::board::Size;
use crate::files::kept::{KeptValue, Kind};
use crate::files::read::error::{Parsed, ReadError, fail};
use crate::files::read::lines::{LONGEST_LINE, Lines};
use crate::files::read::rows::{Cutter, Decoder, InputRow, TakeValue, Value, Visit};
use crate::files::read::spelling::is_missing;
use crate::files::read::text::bare;

/// Under a header, a shorter rule could be a row of dashes for missing values.
const SHORTEST_RULE: usize = 7;

#[derive(Clone)]
pub struct Table {
    pub splitter: Splitter,
    /// The names of the columns. Without a header, they are numbers from 1.
    pub names: Arc<[String]>,
    /// The header's text, which may come again where `cat` has joined two files.
    pub header: Option<Arc<[u8]>>,
}

/// Finds the rows and the fields that one delimiter gives.
#[derive(Clone)]
pub struct Splitter {
    delimiter: u8,
    /// Made at first use, since that takes a while.
    parser: Option<Box<Reader>>,
    /// The fields of a row with quotes, one after another, and where each ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    pub fn new(delimiter: u8) -> Self {
        Self { delimiter, parser: None, bytes: vec![], ends: vec![] }
    }

    #[inline]
    pub fn split<'a>(&'a mut self, row: &'a [u8]) -> Vec<&'a [u8]> {
        let delimiters = memchr::memchr_iter(self.delimiter, row);
        let mut start = 0;
        if memchr::memchr(b'"', row).is_none() {
            let field = |end| &row[std::mem::replace(&mut start, end + 1)..end];
            return delimiters.chain([row.len()]).map(field).collect();
        }
        self.bytes.resize(row.len() + 1, 0);
        self.ends.resize(delimiters.count() + 2, 0);
        let build = || ReaderBuilder::new().delimiter(self.delimiter).build().into();
        let parser = self.parser.get_or_insert_with(build);
        let (_, _, written, ended) = parser.read_record(row, &mut self.bytes, &mut self.ends);
        let (.., last) =
            parser.read_record(b"", &mut self.bytes[written..], &mut self.ends[ended..]);
        parser.reset();
        let field = |&end: &usize| &self.bytes[std::mem::replace(&mut start, end)..end];
        self.ends[..ended + last].iter().map(field).collect()
    }

    /// A quote opens only at the start of a field. It is `None` if the quote of an earlier line closes in
    /// the middle of a field, which shows that it has swallowed a row.
    #[inline]
    fn is_open_after(&self, line: &[u8], mut is_open: bool) -> Option<bool> {
        let (mut is_from_before, mut closed_at) = (is_open, None);
        for at in memchr::memchr_iter(b'"', line) {
            match line.get(at + 1) {
                _ if !is_open => {
                    is_open =
                        at == 0 || line[at - 1] == self.delimiter || closed_at == Some(at - 1);
                    continue;
                }
                Some(b'"') => {}
                Some(&next) if is_from_before && next != self.delimiter && next != b' ' => {
                    return None;
                }
                _ => is_from_before = false,
            }
            (is_open, closed_at) = (false, Some(at));
        }
        Some(is_open)
    }
}

/// A row goes on over lines while a quote is open.
impl Cutter for Splitter {
    #[inline]
    fn cut(&mut self, lines: &mut Lines, row: &mut Vec<u8>) -> Parsed<Option<u64>> {
        let (start, first) = (row.len(), lines.number() + 1);
        while let Some((line, text)) = lines.read()? {
            row.extend(text);
            match self.is_open_after(text, line > first) {
                Some(false) => return Ok(Some(first)),
                Some(true) if row.len() - start <= LONGEST_LINE => row.push(b'\n'),
                _ => break,
            }
        }
        if row.len() == start {
            Ok(None)
        } else {
            fail(first, "a quote opens in this row and does not close")
        }
    }
}

impl Decoder for Table {
    #[inline]
    fn decode(&mut self, text: &[u8], line: u64, visit: Visit<'_>) -> Parsed {
        let (fields, width) = (self.splitter.split(text), self.names.len());
        let is_filled = |field: &&[u8]| !matches!(bare(field), [] | [0x1a]);
        if !fields.iter().any(is_filled) {
            // In a wider table, a missing answer would have an id or a puzzle beside it.
            return if width == 1 { visit(Ok(InputRow::new(line, vec![]))) } else { Ok(()) };
        }
        let is_rule = text.len() >= SHORTEST_RULE && text.iter().all(|it| b"-=+|: ".contains(it));
        if is_rule || is_comment(&fields) || self.header.as_deref() == Some(text) {
            return Ok(());
        }
        let as_stored = |take: TakeValue<'_>| {
            for (at, field) in fields.iter().enumerate() {
                let value = KeptValue::of_text(Kind::CsvText, field);
                match self.names.get(at) {
                    Some(name) => take(name, value),
                    None if is_filled(field) => take(&(at + 1).to_string(), value),
                    None => {}
                }
            }
            self.names.iter().skip(fields.len()).for_each(|name| take(name, KeptValue::NULL));
        };
        // `cat` joins the last row of a file that has no last line end to the next file's first.
        let is_joined = |last: &[u8]| is_long_word(last) && !is_board(last);
        let row = match fields.get(width - 1..).unwrap_or_default() {
            [last, extra @ ..]
                if extra.iter().any(is_filled)
                    && (is_joined(last) || extra.iter().any(|it| is_long_word(it))) =>
            {
                Err(ReadError::at(
                    line,
                    "this row is longer than the header, and seems to hold two records",
                )
                .of_row())
            }
            _ => {
                let values = fields.iter().map(|&field| Value::Text(field.into()));
                // A field that a short row lacks is null, so that a lost solution shows.
                let lacking = std::iter::repeat_with(|| Value::Null)
                    .take(if self.header.is_some() { width } else { 0 });
                let names = self.names.iter().map(|name| name.as_str().into());
                let row = InputRow::new(line, names.zip(values.chain(lacking)).collect());
                Ok(InputRow { as_stored: Some(&as_stored), ..row })
            }
        };
        visit(row).map_err(|error| error.quoting_line(line, text))
    }
}

/// Whether a field could be a board of some size, or what is left of one.
fn is_long_word(field: &[u8]) -> bool {
    bare(field).len() >= 16 && !bare(field).contains(&b' ')
}

fn is_board(field: &[u8]) -> bool {
    is_long_word(field) && Size::with_cells(bare(field).len()).is_some()
}

/// A `#` may also start an id, or be a mistaken blank. A board right after it has been commented out.
fn is_comment(fields: &[&[u8]]) -> bool {
    match fields[0].trim_ascii() {
        [b'/', b'/', ..] | [b'`', b'`', b'`'] => true,
        first @ [b'#', rest @ ..] if !is_missing(first) && !is_board(first) => {
            let is_number = !rest.is_empty() && rest.iter().all(u8::is_ascii_digit);
            let may_be_board = |field: &&[u8]| {
                is_number
                    || is_long_word(field)
                    || is_missing(field)
                    || field.len() >= 16 && !rest.contains(&b' ')
            };
            is_board(rest) || !fields[1..].iter().any(may_be_board)
        }
        _ => false,
    }
}
