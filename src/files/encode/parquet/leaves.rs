//! Taking values apart into *leaves*, the columns in which Parquet stores them. The reader's module of this name
//! explains the levels.

use bytes::Bytes;
use parquet::basic::{ConvertedType, Repetition, Type as Physical};
use parquet::column::writer::ColumnWriter;
use parquet::data_type::{ByteArray, FixedLenByteArray};
use parquet::errors::ParquetError;
use parquet::schema::types::Type;

use crate::files::encode::row::Shown;
use crate::files::encode::strings::Speller;
use crate::files::kept::{KeptValue, Kind};

/// A decimal holds every whole number up to this one.
const LARGEST_EXACT: u128 = 1 << f64::MANTISSA_DIGITS;

/// Some values of one leaf. Only the lists for the leaf's type are in use.
#[derive(Default)]
pub struct LeafValues {
    pub definitions: Vec<i16>,
    /// It stays empty for a flat field of ours.
    repetitions: Vec<i16>,
    /// The texts share one buffer, which saves an allocation for each.
    text: Vec<u8>,
    text_ends: Vec<usize>,
    numbers: Vec<i64>,
    decimals: Vec<f64>,
    truths: Vec<bool>,
}

/// The levels of a place, and how many lists lie around it.
#[derive(Clone, Copy, Default)]
pub struct LeafLevels {
    definition: i16,
    repetition: i16,
    lists: i16,
}

impl LeafValues {
    /// Adds a value of one of our flat fields.
    pub fn push(&mut self, speller: &Speller, value: Shown<'_>) {
        self.definitions.push(i16::from(!matches!(value, Shown::Missing)));
        match value {
            Shown::Text(text) => speller.spell(text, &mut self.text),
            Shown::MadeWord(word) => self.text.extend(word.bytes()),
            Shown::Word(word) => self.text.extend(word.bytes()),
            Shown::Number(number) => return self.numbers.push(number.cast_signed()),
            Shown::Decimal(number) => return self.decimals.push(number),
            Shown::Truth(truth) => return self.truths.push(truth),
            Shown::Missing => return,
            Shown::Chat(_) => unreachable!("a list has several leaves"),
        }
        self.text_ends.push(self.text.len());
    }

    fn push_levels(&mut self, levels: LeafLevels) {
        self.definitions.push(levels.definition);
        self.repetitions.push(levels.repetition);
    }

    /// It gives `None` if the leaf's type cannot hold the value exactly.
    fn push_kept(&mut self, leaf: &Type, value: &KeptValue<'_>) -> Option<()> {
        let number =
            || Some(value.text()).filter(|_| matches!(value.kind, Kind::Number | Kind::Coded));
        let whole = || number()?.parse::<i128>().ok();
        match leaf.get_physical_type() {
            Physical::BOOLEAN if value.kind == Kind::Bool => {
                self.truths.push(*value.bytes == *b"true")
            }
            Physical::INT32 | Physical::INT64 => match leaf.get_basic_info().converted_type() {
                ConvertedType::UINT_64 => self.numbers.push(whole()? as i64),
                _ => self.numbers.push(whole()?.try_into().ok()?),
            },
            Physical::FLOAT | Physical::DOUBLE
                if whole().is_none_or(|it| it.unsigned_abs() <= LARGEST_EXACT) =>
            {
                self.decimals.push(number()?.parse().ok()?);
            }
            Physical::BYTE_ARRAY | Physical::FIXED_LEN_BYTE_ARRAY
                if value.is_text() || value.kind == Kind::Coded =>
            {
                self.text.extend_from_slice(&value.bytes);
                self.text_ends.push(self.text.len());
            }
            _ => return None,
        }
        Some(())
    }

    pub fn drain_into(&mut self, writer: &mut ColumnWriter<'_>) -> Result<(), ParquetError> {
        use ColumnWriter::*;
        let next = Self { text: Vec::with_capacity(self.text.len()), ..Self::default() };
        let Self { definitions, repetitions, text, text_ends, numbers, decimals, truths } =
            std::mem::replace(self, next);
        let (defined, repeated) =
            (Some(&definitions[..]), Some(&repetitions[..]).filter(|all| !all.is_empty()));
        let (text, mut start) = (Bytes::from(text), 0);
        let up_to = |end| ByteArray::from(text.slice(std::mem::replace(&mut start, end)..end));
        let texts = text_ends.into_iter().map(up_to);
        match writer {
            BoolColumnWriter(it) => it.write_batch(&truths, defined, repeated),
            Int64ColumnWriter(it) => it.write_batch(&numbers, defined, repeated),
            DoubleColumnWriter(it) => it.write_batch(&decimals, defined, repeated),
            ByteArrayColumnWriter(it) => it.write_batch(&Vec::from_iter(texts), defined, repeated),
            // Only an input declares the other types, and so its values fit them.
            Int32ColumnWriter(it) => it.write_batch(
                &Vec::from_iter(numbers.iter().map(|&it| it as i32)),
                defined,
                repeated,
            ),
            FloatColumnWriter(it) => it.write_batch(
                &Vec::from_iter(decimals.iter().map(|&it| it as f32)),
                defined,
                repeated,
            ),
            FixedLenByteArrayColumnWriter(it) => it.write_batch(
                &Vec::from_iter(texts.map(FixedLenByteArray::from)),
                defined,
                repeated,
            ),
            Int96ColumnWriter(_) => Err(ParquetError::NYI("the type INT96".into())),
        }
        .map(drop)
    }
}

/// Adds a value of the type `node` to that type's leaves. It gives `None` if the type cannot hold the value.
pub fn take_apart(
    node: &Type,
    value: &KeptValue<'_>,
    outer: LeafLevels,
    leaves: &mut [LeafValues],
) -> Option<()> {
    let inner = LeafLevels { definition: outer.definition + 1, ..outer };
    let mut leave_out = || leaves.iter_mut().for_each(|leaf| leaf.push_levels(outer));
    match node.get_basic_info().repetition() {
        Repetition::REQUIRED => return take_present(node, value, outer, leaves),
        Repetition::OPTIONAL if value.kind == Kind::Null => leave_out(),
        Repetition::OPTIONAL => return take_present(node, value, inner, leaves),
        Repetition::REPEATED => {
            let (items, lists) = (value.items()?, outer.lists + 1);
            if items.is_empty() {
                leave_out();
            }
            for (at, item) in items.iter().enumerate() {
                let repetition = if at == 0 { outer.repetition } else { lists };
                take_present(node, item, LeafLevels { repetition, lists, ..inner }, leaves)?;
            }
        }
    }
    Some(())
}

fn take_present(
    node: &Type,
    value: &KeptValue<'_>,
    levels: LeafLevels,
    mut leaves: &mut [LeafValues],
) -> Option<()> {
    if node.is_primitive() {
        leaves[0].push_levels(levels);
        return leaves[0].push_kept(node, value);
    }
    let is_list = |node: &Type| node.get_basic_info().repetition() == Repetition::REPEATED;
    match node.get_fields() {
        // A list has a group around it, and another around each item.
        [only] if is_list(node) || is_list(only) => take_apart(only, value, levels, leaves),
        fields => {
            let members = value.members()?;
            members.iter().all(|(key, _)| fields.iter().any(|it| it.name() == key)).then_some(())?;
            fields.iter().try_for_each(|field| {
                let member = members.iter().find(|(key, _)| key == field.name());
                let own = leaves.split_off_mut(..count_leaves(field))?;
                take_apart(field, member.map_or(&KeptValue::NULL, |it| &it.1), levels, own)
            })
        }
    }
}

#[inline]
pub fn count_leaves(node: &Type) -> usize {
    match node {
        Type::PrimitiveType { .. } => 1,
        Type::GroupType { fields, .. } => fields.iter().map(|field| count_leaves(field)).sum(),
    }
}
