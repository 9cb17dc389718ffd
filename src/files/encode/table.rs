//! CSV, JSON Lines and JSON.

use super::row::{Shown, Text, order_text};
use super::strings::Speller;
use super::{Format, Layout, Row};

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

fn csv_quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('"', "\"\""))
}

/// What stands before each value of a row.
pub fn prefixes(layout: &Layout) -> Vec<Vec<u8>> {
    let prefix = |at: usize, name: &str| match (layout.format.is_json(), at) {
        (true, 0) => format!("{{{}:", serde_json::Value::from(name)),
        (true, _) => format!(",{}:", serde_json::Value::from(name)),
        (false, 0) => String::new(),
        (false, _) => ",".into(),
    };
    layout.columns.iter().enumerate().map(|(at, column)| prefix(at, &column.name).into()).collect()
}

/// Appends a row without what parts it from the next.
pub fn row(layout: &Layout, prefixes: &[Vec<u8>], speller: &Speller, row: &Row, out: &mut Vec<u8>) {
    let is_json = layout.format.is_json();
    let [quote, missing, close]: [&[u8]; 3] =
        if is_json { [b"\"", b"null", b"}"] } else { [b""; 3] };
    for (column, prefix) in layout.columns.iter().zip(prefixes) {
        let mut put = |parts: &[&[u8]]| parts.iter().for_each(|part| out.extend_from_slice(part));
        match row.value(column.field) {
            // The usual value needs no escaping, and so no copy.
            Shown::Text(Text::Board(board)) if layout.board.is_line() => {
                put(&[prefix, quote]);
                layout.push_characters(board, out);
                out.extend_from_slice(quote);
            }
            Shown::Text(text) => {
                let text = speller.spell(text);
                let text = String::from_utf8_lossy(&text);
                let quoted = if is_json {
                    serde_json::Value::from(text).to_string()
                } else {
                    csv_quoted(&text)
                };
                put(&[prefix, quoted.as_bytes()]);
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
