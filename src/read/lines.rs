//! Numbered lines of bounded length, ended by LF, CRLF or CR.

use std::io::{ErrorKind, Read};

use super::Damage;
use super::sniff::Stream;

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
    pub(super) fn new(stream: Stream) -> Self {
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

    pub fn read(&mut self) -> Result<Option<Line<'_>>, Damage> {
        let mut searched = 0;
        let length = loop {
            let unread = self.buffered();
            let found = memchr::memchr2(b'\n', b'\r', &unread[searched..]).map(|at| searched + at);
            searched = found.unwrap_or(unread.len());
            if searched > LONGEST_LINE {
                return Err(Damage::at(
                    self.number + 1,
                    "the line is longer than the limit of 1 MiB",
                ));
            }
            if found.is_some() || self.is_exhausted {
                break searched;
            }
            self.refill()?;
        };
        if self.start == self.end {
            return Ok(None);
        }
        let (start, is_ended) = (self.start, self.start + length < self.end);
        self.after_cr = is_ended && self.buffer[start + length] == b'\r';
        self.consume(length + usize::from(is_ended), 1);
        let text = &self.buffer[start..start + length];
        let text = text.strip_prefix("\u{feff}".as_bytes()).unwrap_or(text);
        Ok(Some(Line { text, number: self.number, is_ended }))
    }

    /// The bytes at hand, from the start of the next line.
    pub(super) fn buffered(&mut self) -> &[u8] {
        if self.after_cr && self.start < self.end {
            self.after_cr = false;
            self.consume(usize::from(self.buffer[self.start] == b'\n'), 0);
        }
        &self.buffer[self.start..self.end]
    }

    pub(super) fn consume(&mut self, bytes: usize, lines: u64) {
        self.start += bytes;
        self.number += lines;
        self.offset += bytes as u64;
    }

    /// How many lines have been taken.
    pub(super) fn number(&self) -> u64 {
        self.number
    }

    /// How many bytes have been taken.
    pub(super) fn offset(&self) -> u64 {
        self.offset
    }

    fn refill(&mut self) -> Result<(), Damage> {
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
