//! What one line of loose text is, judged by itself.

use std::ops::RangeInclusive;

use super::label::Label;
use super::rows::{Blanks, BlockRow, sheet_fields, sheet_row, spaced_row};
use crate::board::{Size, cell_of};
use crate::files::read::cells::{
    ABOUT_A_BOARD, FEW_STRAYS, LONG_RUN, MANY_CELLS, PENCIL_MARKS, is_cell, is_digit_or_dot,
    is_missing, is_spreadsheet_error, length_of, looks_like_board, parse_board, plain_spelling,
    spelled_cell,
};
use crate::files::read::record::Record;
use crate::files::read::row::{pick, two_boards_or_one};
use crate::files::read::value::Value;
use crate::files::read::words::{between_delimiters, number_of, words};

/// The lengths of a row that has lost or gained a cell, or up to two.
const NEARLY_A_ROW: RangeInclusive<usize> = 8..=10;
const ABOUT_A_ROW: RangeInclusive<usize> = 7..=11;

/// A line with this many words of one character could be what remains of a row.
const SINGLES_OF_A_ROW: usize = 4;

const STAND_IN: &str = "this is not a record, but stands in the place of one";

/// What a line is, or how it is damaged.
pub type Classified = Result<Kind, String>;

pub enum Kind {
    /// An empty line or a comment.
    Gap,
    Rule,
    Row(BlockRow),
    /// Nine dashes, or bars with nothing between: a rule, or a row of blanks.
    RuleOrRow(BlockRow),
    /// Nine empty fields: a gap, or a row of blanks.
    EmptyFields,
    /// 81 dashes: a rule, or an empty puzzle.
    AllDashes,
    Record(Record),
    /// A title, a header, a count or other prose; or perhaps what remains of a record.
    Note(Remains),
}

/// What a note could be the remains of.
#[derive(Clone, Copy, PartialEq)]
pub enum Remains {
    None,
    /// It is this many cells and nothing else.
    Cells(usize),
    /// It has the shape of a row, and characters that are not cells.
    Row,
}

/// An empty line, a comment, or the fence around a pasted block of code.
pub fn is_gap(line: &[u8]) -> bool {
    match line.trim_ascii() {
        [] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => true,
        line @ [b'#', ..] => {
            let is_error = between_delimiters(line).next().is_some_and(is_spreadsheet_error);
            !(is_error || starts_with_id(line) || has_hash_for_cell(line))
        }
        _ => false,
    }
}

/// Such as `#1` or `#a7,` before a board, or before what stands for a lost one.
fn starts_with_id(line: &[u8]) -> bool {
    let mut parts = between_delimiters(line);
    let Some([b'#', id @ ..]) = parts.next().filter(|first| first.len() < LONG_RUN) else {
        return false;
    };
    let is_board = |part| looks_like_board(part) || is_missing(part) || is_spreadsheet_error(part);
    let is_field = matches!(line.get(1 + id.len()), Some(b',' | b';'));
    (is_field || number_of(id).is_some()) && (parts.any(is_board) || is_mangled(line))
}

/// Whether the line would be a row or a record if `#` were a blank.
fn has_hash_for_cell(line: &[u8]) -> bool {
    let hashes = memchr::memchr_iter(b'#', line).count();
    if hashes == 0 || !line.iter().any(u8::is_ascii_digit) {
        return false;
    }
    let dotted: Vec<_> = line.iter().map(|&byte| if byte == b'#' { b'.' } else { byte }).collect();
    match classify(&dotted, false) {
        Ok(Kind::Row(row)) if row.is_labelled => words(&dotted).count() > 9,
        Ok(Kind::Row(_)) => hashes > 1 && is_even(&Vec::from_iter(words(&dotted))),
        Ok(Kind::Record(record)) => {
            !words(line).any(|word| parse_board(word) == Ok(record.puzzle.0))
        }
        _ => false,
    }
}

/// Classifies a normalised line, or says how it is damaged. `has_labels` if a header has shown
/// that the first column of a sheet holds labels.
pub fn classify(line: &[u8], has_labels: bool) -> Classified {
    let line = after_list_dashes(line);
    let trimmed = line.trim_ascii();
    if is_gap(trimmed) {
        // Eight tabs are nine empty fields.
        return Ok(trimmed
            .is_empty()
            .then(|| sheet_row(line, false))
            .flatten()
            .map_or(Kind::Gap, kind_of_row));
    }
    if trimmed == b"none" {
        return Err("`none` stands where a puzzle had no solution".into());
    }
    if has_removed_candidates(trimmed) {
        return Err(
            "this HoDoKu position has removed candidates, which a puzzle cannot hold".into()
        );
    }
    if has_hash_for_cell(line) {
        return Err("stray character '#'; a blank is one of . 0 _ x * - $ ?".into());
    }
    if is_missing(trimmed) || trimmed == b"\"\"" || (trimmed[0] == b'#' && !starts_with_id(trimmed))
    {
        return Err(STAND_IN.into());
    }
    let code = before_comment(line);
    if let Some(row) = spaced_row(code).or_else(|| {
        sheet_row(code, has_labels)
            .filter(|row| row.blanks != Blanks::Dashes || row.cells != [0; 9])
    }) {
        return Ok(kind_of_row(row));
    }
    if let Some(kind) = drawing(trimmed) {
        return Ok(kind);
    }
    // A `#` before the cells is part of an id, such as "Puzzle #1".
    let has_boards = code.len() == line.len() || words(code).any(looks_like_board);
    let values = words(if has_boards { code } else { line }).map(Value::of_word);
    match pick(None, None, values, Size::CLASSIC)? {
        Some(record) => Ok(Kind::Record(record.into_classic())),
        None if is_mangled(line) => spread_cells(code.trim_ascii()).and_then(|kind| match kind {
            Kind::Note(_) | Kind::Gap => {
                Err("this looks like a board with many stray characters".into())
            }
            kind => Ok(kind),
        }),
        // Only an id makes such a line more than a comment, and its board is lost.
        None if trimmed[0] == b'#' => Err(STAND_IN.into()),
        None => spread_cells(code.trim_ascii()),
    }
}

/// In YAML and Markdown, a dash starts an item. It is no blank if a whole row follows without it.
fn after_list_dashes(line: &[u8]) -> &[u8] {
    let mut rest = line;
    while let [b'-', b' ', after @ ..] = rest.trim_ascii_start() {
        rest = after.trim_ascii_start();
    }
    let is_item = || match (rest, words(rest).count()) {
        ([b'[' | b'"' | b'\'', ..], _) => true,
        (_, 1) => rest.len() >= 9,
        (_, count) => count == 9 && !rest.contains(&b'-') && !line.trim_ascii().starts_with(b"- -"),
    };
    if rest.len() < line.len() && is_item() { rest } else { line }
}

/// A line of HoDoKu's library is `:technique:digits:cells:removed candidates:` and more.
fn has_removed_candidates(line: &[u8]) -> bool {
    let mut fields = line.split(|&byte| byte == b':');
    line.starts_with(b":")
        && fields.nth(3).is_some_and(looks_like_board)
        && fields.next().is_some_and(|removed| !removed.is_empty() && !looks_like_board(removed))
}

/// Whether long words that are neither numbers nor hashes have half a board of cells.
pub fn is_mangled(line: &[u8]) -> bool {
    const LONG_WORD: usize = 12;
    const HALF_A_BOARD: usize = 35;
    let is_odd = |word: &&[u8]| word.len() >= LONG_WORD && !word.iter().all(u8::is_ascii_hexdigit);
    let cells = words(line).filter(is_odd).flatten().filter(|byte| is_digit_or_dot(byte));
    line.len() >= HALF_A_BOARD && cells.count() >= HALF_A_BOARD
}

fn kind_of_row(row: BlockRow) -> Kind {
    match row.blanks {
        Blanks::EmptyFields if row.cells == [0; 9] && row.number.is_none() => Kind::EmptyFields,
        Blanks::Spaces if row.cells == [0; 9] && row.number.is_none() => Kind::RuleOrRow(row),
        _ => Kind::Row(row),
    }
}

fn before_comment(line: &[u8]) -> &[u8] {
    let starts = memchr::memchr2_iter(b'#', b'/', line);
    let start = starts.into_iter().find(|&at| line[at] == b'#' || line[at..].starts_with(b"//"));
    &line[..start.unwrap_or(line.len())]
}

/// A line that draws something, with no letter and at most one number in its middle.
fn drawing(line: &[u8]) -> Option<Kind> {
    let is_ink = |byte: &u8| b"-=+|!*._:'~ \t,;\"".contains(byte);
    let before = line.iter().take_while(|byte| is_ink(byte)).count();
    if before < line.len() {
        let after = line.iter().rev().take_while(|byte| is_ink(byte)).count();
        let is_stroke = |end: &[u8]| {
            end.len() >= 4 && [b"---", b"===", b"***"].iter().any(|rule| end.starts_with(*rule))
        };
        let is_numbered_rule = is_stroke(&line[..before])
            && is_stroke(line[line.len() - after..].trim_ascii())
            && number_of(&line[before..line.len() - after]).is_some()
            && !matches!(words(line).flatten().count(), 9 | 81);
        return is_numbered_rule.then_some(Kind::Note(Remains::None));
    }
    let count = |set: &[u8]| line.iter().filter(|byte| set.contains(byte)).count();
    match (count(b"-"), count(b"=+~"), count(b"*_"), count(b".")) {
        (9, 0, 0, 0) => Some(Kind::RuleOrRow(BlockRow::blank(Blanks::Dashes, line.len()))),
        (81, 0, 0, 0) => Some(Kind::AllDashes),
        // Blanks, even if too few or too many by a little.
        (0, 0, 0 | 8..=10 | 80..=82, _) => None,
        _ => Some(Kind::Rule),
    }
}

/// A line whose cells, if it has any, are spread over its words.
fn spread_cells(line: &[u8]) -> Classified {
    let line = &line[..memchr::memmem::find(line, b"dtype=").unwrap_or(line.len())];
    let mut all = Vec::with_capacity(line.len() / 2 + 1);
    all.extend(words(line));
    if let Some(kind) = whole_row_or_record(&all, line.len()) {
        return kind;
    }
    if let Some((fields, _)) = sheet_fields(line).filter(|sheet| matches!(sheet.0.len(), 81 | 162))
        && fields
            .iter()
            .all(|field| field.is_empty() || matches!(spelled_cell(field), Some(b'1'..=b'9')))
        && !all.is_empty()
    {
        let cells = fields.iter().map(|field| spelled_cell(field).and_then(cell_of).unwrap_or(0));
        return two_boards_or_one(&Vec::from_iter(cells)).map(Kind::Record);
    }
    // What stands before the cells may be a label, a row's number, or both.
    let rest = after_label(line).unwrap_or_else(|| all.clone());
    match whole_row_or_record(&rest, line.len()) {
        Some(Ok(Kind::Row(row))) => return Ok(Kind::Row(row.labelled(all[0]))),
        Some(record) => return record,
        None => {}
    }
    if let Some((number, cells)) =
        rest.split_first().filter(|(first, _)| number_of(first).is_some())
        && let Some(Ok(Kind::Row(row))) = whole_row_or_record(cells, line.len())
    {
        return Ok(Kind::Row(row.labelled(number)));
    }
    // What stands after a whole board may be a remark.
    let cells = &rest[..rest.iter().take_while(|word| spelled_cell(word).is_some()).count()];
    let is_remark = |word: &&[u8]| word.len() > 2 && word.iter().all(u8::is_ascii_alphabetic);
    match whole_row_or_record(cells, line.len()) {
        Some(record @ Ok(Kind::Record(_))) if rest[cells.len()..].iter().all(is_remark) => record,
        _ => not_whole(&all, sheet_fields(line).is_some()),
    }
}

/// A character for each cell, whether the words spell one each or hold several.
fn characters_of(words: &[&[u8]]) -> Vec<u8> {
    let mut spelled = Vec::with_capacity(words.len());
    spelled.extend(words.iter().map_while(|word| spelled_cell(word)));
    // Three words are three boxes, even if each looks like `1.0`.
    if spelled.len() == words.len() && words.len() > 3 { spelled } else { words.concat() }
}

/// An id and 80 cells also add up to 81, but not in equal groups.
fn is_even(words: &[&[u8]]) -> bool {
    words.iter().all(|word| length_of(word) == length_of(words[0]))
}

fn whole_row_or_record(words: &[&[u8]], width: usize) -> Option<Classified> {
    let characters = characters_of(words);
    if let Some(row) = BlockRow::of(&characters, width) {
        return Some(Ok(Kind::Row(row)));
    }
    let is_board =
        matches!(characters.len(), 81 | 162) && (characters.len() == words.len() || is_even(words));
    let cells = is_board.then(|| {
        plain_spelling(&characters)
            .iter()
            .map(|&character| cell_of(character))
            .collect::<Option<Vec<_>>>()
    })??;
    Some(two_boards_or_one(&cells).map(Kind::Record))
}

/// The words after a label such as `A`, `Row 1:` or `board = np.array(`.
fn after_label(line: &[u8]) -> Option<Vec<&[u8]>> {
    let is_name = |word: &&[u8]| {
        spelled_cell(word).is_none()
            && word.iter().any(|&character| character.is_ascii_alphabetic() && !is_cell(character))
    };
    let label = words(line).next().filter(is_name)?;
    let start = line.iter().rposition(|byte| b"=:".contains(byte)).map_or(0, |at| at + 1);
    let cells: Vec<_> = words(&line[start..]).skip_while(is_name).collect();
    // One word of nine digits after a name is as likely a seed or an id.
    let names_row = label.len() <= 2
        && !label.eq_ignore_ascii_case(b"id")
        && !label.eq_ignore_ascii_case(b"no")
        || label.len() <= 4 && label.to_ascii_lowercase().starts_with(b"row");
    let packed = cells.concat();
    let has_blanks = packed.iter().filter(|character| !character.is_ascii_digit()).count() >= 3;
    let has_no_repeats = (b'1'..=b'9')
        .all(|digit| packed.iter().filter(|&&character| character == digit).count() < 2);
    let names_board = start > 0 && Label::of(line).is_bare && has_no_repeats;
    let is_spread = cells.len() >= 3 && (cells.len() >= 9 || is_even(&cells));
    (is_spread
        || (cells.len() == 1 && (names_row || names_board || has_blanks || line.contains(&b'['))))
    .then_some(cells)
}

/// Prose or a small number, or else a row or a record that has been damaged.
fn not_whole(words: &[&[u8]], has_nine_fields: bool) -> Classified {
    let characters = characters_of(words);
    let length = length_of(&characters);
    let cells = characters.iter().filter(|&&character| is_cell(character)).count();
    let has_digits = characters.iter().any(is_digit_or_dot);
    let is_single = |word: &&&[u8]| length_of(word) == 1 || spelled_cell(word).is_some();
    let singles = words.iter().filter(is_single).count();
    let stray = || {
        Err(parse_board(&characters)
            .err()
            .unwrap_or_else(|| "81 cells, but in uneven groups".into()))
    };

    let is_in_groups = |lengths: RangeInclusive<usize>| lengths.contains(&length) && is_even(words);
    let is_mostly_cells = ABOUT_A_ROW.contains(&length) && 2 * cells > length;
    let is_like_row = singles >= SINGLES_OF_A_ROW
        || (has_nine_fields && singles > 0)
        || (has_digits && (is_in_groups(NEARLY_A_ROW) || is_mostly_cells));
    let prose = Ok(Kind::Note(if is_like_row { Remains::Row } else { Remains::None }));

    match (cells, length - cells) {
        (0, 0) => Ok(Kind::Gap),
        _ if are_pencil_marks(words) => Err(PENCIL_MARKS.into()),
        _ if !has_digits && cells < 8 => prose,
        (..=8, 0) => Ok(Kind::Note(Remains::Cells(cells))),
        (9, 0) | (LONG_RUN.., 0) => stray(),
        (_, 0) => Err(wrong_length(cells)),
        (8..=9, 1) | (LONG_RUN.., ..=FEW_STRAYS) if has_digits => stray(),
        _ if has_digits
            && (singles >= MANY_CELLS || (words.len() >= 9 && is_in_groups(ABOUT_A_BOARD))) =>
        {
            stray()
        }
        _ => prose,
    }
}

/// Whether each cell of a row or a board lists its digits in order, and several have more than one.
fn are_pencil_marks(words: &[&[u8]]) -> bool {
    let is_list =
        |word: &&[u8]| word.iter().all(u8::is_ascii_digit) && word.is_sorted_by(|a, b| a < b);
    matches!(words.len(), 9 | 81)
        && words.iter().all(is_list)
        && words.iter().filter(|word| word.len() > 1).count() > 1
}

pub fn wrong_length(cells: usize) -> String {
    format!("a row has 9 cells and a record 81, but this line has {cells}")
}
