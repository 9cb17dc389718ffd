//! Parsing the text of one value.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use crate::board::is_complete;
use crate::files::encode::Field;
use crate::files::read::names::rule_field;
use crate::files::read::rows::{Speaker, Value, board_in, is_damaged, is_mask, spelling_of};
use crate::files::read::spelling::Spelling;

/// What a value is, by the boards in it.
#[derive(Clone, Copy, PartialEq)]
pub enum Look {
    Other,
    /// A puzzle, or a damaged board.
    Puzzle,
    Grid,
    /// An object with boards among its members.
    Rows,
    /// A list with boards among its items.
    List,
}

impl Look {
    pub fn of(value: &Value<'_>, spellings: &[Spelling]) -> Self {
        // A killer may have no board.
        if has_cages(value) {
            return Self::Rows;
        } else if matches!(value, Value::List(items) if items.iter().any(has_cages)) {
            return Self::List;
        }
        let Some(spelling) = spelling_of(value, spellings) else {
            let is_board = !matches!(value, Value::Object(_)) && is_damaged(value, &spellings[0]);
            return if is_board { Self::Puzzle } else { Self::Other };
        };
        let found = [Speaker::Asker, Speaker::Solver]
            .into_iter()
            .find_map(|it| board_in(value, spelling, it));
        match (value, found) {
            (Value::Object(_), _) => Self::Rows,
            (Value::List(items), Some(found))
                if value.chat().is_none() && (items.len() == 1 || !found.is_alone) =>
            {
                Self::List
            }
            (_, Some(found)) if is_mask(&found.board) => Self::Other,
            (_, Some(found)) if is_complete(found.board.cells()) => Self::Grid,
            _ => Self::Puzzle,
        }
    }
}

fn has_cages(value: &Value<'_>) -> bool {
    let Value::Object(members) = value else { return false };
    members.iter().any(|(key, inner)| rule_field(key) == Some(Field::Cages) || has_cages(inner))
}

/// Gives the value of a text to `take`. It may borrow from a mended copy of the text.
#[inline]
pub fn with_value<T>(text: &[u8], take: impl FnOnce(serde_json::Result<Value<'_>>) -> T) -> T {
    match serde_json::from_slice(text) {
        Ok(value) => take(Ok(value)),
        Err(_) => take(serde_json::from_slice(&mended(text))),
    }
}

/// The text without what Python and people write, and JSON forbids: `NaN` and infinities, half a
/// surrogate pair, bytes that are not UTF-8, and a comma after the last item.
pub fn mended(text: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(text);
    let (mut rest, mut mended, mut is_in_string) = (text.as_bytes(), vec![], false);
    let is_high = |digit: &u8| b"89abAB".contains(digit);
    while let [first, after @ ..] = rest {
        let is_word = |word: &&&str| !is_in_string && rest.starts_with(word.as_bytes());
        let (length, replacement): (_, Option<&[u8]>) = match rest {
            [b'\\', b'u', b'd' | b'D', high, _, _, b'\\', b'u', b'd' | b'D', low, _, _, ..]
                if is_high(high) && !is_high(low) =>
            {
                (12, None)
            }
            [b'\\', b'u', b'd' | b'D', b'8'..=b'f', _, _, ..] => (6, Some(b"\\ufffd")),
            [b'\\', _, ..] => (2, None),
            [b',', ..]
                if !is_in_string && matches!(after.trim_ascii_start(), [b']' | b'}', ..]) =>
            {
                (1, Some(b" "))
            }
            _ => match ["NaN", "Infinity", "-Infinity"].iter().find(is_word) {
                Some(word) => (word.len(), Some(b"null")),
                None => (1, None),
            },
        };
        is_in_string ^= *first == b'"';
        mended.extend(replacement.unwrap_or(&rest[..length]));
        rest = &rest[length..];
    }
    mended
}

impl<'de> Deserialize<'de> for Value<'de> {
    #[inline]
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

/// serde borrows a `Cow` from the text only as a field that asks for it.
#[derive(serde::Deserialize)]
struct JsonKey<'a>(#[serde(borrow)] Cow<'a, str>);

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value<'de>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Result<Self::Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Value::Bool(value))
    }

    fn visit_u64<E: Error>(self, number: u64) -> Result<Self::Value, E> {
        Ok(Value::Number(number.into()))
    }

    fn visit_i64<E: Error>(self, number: i64) -> Result<Self::Value, E> {
        Ok(Value::Number(number.into()))
    }

    fn visit_f64<E: Error>(self, number: f64) -> Result<Self::Value, E> {
        Ok(Value::of_float(number))
    }

    fn visit_borrowed_str<E: Error>(self, text: &'de str) -> Result<Self::Value, E> {
        Ok(Value::Text(text.as_bytes().into()))
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        Ok(Value::Text(text.as_bytes().to_vec().into()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Self::Value, A::Error> {
        let mut fields = Vec::with_capacity(4);
        while let Some((JsonKey(key), value)) = members.next_entry()? {
            fields.push((key, value));
        }
        Ok(Value::Object(fields))
    }
}
