//! The Parquet types of a layout's columns.

use std::sync::Arc;

use parquet::basic::{LogicalType, Repetition, Type as Physical};
use parquet::schema::types::{Type, TypePtr};

use crate::base::error::{Error, Result};
use crate::base::option_names::option;
use crate::files::encode::columns::{ColumnSource, ValueType};
use crate::files::encode::{Column, Layout};
use crate::files::kept::ValueShape;

pub fn schema(layout: &Layout) -> Result<TypePtr> {
    let message = ["role", "content"].map(|key| (key.into(), ValueShape::Text));
    let chat = ValueShape::List(ValueShape::Object(message.into()).into());
    let field = |column: &Column| {
        let shape = match (&column.source, column.field().map(|field| field.value_type())) {
            // Boards that are spelled in several ways all get our own spelling.
            (ColumnSource::Kept(kept), _)
                if kept.board.is_none() || kept.shape != ValueShape::Mixed =>
            {
                &kept.shape
            }
            (_, Some(ValueType::Int64)) => &ValueShape::Whole,
            (_, Some(ValueType::Float64)) => &ValueShape::Decimal,
            (_, Some(ValueType::Bool)) => &ValueShape::Bool,
            (_, Some(ValueType::List)) => &chat,
            _ => &ValueShape::Text,
        };
        type_of(&column.name, shape).ok_or_else(|| {
            Error::Impossible(format!(
                "no Parquet type suits all values of the column {:?}; write jsonl, or leave it out with {}",
                column.name,
                option("columns")
            ))
        })
    };
    let fields = layout.columns.iter().map(field).collect::<Result<_>>()?;
    Ok(Type::group_type_builder("schema")
        .with_fields(fields)
        .build()
        .map_err(super::failed)?
        .into())
}

fn type_of(name: &str, shape: &ValueShape) -> Option<TypePtr> {
    let leaf = |physical| Type::primitive_type_builder(name, physical);
    let group = |name, repetition, fields: Vec<TypePtr>| {
        Type::group_type_builder(name).with_repetition(repetition).with_fields(fields)
    };
    let built = match shape {
        ValueShape::Bool => leaf(Physical::BOOLEAN).build(),
        ValueShape::Whole => leaf(Physical::INT64).build(),
        ValueShape::Decimal => leaf(Physical::DOUBLE).build(),
        ValueShape::Text | ValueShape::Unknown => {
            leaf(Physical::BYTE_ARRAY).with_logical_type(Some(LogicalType::String)).build()
        }
        ValueShape::List(item) => {
            let items = group("list", Repetition::REPEATED, vec![type_of("element", item)?]);
            let list = group(name, Repetition::OPTIONAL, vec![items.build().ok()?.into()]);
            list.with_logical_type(Some(LogicalType::List)).build()
        }
        ValueShape::Object(members) if !members.is_empty() => {
            let members = members.iter().map(|(key, shape)| type_of(key, shape));
            group(name, Repetition::OPTIONAL, members.collect::<Option<_>>()?).build()
        }
        ValueShape::Declared(declared) => return Some(declared.clone()),
        ValueShape::Object(_) | ValueShape::Mixed => return None,
    };
    built.ok().map(Arc::new)
}
