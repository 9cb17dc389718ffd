//! JSON: lines of values, lists of values, or an object with lists.
//!
//! The reader's thread only finds where each row's text starts and ends, in `skeleton`.

mod document;
mod skeleton;
mod value;

use serde::de::IgnoredAny;

use crate::board::LONGEST_SIDE;
use crate::files::kept::{KeptValue, Kind};
use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::lines::{LONGEST_LINE, Lines};
use crate::files::read::options::Options;
use crate::files::read::rows::{
    CutRows, Cutter, Decoder, InputRow, RowSource, TakeValue, Value, Visit,
};
use document::Document;
use skeleton::{Container, append_value, length_of_value, next_at_top};
use value::{Look, mended, with_value};

/// Whether text that starts with a bracket is JSON. It is `None` if more text must tell.
///
/// Python, C and NumPy write boards with brackets too, and some files have a list for each row.
pub fn is_json(text: &[u8]) -> Option<bool> {
    let (brackets, content) = text.split_at(text.iter().position(|it| !b"[{ \t\r\n".contains(it))?);
    if brackets.contains(&b'{') {
        return Some(content[0] == b'"');
    }
    let mut items =
        content.split(|byte| b"\r\n".contains(byte)).next()?.split(|&byte| byte == b',');
    let is_row = brackets.trim_ascii_start() == b"["
        && items.clone().count() <= LONGEST_SIDE + 1
        && items.all(|item| item.len() < 8);
    let mended = mended(&text[..text.len().min(64 << 10)]);
    let mut values = serde_json::Deserializer::from_slice(&mended).into_iter::<IgnoredAny>();
    let is_valid = values.all(|value| value.map_or_else(|error| error.is_eof(), |_| true));
    Some(!is_row && (is_valid || content[0] == b'"'))
}

pub fn rows(mut lines: Lines, options: &Options) -> Parsed<Box<dyn RowSource>> {
    let is_one_line = has_a_value_on_each_line(&mut lines)?;
    let cutter = Values { options: options.clone(), is_one_line, state: JsonState::Starting };
    Ok(CutRows::boxed(lines, cutter, ValueDecoder { is_one_line }))
}

/// If so, a damaged value spoils only its line. That may be the first.
fn has_a_value_on_each_line(lines: &mut Lines) -> Parsed<bool> {
    let verdict = |text: &[u8]| {
        let (first, rest) = text.split_at(memchr::memchr2(b'\n', b'\r', text)?);
        let may_be_cut =
            first.starts_with(b"{\"") && !matches!(first.trim_ascii(), [.., b'[' | b',']);
        Some(length_of_value(first).is_some() || may_be_cut && *rest.trim_ascii().first()? == b'{')
    };
    let text = lines.peek(|text| verdict(text).is_some() || text.len() > LONGEST_LINE)?;
    Ok(verdict(text) == Some(true))
}

struct Values {
    options: Options,
    is_one_line: bool,
    state: JsonState,
}

enum JsonState {
    /// Between values, none of which has been a row.
    Starting,
    /// An earlier value was a row, so all later values are rows too.
    AmongRows,
    InList(Container),
    InObject(Document),
}

impl Values {
    /// Whether the list that comes next is one row: a board, a chat, or a puzzle with its solution.
    fn is_list_a_row(&self, lines: &mut Lines) -> Parsed<bool> {
        const LONGEST_ROW: usize = 64 << 10;
        let length = |text: &[u8]| length_of_value(&text[..text.len().min(LONGEST_ROW)]);
        let text = lines.peek(|text| length(text).is_some() || text.len() > LONGEST_ROW)?;
        let look_of = |value: &Value<'_>| Look::of(value, &self.options.spellings());
        Ok(with_value(&text[..length(text).unwrap_or(0)], |value| {
            let Ok(list @ Value::List(items)) = &value else { return false };
            let looks = Vec::from_iter(items.iter().map(look_of).filter(|&it| it != Look::Other));
            matches!(looks[..], [Look::Puzzle, Look::Grid] | [Look::Grid, Look::Puzzle])
                || matches!(look_of(list), Look::Puzzle | Look::Grid)
        }))
    }
}

impl Cutter for Values {
    #[inline]
    fn cut(&mut self, lines: &mut Lines, bytes: &mut Vec<u8>) -> Parsed<Option<u64>> {
        loop {
            let line = match &mut self.state {
                JsonState::InList(list) => list.append_item(lines, bytes)?,
                JsonState::InObject(Document::Tables(tables)) => {
                    document::append_row(tables, bytes)?
                }
                JsonState::InObject(Document::Row(text)) => {
                    let line = append_value(text, self.is_one_line, bytes);
                    self.state = JsonState::AmongRows;
                    return line.map(Some);
                }
                _ => None,
            };
            if line.is_some() {
                return Ok(line);
            }
            self.state = match (next_at_top(lines)?, &self.state) {
                (None, _) => {
                    self.state = JsonState::Starting;
                    return Ok(None);
                }
                (_, JsonState::AmongRows) => {
                    return append_value(lines, self.is_one_line, bytes).map(Some);
                }
                (Some(b'{'), _) => {
                    JsonState::InObject(Document::read(lines, self.is_one_line, &self.options)?)
                }
                (Some(b'['), _) if !self.is_list_a_row(lines)? => {
                    JsonState::InList(Container::open(lines)?)
                }
                _ => JsonState::AmongRows,
            };
        }
    }
}

#[derive(Clone)]
struct ValueDecoder {
    is_one_line: bool,
}

impl Decoder for ValueDecoder {
    const IS_RAGGED: bool = true;

    #[inline]
    fn decode(&mut self, text: &[u8], line: u64, visit: Visit<'_>) -> Parsed {
        let damaged = |error: serde_json::Error| {
            let error = skeleton::damaged_at(line + error.line().saturating_sub(1) as u64);
            // Only a value of one line can be skipped. In a longer value, a lost bracket may have hidden the
            // rows after it.
            ReadError { is_of_row: self.is_one_line, ..error }
        };
        let as_stored = |take: TakeValue<'_>| hand_over_members(text, take);
        with_value(text, |value| {
            let is_table = matches!(&value, Ok(row @ Value::Object(_)) if row.chat().is_none());
            let as_stored = is_table.then_some(&as_stored as _);
            let row = value.map(|it| InputRow { as_stored, ..InputRow::of(with_names(it), line) });
            visit(row.map_err(damaged))
        })
    }
}

/// Hands over the members of an object exactly as they are spelled, so that no number is rounded.
fn hand_over_members(text: &[u8], take: TakeValue<'_>) {
    let (object, mut mended_object) = (KeptValue::new(Kind::Nested, text), None);
    let members = object
        .members()
        .or_else(|| mended_object.insert(KeptValue::new(Kind::Nested, mended(text))).members());
    let is_garbled = |value: &KeptValue<'_>| {
        str::from_utf8(text).is_err() && value.text().contains(char::REPLACEMENT_CHARACTER)
    };
    let mut take = |name: &str, value: &KeptValue<'_>| {
        take(name, if is_garbled(value) { KeptValue::GARBLED } else { value.borrowed() })
    };
    match &members.unwrap_or_default()[..] {
        // See `with_names`.
        [(key, names), (_, values)] if key.is_empty() => {
            let [names, values] = [names, values].map(|list| list.items().unwrap_or_default());
            names.iter().zip(&values).for_each(|(name, value)| take(&name.text(), value));
        }
        members => members.iter().for_each(|(name, value)| take(name, value)),
    }
}

/// A row whose names stand apart comes from `document` as an object of two lists without keys.
#[inline]
fn with_names(mut row: Value<'_>) -> Value<'_> {
    if let Value::Object(fields) = &mut row
        && let [(key, Value::List(names)), (_, Value::List(values))] = &mut fields[..]
        && key.is_empty()
        && names.len() == values.len()
    {
        let name = |name: &Value<'_>| {
            String::from_utf8_lossy(name.text().unwrap_or_default()).into_owned().into()
        };
        return Value::Object(names.iter().map(name).zip(values.drain(..)).collect());
    }
    row
}
