//! Numbered lines of bounded length, ended by LF, CRLF or CR.

use std::io::{ErrorKind, Read};

use super::error::{ParseError, fail};

pub type Stream = Box<dyn Read + Send>;

pub const LONGEST_LINE: usize = 1 << 20;

/// Small enough to still be in the cache when it is parsed.
const READ_SIZE: usize = 128 << 10;

pub struct Lines {
    stream: Stream,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// The last line ended in CR, so an LF now is part of that ending.
    after_cr: bool,
    is_exhausted: bool,
    number: u64,
    offset: u64,
}

pub struct Line<'a> {
    pub text: &'a [u8],
    pub number: u64,
    /// False for a last line with no line end, which may have been cut off.
    pub is_ended: bool,
}

impl Lines {
    pub fn new(stream: Stream) -> Self {
        Self {
            stream,
            buffer: vec![],
            start: 0,
            end: 0,
            after_cr: false,
            is_exhausted: false,
            number: 0,
            offset: 0,
        }
    }

    /// A text that is in memory, and follows `number` lines.
    pub fn of(text: &[u8], number: u64) -> Self {
        let empty = Self::new(Box::new(std::io::empty()));
        Self { buffer: text.into(), end: text.len(), is_exhausted: true, number, ..empty }
    }

    pub fn read(&mut self) -> Result<Option<Line<'_>>, ParseError> {
        let mut searched = 0;
        let length = loop {
            let unread = self.buffered();
            let found = memchr::memchr2(b'\n', b'\r', &unread[searched..]).map(|at| searched + at);
            searched = found.unwrap_or(unread.len());
            if searched > LONGEST_LINE {
                return fail(self.number + 1, "the line is longer than the limit of 1 MiB");
            }
            if found.is_some() || self.is_exhausted {
                break searched;
            }
            self.refill()?;
        };
        if self.start == self.end {
            return Ok(None);
        }
        let start = self.start;
        let is_ended = self.start + length < self.end;
        self.after_cr = is_ended && self.buffer[start + length] == b'\r';
        self.consume(length + usize::from(is_ended), 1);
        let text = &self.buffer[start..start + length];
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        Ok(Some(Line { text, number: self.number, is_ended }))
    }

    /// The bytes at hand, from the start of the next line.
    pub fn buffered(&mut self) -> &[u8] {
        if self.after_cr && self.start < self.end {
            self.after_cr = false;
            self.consume(usize::from(self.buffer[self.start] == b'\n'), 0);
        }
        &self.buffer[self.start..self.end]
    }

    /// The bytes at hand, once they are `enough` or there are no more. There is at least one,
    /// but at the end.
    pub fn peek(&mut self, enough: impl Fn(&[u8]) -> bool) -> Result<&[u8], ParseError> {
        loop {
            let is_exhausted = self.is_exhausted;
            match self.buffered() {
                [0xef, 0xbb, 0xbf, ..] => self.consume(3, 0),
                _ if is_exhausted => return Ok(self.buffered()),
                [] | [0xef] | [0xef, 0xbb] => self.refill()?,
                text if enough(text) => return Ok(self.buffered()),
                _ => self.refill()?,
            }
        }
    }

    /// The next line, or the start of one that is too long, without taking it.
    pub fn peek_line(&mut self) -> Result<&[u8], ParseError> {
        let end_of = |text: &[u8]| memchr::memchr2(b'\n', b'\r', text);
        let text = self.peek(|text| text.len() > LONGEST_LINE || end_of(text).is_some())?;
        Ok(&text[..end_of(text).unwrap_or(text.len())])
    }

    /// Takes any of these bytes. Returns false if nothing else follows.
    pub fn skip_over(&mut self, skipped: &[u8]) -> Result<bool, ParseError> {
        while let &[byte, ..] = self.peek(|_| true)? {
            if !skipped.contains(&byte) {
                return Ok(true);
            }
            self.consume(1, u64::from(byte == b'\n'));
        }
        Ok(false)
    }

    pub fn skip_lines(&mut self, count: usize) -> Result<(), ParseError> {
        (0..count).try_for_each(|_| self.read().map(drop))
    }

    /// Whether the next line can be read without waiting for the stream.
    pub fn has_line(&mut self) -> bool {
        self.is_exhausted || memchr::memchr2(b'\n', b'\r', self.buffered()).is_some()
    }

    pub fn is_exhausted(&self) -> bool {
        self.is_exhausted
    }

    pub fn consume(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.number += lines;
        self.offset += bytes as u64;
    }

    /// How many lines have been taken.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// About how many records a text of this many bytes has, by those in what has been taken.
    pub fn extrapolate(&self, records: u64, bytes: u64) -> Option<u64> {
        (u128::from(records) * u128::from(bytes)).checked_div(self.offset.into())?.try_into().ok()
    }

    pub fn refill(&mut self) -> Result<(), ParseError> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        if self.buffer.len() < self.end + READ_SIZE {
            self.buffer.resize(self.end + READ_SIZE, 0);
        }
        match self.stream.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.is_exhausted = true,
            Ok(size) => self.end += size,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }
}

/// The lines of a text that is in memory.
pub fn lines_of(text: &[u8]) -> impl Iterator<Item = &[u8]> + Clone {
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let lines = lines.map(|line| line.strip_suffix(b"\n").unwrap_or(line));
    lines.flat_map(|line| line.strip_suffix(b"\r").unwrap_or(line).split(|&byte| byte == b'\r'))
}
