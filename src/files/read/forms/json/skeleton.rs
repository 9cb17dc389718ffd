//! Finding where JSON values end, by their brackets and quotes alone.

use crate::files::read::error::{Parsed, ReadError, fail};
use crate::files::read::lines::Lines;

/// A row is held in memory, and parsed whole.
const LONGEST_ROW: usize = 16 << 20;

/// How far a value has been scanned.
#[derive(Default)]
struct Brackets {
    /// A line end ends the value, however broken it is.
    is_one_line: bool,
    depth: usize,
    is_in_string: bool,
    is_escaped: bool,
    /// How many lines have ended inside the value.
    lines: u64,
}

impl Brackets {
    /// Scans more text. If the value ends there, returns how much of the text belongs to the value.
    #[inline]
    fn end_in(&mut self, text: &[u8]) -> Option<usize> {
        let mut at = 0;
        while at < text.len() {
            if self.is_in_string && !self.is_escaped {
                at += memchr::memchr3(b'"', b'\\', b'\n', &text[at..])?;
            }
            let is_escaped = std::mem::take(&mut self.is_escaped);
            match (text[at], self.is_in_string) {
                // A JSON string cannot hold a line end, so this string has been cut off.
                (b'\n', true) => return Some(at),
                (b'\n' | b'\r', false) if self.is_one_line || self.depth == 0 => return Some(at),
                (b'\n', false) => self.lines += 1,
                _ if is_escaped => {}
                (b'\\', true) => self.is_escaped = true,
                (b'"', was_in_string) => self.is_in_string = !was_in_string,
                (b'[' | b'{', _) => self.depth += 1,
                (b']' | b'}' | b',', _) if self.depth == 0 && !self.is_one_line && at > 0 => {
                    return Some(at);
                }
                (b']' | b'}', _) => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            at += 1;
            if self.depth == 0 && !self.is_in_string && matches!(text[at - 1], b']' | b'}' | b'"') {
                return Some(at);
            }
        }
        None
    }

    fn is_open(&self) -> bool {
        self.depth > 0 || self.is_in_string
    }
}

/// The length of the value that a text starts with, if all of it is there.
pub fn length_of_value(text: &[u8]) -> Option<usize> {
    let mut scan = Brackets::default();
    scan.end_in(text).filter(|_| !scan.is_open())
}

/// Passes the next value to `take`, piece by piece.
#[inline]
pub fn take_value(
    lines: &mut Lines,
    is_one_line: bool,
    mut take: impl FnMut(&[u8]) -> Parsed,
) -> Parsed {
    let mut scan = Brackets { is_one_line, ..Brackets::default() };
    loop {
        let text = lines.peek(|_| true)?;
        let end = scan.end_in(text);
        let length = end.unwrap_or(text.len());
        let has_ended = end.is_some() || text.is_empty();
        take(&text[..length])?;
        lines.skip(length, std::mem::take(&mut scan.lines));
        if has_ended && scan.is_open() && !is_one_line {
            return Err(damaged_at(lines.number() + 1));
        } else if has_ended {
            return Ok(());
        }
    }
}

/// Appends the next value, and returns its line.
#[inline]
pub fn append_value(lines: &mut Lines, is_one_line: bool, bytes: &mut Vec<u8>) -> Parsed<u64> {
    let (start, line) = (bytes.len(), lines.number() + 1);
    let append = |piece: &[u8]| {
        bytes.extend(piece);
        match bytes.len() - start {
            ..=LONGEST_ROW => Ok(()),
            _ => fail(line, "this JSON value is longer than the limit of 16 MiB"),
        }
    };
    take_value(lines, is_one_line, append).map(|()| line)
}

pub fn damaged_at(line: u64) -> ReadError {
    ReadError::at(line, "the JSON is cut off or damaged here; mend it, or save it again")
}

/// Skips any of the `skipped` bytes, and returns the byte after them.
#[inline]
fn skip_over(lines: &mut Lines, skipped: &[u8]) -> Parsed<Option<u8>> {
    loop {
        let text = lines.peek(|_| true)?;
        let count = text.iter().take_while(|byte| skipped.contains(byte)).count();
        let next = text.get(count).copied();
        let ended = text[..count].iter().filter(|&&byte| byte == b'\n').count();
        lines.skip(count, ended as u64);
        if next.is_some() || count == 0 {
            return Ok(next);
        }
    }
}

/// The first byte of the next top-level value. Commas and comments may stand between such values, and so may
/// the byte-order marks of files that `cat` has joined.
#[inline]
pub fn next_at_top(lines: &mut Lines) -> Parsed<Option<u8>> {
    loop {
        let number = lines.number();
        let next = skip_over(lines, b" \t\r\n,\x1a\xef\xbb\xbf")?;
        if !matches!(next, Some(b'#' | b'/' | b'`')) {
            return Ok(next);
        }
        let follows_value = lines.number() == number && lines.offset() > 0;
        let Some((line, comment)) = lines.read()? else { return Ok(None) };
        if follows_value && memchr::memmem::find(comment, b"{\"").is_some() {
            let cause = "a second JSON value follows on this line, after other text";
            return Err(ReadError::at(line, cause).quoting(comment));
        }
    }
}

/// A list or an object that is being read.
pub struct Container {
    is_object: bool,
}

impl Container {
    /// Takes the opening bracket.
    pub fn open(lines: &mut Lines) -> Parsed<Self> {
        let is_object = lines.peek(|_| true)?.starts_with(b"{");
        lines.skip(1, 0);
        Ok(Self { is_object })
    }

    /// Moves to the next value, and returns its key. That is empty in a list.
    #[inline]
    pub fn next_key(&self, lines: &mut Lines) -> Parsed<Option<String>> {
        match (skip_over(lines, b" \t\r\n,")?, self.is_object) {
            (Some(b']'), false) | (Some(b'}'), true) => {
                lines.skip(1, 0);
                Ok(None)
            }
            (Some(b'"'), true) => {
                let mut key = vec![];
                append_value(lines, false, &mut key)?;
                skip_over(lines, b" \t\r\n:")?;
                let lossy = || String::from_utf8_lossy(&key[1..key.len() - 1]).into_owned();
                Ok(Some(serde_json::from_slice(&key).unwrap_or_else(|_| lossy())))
            }
            (Some(first), false) if first != b'}' => Ok(Some(String::new())),
            _ => Err(damaged_at(lines.number() + 1)),
        }
    }

    /// Appends the next value, and returns its line.
    #[inline]
    pub fn append_item(&self, lines: &mut Lines, bytes: &mut Vec<u8>) -> Parsed<Option<u64>> {
        self.next_key(lines)?.map(|_| append_value(lines, false, bytes)).transpose()
    }
}
