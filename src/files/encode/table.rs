//! CSV and JSON Lines. Only column names can need quoting: values are digits and plain words.

use super::row::{Shown, order_text};
use super::{Format, Layout, Row};

pub fn csv_header(layout: &Layout) -> Vec<u8> {
    let quoted = |name: &str| {
        // A bare `#` or `//` would make the header a comment to many readers, ours too.
        if name.contains([',', '"', '\n', '\r', ';', '\t', '#', '/']) || name != name.trim() {
            format!("\"{}\"", name.replace('"', "\"\""))
        } else {
            name.to_owned()
        }
    };
    let names: Vec<_> = layout.columns.iter().map(|column| quoted(&column.name)).collect();
    [names.join(",").as_bytes(), layout.line_end()].concat()
}

/// What stands before each value of a row.
pub fn prefixes(layout: &Layout) -> Vec<Vec<u8>> {
    let prefix = |at: usize, name: &str| match (layout.format, at) {
        (Format::Jsonl, 0) => format!("{{{}:", serde_json::Value::from(name)),
        (Format::Jsonl, _) => format!(",{}:", serde_json::Value::from(name)),
        (_, 0) => String::new(),
        (_, _) => ",".into(),
    };
    layout.columns.iter().enumerate().map(|(at, column)| prefix(at, &column.name).into()).collect()
}

pub fn row(layout: &Layout, prefixes: &[Vec<u8>], row: &Row, out: &mut Vec<u8>) {
    let [quote, missing, close]: [&[u8]; 3] =
        if layout.format == Format::Jsonl { [b"\"", b"null", b"}"] } else { [b""; 3] };
    for (column, prefix) in layout.columns.iter().zip(prefixes) {
        let mut put = |parts: &[&[u8]]| parts.iter().for_each(|part| out.extend_from_slice(part));
        match row.value(column.field) {
            Shown::Cells(board) => {
                put(&[prefix, quote]);
                layout.push_characters(board, out);
                out.extend_from_slice(quote);
            }
            Shown::Box(size) => put(&[prefix, quote, size.box_text().as_bytes(), quote]),
            Shown::Word(word) => put(&[prefix, quote, word.as_bytes(), quote]),
            Shown::Number(number) => put(&[prefix, itoa::Buffer::new().format(number).as_bytes()]),
            // This way a whole number keeps its `.0`, and loaders take the column for decimals.
            Shown::Decimal(number) => put(&[prefix, format!("{number:?}").as_bytes()]),
            Shown::Truth(truth) => put(&[prefix, if truth { b"true" } else { b"false" }]),
            Shown::Order(rated) => put(&[prefix, quote, &order_text(rated), quote]),
            Shown::Missing => put(&[prefix, missing]),
        }
    }
    out.extend_from_slice(close);
    layout.end_line(out);
}
