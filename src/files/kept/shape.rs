//! The type that suits all values of a column, for a format that needs one.

use super::value::{KeptValue, Kind};

/// Objects with more keys than this, all together, are not alike.
const MOST_KEYS: usize = 1_000;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum ValueShape {
    /// There have been only nulls.
    #[default]
    Unknown,
    Bool,
    Whole,
    Decimal,
    Text,
    List(Box<Self>),
    Object(Vec<(String, Self)>),
    /// No one type suits.
    Mixed,
    /// The type that a Parquet input gives the column.
    #[cfg(feature = "parquet")]
    Declared(parquet::schema::types::TypePtr),
}

impl Eq for ValueShape {}

impl ValueShape {
    /// Widens the type, so that it suits this value too.
    pub fn add(&mut self, value: &KeptValue<'_>) {
        let is_whole = || value.bytes.iter().all(|byte| matches!(byte, b'-' | b'0'..=b'9'));
        let own = match value.kind {
            Kind::Null | Kind::Unusable => return,
            Kind::Bool => Self::Bool,
            Kind::Number if is_whole() => Self::Whole,
            Kind::Number => Self::Decimal,
            Kind::Text | Kind::CsvText => Self::Text,
            Kind::Nested if value.bytes.starts_with(b"[") => Self::List(Box::default()),
            Kind::Nested => Self::Object(vec![]),
            Kind::Coded => Self::Mixed,
        };
        match (&*self, &own) {
            (Self::Unknown, _) | (Self::Whole, Self::Decimal) => *self = own,
            (Self::Decimal, Self::Whole) => {}
            (known, own) if std::mem::discriminant(known) == std::mem::discriminant(own) => {}
            _ => *self = Self::Mixed,
        }
        match self {
            Self::List(inner) => value.items().iter().flatten().for_each(|item| inner.add(item)),
            Self::Object(known) => {
                for (key, member) in value.members().unwrap_or_default() {
                    let at = known.iter().position(|(name, _)| *name == key).unwrap_or(known.len());
                    if at == MOST_KEYS {
                        return *self = Self::Mixed;
                    }
                    known.extend((at == known.len()).then_some((key, Self::Unknown)));
                    known[at].1.add(&member);
                }
            }
            _ => {}
        }
    }
}
