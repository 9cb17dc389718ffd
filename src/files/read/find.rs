//! The one function that finds the board in a string, whichever format the string is from.

use super::cells::{length_of, parse_board, spelled_cell};
use super::loose::{Kind, Parser, classify};
use super::normalise::normalise;
use super::options::Role;
use super::reply;
use super::value::{FEWEST_CELLS, MOST_ITEMS, Value};
use super::words::words;
use crate::board::{cell_of, parse_cells};

/// A longer string is not read as loose text.
const LONGEST_STRING: usize = 16 << 10;

/// The most words of a drawing: two boards, with their labels and rules.
const LARGEST_DRAWING: usize = 250;

/// What a string holds. A puzzle or a solution must be its only board, in any form that a text file
/// may have, or else be in answer tags. A `reply` may have any number, and its final one counts.
#[inline]
pub fn value_of(text: &[u8], role: Role, is_reply: bool) -> Value {
    // Most strings are a bare cell or board.
    match text {
        [digit @ b'0'..=b'9'] => Value::Cell(digit - b'0'),
        _ if text.len() == 81
            && let Ok(cells) = parse_cells(text) =>
        {
            Value::Board(cells)
        }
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
                && !reply::has_tags(text)
        };
        match reply::final_board(text) {
            Some(cells) => return Value::Board(cells),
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
    match value {
        Value::Board(_) | Value::Empty => value,
        _ if is_long
            && reply::has_tags(text)
            && let Some(cells) = reply::final_board(text) =>
        {
            Value::Board(cells)
        }
        Value::Damaged(_) => value,
        _ if role == Role::Unnamed || is_reply => value,
        // Its name says that it is a board, so say why it is not.
        _ => parse_board(text).map_or_else(Value::Damaged, Value::Board),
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
            return row.number.is_none().then_some(Value::Row(row.cells));
        }
        _ => {}
    }
    let lines = text.split(|&byte| byte == b'\n');
    match Parser::read_all(lines.clone()).as_deref() {
        Ok([record]) if record.has_no_solution_field() => Some(Value::Board(record.puzzle.0)),
        Ok([pair]) if is_reply => pair.solution.map(|solution| Value::Board(solution.0)),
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
