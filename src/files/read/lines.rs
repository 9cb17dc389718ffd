//! Numbered lines of bounded length, ended by LF, CRLF or CR.

use std::io::{self, ErrorKind, Read};

use super::error::{Parsed, fail};

pub type Stream = Box<dyn Read + Send>;

/// One of our own rows can have a trace of a megabyte, and that again in its completion.
pub const LONGEST_LINE: usize = 4 << 20;

/// Small enough to still be in the cache when it is parsed.
const READ_SIZE: usize = 128 << 10;

#[derive(Default)]
pub struct Lines {
    /// The source of the text, until it has ended.
    stream: Option<Stream>,
    /// How many bytes it has in all, if that is known.
    pub length: Option<u64>,
    /// Whether reading it may have to wait for another program.
    pub is_live: bool,
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    /// True if the buffer ended with a CR. An LF at the start of the next buffer then belongs to the same
    /// line end.
    after_cr: bool,
    number: u64,
    offset: u64,
}

impl Lines {
    pub fn new(stream: Stream) -> Self {
        Self { stream: Some(stream), ..Self::default() }
    }

    /// A stand-in for a binary form, which has no text but a count of rows.
    pub fn of_count(rows: u64) -> Self {
        Self { length: Some(rows), ..Self::default() }
    }

    pub fn of(text: &[u8]) -> Self {
        Self { buffer: text.into(), end: text.len(), ..Self::default() }
    }

    /// The number of the next line, from 1, and its text.
    #[inline]
    pub fn read(&mut self) -> Parsed<Option<(u64, &[u8])>> {
        let mut searched = 0;
        let length = loop {
            let unread = self.buffered();
            let found = memchr::memchr2(b'\n', b'\r', &unread[searched..]).map(|at| searched + at);
            searched = found.unwrap_or(unread.len());
            if searched > LONGEST_LINE {
                return fail(self.number + 1, "the line is longer than the limit of 4 MiB");
            }
            if found.is_some() || self.stream.is_none() {
                break searched;
            }
            self.refill()?;
        };
        let start = self.start;
        let ending = match self.buffered()[length..] {
            [] if length == 0 => return Ok(None),
            [] => 0,
            [b'\r', b'\n', ..] => 2,
            _ => 1,
        };
        self.after_cr = self.buffered()[length..] == *b"\r";
        self.skip(length + ending, 1);
        // Each of the files that `cat` has joined may start with a byte-order mark.
        let text = &self.buffer[start..start + length];
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        Ok(Some((self.number, text)))
    }

    /// The bytes at hand that have not been taken.
    #[inline]
    pub fn buffered(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// The bytes at hand, once they are `enough` or there are no more. They are empty only at the end.
    #[inline]
    pub fn peek(&mut self, mut enough: impl FnMut(&[u8]) -> bool) -> io::Result<&[u8]> {
        while self.stream.is_some() && (self.start == self.end || !enough(self.buffered())) {
            self.refill()?;
        }
        Ok(self.buffered())
    }

    /// Takes some bytes, among which this many lines end.
    #[inline]
    pub fn skip(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.number += lines;
        self.offset += bytes as u64;
    }

    /// The rest of the text, as a stream.
    pub fn into_stream(self) -> Stream {
        let buffered = io::Cursor::new(self.buffered().to_vec());
        Box::new(buffered.chain(self.stream.unwrap_or_else(|| Box::new(io::empty()))))
    }

    /// Whether the next line has yet to come from another program.
    pub fn would_wait(&self) -> bool {
        self.is_live
            && self.stream.is_some()
            && memchr::memchr2(b'\n', b'\r', self.buffered().trim_ascii_start()).is_none()
    }

    /// How many lines have been taken.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// How many bytes have been taken.
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// The bytes that were taken since an earlier [offset](Self::offset), if they are still at hand.
    pub fn since(&self, offset: u64) -> Option<&[u8]> {
        let start = self.start.checked_sub((self.offset - offset).try_into().ok()?)?;
        Some(&self.buffer[start..self.start])
    }

    /// Estimates how many records the whole text has, given the number in the part that has been taken.
    pub fn extrapolate(&self, records: u64) -> Option<u64> {
        let all = u128::from(records) * u128::from(self.length?);
        all.checked_div(self.offset.into()).map_or(self.length, |all| all.try_into().ok())
    }

    fn refill(&mut self) -> io::Result<()> {
        let Some(stream) = &mut self.stream else { return Ok(()) };
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        if self.buffer.len() < self.end + READ_SIZE {
            self.buffer.resize(self.end + READ_SIZE, 0);
        }
        match stream.read(&mut self.buffer[self.end..]) {
            Ok(0) => self.stream = None,
            Ok(size) => self.end += size,
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            Err(error) => return Err(error),
        }
        if std::mem::take(&mut self.after_cr) && self.buffered().starts_with(b"\n") {
            self.skip(1, 0);
        }
        Ok(())
    }
}
