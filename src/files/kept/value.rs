//! One value of the input, exactly as it was.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;
use strum::FromRepr;

const NOT_UTF_8: &str = "is not in UTF-8, and would be garbled; save the file as UTF-8";

/// What the bytes of a value are.
#[derive(Clone, Copy, Debug, PartialEq, FromRepr)]
#[repr(u8)]
pub enum Kind {
    /// These four are spelled as in JSON. A number from Parquet may also be `NaN`, `inf` or `-inf`.
    Null,
    Bool,
    Number,
    Nested,
    /// Text in UTF-8.
    Text,
    /// Text from CSV, which is no more dangerous in another CSV.
    CsvText,
    /// A value that means something only with its Parquet type, such as a date. The bytes are those of its
    /// text, or else its JSON.
    Coded,
    /// A value that no output can hold. The bytes say why.
    Unusable,
}

#[derive(Clone, Debug, PartialEq)]
pub struct KeptValue<'a> {
    pub kind: Kind,
    pub bytes: Cow<'a, [u8]>,
}

impl<'a> KeptValue<'a> {
    pub const NULL: Self = Self { kind: Kind::Null, bytes: Cow::Borrowed(b"null") };
    pub const GARBLED: Self =
        Self { kind: Kind::Unusable, bytes: Cow::Borrowed(NOT_UTF_8.as_bytes()) };

    pub fn new(kind: Kind, bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { kind, bytes: bytes.into() }
    }

    /// Text of this kind, unless it is in some other encoding than UTF-8.
    pub fn of_text(kind: Kind, bytes: &'a [u8]) -> Self {
        if str::from_utf8(bytes).is_ok() { Self::new(kind, bytes) } else { Self::GARBLED }
    }

    fn of_json(json: &'a RawValue) -> Self {
        let json = json.get();
        match json.as_bytes() {
            [b'"', text @ .., b'"'] if !text.contains(&b'\\') => Self::new(Kind::Text, text),
            [b'"', ..] => serde_json::from_str(json)
                .map_or(Self::GARBLED, |text: String| Self::new(Kind::Text, text.into_bytes())),
            [b'n', ..] => Self::NULL,
            bytes @ [b't' | b'f', ..] => Self::new(Kind::Bool, bytes),
            bytes @ [b'[' | b'{', ..] => Self::new(Kind::Nested, bytes),
            bytes => Self::new(Kind::Number, bytes),
        }
    }

    pub fn borrowed(&self) -> KeptValue<'_> {
        KeptValue::new(self.kind, &*self.bytes)
    }

    pub fn text(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(&self.bytes)
    }

    #[cfg(feature = "parquet")]
    pub fn is_text(&self) -> bool {
        matches!(self.kind, Kind::Text | Kind::CsvText)
    }

    pub fn is_empty(&self) -> bool {
        self.kind == Kind::Null || self.bytes.is_empty()
    }

    /// The items, if it is a list.
    pub fn items(&self) -> Option<Vec<KeptValue<'_>>> {
        let items: Vec<&RawValue> = serde_json::from_slice(self.json()?).ok()?;
        Some(items.into_iter().map(KeptValue::of_json).collect())
    }

    /// The members in their order, if it is an object.
    pub fn members(&self) -> Option<Vec<(String, KeptValue<'_>)>> {
        serde_json::Deserializer::from_slice(self.json()?).deserialize_map(Members).ok()
    }

    /// The value that some keys lead to, which have dots between them.
    pub fn member_at(&self, path: &str) -> Option<KeptValue<'static>> {
        // As in the reader, a list of one object stands for that object.
        if let Some([only]) = self.items().as_deref() {
            return only.member_at(path);
        }
        self.members()?.into_iter().find_map(|(key, value)| match path.strip_prefix(&key)? {
            "" => Some(KeptValue::new(value.kind, value.bytes.into_owned())),
            rest => value.member_at(rest.strip_prefix('.')?),
        })
    }

    fn json(&self) -> Option<&[u8]> {
        matches!(self.kind, Kind::Nested | Kind::Coded).then_some(&self.bytes)
    }
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, KeptValue<'de>)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut members = vec![];
        while let Some((key, json)) = object.next_entry()? {
            members.push((key, KeptValue::of_json(json)));
        }
        Ok(members)
    }
}
