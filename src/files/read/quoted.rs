//! A row of CSV that goes on inside quotes, where no header has named the columns. Line by line, its
//! boards would be records of their own.

use super::csv::Splitter;
use super::error::ParseError;
use super::lines::{Lines, lines_of};
use super::options::Options;

/// How far to look for the end of the quote. Our longest completions fit.
const LONGEST_QUOTE: usize = 256 << 10;

pub struct QuotedRow {
    pub text: Vec<u8>,
    /// Its first line, and how many it has.
    pub line: u64,
    pub count: usize,
    /// It holds the fields.
    pub splitter: Splitter,
}

impl QuotedRow {
    /// The row that comes next, if it is one. No line is taken.
    pub fn peek(lines: &mut Lines, options: &Options) -> Result<Option<Self>, ParseError> {
        let is_open = |text: &[u8]| memchr::memchr_iter(b'"', text).count() % 2 == 1;
        let first = lines.peek_line()?;
        // Three quotes start a string of Python's.
        if !is_open(first) || first.trim_ascii_start().starts_with(b"\"\"\"") {
            return Ok(None);
        }
        let end_of = |text: &[u8]| {
            let mut is_inside = false;
            text.iter().position(|byte| {
                is_inside ^= *byte == b'"';
                !is_inside && b"\r\n".contains(byte)
            })
        };
        let text = lines.peek(|text| end_of(text).is_some() || text.len() > LONGEST_QUOTE)?;
        let text = text[..end_of(text).unwrap_or(text.len())].to_vec();
        let line = lines.number() + 1;
        let count = lines_of(&text).count();
        let splitter = Splitter::each_for(&text).find_map(|mut splitter| {
            let is_one_row = splitter.take(&mut lines_of(&text))? == count;
            let is_wide = splitter.fields().len() > 1 || options.has_chosen_names();
            (is_one_row && is_wide).then_some(splitter)
        });
        Ok(splitter.filter(|_| count > 1).map(|splitter| Self { text, line, count, splitter }))
    }
}
