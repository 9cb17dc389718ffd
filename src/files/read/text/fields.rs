//! Lines whose blanks are not written: those of a sheet, and those drawn with bars and spaces.

use super::words::{DELIMITERS, bare, ordinal_of};
use crate::files::read::spelling::{EMPTY_FIELD, SPACE, Spelling};

/// Spelled cells, and the label before them.
type Labelled<'a> = (Vec<u8>, Option<&'a [u8]>);

/// The fields of a line that has enough for a row, and the kind of blank that an empty one is.
fn fields_of(line: &[u8], side: usize) -> Option<(Vec<&[u8]>, u8)> {
    let is_frequent = |&mark: &u8| memchr::memchr_iter(mark, line).nth(side - 2).is_some();
    let delimiter = DELIMITERS.into_iter().find(is_frequent)?;
    if delimiter != b'|' {
        return Some((line.split(|&byte| byte == delimiter).map(bare).collect(), EMPTY_FIELD));
    }
    // Where cells are padded, two bars together are the side of a box.
    let is_field = |field: &&[u8]| !field.is_empty() || !line.contains(&b' ');
    let line = line.trim_ascii();
    let inside = line.strip_prefix(b"|").and_then(|rest| rest.strip_suffix(b"|")).unwrap_or(line);
    Some((inside.split(|&byte| byte == b'|').filter(is_field).map(bare).collect(), SPACE))
}

/// Whether a line numbers the columns after a corner, so that each row starts with a label.
pub fn heads_labels(line: &[u8], spelling: &Spelling) -> bool {
    let Some((fields, _)) = fields_of(line, spelling.size.side()) else { return false };
    let places = fields[1..].iter().map(|name| ordinal_of(name));
    fields.len() == spelling.size.side() + 1
        && spelling.word(fields[0]).is_none()
        && ordinal_of(fields[0]).is_none()
        && places.is_sorted_by(|a, b| a.is_some() && a.and_then(|a| a.checked_add(1)) == *b)
}

/// A row, a board or two, with a field for each cell. A field before a row is a label if it is a
/// letter, or if the sheet `has_labels`. Empty fields after a row are padding.
pub fn sheet_cells<'a>(
    line: &'a [u8],
    spelling: &Spelling,
    has_labels: bool,
) -> Option<Labelled<'a>> {
    let (side, cells) = (spelling.size.side(), spelling.size.cells());
    let (fields, empty) = fields_of(line, side)?;
    let is_label =
        |it: &[u8]| ordinal_of(it).is_some() && (has_labels || spelling.word(it).is_none());
    let (fields, label) = match fields.len() {
        count if count == side + 1 && is_label(fields[0]) => (&fields[1..], Some(fields[0])),
        count if count == cells || count == 2 * cells => (&fields[..], None),
        _ if fields.get(side..)?.iter().all(|field| field.is_empty()) => (&fields[..side], None),
        _ => return None,
    };
    let cell = |field: &&[u8]| if field.is_empty() { Some(empty) } else { spelling.word(field) };
    Some((fields.iter().map(cell).collect::<Option<_>>()?, label))
}

/// A row of equally wide boxes in a frame of bars, with spaces for its blanks. Each word goes into
/// the cell that it is centred in.
pub fn drawn_row<'a>(line: &'a [u8], spelling: &Spelling) -> Option<Labelled<'a>> {
    const MOST_OFF_CENTRE: f32 = 0.35;
    let parts = Vec::from_iter(line.trim_ascii().split(|&byte| byte == b'|'));
    let [label, ref boxes @ .., []] = parts[..] else { return None };
    let mut cells = vec![SPACE; spelling.size.side()];
    let (width, columns) = (boxes.get(1)?.len(), cells.len() / boxes.len());
    if columns * boxes.len() != cells.len() || boxes.iter().any(|text| text.len() != width) {
        return None;
    }
    for (text, cells) in boxes.iter().zip(cells.chunks_mut(columns)) {
        let mut end = 0;
        for word in text.chunk_by(|a, b| width > columns && *a != b' ' && *b != b' ') {
            end += word.len();
            let place = (end as f32 - word.len() as f32 / 2.0) * columns as f32 / width as f32;
            if word != b" " {
                let is_centred = (place.fract() - 0.5).abs() < MOST_OFF_CENTRE;
                *cells.get_mut(place as usize).filter(|it| is_centred && **it == SPACE)? =
                    spelling.word(word)?;
            }
        }
    }
    cells.contains(&SPACE).then(|| (cells, Some(label.trim_ascii()).filter(|it| !it.is_empty())))
}
