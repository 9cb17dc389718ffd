//! The values of a Parquet row as they are stored, for the columns that a task keeps.

use parquet::basic::{ConvertedType, LogicalType, Type as Physical};
use parquet::schema::types::Type;

use super::leaves::{Leaf, Levels, Stored, value_of};
use crate::files::kept::{KeptValue, Kind};
use crate::files::read::rows::Value;

const OLD_TIMESTAMP: &[u8] = b"has timestamps of the old type INT96; save them in a newer type";

/// Takes the next value of a column.
pub fn kept_value<'a>(column: &'a Type, leaves: &'a [Leaf]) -> KeptValue<'a> {
    let stored = leaves.first().and_then(Leaf::next_stored);
    let value = value_of(column, leaves, Levels::default());
    let kind = |plain| if is_coded(column) { Kind::Coded } else { plain };
    let spelled = |plain, text: String| KeptValue::new(kind(plain), text.into_bytes());
    match (&value, stored) {
        _ if has_leaf(column, &|leaf| leaf.get_physical_type() == Physical::INT96) => {
            KeptValue::new(Kind::Unusable, OLD_TIMESTAMP)
        }
        (Value::List(_) | Value::Object(_), _) => {
            json_of(&value).map_or(KeptValue::GARBLED, |json| spelled(Kind::Nested, json))
        }
        (_, Some(Stored::Float(number))) if column.is_primitive() => {
            spelled(Kind::Number, format!("{number:?}"))
        }
        (Value::Null, _) | (_, None | Some(Stored::Float(_) | Stored::Other)) => KeptValue::NULL,
        (_, Some(Stored::Bool(truth))) => spelled(Kind::Bool, truth.to_string()),
        (_, Some(&Stored::Whole(number))) => match column.get_basic_info().converted_type() {
            ConvertedType::UINT_32 => spelled(Kind::Number, (number as u32).to_string()),
            ConvertedType::UINT_64 => spelled(Kind::Number, (number as u64).to_string()),
            _ => spelled(Kind::Number, number.to_string()),
        },
        (_, Some(Stored::Bytes(bytes))) if is_coded(column) => {
            KeptValue::new(Kind::Coded, bytes.data())
        }
        (_, Some(Stored::Bytes(bytes))) => KeptValue::of_text(Kind::Text, bytes.data()),
    }
}

/// Whether the stored values of a column are not simply numbers, truths and texts.
fn is_coded(column: &Type) -> bool {
    use ConvertedType::*;
    has_leaf(column, &|leaf| {
        let info = leaf.get_basic_info();
        match info.converted_type() {
            UTF8 | ENUM | JSON | INT_8 | INT_16 | INT_32 | INT_64 | UINT_8 | UINT_16 => false,
            // Within a list or an object, these are read with a sign.
            UINT_32 | UINT_64 => column.is_group(),
            NONE => {
                let is_binary = [Physical::BYTE_ARRAY, Physical::FIXED_LEN_BYTE_ARRAY]
                    .contains(&leaf.get_physical_type());
                is_binary || !matches!(info.logical_type_ref(), None | Some(LogicalType::Unknown))
            }
            _ => true,
        }
    })
}

fn has_leaf(node: &Type, is_so: &dyn Fn(&Type) -> bool) -> bool {
    match node.is_primitive() {
        true => is_so(node),
        false => node.get_fields().iter().any(|field| has_leaf(field, is_so)),
    }
}

/// It is `None` if some bytes are not text.
fn json_of(value: &Value<'_>) -> Option<String> {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let joined = |parts: Option<Vec<String>>| Some(parts?.join(","));
    Some(match value {
        Value::Null | Value::Tokens(_) => "null".into(),
        Value::Bool(truth) => truth.to_string(),
        Value::Number(number) => number.to_string(),
        Value::Text(bytes) | Value::Cells(bytes) => quoted(str::from_utf8(bytes).ok()?),
        Value::List(items) => format!("[{}]", joined(items.iter().map(json_of).collect())?),
        Value::Object(members) => {
            let members =
                members.iter().map(|(key, it)| Some(format!("{}:{}", quoted(key), json_of(it)?)));
            format!("{{{}}}", joined(members.collect())?)
        }
    })
}
