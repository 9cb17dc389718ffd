//! The rules of a variant, from a row's columns or from one of our prompts.

use std::borrow::Cow;

use memchr::memmem;
use strum::VariantArray;

use super::value::{InputRow, Value};
use crate::base::error::{Error, Result};
use crate::board::{Cage, Rules, Size, Variant};
use crate::files::encode::{Field, RULES_START, statement};
use crate::files::read::error::excerpt;
use crate::files::read::names::rule_field;
use crate::files::read::spelling::{Spelling, is_missing};
use crate::files::read::text::bare;

const CAGE_FORMS: &str =
    r#"a cage is such as 15=r1c1+r2c1, or {"sum": 15, "cells": [[0, 0], [1, 0]]}"#;
const REGION_FORMS: &str =
    "regions are a letter or a number for each cell, or lists of [row, column]";

impl InputRow<'_> {
    /// The rules that its columns give, or `None` for plain sudoku.
    pub fn rules(&self, size: Size) -> Result<Option<Rules>> {
        let (mut named, mut found) = (vec![], vec![]);
        for (field, value) in self.given_rules() {
            match field {
                Field::Cages => found.push(Rules::killer(size, &cages_in(value)?)?),
                Field::Regions => found.push(regions_in(value, size)?),
                _ => named.push(variant_in(value)?),
            }
        }
        for variant in named {
            if found.iter().all(|rules| rules.variant() != variant) {
                found.push(Rules::by_name_alone(variant, size)?);
            }
        }
        found.dedup();
        match &found[..] {
            [one, other, ..] => invalid(format!(
                "this row gives the rules of a {} and of a {}, but a puzzle can have only one of them",
                one.variant(),
                other.variant()
            )),
            _ => Ok(found.pop()),
        }
    }

    pub fn has_cages(&self) -> bool {
        self.given_rules().any(|(field, _)| field == Field::Cages)
    }

    /// The least size that has room for its cages, if it has any.
    pub fn size_of_cages(&self) -> Option<Size> {
        let (_, value) = self.given_rules().find(|(field, _)| *field == Field::Cages)?;
        let lines = cages_in(value).into_iter().flatten().flat_map(|cage| cage.cells).flatten();
        let size = lines.max().and_then(|last| Size::all().find(|size| size.side() > last));
        // Cages that fit no size get their error when they are read.
        Some(size.unwrap_or_default())
    }

    /// A column that has rules under a name which does not say so, and the name that would. Passing over it would make
    /// the puzzle plain. `stated` is the variant that the user has named.
    #[inline]
    pub fn misnamed_rules(
        &self,
        spelling: &Spelling,
        stated: Option<Variant>,
    ) -> Option<(&str, Field)> {
        self.fields.iter().find_map(|(name, value)| {
            // Under a header, "diagonal" may as well be a symmetry.
            let is_unnamed = name.bytes().all(|byte| byte.is_ascii_digit());
            let names = |&variant: &Variant| {
                Some(variant) != stated && value.text() == Some(<&str>::from(variant).as_bytes())
            };
            let field = if is_unnamed && Variant::VARIANTS.iter().any(names) {
                Field::Variant
            } else if are_cages(value) {
                Field::Cages
            } else {
                are_lettered_regions(value, spelling).then_some(Field::Regions)?
            };
            Some((&**name, field))
        })
    }

    fn given_rules(&self) -> impl Iterator<Item = (Field, &Value<'_>)> {
        let given = self.rule_fields.iter().filter(|(_, value)| gives_rules(value));
        given.filter_map(|(name, value)| Some((rule_field(name)?, value)))
    }
}

/// Whether the value of a column of rules says more than that the puzzle is plain.
pub fn gives_rules(value: &Value<'_>) -> bool {
    const PLAIN: [&[u8]; 6] = [b"classic", b"standard", b"plain", b"normal", b"none", b"[]"];
    let is_plain = |text: &[u8]| {
        is_missing(text) || PLAIN.iter().any(|plain| text.eq_ignore_ascii_case(plain))
    };
    !value.is_empty() && !value.text().map(bare).is_some_and(is_plain)
}

#[inline]
fn are_cages(value: &Value<'_>) -> bool {
    let starts_so = match value {
        Value::Text(text) => matches!(**text, [b'[', b'{', ..] | [_, b'=', ..] | [_, _, b'=', ..]),
        Value::List(items) => items.first().is_some_and(|item| item.member("cells").is_some()),
        _ => false,
    };
    starts_so && cages_in(value).is_ok()
}

#[inline]
fn are_lettered_regions(value: &Value<'_>, spelling: &Spelling) -> bool {
    value.text().is_some_and(|text| {
        text.len() == spelling.size.cells()
            && text.iter().all(u8::is_ascii_alphabetic)
            && spelling.packed(text).is_err()
            && Rules::jigsaw(spelling.size, text).is_ok()
    })
}

/// Takes our statement of a variant's rules out of a prompt. Returns the other text, and the rules.
pub fn split_statement(text: &[u8], size: Size) -> (Cow<'_, [u8]>, Result<Option<Rules>>) {
    let stated = |start: usize| {
        let after = |&variant| {
            Some((start, variant, text[start..].strip_prefix(statement(variant).as_bytes())?))
        };
        Variant::VARIANTS.iter().find_map(after)
    };
    let Some((start, variant, after)) = memmem::find_iter(text, RULES_START).find_map(stated)
    else {
        return (text.into(), Ok(None));
    };
    let gaps = [&b"\n\n"[..], b"\n\r\n"].into_iter().filter_map(|gap| memmem::find(after, gap));
    let (data, rest) = after.split_at(gaps.min().unwrap_or(after.len()));
    let data = Value::Text(data.into());
    let rules = match variant {
        Variant::Killer => cages_in(&data).and_then(|cages| Rules::killer(size, &cages)),
        Variant::Jigsaw => regions_in(&data, size),
        Variant::Diagonal => Rules::diagonal(size),
    };
    ([&text[..start], rest].concat().into(), rules.map(Some))
}

fn invalid<T>(cause: String) -> Result<T> {
    Err(Error::Invalid(cause))
}

fn variant_in(value: &Value<'_>) -> Result<Variant> {
    let name = String::from_utf8_lossy(bare(value.text().unwrap_or(b"?")));
    name.parse().or_else(|cause| invalid(format!("the variant {cause}")))
}

/// Calls `read` with the value, or with the list that its text spells in JSON or in Python.
fn unquoted<T>(value: &Value<'_>, read: impl FnOnce(&Value<'_>) -> T) -> T {
    let as_json =
        |&byte: &u8| b"'()".iter().position(|&own| own == byte).map_or(byte, |at| b"\"[]"[at]);
    let text = value.text().filter(|text| text.trim_ascii_start().starts_with(b"["));
    let json = Vec::from_iter(text.into_iter().flatten().map(as_json));
    read(serde_json::from_slice(&json).as_ref().unwrap_or(value))
}

fn cages_in(value: &Value<'_>) -> Result<Vec<Cage>> {
    unquoted(value, |value| match value {
        Value::Text(text) => {
            let text = String::from_utf8_lossy(bare(text));
            // People put spaces around the signs, and commas between the cages.
            let tight = ["+", "="].iter().fold(text.into_owned(), |text, sign| {
                Vec::from_iter(text.split(sign).map(str::trim)).join(sign)
            });
            let words =
                tight.split([' ', ',', ';', '\t', '\r', '\n']).filter(|word| !word.is_empty());
            let refuse =
                |word: &str| invalid(format!("{CAGE_FORMS}, not {:?}", excerpt(word.as_bytes())));
            words.map(|word| cage_of_word(word).map_or_else(|| refuse(word), Ok)).collect()
        }
        Value::List(items) => (items.iter().map(cage_of_item).collect::<Option<_>>())
            .or_else(|| cages_by_cell(items))
            .map_or_else(|| invalid(CAGE_FORMS.into()), Ok),
        _ => invalid(CAGE_FORMS.into()),
    })
}

fn cage_of_word(word: &str) -> Option<Cage> {
    let (sum, cells) = word.split_once('=')?;
    Some(Cage {
        sum: sum.parse().ok()?,
        cells: cells.split('+').map(named_cell).collect::<Option<_>>()?,
    })
}

fn cage_of_item(item: &Value<'_>) -> Option<Cage> {
    let Some(cells) = item.member("cells") else {
        return cage_of_word(str::from_utf8(item.text()?).ok()?);
    };
    let sum = whole(item.member("sum").or(item.member("value"))?)?;
    Some(Cage { sum, cells: items_of(cells)?.iter().map(cell_of).collect::<Option<_>>()? })
}

/// From rows in which each cell is its cage's number and sum, as [`Rules::by_cell`] has them.
fn cages_by_cell(rows: &[Value<'_>]) -> Option<Vec<Cage>> {
    let mut cages = std::collections::BTreeMap::new();
    for (row, cells) in rows.iter().enumerate() {
        for (column, cell) in
            items_of(cells).filter(|cells| cells.len() == rows.len())?.iter().enumerate()
        {
            let [number, sum] = pair_of(cell)?;
            let cage = cages.entry(number).or_insert(Cage { sum, cells: vec![] });
            (cage.sum == sum).then(|| cage.cells.push([row, column]))?;
        }
    }
    Some(cages.split_off(&1).into_values().collect())
}

fn regions_in(value: &Value<'_>, size: Size) -> Result<Rules> {
    let labels =
        unquoted(value, |value| regions_by_list(value, size.side()).or_else(|| labels_of(value)));
    Rules::jigsaw(size, labels.ok_or_else(|| Error::Invalid(REGION_FORMS.into()))?)
}

/// From a list of cells for each region. It gives `None` unless they name each cell once.
fn regions_by_list(value: &Value<'_>, side: usize) -> Option<Vec<usize>> {
    let mut labels = vec![None; side * side];
    for (region, cells) in items_of(value)?.iter().enumerate() {
        for cell in items_of(cells)? {
            let [row, column] =
                cell_of(cell).filter(|cell| cell.iter().all(|&line| line < side))?;
            labels[row * side + column].replace(region).is_none().then_some(())?;
        }
    }
    labels.into_iter().collect()
}

/// The label of each cell: a character of a text, or a number in a list or a matrix.
fn labels_of(value: &Value<'_>) -> Option<Vec<usize>> {
    let is_matrix = |rows: &[Value<'_>]| {
        rows.iter().filter_map(items_of).flatten().all(|it| items_of(it).is_none())
    };
    match value {
        Value::Text(text) => {
            Some(text.iter().filter(|it| it.is_ascii_alphanumeric()).map(|&it| it.into()).collect())
        }
        Value::Cells(cells) => Some(cells.iter().map(|&label| label.into()).collect()),
        Value::List(items) if is_matrix(items) => {
            Some(items.iter().map(labels_of).collect::<Option<Vec<_>>>()?.concat())
        }
        number => Some(vec![whole(number)?]),
    }
}

/// From `[row, column]`, which count from 0, or from a name.
fn cell_of(value: &Value<'_>) -> Option<[usize; 2]> {
    pair_of(value).or_else(|| named_cell(str::from_utf8(value.text()?).ok()?))
}

/// From a name such as `r1c4`, which counts from 1.
fn named_cell(name: &str) -> Option<[usize; 2]> {
    let (row, column) = name.trim().strip_prefix(['r', 'R'])?.split_once(['c', 'C'])?;
    let line = |number: &str| number.parse::<usize>().ok()?.checked_sub(1);
    Some([line(row)?, line(column)?])
}

fn pair_of(value: &Value<'_>) -> Option<[usize; 2]> {
    let [first, second] = items_of(value)? else { return None };
    Some([whole(first)?, whole(second)?])
}

fn items_of<'v, 'a>(value: &'v Value<'a>) -> Option<&'v [Value<'a>]> {
    if let Value::List(items) = value { Some(items) } else { None }
}

fn whole(value: &Value<'_>) -> Option<usize> {
    value
        .number()
        .filter(|number| *number >= 0.0 && number.fract() == 0.0)
        .map(|number| number as usize)
}

impl Rules {
    /// The rules of a record that only names its variant. That is enough for a diagonal sudoku, and for no other.
    pub(crate) fn by_name_alone(variant: Variant, size: Size) -> Result<Self> {
        match variant {
            Variant::Diagonal => Self::diagonal(size),
            _ => invalid(format!("this {variant} has no {}", Field::of_variant(variant))),
        }
    }

    /// Whether [`Self::of_columns`] takes a column of this name.
    pub fn is_column(name: &str) -> bool {
        rule_field(name).is_some()
    }

    /// The rules that a row with these columns gives, or `None` for plain sudoku. The columns are `variant`, `cages` and
    /// `regions`. A value is text as a table has it, which may be JSON.
    ///
    /// ```
    /// use sudoku_gen::{Rules, Size};
    ///
    /// let json = r#"[{"sum": 4, "cells": [[0, 0], [1, 0]]}]"#;
    /// let rules = Rules::of_columns(Size::new(6)?, [("variant", "killer"), ("cages", json)])?;
    /// assert_eq!(rules.unwrap().to_string(), "4=r1c1+r2c1");
    /// # Ok::<(), sudoku_gen::Error>(())
    /// ```
    pub fn of_columns<'a>(
        size: Size,
        columns: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Result<Option<Self>> {
        row_of(columns).rules(size)
    }

    /// The size of a killer that has these [columns](Self::of_columns) and no puzzle: the least with room for its cages.
    /// It is `None` if they give no cages.
    pub fn size_of_cages<'a>(
        columns: impl IntoIterator<Item = (&'a str, &'a str)>,
    ) -> Option<Size> {
        row_of(columns).size_of_cages()
    }
}

fn row_of<'a>(columns: impl IntoIterator<Item = (&'a str, &'a str)>) -> InputRow<'a> {
    let field =
        |(name, text): (&'a str, &'a str)| (name.into(), Value::Text(text.as_bytes().into()));
    InputRow::new(0, columns.into_iter().map(field).collect())
}
