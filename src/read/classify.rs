//! What one line of text is, judged by itself.

use std::borrow::Cow;

use super::fields::{Boards, LONG_RUN, Named, looks_like_cells};
use super::table::{parse_json, split};
use crate::board::{cell_of, parse_cells};

/// One row of a nine-line block.
#[derive(Clone, Copy)]
pub struct BlockRow {
    pub cells: [u8; 9],
    pub blanks: Blanks,
    /// Its length in bytes, without indentation.
    pub width: usize,
}

/// How a row shows its blanks.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Blanks {
    /// It has none.
    #[default]
    Unknown,
    Dashes,
    EmptyFields,
    Other,
}

pub enum Kind {
    /// An empty line or a comment.
    Gap,
    Rule,
    Row(BlockRow),
    /// Nine dashes: a rule, or a row of blanks.
    NineDashes(BlockRow),
    /// Nine empty fields: a gap, or a row of blanks.
    EmptyFields,
    /// 81 dashes: a rule, or an empty puzzle.
    AllDashes,
    Record(Boards),
    /// A few cells and nothing else: a count, a numbering, or the stump of a record.
    Short {
        cells: usize,
    },
    /// A title, a header or other prose.
    Text,
}

/// Replaces box drawing and unusual spaces by ASCII, and drops invisible marks.
pub fn simplify(line: &[u8]) -> Cow<'_, [u8]> {
    if line.is_ascii() {
        // DOS ends a file with Ctrl-Z.
        return line.strip_suffix(b"\x1a").unwrap_or(line).into();
    }
    let mut simple = String::new();
    for piece in line.utf8_chunks() {
        simple.extend(piece.valid().chars().filter_map(|character| match character {
            '\u{feff}' | '\u{200b}' => None,
            '─' | '━' | '═' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' => Some('='),
            '│' | '┃' | '║' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' => Some('|'),
            '\u{2500}'..='\u{257f}' => Some('+'),
            '\u{80}'.. if character.is_whitespace() => Some(' '),
            _ => Some(character),
        }));
        // In Latin-1, 0xa0 is the no-break space.
        simple.extend(
            piece.invalid().iter().map(|&byte| if byte == 0xa0 { ' ' } else { '\u{fffd}' }),
        );
    }
    simple.into_bytes().into()
}

/// An empty line, a comment, or the fence around a pasted block of code.
pub fn is_gap(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..])
}

/// Classifies a simplified line, or says how it is damaged.
pub fn classify(line: &[u8]) -> Result<Kind, String> {
    let trimmed = line.trim_ascii();
    if is_gap(trimmed) {
        // Eight tabs are nine empty fields.
        return Ok(trimmed.is_empty().then(|| sheet_row(line)).flatten().unwrap_or(Kind::Gap));
    }
    if trimmed.starts_with(b"{\"") || trimmed.starts_with(b"{ \"") {
        return parse_json(trimmed).map(Kind::Record);
    }
    if trimmed == b"none" {
        return Err("`none` stands where a puzzle had no solution; remove such lines first".into());
    }
    if let Some(kind) = drawing(trimmed) {
        return Ok(kind);
    }
    let code = before_comment(line);
    // A `#` before the cells is part of an id, such as "Puzzle #1".
    let has_boards = |text| words(text).any(looks_like_cells);
    let fields: Vec<_> = words(if has_boards(code) { code } else { line }).collect();
    if let Some(boards) = Named::default().pick(&fields)? {
        return Ok(Kind::Record(boards));
    }
    sheet_row(code).map_or_else(|| loose_cells(code.trim_ascii()), Ok)
}

fn before_comment(line: &[u8]) -> &[u8] {
    let starts = memchr::memchr2_iter(b'#', b'/', line);
    let start = starts.into_iter().find(|&at| line[at] == b'#' || line[at..].starts_with(b"//"));
    &line[..start.unwrap_or(line.len())]
}

pub fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    let is_separator = |byte: &u8| {
        matches!(
            byte,
            b' ' | b'\t'
                | b','
                | b';'
                | b':'
                | b'|'
                | b'!'
                | b'/'
                | b'#'
                | b'='
                | b'"'
                | b'\''
                | b'['
                | b']'
                | b'('
                | b')'
                | b'{'
                | b'}'
        )
    };
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// A line with no digit or letter that draws something.
fn drawing(line: &[u8]) -> Option<Kind> {
    if !line.iter().all(|byte| b"-=+|!*._:'~ \t,;\"".contains(byte)) {
        return None;
    }
    let count = |set: &[u8]| line.iter().filter(|byte| set.contains(byte)).count();
    let dashes = count(b"-");
    match (dashes, count(b"=+~"), count(b"*_"), count(b".")) {
        (9, 0, 0, 0) => Some(Kind::NineDashes(BlockRow {
            cells: [0; 9],
            blanks: Blanks::Dashes,
            width: line.len(),
        })),
        (81, 0, 0, 0) => Some(Kind::AllDashes),
        // Blanks, even if too few or too many by a little.
        (0, 0, 0 | 8..=10 | 80..=82, _) => None,
        _ => Some(Kind::Rule),
    }
}

/// A row of nine delimited fields, where an empty field is a blank.
fn sheet_row(line: &[u8]) -> Option<Kind> {
    let delimiter = [b',', b';', b'\t']
        .into_iter()
        .find(|&it| memchr::memchr_iter(it, line).nth(7).is_some())?;
    let (fields, _) = split(line, delimiter);
    let (fields, extra) = fields.split_at_checked(9)?;
    if !extra.iter().all(|field| field.is_empty()) {
        return None;
    }
    let mut characters = [b'.'; 9];
    for (character, field) in characters.iter_mut().zip(fields) {
        match field {
            [] => {}
            // A column with gaps is saved as floats by pandas.
            [one] | [one @ b'0'..=b'9', b'.', b'0'] if cell_of(*one).is_some() => *character = *one,
            _ => return None,
        }
    }
    let empty = fields.iter().filter(|field| field.is_empty()).count();
    let mut row = row_of(&characters, line.trim_ascii().len());
    if empty > 0 {
        // Beside written blanks, an empty field is a missing cell.
        if row.cells.iter().filter(|&&cell| cell == 0).count() > empty {
            return None;
        }
        row.blanks = Blanks::EmptyFields;
    }
    Some(if empty == 9 { Kind::EmptyFields } else { Kind::Row(row) })
}

fn row_of(characters: &[u8; 9], width: usize) -> BlockRow {
    let blanks = match characters.iter().find(|&&character| cell_of(character) == Some(0)) {
        None => Blanks::Unknown,
        Some(b'-') => Blanks::Dashes,
        Some(_) => Blanks::Other,
    };
    BlockRow { cells: characters.map(|character| cell_of(character).unwrap_or(0)), blanks, width }
}

/// A line whose cells, if it has any, are spread over its words.
fn loose_cells(line: &[u8]) -> Result<Kind, String> {
    let characters: Vec<u8> = words(line).flatten().copied().collect();
    let cells = characters.iter().filter(|&&byte| cell_of(byte).is_some()).count();
    let text = String::from_utf8_lossy(&characters);
    let strays = text.chars().count() - cells;
    let mut lengths = words(line).map(<[u8]>::len);
    // An id and 80 cells also add up to 81, but not in equal groups.
    let is_even = lengths.next().is_some_and(|first| lengths.all(|length| length == first));

    match (cells, strays, <&[u8; 9]>::try_from(&characters[..])) {
        (0, 0, _) => Ok(Kind::Gap),
        (_, 0, Ok(nine)) => Ok(Kind::Row(row_of(nine, line.len()))),
        (81, 0, _) if is_even => parse_cells(&characters).map(|cells| Kind::Record((cells, None))),
        (81, 0, _) => Err("81 cells, but in uneven groups".into()),
        (..=8, 0, _) => Ok(Kind::Short { cells }),
        (..LONG_RUN, 0, _) => Err(wrong_length(cells)),
        (_, 0, _) => Err(format!("{cells} cells instead of 81")),
        (8..=9, 1, _) | (LONG_RUN.., ..=3, _)
            if characters.iter().any(|byte| matches!(byte, b'0'..=b'9' | b'.')) =>
        {
            parse_cells(&characters).map(|cells| Kind::Record((cells, None)))
        }
        _ => Ok(Kind::Text),
    }
}

pub fn wrong_length(cells: usize) -> String {
    format!("a row has 9 cells and a record 81, but this line has {cells}")
}
