//! CSV, JSON Lines and JSON.

use super::kept::{append_csv, append_json, csv_quoted};
use super::row::{Shown, Text};
use super::strings::Speller;
use super::{Column, Field, Format, Layout, Row};
use crate::files::kept::KeptRow;

pub fn csv_header(layout: &Layout) -> Vec<u8> {
    let quoted = |name: &str| {
        // A bare `#` or `//` would make the header a comment to many readers, ours too.
        if name.contains([',', '"', '\n', '\r', ';', '\t', '#', '/']) || name != name.trim() {
            csv_quoted(name)
        } else {
            name.to_owned()
        }
    };
    let names: Vec<_> = layout.columns.iter().map(|column| quoted(&column.name)).collect();
    [names.join(",").as_bytes(), layout.line_end()].concat()
}

/// What stands before each value of a row. In JSON, the first comma of each row then becomes its brace.
pub fn prefixes(layout: &Layout) -> Vec<Vec<u8>> {
    let prefix = |at: usize, name: &str| match (layout.format.is_json(), at) {
        (true, _) => format!(",{}:", serde_json::Value::from(name)),
        (false, 0) => String::new(),
        (false, _) => ",".into(),
    };
    layout.columns.iter().enumerate().map(|(at, column)| prefix(at, &column.name).into()).collect()
}

/// Appends a row without what parts it from the next.
pub fn row(layout: &Layout, prefixes: &[Vec<u8>], speller: &Speller, row: &Row, out: &mut Vec<u8>) {
    let is_json = layout.format.is_json();
    let (start, kept) = (out.len(), KeptRow::new(row.kept.as_deref().unwrap_or_default()));
    for (column, prefix) in layout.columns.iter().zip(prefixes) {
        let field = column.field().or_else(|| append_kept(layout, column, prefix, &kept, out));
        if let Some(field) = field {
            out.extend(prefix);
            append_field(layout, speller, row.value(field), out);
        }
    }
    if is_json {
        for late in layout.late_entries(&kept) {
            let key = serde_json::Value::from(String::from_utf8_lossy(late.name));
            out.extend(format!(",{key}:").bytes());
            append_json(&late.value, out);
        }
        match out.get_mut(start) {
            Some(comma) => *comma = b'{',
            None => out.push(b'{'),
        }
        out.push(b'}');
    }
}

/// Appends a column of the input, or else returns the board that must be spelled in its place.
#[inline(never)]
fn append_kept(
    layout: &Layout,
    column: &Column,
    prefix: &[u8],
    kept: &KeptRow<'_>,
    out: &mut Vec<u8>,
) -> Option<Field> {
    let is_json = layout.format.is_json();
    match Row::kept_value(column, kept, layout.format) {
        Some(value) => {
            out.extend(prefix);
            if is_json { append_json(&value, out) } else { append_csv(&value, out) }
        }
        None if column.board().is_some() => return column.board(),
        // A key that the row lacks stays away.
        None if is_json => {}
        None => out.extend(prefix),
    }
    None
}

#[inline]
fn append_field(layout: &Layout, speller: &Speller, value: Shown<'_>, out: &mut Vec<u8>) {
    let is_json = layout.format.is_json();
    let quote = |out: &mut Vec<u8>| {
        if is_json {
            out.push(b'"');
        }
    };
    let mut put_word = |word: &[u8]| {
        quote(out);
        out.extend(word);
        quote(out);
    };
    match value {
        // The usual value needs no escaping, and so no copy.
        Shown::Text(Text::Board(board)) if layout.board.is_line() => {
            quote(out);
            layout.push_characters(board, out);
            quote(out);
        }
        Shown::Text(text) => {
            let text = speller.to_string(text);
            let quoted =
                if is_json { serde_json::Value::from(text).to_string() } else { csv_quoted(&text) };
            out.extend(quoted.as_bytes());
        }
        Shown::Chat(texts) => out.extend(speller.chat(texts).as_bytes()),
        Shown::MadeWord(word) => put_word(word.as_bytes()),
        Shown::Word(word) => put_word(word.as_bytes()),
        Shown::Number(number) => out.extend(itoa::Buffer::new().format(number).as_bytes()),
        // This way a whole number keeps its `.0`, and loaders take the column for decimals.
        Shown::Decimal(number) => out.extend(format!("{number:?}").as_bytes()),
        Shown::Truth(truth) => out.extend(if truth { "true" } else { "false" }.as_bytes()),
        Shown::Missing if is_json => out.extend(b"null"),
        Shown::Missing => {}
    }
}

/// Appends what `fill` does as one line. A worker cannot know which item of a JSON list is the first
/// or the last. So each starts with a comma, and the sink turns the first comma into the bracket.
#[inline]
pub fn item(layout: &Layout, out: &mut Vec<u8>, fill: impl FnOnce(&mut Vec<u8>)) {
    if layout.format == Format::Json {
        out.push(b',');
        layout.end_line(out);
        fill(out);
    } else {
        fill(out);
        layout.end_line(out);
    }
}

pub fn json_footer(layout: &Layout, count: u128) -> Vec<u8> {
    let before = if count == 0 { b"[" } else { layout.line_end() };
    [before, b"]", layout.line_end()].concat()
}
