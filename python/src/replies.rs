//! A model's answers: boards, replies, chats or a file of them. An answer that cannot be read becomes a board
//! of blanks.

use std::cell::Cell;
use std::io::Cursor;
use std::path::Path;

use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyDict;
use sudoku_gen::clients::AnswerRow;
use sudoku_gen::{Board, Error, Reader, Size};

use crate::board_value::BoardValue;
use crate::boards::Boards;
use crate::calls::{Threads, exception, map_each};

/// The answers to one puzzle. There is at least one.
pub type Samples = Vec<Board>;

/// The answers to each puzzle, from a value in memory. `source` is the puzzles' path.
pub fn in_memory(
    puzzles: &Boards,
    source: Option<&Path>,
    value: &Bound<'_, PyAny>,
) -> PyResult<Vec<Samples>> {
    let (py, size) = (value.py(), puzzles.size);
    if let Some(array) = source.and_then(|_| array_of_numbers(value)) {
        return in_file(py, puzzles, source, reader_of(&array)?);
    }
    let answers = match BoardValue::new(value) {
        list if !puzzles.is_single => batch(py, list?, |_| size, false)?,
        Ok(list) if list.is_batch(Some(size)) && messages(&list).is_none() => {
            vec![batch(py, list, |_| size, false)?.concat()]
        }
        _ => vec![samples(value, size, false)],
    };
    puzzles.as_many(answers, "answers")
}

/// The answers to each puzzle, from a file. `source` is the puzzles' path.
pub fn in_file(
    py: Python<'_>,
    puzzles: &Boards,
    source: Option<&Path>,
    reader: Reader,
) -> PyResult<Vec<Samples>> {
    let source = py
        .detach(|| source.map(Reader::open).transpose())
        .map_err(|error| exception(error.into()))?;
    let reader = source.iter().fold(reader, |own, to| own.answering([to]));
    puzzles.as_many(read_all(py, reader, puzzles.size, &puzzles.all)?, "answers")
}

/// `size_at` gives the size of the puzzle at an index.
pub fn batch(
    py: Python<'_>,
    list: BoardValue<'_>,
    size_at: impl Fn(usize) -> Size,
    is_strict: bool,
) -> PyResult<Vec<Samples>> {
    match list {
        BoardValue::Items(items) => {
            map_each(py, &items, |at, item| Ok(samples(item, size_at(at), is_strict)))
        }
        other => {
            let size = size_at(0);
            let has_faults = Cell::new(false);
            let boards = other.batch(Some(size), &|_| {
                has_faults.set(true);
                Ok(Board::empty(size))
            })?;
            // An array of tokens in place of digits would count as all wrong. The library's reader notices
            // tokens and refuses them.
            if let (BoardValue::Numbers(array), true) = (&other, has_faults.get()) {
                read_all(py, reader_of(array)?, size, &[])?;
            }
            Ok(boards
                .into_iter()
                .map(|board| vec![if is_strict { Board::empty(size) } else { board }])
                .collect())
        }
    }
}

/// A value's answer, or one for each item if it is a list of replies.
fn samples(value: &Bound<'_, PyAny>, size: Size, is_strict: bool) -> Samples {
    let lone_message = || BoardValue::Items(vec![value.clone()]);
    let value = BoardValue::new(value).unwrap_or_else(|_| lone_message());
    let in_reply = if is_strict { Board::in_strict_reply } else { Board::in_reply };
    let found = match (&value, messages(&value)) {
        (BoardValue::Text(reply), _) => in_reply(reply, size),
        (_, Some(chat)) => {
            let reply = Board::reply_in_chat(chat.iter().map(|(role, text)| (&**role, &**text)));
            reply.and_then(|reply| in_reply(reply, size))
        }
        (_, None) => match (value.board(Some(size)), &value) {
            (Ok(board), _) => Some(board).filter(|_| !is_strict),
            (_, BoardValue::Items(items)) if items.len() > 1 => {
                let all =
                    Vec::from_iter(items.iter().flat_map(|item| samples(item, size, is_strict)));
                if all.iter().any(|board| board.clues() > 0) || items.iter().all(is_prose) {
                    return all;
                }
                None
            }
            (_, BoardValue::Numbers(_)) if value.is_batch(Some(size)) && !is_strict => {
                let all = value.batch(Some(size), &|_| Ok(Board::empty(size)));
                return all
                    .ok()
                    .filter(|all| !all.is_empty())
                    .unwrap_or_else(|| vec![Board::empty(size)]);
            }
            _ => None,
        },
    };
    vec![found.unwrap_or_else(|| Board::empty(size))]
}

/// Whether an item is a reply that has failed, and not a row or a cell of a damaged board.
fn is_prose(item: &Bound<'_, PyAny>) -> bool {
    match BoardValue::new(item) {
        Ok(BoardValue::Text(text)) => {
            text.is_empty() || text.contains(|it: char| it.is_lowercase() && it != 'x')
        }
        Ok(value) => messages(&value).is_some(),
        Err(_) => item.is_none() || item.is_instance_of::<PyDict>(),
    }
}

/// The role and the content of each message, if the value is a chat.
fn messages(value: &BoardValue<'_>) -> Option<Vec<(String, String)>> {
    let BoardValue::Items(items) = value else { return None };
    let message = |item: &Bound<'_, PyAny>| {
        let item = item.cast::<PyDict>().ok()?;
        Some((text_at(item, "role")?, text_at(item, "content").unwrap_or_default()))
    };
    items.iter().map(message).collect()
}

/// A string, or the `text` of each part of a list.
fn text_at(dictionary: &Bound<'_, PyDict>, key: &str) -> Option<String> {
    let text_of = |part: &Bound<'_, PyAny>| match BoardValue::new(&part.get_item("text").ok()?) {
        Ok(BoardValue::Text(text)) => Some(text),
        _ => None,
    };
    match BoardValue::new(&dictionary.get_item(key).ok()??).ok()? {
        BoardValue::Text(text) => Some(text),
        BoardValue::Items(parts) => {
            Some(Vec::from_iter(parts.iter().filter_map(text_of)).join("\n"))
        }
        BoardValue::Numbers(_) => None,
    }
}

/// The value as an array of numbers, if it is such an array with a row for each of several boards.
fn array_of_numbers<'py>(value: &Bound<'py, PyAny>) -> Option<Bound<'py, PyUntypedArray>> {
    value.getattr("__array__").ok()?;
    let array = value.py().import("numpy").ok()?.call_method1("asarray", (value,)).ok()?;
    let array = array.cast_into::<PyUntypedArray>().ok()?;
    (array.ndim() > 1 && b"iuf".contains(&array.dtype().kind())).then_some(array)
}

/// An array as a file, so that the library's rules for tokens and logits apply to it.
fn reader_of(array: &Bound<'_, PyUntypedArray>) -> PyResult<Reader> {
    let py = array.py();
    let file = py.import("io")?.call_method0("BytesIO")?;
    py.import("numpy")?.call_method1("save", (&file, array))?;
    let bytes = file.call_method0("getvalue")?.extract::<PyBackedBytes>()?;
    Ok(Reader::new("the answers", Cursor::new(bytes)))
}

/// The answers to each puzzle, and then an empty list for each spare row.
fn read_all(
    py: Python<'_>,
    reader: Reader,
    size: Size,
    puzzles: &[Board],
) -> PyResult<Vec<Samples>> {
    Threads::new(None)?.run(py, |workers| {
        let mut answers = reader.size(size).answers()?;
        let boards = |row: AnswerRow| {
            row.boards.into_iter().map(|it| it.unwrap_or_else(|| Board::empty(size)))
        };
        let mut all: Vec<Samples> = vec![];
        for row in puzzles.iter().map_while(|puzzle| answers.answer_to(puzzle, &[]).transpose()) {
            if workers.is_cancelled() {
                return Err(Error::Cancelled);
            }
            all.push(boards(row?).collect());
        }
        while let Some(row) = answers.further_answer()? {
            all[row.index as usize].extend(boards(row));
        }
        all.resize(all.len() + answers.spare() as usize, vec![]);
        Ok(all)
    })
}
