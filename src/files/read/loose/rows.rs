//! One row of a nine-line block, in each way of writing it.

use crate::board::cell_of;
use crate::files::read::cells::{is_cell, is_doubtful_blank, plain_spelling, spelled_cell};
use crate::files::read::words::{DELIMITERS, number_of, split, words};

#[derive(Clone, Copy)]
pub struct BlockRow {
    pub cells: [u8; 9],
    pub blanks: Blanks,
    /// Its length in bytes, without indentation.
    pub width: usize,
    /// Something is written before its cells, and perhaps a number.
    pub is_labelled: bool,
    pub number: Option<u64>,
}

/// How a row shows its blanks.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Blanks {
    /// It has none.
    #[default]
    Unknown,
    Dashes,
    EmptyFields,
    /// Spaces between bars.
    Spaces,
    /// `?` or `$`.
    Doubtful,
    Other,
}

impl Blanks {
    /// These could also be lost cells, and beside blanks of another kind they are.
    pub fn clashes_with(self, other: Self) -> bool {
        let must_be_alone =
            |blanks| matches!(blanks, Self::EmptyFields | Self::Spaces | Self::Doubtful);
        self != other
            && self != Self::Unknown
            && other != Self::Unknown
            && (must_be_alone(self) || must_be_alone(other))
    }
}

impl BlockRow {
    pub const fn blank(blanks: Blanks, width: usize) -> Self {
        Self { cells: [0; 9], blanks, width, is_labelled: false, number: None }
    }

    /// The row that nine characters make, if all are cells.
    pub fn of(characters: &[u8], width: usize) -> Option<Self> {
        let blanks = match characters.iter().find(|character| !matches!(character, b'1'..=b'9')) {
            None => Blanks::Unknown,
            Some(b'-') => Blanks::Dashes,
            Some(&mark) if is_doubtful_blank(mark) => Blanks::Doubtful,
            Some(_) => Blanks::Other,
        };
        let plain = plain_spelling(<&[u8; 9]>::try_from(characters).ok()?);
        let mut cells = [0; 9];
        for (at, cell) in cells.iter_mut().enumerate() {
            *cell = cell_of(*plain.get(at)?)?;
        }
        let mut row = Self { cells, blanks, width, is_labelled: false, number: None };
        if row.may_be_header() && row.cells[0] == 0 && row.cells[1] == 1 {
            row.blanks = Blanks::Unknown;
        }
        Some(row)
    }

    /// Whether it could be the numbers of the columns, from 0 or from 1.
    pub fn may_be_header(&self) -> bool {
        self.cells[0] <= 1 && self.cells.is_sorted_by(|a, b| a + 1 == *b)
    }

    /// The row that nine fields make, where an empty one is a blank of this kind.
    fn of_fields(fields: &[&[u8]], empty: Blanks, width: usize) -> Option<Self> {
        let mut characters = [b'.'; 9];
        for (character, field) in
            characters.iter_mut().zip(fields).filter(|pair| !pair.1.is_empty())
        {
            *character = spelled_cell(field)?;
        }
        let row = Self::of(&characters, width)?;
        let blanks = row.cells.iter().filter(|&&cell| cell == 0).count();
        match fields.iter().filter(|field| field.is_empty()).count() {
            0 => Some(row),
            count => (count == blanks).then_some(Self { blanks: empty, ..row }),
        }
    }

    pub fn labelled(self, label: &[u8]) -> Self {
        Self { is_labelled: !label.is_empty(), number: number_of(label), ..self }
    }
}

/// The fields of a line that has at least nine, and the kind of blank that an empty one is.
pub fn sheet_fields(line: &[u8]) -> Option<(Vec<&[u8]>, Blanks)> {
    let delimiter = DELIMITERS
        .into_iter()
        .find(|&delimiter| memchr::memchr_iter(delimiter, line).nth(7).is_some())?;
    if delimiter != b'|' {
        return Some((split(line, delimiter).collect(), Blanks::EmptyFields));
    }
    let line = line.trim_ascii();
    let inside = line.strip_prefix(b"|").and_then(|rest| rest.strip_suffix(b"|"));
    let fields = inside.unwrap_or(line).split(|&byte| byte == b'|');
    // Where cells are padded, two bars together are the side of a box.
    let is_padded = line.contains(&b' ');
    Some((
        fields.filter(|field| !(is_padded && field.is_empty())).map(<[u8]>::trim_ascii).collect(),
        Blanks::Spaces,
    ))
}

/// Whether a line names nine columns after one more, which then holds the rows' labels.
pub fn heads_labels(line: &[u8]) -> bool {
    let Some((fields, _)) = sheet_fields(line) else { return false };
    let [corner, names @ ..] = &fields[..] else { return false };
    let ends = names.iter().map(|name| name.last().copied());
    names.len() == 9
        && spelled_cell(corner).is_none()
        && ends.is_sorted_by(|a, b| a.is_some_and(|a| a.checked_add(1) == *b))
}

/// A row of nine delimited fields. If it `may_have_label`, a tenth before them is that.
pub fn sheet_row(line: &[u8], may_have_label: bool) -> Option<BlockRow> {
    let (fields, empty) = sheet_fields(line)?;
    let width = line.trim_ascii().len();
    if let [label, cells @ ..] = &fields[..]
        && cells.len() == 9
        && (may_have_label || matches!(label, [b'A'..=b'I' | b'a'..=b'i']))
    {
        return BlockRow::of_fields(cells, empty, width).map(|row| row.labelled(label));
    }
    let (cells, padding) = fields.split_at_checked(9)?;
    BlockRow::of_fields(cells, empty, width)
        .filter(|_| padding.iter().all(|field| field.is_empty()))
}

/// A row of three boxes between bars, with spaces for its blanks.
pub fn spaced_row(line: &[u8]) -> Option<BlockRow> {
    let mut parts = line.split(|&byte| byte == b'|');
    let (label, boxes, is_framed) = match [(); 6].map(|()| parts.next()) {
        [Some(label), Some(a), Some(b), Some(c), Some(end), None]
            if end.trim_ascii().is_empty() && words(label).count() <= 1 =>
        {
            (label, [a, b, c], true)
        }
        [Some(a), Some(b), Some(c), None, ..] => (&[][..], [a, b, c], false),
        _ => return None,
    };
    let width = boxes[1].len();
    let (margin, step) = match width {
        3 => (0, 1),
        5 => (0, 2),
        6 => (
            boxes.iter().find_map(|text| text.iter().position(|&byte| byte != b' ')).unwrap_or(0)
                % 2,
            2,
        ),
        7 => (1, 2),
        9 => (1, 3),
        11 => (1, 4),
        _ => return None,
    };
    let mut fields = [&[][..]; 9];
    for (number, text) in boxes.into_iter().enumerate() {
        if is_framed && text.len() != width {
            return None;
        }
        // Without a frame, the outer boxes are measured from their bars.
        let shift = if number == 0 { width.cast_signed() - text.len().cast_signed() } else { 0 };
        for (at, character) in text.iter().enumerate().filter(|pair| *pair.1 != b' ') {
            let place = at.checked_add_signed(shift)?.checked_sub(margin)?;
            if place % step != 0 || place / step > 2 || !is_cell(*character) {
                return None;
            }
            fields[3 * number + place / step] = std::slice::from_ref(character);
        }
    }
    let row = BlockRow::of_fields(&fields, Blanks::Spaces, line.trim_ascii().len())?;
    (row.blanks == Blanks::Spaces).then(|| row.labelled(label.trim_ascii()))
}
