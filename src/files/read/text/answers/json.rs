//! Answers in JSON: a value on each line, the items of a list, or a list inside an object.

use serde_json::Value as Json;

use super::{board_in_text, fullest};
use crate::board::Cells;
use crate::files::read::answers::column_of_answers;
use crate::files::read::cells::cell_of_number;
use crate::files::read::lines::Lines;
use crate::files::read::{ParseError, Record};

/// An item is parsed whole. So is a document that is an object.
const LARGEST_ITEM: usize = 16 << 20;

/// A document that is being read.
pub struct Items {
    is_list: bool,
    is_open: bool,
}

impl Items {
    /// The document that a text starts with, unless each of its lines stands alone.
    pub fn starting(sample: &[u8]) -> Option<Self> {
        let sample = sample.trim_ascii();
        let first_line = sample.split(|byte| b"\r\n".contains(byte)).next()?;
        let is_only_line = first_line.len() == sample.len();
        let is_document = match sample {
            [b'{', ..] => is_only_line || first_line.trim_ascii() == b"{",
            [b'[', items @ ..] if is_only_line || parse(first_line).is_none() => {
                let first = end_of_item(items).and_then(|end| parse(&items[..end]));
                first.is_some_and(|item| !is_part_of_board(&item))
            }
            _ => false,
        };
        is_document.then_some(Self { is_list: sample[..].starts_with(b"["), is_open: false })
    }

    pub fn read(&mut self, lines: &mut Lines, out: &mut Vec<Record>) -> Result<bool, ParseError> {
        let line = lines.number() + 1;
        let text = lines.peek(|text| end_of_item(text).is_some() || text.len() > LARGEST_ITEM)?;
        let start = text.len() - text.trim_ascii_start().len();
        let used = match text.get(start) {
            None => return Ok(false),
            Some(b',' | b']') if self.is_open => start + 1,
            Some(b'[') if self.is_list && !self.is_open => {
                self.is_open = true;
                start + 1
            }
            _ if text.len() > LARGEST_ITEM && end_of_item(text).is_none() => {
                let cause = "a JSON item is over the limit of 16 MiB; give one answer a line";
                return Err(ParseError::at(line, cause));
            }
            _ => {
                let end = end_of_item(text).unwrap_or(text.len()).max(start + 1);
                let item = parse(&text[..end]).unwrap_or_default();
                let column = named_member(&item).and_then(Json::as_array).filter(|items| {
                    !self.is_list && items.first().is_some_and(|item| !is_part_of_board(item))
                });
                for answer in column.map_or(std::slice::from_ref(&item), Vec::as_slice) {
                    out.push(Record::new(board_in(answer).unwrap_or([0; 81]), None, line));
                }
                end
            }
        };
        let newlines = memchr::memchr_iter(b'\n', &text[..used]).count();
        lines.consume(used, newlines as u64);
        Ok(true)
    }
}

/// Where the first value ends: after its own closing bracket, or at a comma or another's.
fn end_of_item(text: &[u8]) -> Option<usize> {
    let mut depth = 0;
    let mut is_quoted = false;
    let mut is_escaped = false;
    for (at, byte) in text.iter().enumerate() {
        match (byte, depth) {
            _ if is_escaped => is_escaped = false,
            (b'\\', _) => is_escaped = true,
            (b'"', _) => is_quoted = !is_quoted,
            _ if is_quoted => {}
            (b'[' | b'{', _) => depth += 1,
            (b',' | b']' | b'}', 0) => return Some(at),
            (b']' | b'}', 1) => return Some(at + 1),
            (b']' | b'}', _) => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Python writes a missing value as `NaN`, which JSON lacks. In a string, the change is harmless.
fn parse(text: &[u8]) -> Option<Json> {
    serde_json::from_str(&String::from_utf8_lossy(text).replace("NaN", "null")).ok()
}

/// What a line holds if it is JSON. A broken object holds nothing: a board in it may be any.
pub fn board_in_line(line: &[u8]) -> Option<Option<Cells>> {
    match line.trim_ascii_start() {
        [b'{', b'"' | b' ', ..] => Some(parse(line).as_ref().and_then(board_in)),
        _ => None,
    }
}

fn named_member(value: &Json) -> Option<&Json> {
    let members = value.as_object()?;
    members.values().nth(column_of_answers(members.keys().map(String::as_bytes))?)
}

/// Whether it is a cell or a row.
fn is_part_of_board(value: &Json) -> bool {
    match value {
        Json::Number(_) => true,
        Json::String(text) => {
            matches!(text.len(), 1 | 9) && text.bytes().all(|byte| b".0123456789".contains(&byte))
        }
        Json::Array(items) => {
            items.len() == 9
                && !items[0].is_array()
                && cells_of(value).is_some_and(|cells| cells.len() == 9)
        }
        _ => false,
    }
}

fn board_in(value: &Json) -> Option<Cells> {
    match value {
        Json::String(text) => board_in_text(text.as_bytes()),
        Json::Array(items) => {
            let whole = cells_of(value).and_then(|cells| cells.try_into().ok());
            whole.or_else(|| fullest(items.iter().filter_map(board_in)))
        }
        Json::Object(members) => match named_member(value) {
            Some(member) => board_in(member),
            None => fullest(members.values().filter_map(board_in)),
        },
        _ => None,
    }
}

fn cells_of(value: &Json) -> Option<Vec<u8>> {
    match value {
        Json::Null => Some(vec![0]),
        Json::Number(number) => Some(vec![cell_of_number(number.as_f64()?)?]),
        Json::String(text) => text.bytes().map(crate::board::cell_of).collect(),
        Json::Array(items) => {
            Some(items.iter().map(cells_of).collect::<Option<Vec<_>>>()?.concat())
        }
        _ => None,
    }
}
