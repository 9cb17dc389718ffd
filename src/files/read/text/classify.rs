//! What one line is, judged by itself.

use super::blocks::BlockRow;
use super::damage::{LONGEST_ID, count_cells, is_like_row, why_no_cells};
use super::fields::{drawn_row, heads_labels, sheet_cells};
use super::label::Label;
use super::words::{bare, count_digits, is_separator, number_of, ordinal_of, words};
use crate::board::{Board, LONGEST_SIDE, Size, is_complete};
use crate::files::read::record::Record;
use crate::files::read::spelling::{Spelling, is_missing};

pub enum LineKind {
    /// An empty line or a comment.
    Gap,
    /// If it is drawn as ours are, it shows the boxes.
    Rule(Option<Size>),
    /// The numbers of the columns, after a corner. The rows below it start with a label.
    Header,
    InputRow(BlockRow),
    Record(Record<Board>),
    /// A title, a count or other prose. If it `is_like_row`, it may be what is left of a row.
    Note {
        is_like_row: bool,
    },
}

/// What a line is, or how it is damaged.
type Classified = Result<LineKind, String>;

/// Classifies a normalised line. `has_labels` is true once a [`LineKind::Header`] has shown that the sheet
/// labels its rows.
#[inline]
pub fn classify(line: &[u8], spelling: &Spelling, has_labels: bool) -> Classified {
    match plain_row(line, spelling).filter(|_| !has_labels) {
        Some(row) => Ok(LineKind::InputRow(row)),
        None => classify_in_full(after_list_dashes(line, spelling), spelling, has_labels),
    }
}

/// The commonest row, which is a word for each cell and starts with the first.
#[inline]
fn plain_row(line: &[u8], spelling: &Spelling) -> Option<BlockRow> {
    let mut cells = [0; LONGEST_SIDE];
    let (cells, mut rest) = (&mut cells[..spelling.size.side()], words(line));
    for cell in &mut *cells {
        *cell = spelling.word(rest.next()?)?;
    }
    let is_plain = rest.next().is_none() && line[0] != b'-' && !is_separator(line[0]);
    is_plain.then(|| BlockRow::new(cells))
}

fn classify_in_full(line: &[u8], spelling: &Spelling, has_labels: bool) -> Classified {
    let (text, code) = (line.trim_ascii(), without_comment(line));
    if is_comment(text, spelling) {
        return Ok(LineKind::Gap);
    }
    if heads_labels(line, spelling) {
        return Ok(LineKind::Header);
    }
    let unwritten = sheet_cells(code, spelling, has_labels).or_else(|| drawn_row(code, spelling));
    if let Some((cells, label)) = unwritten {
        return kind_of(&cells, label.map(number_of), spelling);
    }
    if text.is_empty() {
        return Ok(LineKind::Gap);
    }
    if let Some(kind) = rule_of(text, spelling).map(Ok).or_else(|| spread_cells(code, spelling)) {
        return kind;
    }
    // A `#` before the cells is part of an id, such as "Puzzle #1".
    let has_board = words(code).any(|word| word.len() >= spelling.size.cells());
    record_or_note(if has_board { code } else { text }, spelling)
}

/// Whether a line is a comment, or the fence around a pasted block of code. A `#` may also start an
/// id before a board, be a spreadsheet's error, or be a mistaken blank.
pub fn is_comment(line: &[u8], spelling: &Spelling) -> bool {
    let (line, side, cells) = (line.trim_ascii(), spelling.size.side(), spelling.size.cells());
    let mut parts = line.split(|byte| b" \t,;:|".contains(byte));
    match parts.next().unwrap_or_default() {
        [b'/', b'/', ..] => true,
        [b'`', b'`', b'`', language @ ..] => language.iter().all(u8::is_ascii_alphabetic),
        first @ [b'#', id @ ..] => {
            let is_board = |part| is_missing(part) || 2 * count_cells(part, spelling) > cells;
            let is_id = id.len() < 16
                && (number_of(id).is_some() && parts.any(is_board)
                    || line.get(first.len()) == Some(&b',') && count_digits(line) > 2 * side);
            let is_blank = has_hashes_among_cells(line, spelling)
                || first.len() == cells && 2 * count_cells(first, spelling) > cells;
            !(is_id || is_blank || is_missing(first))
        }
        _ => false,
    }
}

/// Whether a line that starts with `#` is a row or a board with that character for its blanks.
fn has_hashes_among_cells(line: &[u8], spelling: &Spelling) -> bool {
    let (side, characters) = (spelling.size.side(), words(line).flatten());
    let is_row = characters.clone().count() == side
        && characters.clone().all(|&it| it == b'#' || spelling.is_sure(it));
    let has_cells = is_row || words(line).filter(|word| word.len() == 1).count() >= side;
    has_cells && line[1..].contains(&b'#') && count_digits(line) > 0
}

/// In YAML and Markdown, a dash starts an item. Such a dash is not a blank if a whole row follows it.
fn after_list_dashes<'a>(line: &'a [u8], spelling: &Spelling) -> &'a [u8] {
    let mut rest = line;
    while let [b'-', b' ', after @ ..] = rest.trim_ascii_start() {
        rest = after.trim_ascii_start();
    }
    let is_item = match (rest, words(rest).count()) {
        ([b'[' | b'"' | b'\'', ..], _) => true,
        (_, 1) => rest.len() >= spelling.size.side(),
        (_, count) => count == spelling.size.side() && !rest.contains(&b'-'),
    };
    if is_item { rest } else { line }
}

/// The line without a comment at its end, and without what a program has after its cells.
fn without_comment(line: &[u8]) -> &[u8] {
    let starts = [&b"#"[..], b"//", b"dtype", b"\" +"].map(|it| memchr::memmem::find(line, it));
    &line[..starts.into_iter().flatten().min().unwrap_or(line.len())]
}

/// A line that only draws something, or is a tag of XML with no cells.
fn rule_of(line: &[u8], spelling: &Spelling) -> Option<LineKind> {
    let (side, cells) = (spelling.size.side(), spelling.size.cells());
    let is_all = |marks: &[u8]| words(line).flatten().all(|byte| marks.contains(byte));
    let is_tag = matches!(line, [b'<', .., b'>']) && 2 * count_cells(line, spelling) < cells;
    // A line of blanks is not a rule, even if it has one blank too few or too many.
    let count = words(line).flatten().count();
    let is_near = [side, cells].iter().any(|whole| whole.abs_diff(count) <= 1);
    let may_be_cells = is_all(b"*_.") && is_near || is_all(b"-") && count == side;
    let is_rule =
        is_all(b"-+~*._") && !may_be_cells || is_tag && !is_missing(line) && !has_game(line);
    is_rule.then(|| LineKind::Rule(boxes_of_rule(line, side)))
}

/// Whether a line of XML has one of OpenSudoku's games.
fn has_game(line: &[u8]) -> bool {
    memchr::memmem::find(line, b"<game ").is_some()
}

/// A rule such as `+-----+-----+` has a stretch for each stack. It counts only if the stretches are as
/// long as ours, with two or three characters for a cell, since it may be mere ornament.
fn boxes_of_rule(rule: &[u8], side: usize) -> Option<Size> {
    let stretches = rule.strip_prefix(b"+")?.strip_suffix(b"+")?.split(|&byte| byte == b'+');
    let stacks = stretches.clone().count();
    let is_ours = |stretch: &[u8]| [2, 3].map(|it| it * side / stacks + 1).contains(&stretch.len());
    let drawn = Size::of_box(stacks, side / stacks).ok().filter(|drawn| drawn.side() == side);
    drawn.filter(|_| stretches.clone().all(is_ours))
}

/// A row or a record whose cells are spread over the line's words. Before the cells may stand a
/// label such as `A`, `InputRow 1:` or `board = np.array(`, and after a record a remark.
fn spread_cells(line: &[u8], spelling: &Spelling) -> Option<Classified> {
    let (all, side) = (Vec::from_iter(words(line)), spelling.size.side());
    let is_name =
        |word: &&&[u8]| spelling.word(word).is_none() && spelling.characters(word).is_err();
    let name = &line[..line.iter().rposition(|byte| b"=:".contains(byte)).unwrap_or(0)];
    let in_name = if name.iter().any(u8::is_ascii_alphabetic) { words(name).count() } else { 0 };
    let start = in_name + all[in_name..].iter().take_while(is_name).count();
    let is_remark = |word: &&&[u8]| is_name(word) && word.iter().all(u8::is_ascii_alphabetic);
    let rest = &all[start..all.len() - all[start..].iter().rev().take_while(is_remark).count()];

    // From 10 x 10 on, some of the letters that label rows are cells, so all must be in order.
    let place_of =
        |word: &[u8]| number_of(word).or(ordinal_of(word).filter(|_| side > 9 && word.len() == 1));
    let letter = all.first().filter(|_| start == 1 && in_name == 0).and_then(|word| place_of(word));
    let (cells, label) = match cells_in(rest, spelling) {
        Some(cells) => (cells, (start > 0).then_some(letter)),
        None => (
            cells_in(rest.get(1..)?, spelling).filter(|it| it.len() == side)?,
            Some(Some(place_of(rest[0])?)),
        ),
    };
    // A single word of digits after a name is as likely to be a seed or an id as a row.
    let names_row =
        || all[0].len() <= 2 && all[0] != b"id" || all[0].to_ascii_lowercase().starts_with(b"row");
    let is_sure = start == 0
        || !rest.concat().iter().all(u8::is_ascii_digit)
        || rest.len() > 1
        || names_row()
        || side >= 9 && in_name > 0 && Label::of(line).is_bare;
    let fits = if cells.len() == side {
        is_sure && start + rest.len() == all.len()
    } else {
        rest.len() > 2
    };
    fits.then(|| kind_of(&cells, label, spelling))
}

/// The spelled cells of a row, a board or two, with a word for each cell or in equal groups.
fn cells_in(words: &[&[u8]], spelling: &Spelling) -> Option<Vec<u8>> {
    let (side, cells, width) = (spelling.size.side(), spelling.size.cells(), words.first()?.len());
    let fits = |count| [side, cells, 2 * cells].contains(&count);
    let one_each = || words.iter().map(|word| spelling.word(word)).collect::<Option<_>>();
    // An id and 80 cells also add up to 81. A word of two digits is one number if the size has such digits.
    let is_even = words.iter().all(|word| word.len() == width) && (width != 2 || side <= 9);
    let in_groups =
        || spelling.characters(&words.concat()).ok().filter(|it| is_even && fits(it.len()));
    fits(words.len()).then(one_each).flatten().or_else(in_groups)
}

/// What the spelled cells are: a row, with any number from its label, or else a whole record.
fn kind_of(spelled: &[u8], label: Option<Option<u64>>, spelling: &Spelling) -> Classified {
    if spelled.len() == spelling.size.side() {
        let row = BlockRow::new(spelled);
        return Ok(LineKind::InputRow(label.map_or(row, |number| row.labelled(number))));
    }
    let boards = spelled.chunks(spelling.size.cells()).map(|cells| spelling.board(cells));
    record_of(boards.collect::<Result<_, _>>()?)
}

/// A board with blanks is the puzzle, and a complete one beside it is the solution.
fn record_of(mut boards: Vec<Board>) -> Classified {
    boards.sort_by_key(|board| is_complete(board.cells()));
    boards.dedup();
    let solution = if boards.len() > 1 { boards.pop() } else { None };
    match boards.pop().filter(|_| solution.iter().all(|grid| is_complete(grid.cells()))) {
        _ if !boards.is_empty() => Err("more than two boards on one line".into()),
        Some(puzzle) => Ok(LineKind::Record(Record { solution, ..puzzle.into() })),
        None => Err("two puzzles on one line, or a solution with blanks".into()),
    }
}

/// A line with words that are whole boards, or prose, or else what is left of a row or a board.
fn record_or_note(line: &[u8], spelling: &Spelling) -> Classified {
    let (side, cells) = (spelling.size.side(), spelling.size.cells());
    let all = Vec::from_iter(words(line).flat_map(|word| word.split(|byte| b"<>".contains(byte))));
    let is_long = |word: &&&[u8]| word.len() >= cells;
    let boards =
        Vec::from_iter(all.iter().filter(is_long).filter_map(|it| spelling.packed(it).ok()));
    if !boards.is_empty() {
        // Beside a board, a shorter word is an id.
        let is_cut = |word: &&[u8]| match count_cells(word, spelling) {
            count if count <= LONGEST_ID => count.abs_diff(cells) == 1 || count > word.len(),
            _ => spelling.packed(word).is_err(),
        };
        return if all.iter().any(is_cut) {
            Err(why_no_cells(line, spelling))
        } else {
            record_of(boards)
        };
    }
    if has_game(line) {
        return Err(format!(
            "this game's data is not {cells} cells; OpenSudoku's own export is not read"
        ));
    } else if line.contains(&0) {
        return Err("binary data in the text".into());
    }
    // A remark such as `Level: none` has no id and no label of a board.
    let has_digit = count_digits(line) > 0 || line.contains(&b'.');
    let is_record = has_digit || Label::of(line).role.is_some() || !line.contains(&b':');
    let fields = Vec::from_iter(line.split(|byte| b",;:\t ".contains(byte)).map(bare));
    if line == b"\"\"" || is_record && all.len() <= 8 && fields.into_iter().any(is_missing) {
        return Err("expected a puzzle, found a missing value".into());
    }
    // A date, a size such as `16x16` or a numbered rule may be all cells.
    let is_date = |word: &[u8]| matches!(word, [b'1' | b'2', _, _, _, b'-', _, _, b'-', _, _]);
    let is_title =
        all.iter().any(|word| is_date(word) || *word == format!("{side}x{side}").as_bytes())
            || matches!(line, [b'-', b'-', b'-', .., b'-', b'-', b'-'])
                && count_digits(line) < 5
                && line.len() < cells.max(LONGEST_ID);
    let count = count_cells(line, spelling);
    let is_small = all.len() < 4 && all.iter().all(|word| word.len() <= 4);
    let is_all_cells = all
        .iter()
        .all(|it| spelling.word(it).is_some() || it.iter().all(|&it| spelling.is_sure(it)));
    if !is_title && has_digit && (is_all_cells && !is_small || 2 * count > cells.max(LONGEST_ID)) {
        return Err(why_no_cells(line, spelling));
    }
    Ok(LineKind::Note { is_like_row: !is_title && is_like_row(line, &all, spelling) })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::rng;

    #[test]
    fn the_fast_path_reads_a_row_as_the_full_one_does() {
        const RARE: [&str; 10] = [".", "0", "_", "G", "g", "07", "26", "1A", "100", "-"];
        let (mut rng, mut taken) = (rng(3), 0);
        for size in Vec::from_iter(Size::all()).repeat(350) {
            let (spelling, gap) = (Spelling::new(size, None), [" ", ",", "  ", "\t"][rng.below(4)]);
            let word = |_| match RARE.get(rng.below(10 * size.side())) {
                Some(rare) => (*rare).into(),
                None => (1 + rng.below(size.side())).to_string(),
            };
            let line = Vec::from_iter((0..size.side()).map(word)).join(gap);
            let Some(fast) = plain_row(line.as_bytes(), &spelling) else { continue };
            let full = classify_in_full(line.as_bytes(), &spelling, false);
            assert!(
                matches!(full, Ok(LineKind::InputRow(row)) if row.cells() == fast.cells()),
                "{line}"
            );
            taken += 1;
        }
        assert!((2_000..5_000).contains(&taken), "{taken}");
    }
}
