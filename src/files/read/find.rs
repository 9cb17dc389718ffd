//! The one function that finds the board in a string, whichever format the string is from.

use std::sync::Arc;

use super::cells::{length_of, parse_board, spelled_cell};
use super::error::ParseError;
use super::lines::lines_of;
use super::loose::{Kind, Parser, classify};
use super::normalise::normalise;
use super::options::{Options, Role};
use super::reply;
use super::spelling::{Spelling, cell_of_spelled};
use super::strict::{self, StrictLine, StrictParser};
use super::value::{FEWEST_CELLS, MOST_ITEMS, Value};
use super::words::words;
use crate::board::{Board, cell_of, parse_cells};

/// A longer string is not read as loose text.
const LONGEST_STRING: usize = 16 << 10;

/// The most words of a drawing: two boards, with their labels and rules.
const LARGEST_DRAWING: usize = 250;

/// What a string of a file holds.
#[inline]
pub fn value_in(text: &[u8], role: Role, options: &Options) -> Value {
    match &options.spelling {
        None => value_of(text, role, options.holds_answers),
        Some(spelling) => strict_value(text, role, options.holds_answers, spelling),
    }
}

/// What a string holds at 9 x 9. A puzzle or a solution must be its only board, in any form that a text file
/// may have, or else be in answer tags. A `reply` may have any number, and its final one counts.
#[inline]
pub fn value_of(text: &[u8], role: Role, is_reply: bool) -> Value {
    // Most strings are a bare cell or board.
    let bare_board = (text.len() == 81).then(|| parse_cells(text));
    match (text, bare_board) {
        ([digit @ b'0'..=b'9'], _) => Value::Cell(digit - b'0'),
        (_, Some(Ok(cells))) => Value::Board(Board::of_classic(cells)),
        _ => search(text, role, is_reply),
    }
}

fn search(text: &[u8], role: Role, is_reply: bool) -> Value {
    let is_long = text.len() >= 81;
    if is_reply && is_long {
        // Loose text knows a few more ways to draw a board, but is too slow to try on all replies.
        let may_be_drawing = || {
            let letters = text.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
            words(text).nth(LARGEST_DRAWING).is_none()
                && 4 * letters <= text.len()
                && !reply::has_tags(text, None)
        };
        match reply::final_board(text, None) {
            Some(board) => return Value::Board(board),
            None if !may_be_drawing() => return Value::Other,
            None => {}
        }
    }
    let normalised = normalise(text);
    let value = match normalised.trim_ascii() {
        [] => Value::Empty,
        plain => match (spelled_cell(plain), Value::of_word(plain)) {
            (Some(character), _) => Value::Cell(cell_of(character).unwrap_or(0)),
            (_, word @ (Value::Board(_) | Value::Digits(_))) => word,
            (_, word) => as_loose_text(plain, is_reply).unwrap_or(word),
        },
    };
    if !matches!(value, Value::Board(_) | Value::Empty)
        && is_long
        && reply::has_tags(text, None)
        && let Some(board) = reply::final_board(text, None)
    {
        return Value::Board(board);
    }
    match value {
        Value::Board(_) | Value::Empty | Value::Damaged(_) => value,
        _ if role == Role::Unnamed || is_reply => value,
        // Its name says that it is a board, so say why it is not.
        _ => parse_board(text).map(Board::of_classic).map_or_else(Value::Damaged, Value::Board),
    }
}

/// The row or the board that a string holds, if it is read as a small file.
fn as_loose_text(text: &[u8], is_reply: bool) -> Option<Value> {
    match text.len() {
        ..9 | LONGEST_STRING.. => return None,
        9..81 => {
            let (Kind::Row(row) | Kind::RuleOrRow(row)) = classify(text, false).ok()? else {
                return None;
            };
            return row.number.is_none().then(|| Value::of_row(&row.cells));
        }
        _ => {}
    }
    let lines = text.split(|&byte| byte == b'\n');
    match Parser::read_all(lines.clone()).as_deref() {
        Ok([record]) if record.has_no_solution_field() => Some(Value::Board(record.puzzle.into())),
        Ok([pair]) if is_reply => pair.solution.map(|solution| Value::Board(solution.into())),
        Ok(_) => None,
        // Prose may quote parts of a board, so only a string of little but cells can be damaged.
        Err(error) => {
            let all = lines.flat_map(words);
            let singles = all.clone().filter(|word| length_of(word) == 1).count();
            let is_board = singles >= FEWEST_CELLS && all.count() <= MOST_ITEMS;
            is_board.then(|| Value::Damaged(error.cause.clone()))
        }
    }
}

/// [`value_of`] at another size, or with other symbols.
pub fn strict_value(text: &[u8], role: Role, is_reply: bool, spelling: &Arc<Spelling>) -> Value {
    if text.len() == spelling.size.cells()
        && let Ok(board) = spelling.packed(text)
    {
        return Value::Board(board);
    }
    let normalised = normalise(text);
    let plain = normalised.trim_ascii();
    if plain.is_empty() {
        return Value::Empty;
    }
    if let Some(cell) = spelling.word(plain) {
        return Value::Cell(cell_of_spelled(cell));
    }
    if (is_reply || reply::has_tags(plain, Some(spelling)))
        && let Some(board) = reply::final_board(plain, Some(spelling))
    {
        return Value::Board(board);
    }
    let is_meant = !is_reply && (role != Role::Unnamed || spelling.looks_like_board(plain));
    match strict::classify(plain, spelling) {
        Ok(StrictLine::Row(row)) => {
            Value::of_row(&Vec::from_iter(row.into_iter().map(cell_of_spelled)))
        }
        _ if is_reply || plain.len() >= LONGEST_STRING => Value::Other,
        _ => match only_strict_board(plain, spelling) {
            Ok(board) => board.map_or(Value::Other, Value::Board),
            Err(error) if is_meant => Value::Damaged(error.cause),
            Err(_) => Value::Other,
        },
    }
}

fn only_strict_board(text: &[u8], spelling: &Arc<Spelling>) -> Result<Option<Board>, ParseError> {
    let mut parser = StrictParser::new(spelling.clone());
    for (number, line) in (1..).zip(lines_of(text)) {
        let kind = strict::classify(line, spelling).map_err(ParseError::of_file)?;
        parser.line(kind, line, number)?;
    }
    parser.check_no_block()?;
    parser.release();
    let only =
        parser.ready.pop().filter(|only| parser.ready.is_empty() && only.has_no_solution_field());
    Ok(only.map(|record| record.puzzle))
}
