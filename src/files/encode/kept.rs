//! The input's own values in CSV and JSON, and the values that a format cannot hold.

use super::checks::FORMULA_STARTS;
use super::columns::ColumnSource;
use super::{Format, Layout};
use crate::base::option_names::option;
use crate::files::kept::{KeptEntry, KeptRow, KeptValue, Kind};

/// Why a format cannot hold a value as it is, or `None` if it can.
pub fn objection(value: &KeptValue<'_>, format: Format) -> Option<String> {
    let cause = match (value.kind, format) {
        (Kind::Unusable, _) => return Some(value.text().into()),
        (_, Format::Parquet) => return None,
        (Kind::Coded, _) => "has a type that only parquet can hold, such as dates or bytes",
        (Kind::Number, _) if value.bytes.ends_with(b"inf") && format.is_json() => {
            "has an infinite number, which json cannot hold; write parquet"
        }
        (Kind::Nested, Format::Csv) => {
            "has a list or an object, which csv cannot hold; write jsonl or parquet"
        }
        (Kind::Text, Format::Csv) if is_formula(&value.text()) => {
            "has text that a spreadsheet would run as a formula in csv; write jsonl or parquet"
        }
        _ => return None,
    };
    Some(cause.into())
}

fn is_formula(text: &str) -> bool {
    let is_number = text.parse().is_ok_and(f64::is_finite);
    text.trim_start_matches(' ').starts_with(FORMULA_STARTS) && !is_number
}

impl Layout {
    /// Refuses a row with a value that would be changed or lost.
    pub(crate) fn check_kept(&self, kept: &[u8]) -> Result<(), String> {
        if kept.is_empty() {
            return Ok(());
        }
        let (row, flag) = (KeptRow::new(kept), option("columns"));
        let check = |name: &str, value: &KeptValue<'_>| match objection(value, self.format) {
            Some(cause) => Err(format!("the column {name:?} {cause}, or leave it out with {flag}")),
            None => Ok(()),
        };
        for column in &self.columns {
            // A board that cannot be written as it is gets our own spelling.
            if matches!(&column.source, ColumnSource::Kept(kept) if kept.board.is_none()) {
                row.get(&column.name, None).map_or(Ok(()), |value| check(&column.name, &value))?;
            }
        }
        for KeptEntry { name, value, .. } in self.late_entries(&row) {
            let name = String::from_utf8_lossy(name);
            if !self.format.is_json() && !value.is_empty() {
                return Err(format!(
                    "the first rows lack the column {name:?}; add its name to {flag}, or write jsonl"
                ));
            }
            check(&name, value)?;
        }
        Ok(())
    }

    /// The values that the layout should keep, but that the rows which settled its columns did not have.
    pub(super) fn late_entries<'r>(
        &self,
        row: &'r KeptRow<'_>,
    ) -> impl Iterator<Item = &'r KeptEntry<'r>> {
        let is_late = |(at, entry): &(usize, &KeptEntry<'_>)| {
            let mut likeliest_first = self.columns.get(*at).into_iter().chain(&self.columns);
            entry.role.is_none() && !likeliest_first.any(|it| it.name.as_bytes() == entry.name)
        };
        let entries = if self.keeps_all { &row.entries[..] } else { &[] };
        entries.iter().enumerate().filter(is_late).map(|it| it.1)
    }
}

pub fn append_json(value: &KeptValue<'_>, out: &mut Vec<u8>) {
    match value.kind {
        Kind::Text | Kind::CsvText => {
            serde_json::to_writer(out, &value.text()).expect("a vector takes any bytes");
        }
        Kind::Number if *value.bytes == *b"NaN" => out.extend(b"null"),
        // A row must be one line. No line can end inside a string.
        _ => out.extend(value.bytes.split(|it| b"\r\n".contains(it)).flat_map(<[u8]>::trim_ascii)),
    }
}

pub fn append_csv(value: &KeptValue<'_>, out: &mut Vec<u8>) {
    let needs_quotes = |byte: &u8| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b'#');
    if value.bytes.iter().any(needs_quotes) {
        out.extend(csv_quoted(&value.text()).bytes());
    } else if value.kind != Kind::Null {
        out.extend_from_slice(&value.bytes);
    }
}

pub fn csv_quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}
