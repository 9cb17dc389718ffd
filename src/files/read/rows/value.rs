//! A row, and the values that it holds as the file has them.

use std::borrow::Cow;
use std::collections::BTreeSet;

use serde_json::Number;

use crate::board::Size;
use crate::files::kept::KeptValue;
use crate::files::read::names::rule_field;

pub type Fields<'a> = Vec<(Cow<'a, str>, Value<'a>)>;

#[derive(Clone, Debug, Default)]
pub enum Value<'a> {
    #[default]
    Null,
    #[cfg_attr(not(feature = "parquet"), expect(dead_code))]
    Bool(bool),
    Number(Number),
    /// Text in UTF-8, or in any encoding that extends ASCII.
    Text(Cow<'a, [u8]>),
    List(Vec<Self>),
    Object(Fields<'a>),
    /// A byte for each cell of a board, as an array gives it. A value that is not a valid cell becomes a byte
    /// above the side.
    Cells(Cow<'a, [u8]>),
    /// Like `Cells`, for HRM's *tokens*. A token is a cell plus 1, and 0 is padding.
    Tokens(Vec<u8>),
}

/// A row that is one value, such as a line or an item of a list, has one field with an empty name.
/// An empty line has no fields.
pub struct InputRow<'a> {
    pub line: u64,
    pub fields: Fields<'a>,
    /// The columns that may give the rules of a variant. They are not among the fields, since regions look like a board.
    pub rule_fields: Fields<'a>,
    /// True if columns for each cell have become one field.
    pub has_cell_columns: bool,
    /// In a table, it hands over the value of each column as the file has it, before any became fields.
    pub as_stored: Option<&'a dyn Fn(TakeValue<'_>)>,
}

/// Is given a value with the name of its column.
pub type TakeValue<'t> = &'t mut dyn FnMut(&str, KeptValue<'_>);

impl Value<'_> {
    pub fn of_float(number: f64) -> Self {
        Number::from_f64(number).map_or(Self::Null, Self::Number)
    }

    pub fn text(&self) -> Option<&[u8]> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    pub fn is_empty(&self) -> bool {
        match self {
            Self::Text(text) => text.trim_ascii().is_empty(),
            Self::List(items) => items.is_empty(),
            Self::Object(members) => members.is_empty(),
            value => matches!(value, Self::Null),
        }
    }

    /// The value as a number, if it is a number or text that spells one.
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Number(number) => number.as_f64(),
            value => str::from_utf8(value.text()?).ok()?.trim().parse().ok(),
        }
    }

    pub fn member(&self, name: &str) -> Option<&Self> {
        let Self::Object(fields) = self else { return None };
        fields.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    /// The messages, if the value is a chat. Each message has a `role` and a `content`.
    pub fn chat(&self) -> Option<&[Self]> {
        let all = if let Self::List(items) = self { items } else { std::slice::from_ref(self) };
        let is_message = |item: &Self| item.member("role").and(item.member("content")).is_some();
        (!all.is_empty() && all.iter().all(is_message)).then_some(all)
    }

    /// Whether the items are cells or rows, as in a board, and not the fields of a row.
    fn is_even_list(items: &[Self]) -> bool {
        let shape = |item: &Self| match item {
            Self::Text(text) if text.len() > 4 => text.len(),
            Self::List(inner) => 1 + usize::from(matches!(inner[..], [Self::List(_), ..])),
            _ => 0,
        };
        let is_even = items.iter().all(|item| shape(item) == shape(&items[0]));
        is_even && (items.len() >= 4 || shape(&items[0]) == 0)
    }
}

impl<'a> InputRow<'a> {
    /// Nested keys become dotted names, and a column for each cell becomes one list.
    #[inline]
    pub fn new(line: u64, mut fields: Fields<'a>) -> Self {
        if fields.iter().any(|(_, value)| matches!(value, Value::Object(_) | Value::List(_))) {
            std::mem::take(&mut fields).into_iter().for_each(|it| flatten(it, &mut fields));
        }
        let is_of_rules = |(name, _): &(Cow<'_, str>, _)| rule_field(name).is_some();
        let mut rule_fields = vec![];
        if fields.iter().any(is_of_rules) {
            (rule_fields, fields) = fields.into_iter().partition(is_of_rules);
        }
        let cell_count = are_cell_columns(fields.iter().map(|(name, _)| &**name));
        if let Some(count) = cell_count {
            let mut cells = Vec::from_iter(fields.extract_if(.., |(name, _)| is_numbered(name)));
            while let Some((name, _)) = cells.first() {
                let name = name.clone();
                // The names may have been sorted as text.
                cells[..count].sort_by_key(|(name, _)| number_in(name));
                fields.push((name, Value::List(cells.drain(..count).map(|it| it.1).collect())));
            }
        }
        Self { line, fields, rule_fields, has_cell_columns: cell_count.is_some(), as_stored: None }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.rule_fields.is_empty()
    }

    /// The members of an object are the fields, and so are the items of a list that is no board.
    #[inline]
    pub fn of(value: Value<'a>, line: u64) -> Self {
        let is_chat = value.chat().is_some();
        let fields = match value {
            Value::Object(fields) if !is_chat => fields,
            Value::List(items) if !is_chat && items.len() > 1 && !Value::is_even_list(&items) => {
                (1..).map(|place: u32| place.to_string().into()).zip(items).collect()
            }
            value => vec![("".into(), value)],
        };
        Self::new(line, fields)
    }
}

/// A list of one object stands for that object, as in the replies of a model's server.
fn flatten<'a>((name, value): (Cow<'a, str>, Value<'a>), out: &mut Fields<'a>) {
    match value {
        value if value.chat().is_some() || rule_field(&name).is_some() => out.push((name, value)),
        Value::Object(members) if !members.is_empty() => {
            let dotted = |(key, value)| (format!("{name}.{key}").into(), value);
            members.into_iter().for_each(|member| flatten(dotted(member), out));
        }
        Value::List(mut items) if matches!(items[..], [Value::Object(_)]) => {
            flatten((name, items.remove(0)), out);
        }
        value => out.push((name, value)),
    }
}

fn is_numbered(name: &str) -> bool {
    name.ends_with(|last: char| last.is_ascii_digit()) && !name.starts_with("Unnamed")
}

fn number_in(name: &str) -> Option<u64> {
    name.replace(|character: char| !character.is_ascii_digit(), "").parse().ok()
}

/// How many cells a board has, if the numbered columns are those of one board or two.
#[inline]
pub fn are_cell_columns<'n>(names: impl ExactSizeIterator<Item = &'n str>) -> Option<usize> {
    let names = Some(names).filter(|names| names.len() >= 16)?;
    let numbers = Vec::from_iter(names.filter(|name| is_numbered(name)).map(number_in));
    let cells = Size::with_cells(numbers.len()).or(Size::with_cells(numbers.len() / 2))?.cells();
    numbers.chunks(cells).all(|board| BTreeSet::from_iter(board).len() == cells).then_some(cells)
}
