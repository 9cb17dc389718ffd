//! What one line is, judged by itself.

use crate::board::{Board, Size};
use crate::files::read::cells::{is_missing, is_spreadsheet_error};
use crate::files::read::record::Record;
use crate::files::read::row::pick;
use crate::files::read::spelling::{EMPTY_FIELD, Spelling};
use crate::files::read::value::Value;
use crate::files::read::words::{number_of, split, words};

/// A title that is only numbers, such as a count or a size, has at most this many, each below this.
const MOST_NUMBERS: usize = 4;
const LARGE_NUMBER: u64 = 1_000;

/// A word that is this much longer or shorter than a row may be a damaged one.
const SLIPS: usize = 2;

/// A word of this many letters can show that a line with many digits is a title.
const SHORTEST_PROSE: usize = 3;

pub enum StrictLine {
    /// An empty line or a comment.
    Gap,
    /// If it is drawn as ours are, it shows the boxes.
    Rule(Option<Size>),
    /// Its spelled cells.
    Row(Vec<u8>),
    Records(Vec<Record<Board>>),
    /// This many numbers, too few for a row.
    Numbers(usize),
    Title,
}

/// Classifies a normalised line, or says how it is damaged.
pub fn classify(line: &[u8], spelling: &Spelling) -> Result<StrictLine, String> {
    let trimmed = line.trim_ascii();
    match trimmed {
        [] => return Ok(sheet_row(line, spelling).map_or(StrictLine::Gap, StrictLine::Row)),
        _ if is_missing(trimmed) || is_spreadsheet_error(trimmed) => {
            return Err("this is not a record, but stands in the place of one".into());
        }
        // An id may start with `#`.
        [b'#', b'0'..=b'9', ..] => {}
        [b'#', ..] | [b'/', b'/', ..] | [b'`', b'`', b'`', ..] => return Ok(StrictLine::Gap),
        _ => {}
    }
    let size = spelling.size;
    let code = Vec::from_iter(words(code_of(trimmed)));
    let is_ink = |byte: &u8| b"-=+~|!*_.:' \t".contains(byte);
    let is_drawn = trimmed.iter().all(is_ink);
    let has_strokes = is_drawn && trimmed.iter().any(|byte| b"-=+~".contains(byte));
    let labelled = || one_for_each(&Vec::from_iter(words(after_label(trimmed)?)), spelling);
    let cells = one_for_each(&code, spelling).or_else(labelled);
    match cells.or_else(|| in_groups(&code, spelling).filter(|_| !has_strokes)) {
        Some(row) if row.len() == size.side() => return Ok(StrictLine::Row(row)),
        Some(cells) => return records_of(&cells, spelling).map(StrictLine::Records),
        None => {}
    }
    if let Some(row) = sheet_row(line, spelling) {
        return Ok(StrictLine::Row(row));
    }
    if has_strokes || (is_drawn && !trimmed.contains(&b'.')) || words(trimmed).next().is_none() {
        return Ok(StrictLine::Rule(boxes_of_rule(trimmed, size)));
    }
    let value = |word: &[u8]| match spelling.looks_like_board(word) || word.len() == size.cells() {
        true => match spelling.packed(word) {
            Ok(board) => Value::Board(board),
            Err(cause) if spelling.looks_like_board(word) => Value::Damaged(cause),
            Err(_) => Value::Other,
        },
        false => Value::Other,
    };
    match pick(None, None, words(trimmed).map(value), size)? {
        Some(record) => Ok(StrictLine::Records(vec![record])),
        None => not_whole(code, spelling),
    }
}

/// The line without a comment at its end, and without what a program has around a list.
fn code_of(line: &[u8]) -> &[u8] {
    let starts = [&b" #"[..], b"//", b"dtype"].map(|start| memchr::memmem::find(line, start));
    let line = &line[..starts.into_iter().flatten().min().unwrap_or(line.len())];
    let line = line.strip_suffix(b"\" +").unwrap_or(line);
    match (line, after_label(line).map(<[u8]>::trim_ascii_start)) {
        ([b'-', b' ', b'[', rest @ ..] | [b'+', b' ', b'"', rest @ ..], _) => rest,
        ([b'A'..=b'Z', b'=', rest @ ..] | [b'A'..=b'Z', b' ', b'=', rest @ ..], _) => rest,
        (_, Some(rest @ [b'[' | b'{', ..])) => rest,
        _ => line,
    }
}

/// What follows the likes of `Row 1:`, `board =` or `array(`.
fn after_label(line: &[u8]) -> Option<&[u8]> {
    let end = line.iter().rposition(|byte| b"=(:".contains(byte))?;
    line[..end].iter().any(u8::is_ascii_lowercase).then(|| &line[end + 1..])
}

/// A row or whole boards, with a word for each cell.
fn one_for_each(words: &[&[u8]], spelling: &Spelling) -> Option<Vec<u8>> {
    let size = spelling.size;
    let fits = words.len() == size.side() || words.len().max(1).is_multiple_of(size.cells());
    fits.then(|| words.iter().map(|word| spelling.word(word)).collect())?
}

/// A row or a board, with a word for each box or row.
fn in_groups(words: &[&[u8]], spelling: &Spelling) -> Option<Vec<u8>> {
    let size = spelling.size;
    let width = words.first()?.len();
    let fits = [size.box_columns(), size.side(), size.cells()].contains(&width)
        && [size.side(), size.cells()].contains(&(width * words.len()))
        && words.iter().all(|word| word.len() == width);
    fits.then(|| spelling.characters(&words.concat()).ok())?
}

/// A row of a spreadsheet or of a drawn table, where a blank is an empty field.
fn sheet_row(line: &[u8], spelling: &Spelling) -> Option<Vec<u8>> {
    let (line, delimiters) = match line.trim_ascii() {
        [b'|', inside @ .., b'|'] => (inside, &b"|"[..]),
        _ => (line, &b",;\t"[..]),
    };
    let cell =
        |field: &[u8]| if field.is_empty() { Some(EMPTY_FIELD) } else { spelling.word(field) };
    let is_delimiter =
        |&mark: &u8| memchr::memchr_iter(mark, line).count() + 1 == spelling.size.side();
    split(line, delimiters.iter().copied().find(is_delimiter)?).map(cell).collect()
}

/// Two boards on a line are a puzzle and its solution, if only one of them is complete.
fn records_of(spelled: &[u8], spelling: &Spelling) -> Result<Vec<Record<Board>>, String> {
    let size = spelling.size;
    let boards = spelled.chunks(size.cells()).map(|cells| spelling.board(cells.into()));
    let boards = boards.collect::<Result<Vec<_>, _>>()?;
    let is_grid = |board: &Board| board.clues() == size.cells();
    if matches!(&boards[..], [one, other] if is_grid(one) != is_grid(other)) {
        return pick(None, None, boards.into_iter().map(Value::Board), size).map(Vec::from_iter);
    }
    Ok(boards.into_iter().map(Record::from).collect())
}

/// A rule such as `+-----+-----+` has a stretch for each stack. It counts only if those are as
/// long as ours, with two or three characters for a cell, since it may be mere ornament.
fn boxes_of_rule(rule: &[u8], size: Size) -> Option<Size> {
    let stretches =
        Vec::from_iter(rule.strip_prefix(b"+")?.strip_suffix(b"+")?.split(|&byte| byte == b'+'));
    let width = size.side() / stretches.len();
    let is_ours =
        stretches.iter().all(|stretch| [2 * width + 1, 3 * width + 1].contains(&stretch.len()));
    Size::of_box(stretches.len(), width).ok().filter(|drawn| is_ours && drawn.side() == size.side())
}

/// A title, or else a row or a board that has been damaged.
fn not_whole(mut words: Vec<&[u8]>, spelling: &Spelling) -> Result<StrictLine, String> {
    let size = spelling.size;
    let side = size.side();
    // The size may stand in a title, though all its characters could be cells.
    let name = format!("{side}x{side}");
    words.retain(|word| !word.eq_ignore_ascii_case(name.as_bytes()));
    let is_small_number =
        |word: &&[u8]| number_of(word).is_some_and(|number| number < LARGE_NUMBER);
    let is_short = words.iter().map(|word| word.len()).sum::<usize>() < side;
    if words.len() <= MOST_NUMBERS && is_short && words.iter().all(is_small_number) {
        return Ok(StrictLine::Numbers(words.len()));
    }
    let singles =
        words.iter().filter(|word| word.len() == 1 || spelling.word(word).is_some()).count();
    let characters = words.concat();
    let is_sure =
        |&&byte: &&u8| spelling.character(byte).is_some() && !spelling.is_like_prose(byte);
    let sure = characters.iter().filter(is_sure).count();
    let has_no_letters =
        !characters.iter().any(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    let is_mostly_singles = 2 * singles > side.max(words.len());
    let is_prose = |word: &&[u8]| {
        word.len() >= SHORTEST_PROSE
            && word.iter().all(u8::is_ascii_alphabetic)
            && word.iter().any(|&byte| spelling.is_like_prose(byte))
            && spelling.characters(word).is_err()
    };
    let is_like_row = characters.len() + SLIPS >= side
        && 2 * sure > characters.len()
        && !(words.iter().any(is_prose) && characters.len() < size.cells());
    let is_all_cells = sure == characters.len() && !characters.iter().all(u8::is_ascii_alphabetic);
    if !(has_no_letters || is_mostly_singles || is_like_row || is_all_cells) {
        return Ok(StrictLine::Title);
    }

    let count = if is_mostly_singles { words.len() } else { characters.len() };
    if count != side && count != size.cells() {
        let cells = size.cells();
        return Err(format!(
            "a row has {side} cells and a record {cells}, but this line has {count}"
        ));
    }
    Err(match words.iter().find(|word| spelling.word(word).is_none()) {
        Some(word) if is_mostly_singles => {
            format!("{:?} is no cell; {}", String::from_utf8_lossy(word), spelling.rule())
        }
        _ => spelling
            .characters(&characters)
            .err()
            .unwrap_or("its cells are in uneven groups".into()),
    })
}
