//! The board that a value holds, whichever form the value is from.

use super::rules::split_statement;
use super::value::Value;
use crate::board::{Board, first_clash, is_complete};
use crate::files::read::spelling::{Spelling, is_missing};
use crate::files::read::text::{self, LineKind, Loose, bare, normalise, reply, words};

/// Whose board is wanted from prose or from a chat.
#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    /// Whoever sets the puzzle. The board that counts is the one with blanks, or else the only board.
    Asker,
    /// The final board.
    Solver,
}

pub struct Found {
    pub board: Board,
    /// If not, it is the first of several that could be meant.
    pub is_alone: bool,
}

/// The board of a value that is nothing but plain cells.
#[inline]
pub fn bare_board(value: &Value<'_>, spelling: &Spelling) -> Option<Board> {
    match value {
        Value::Text(text) => spelling.plain_board(text),
        Value::Cells(cells) => Board::new(spelling.size, cells).ok(),
        _ => None,
    }
}

#[inline]
pub fn board_in(value: &Value<'_>, spelling: &Spelling, speaker: Speaker) -> Option<Found> {
    let size = spelling.size;
    let board = match value {
        Value::Text(text) if text.len() < size.cells() => None,
        Value::Text(text) => match bare_board(value, spelling) {
            None => return in_text(text, spelling, speaker),
            board => board,
        },
        Value::Cells(_) => bare_board(value, spelling),
        Value::Number(number) => spelling.packed(number.to_string().as_bytes()).ok(),
        // A model may answer a cell with padding, which is as wrong as a blank.
        Value::Tokens(tokens) if speaker == Speaker::Solver || !tokens.contains(&0) => {
            Board::new(size, &Vec::from_iter(tokens.iter().map(|it| it.saturating_sub(1)))).ok()
        }
        Value::List(_) | Value::Object(_) => return in_container(value, spelling, speaker),
        _ => None,
    };
    board.map(|board| Found { board, is_alone: true })
}

/// Whether a value that holds a board has no words around it.
#[inline]
pub fn is_only_a_board(value: &Value<'_>, spelling: &Spelling) -> bool {
    let Value::Text(text) = value else { return value.chat().is_none() };
    let mut words = text.split(|byte| !byte.is_ascii_alphabetic());
    text.len() == spelling.size.cells() || words.all(|word| spelling.characters(word).is_ok())
}

fn in_container(value: &Value<'_>, spelling: &Spelling, speaker: Speaker) -> Option<Found> {
    let in_item = |item| board_in(item, spelling, speaker);
    match (value, value.chat()) {
        (_, Some(chat)) => in_text(&said_in(chat, speaker), spelling, speaker),
        (Value::Object(fields), _) => fields.iter().find_map(|(_, value)| in_item(value)),
        (Value::List(items), _) => match spelled_in(items, spelling) {
            Some(cells) => Some(Found { board: spelling.board(&cells).ok()?, is_alone: true }),
            None => {
                let Found { board, is_alone } = items.iter().find_map(in_item)?;
                Some(Found { board, is_alone: is_alone && items.len() == 1 })
            }
        },
        _ => None,
    }
}

/// The last message of the model, or all messages of the others.
fn said_in(chat: &[Value<'_>], speaker: Speaker) -> Vec<u8> {
    let is_solver = speaker == Speaker::Solver;
    let is_own = |message: &&Value<'_>| {
        message.member("role").and_then(Value::text).is_some_and(reply::is_models_role) == is_solver
    };
    let own = chat.iter().rev().filter(is_own).take(if is_solver { 1 } else { chat.len() });
    // The content may be a list of parts, each with its text.
    let parts =
        own.filter_map(|message| message.member("content")).flat_map(|content| match content {
            Value::List(parts) => parts.iter().filter_map(|part| part.member("text")).collect(),
            content => vec![content],
        });
    Vec::from_iter(parts.filter_map(Value::text)).join(&b"\nand\n"[..])
}

/// The asker's board gets the rules that the text states in our words.
fn in_text(text: &[u8], spelling: &Spelling, speaker: Speaker) -> Option<Found> {
    let (text, rules) = split_statement(text, spelling.size);
    let found = in_plain_text(&text, spelling, speaker)?;
    match (speaker, rules) {
        (Speaker::Solver, _) | (_, Ok(None)) => Some(found),
        (_, rules) => Some(Found { board: found.board.with_rules(rules.ok()?).ok()?, ..found }),
    }
}

fn in_plain_text(text: &[u8], spelling: &Spelling, speaker: Speaker) -> Option<Found> {
    if speaker == Speaker::Solver {
        return reply::final_board(text, spelling).map(|board| Found { board, is_alone: true });
    }
    let text = normalise(text);
    // If a word consists of cells alone, a surplus dot is an error and not a full stop.
    if spelling.characters(bare(&text)).is_ok() {
        return spelling.packed(bare(&text)).ok().map(|board| Found { board, is_alone: true });
    }
    let scanned = reply::boards(&text, spelling);
    let mut boards: Vec<_> =
        scanned.map(|cells| spelling.board(&cells).ok()).collect::<Option<_>>()?;
    if boards.iter().all(|board| is_complete(board.cells())) {
        // A text file has more ways to draw a puzzle, such as spaces for its blanks.
        let drawn = Loose::records_in(&text, spelling, 2).unwrap_or_default();
        boards.extend(drawn.into_boards().map(|record| record.puzzle));
    }
    // A prompt may also show a sample grid, or an empty one.
    let kind = |board: &Board| (!is_complete(board.cells()), board.clues() > 0);
    let best = boards.iter().map(kind).max();
    boards.retain(|board| Some(kind(board)) == best);
    boards.dedup();
    Some(Found { is_alone: boards.len() == 1, board: boards.into_iter().next()? })
}

#[inline]
fn cell_in(value: &Value<'_>, spelling: &Spelling) -> Option<u8> {
    match value {
        Value::Number(number) => spelling.number(number.as_f64()?),
        Value::Text(text) if !bare(text).is_empty() => spelling.word(&normalise(bare(text))),
        Value::Text(_) | Value::Null => Some(b'.'),
        _ => None,
    }
}

/// The spelled cells of a list of cells, or of a string that is one row.
fn row_in(value: &Value<'_>, spelling: &Spelling) -> Option<Vec<u8>> {
    match value {
        Value::List(cells) if cells.len() == spelling.size.side() => {
            cells.iter().map(|cell| cell_in(cell, spelling)).collect()
        }
        Value::Text(text) => match text::classify(&normalise(text), spelling, false).ok()? {
            LineKind::InputRow(row) if row.number.is_none() => Some(row.cells().into()),
            _ => None,
        },
        _ => None,
    }
}

/// The spelled cells of a list that has all the cells or all the rows of a board.
fn spelled_in(items: &[Value<'_>], spelling: &Spelling) -> Option<Vec<u8>> {
    if items.len() == spelling.size.cells() {
        let mut cells = vec![0; items.len()];
        for (cell, item) in cells.iter_mut().zip(items) {
            *cell = cell_in(item, spelling)?;
        }
        return Some(cells);
    }
    let rows = Some(items).filter(|rows| rows.len() == spelling.size.side())?;
    Some(rows.iter().map(|row| row_in(row, spelling)).collect::<Option<Vec<_>>>()?.concat())
}

/// Whether a list has the cells or the rows of one board, which may be damaged, and not whole replies.
pub fn is_list_of_cells(value: &Value<'_>, spelling: &Spelling) -> bool {
    let Value::List(items) = value else { return false };
    let is_cell = |item: &Value<'_>| !item.is_empty() && cell_in(item, spelling).is_some();
    let is_part = |item: &Value<'_>| match item {
        Value::Number(_) => true,
        Value::List(cells) => cells.len() < spelling.size.cells() / 2 && cells.iter().any(is_cell),
        _ => is_cell(item) || row_in(item, spelling).is_some(),
    };
    items.iter().any(is_part)
        && items.iter().all(|it| board_in(it, spelling, Speaker::Solver).is_none())
}

/// Whether a value that holds no board has about as many cells as a board. Ids and dates look like small
/// boards, so for those the count must be very close.
pub fn is_damaged(value: &Value<'_>, spelling: &Spelling) -> bool {
    fn count_cells(value: &Value<'_>, spelling: &Spelling) -> usize {
        match value {
            Value::List(items) => items.iter().map(|item| count_cells(item, spelling)).sum(),
            Value::Object(all) => {
                all.iter().map(|it| count_cells(&it.1, spelling)).max().unwrap_or(0)
            }
            Value::Cells(cells) => cells.len(),
            Value::Text(text) if is_list_of_moves(text) => 0,
            Value::Text(text) if text.len() > 4 => text::count_cells(text, spelling),
            value => cell_in(value, spelling).is_some().into(),
        }
    }
    let (cells, count) = (spelling.size.cells(), count_cells(value, spelling));
    let is_word = value.text().is_some_and(|text| words(text).count() == 1);
    let slips = if cells >= 64 { cells / 5 } else { 1 };
    count.abs_diff(cells) <= slips && (cells >= 64 || is_word)
}

/// Whether a text starts with a cell's name such as `r4c7`, as a trace does. Its digits are then no cells.
fn is_list_of_moves(text: &[u8]) -> bool {
    let first = words(text).next().unwrap_or_default();
    let mut letters = first.iter().filter(|byte| byte.is_ascii_alphabetic());
    matches!(first, [b'r' | b'R', b'1'..=b'9', ..])
        && letters.nth(1).is_some_and(|it| b"cC".contains(it))
}

/// Why a value holds no board.
pub fn why_not(value: &Value<'_>, spelling: &Spelling) -> String {
    let (side, cells) = (spelling.size.side(), spelling.size.cells());
    let rule = format!("a board is {cells} cells or {side} rows of {side}, each from 0 to {side}");
    match value {
        _ if value.is_empty() => "the value is empty".into(),
        Value::Text(text) if split_statement(text, spelling.size).1.is_err() => {
            "the rules in the text are damaged".into()
        }
        Value::Text(text) if words(text).count() == 1 || is_missing(text) => {
            text::why_no_board(bare(&normalise(text)), spelling)
        }
        Value::Text(text) => match Loose::records_in(text, spelling, 1) {
            Err(error) if error.line.is_some() => error.cause,
            _ => format!("found no board of {} in the text", spelling.size),
        },
        Value::Number(number) => text::why_no_board(number.to_string().as_bytes(), spelling),
        Value::Tokens(_) => format!("a token is not from 1 to {}", side + 1),
        Value::Cells(_) => format!("a cell holds a value outside 0 to {side}"),
        Value::List(items) => match spelled_in(items, spelling) {
            Some(spelled) => spelling.board(&spelled).err().unwrap_or_default(),
            None if [side, cells].contains(&items.len()) => rule,
            None => format!("this list has {} items, but {rule}", items.len()),
        },
        _ => rule,
    }
}

/// Whether a board is ones and zeros that say which cells are given.
pub fn is_mask(board: &Board) -> bool {
    board.cells().iter().all(|&cell| cell <= 1) && board.clues() > board.size().side()
}

/// The first of these spellings at which a value has a board.
pub fn spelling_of<'s>(value: &Value<'_>, all: &'s [Spelling]) -> Option<&'s Spelling> {
    let board_at = |spelling| {
        let found = board_in(value, spelling, Speaker::Asker);
        Some((spelling, found.or_else(|| board_in(value, spelling, Speaker::Solver))?.board))
    };
    let mut fitting = all.iter().filter_map(board_at);
    let (first, board) = fitting.next()?;
    // Sixteen boards of 4 x 4 read as one of 16 x 16 with clashes.
    let may_be_small = first.size.side() == 16 && first_clash(board.view()).is_some();
    Some(fitting.find(|_| may_be_small).map_or(first, |(small, _)| small))
}
