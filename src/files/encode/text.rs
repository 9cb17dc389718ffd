//! The three plain text formats.

use super::Layout;
use crate::board::Cells;

pub fn spaced(layout: &Layout, cells: &Cells, out: &mut Vec<u8>) {
    for row in layout.characters(cells).as_chunks::<9>().0 {
        out.extend_from_slice(&row.map(|cell| [cell, b' ']).as_flattened()[..17]);
        out.extend_from_slice(layout.line_end());
    }
    out.extend_from_slice(layout.line_end());
}

pub fn ruled(layout: &Layout, cells: &Cells, out: &mut Vec<u8>) {
    let mut line = |text: &[u8]| {
        out.extend_from_slice(text);
        out.extend_from_slice(layout.line_end());
    };
    const RULE: &[u8] = b"+-------+-------+-------+";
    for band in layout.characters(cells).as_chunks::<27>().0 {
        line(RULE);
        for row in band.as_chunks::<9>().0 {
            let mut text = *b"|       |       |       |";
            for (column, &cell) in row.iter().enumerate() {
                text[2 * (1 + column + column / 3)] = cell;
            }
            line(&text);
        }
    }
    line(RULE);
    line(b"");
}

pub fn line(layout: &Layout, cells: Option<&Cells>, remark: &str, out: &mut Vec<u8>) {
    if let Some(cells) = cells {
        out.extend_from_slice(&layout.characters(cells));
        if !remark.is_empty() {
            out.push(b' ');
        }
    }
    out.extend_from_slice(remark.as_bytes());
    out.extend_from_slice(layout.line_end());
}
