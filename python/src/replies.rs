//! A model's answers: boards, replies, chats or a file of them. One that cannot be read is a board
//! of blanks.

use std::cell::Cell;
use std::io::Cursor;
use std::path::{Path, PathBuf};

use numpy::{PyArrayDescrMethods, PyUntypedArray, PyUntypedArrayMethods};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyDict, PyList};
use sudoku_gen::{Board, Error, Reader, Size};

use crate::arguments::{self, Argument, of_box, wrong_type};
use crate::board_value::BoardValue;
use crate::boards::Boards;
use crate::calls::{Threads, blame, exception, map_each};
use crate::files::check_exists;

/// A reward for each completion: 1.0 if it solves its puzzle, and otherwise 0.0.
///
/// A completion is read as `score` reads an answer. `puzzle` has one for each, or one for all. With
/// `partial` the reward is the share of blanks that are right, or 0.0 if a clue was changed or left
/// out. The puzzles may differ in size, and `box` may be a list with one for each. Other keywords are
/// ignored, so TRL can call this as it is.
///
/// >>> x, y = sg.Puzzles(seed=1)[0]
/// >>> chat = [{"role": "assistant", "content": f"<answer>{y}</answer>"}]
/// >>> sg.reward([chat, "I give up."], puzzle=[x, x], prompts=None)
/// [1.0, 0.0]
#[pyfunction]
#[pyo3(signature = (completions, puzzle, *, partial = false, size = None, r#box = None, **ignored))]
pub fn reward(
    completions: &Bound<'_, PyAny>,
    puzzle: &Bound<'_, PyAny>,
    partial: bool,
    size: Argument<'_, '_>,
    r#box: Argument<'_, '_>,
    ignored: Option<&Bound<'_, PyDict>>,
) -> PyResult<Vec<f64>> {
    let _ = ignored;
    let py = puzzle.py();
    // TRL passes each column of a dataset as a list, whatever that column means.
    let is_column = |value: &&Bound<'_, PyAny>| value.is_instance_of::<PyList>();
    let [size, shared_box] = [size, r#box].map(|value| value.filter(|value| !is_column(value)));
    let puzzles = Boards::of_any_sizes(puzzle, arguments::size(size, shared_box)?);
    let mut puzzles = puzzles.map_err(|error| blame(py, "puzzle", error))?;
    let mut has_box = vec![shared_box.is_some(); puzzles.all.len()];
    if let Some(boxes) = r#box.filter(is_column) {
        for (at, boxed) in (0..has_box.len()).zip(boxes.try_iter()?) {
            let cells = puzzles.all[at].cells();
            if let Ok(Ok(board)) = of_box(&boxed?).map(|size| Board::new(size, cells)) {
                (puzzles.all[at], has_box[at]) = (board, true);
            }
        }
    }
    let assumed = puzzles.all.iter().zip(has_box).filter(|(_, has_box)| !has_box);
    Board::check_box(assumed.map(|(puzzle, _)| puzzle)).map_err(exception)?;
    let size_at =
        |at: usize| puzzles.all.get(at).or(puzzles.all.first()).map_or(puzzles.size, Board::size);
    let answers = match BoardValue::new(completions) {
        Ok(BoardValue::Text(_)) | Err(_) => Err(wrong_type(completions, "completions", "a list")),
        Ok(list) => batch(py, list, size_at),
    }?;
    let answers =
        if puzzles.is_single { answers } else { puzzles.as_many(answers, "completions")? };
    let pairs = puzzles.all.iter().cycle().zip(answers);
    pairs
        .map(|(puzzle, answer)| py.check_signals().map(|()| puzzle.reward(&answer, partial)))
        .collect()
}

/// An answer for each puzzle. `source` is the puzzles' path, and `column` is the answers' in a file.
pub fn answers(
    puzzles: &Boards,
    source: Option<&Path>,
    value: &Bound<'_, PyAny>,
    column: Option<String>,
) -> PyResult<Vec<Board>> {
    let py = value.py();
    let size = puzzles.size;
    // For one puzzle, a string is the reply itself.
    let is_path = value.hasattr("__fspath__")? || column.is_some() || !puzzles.is_single;
    let open =
        |path: &Path| py.detach(|| Reader::open(path)).map_err(|error| exception(error.into()));
    let read = |reader: Reader| {
        let reader =
            source.map(open).transpose()?.iter().fold(reader, |own, to| own.answering([to]));
        read_all(py, reader, size, puzzles.all.len())
    };
    if let Some(array) = source.filter(|_| column.is_none()).and_then(|_| array_of_numbers(value)) {
        return puzzles.as_many(read(reader_of(&array)?)?, "answers");
    }
    let answers = match (value.extract::<PathBuf>(), BoardValue::new(value)) {
        (Ok(path), _) if is_path => {
            check_exists(py, &path)?;
            read(column.into_iter().fold(open(&path)?, Reader::answer_column))?
        }
        _ if column.is_some() => {
            return Err(wrong_type(value, "with answer_column, answers", "a path"));
        }
        (_, list) if !puzzles.is_single => batch(py, list?, |_| size)?,
        (_, Ok(list)) if list.is_batch(Some(size)) && messages(&list).is_none() => {
            batch(py, list, |_| size)?
        }
        _ => vec![answer(value, size)],
    };
    puzzles.as_many(answers, "answers")
}

/// `size_at` gives the size of the puzzle at an index.
fn batch(
    py: Python<'_>,
    list: BoardValue<'_>,
    size_at: impl Fn(usize) -> Size,
) -> PyResult<Vec<Board>> {
    match list {
        BoardValue::Items(items) => map_each(py, &items, |at, item| Ok(answer(item, size_at(at)))),
        other => {
            let size = size_at(0);
            let has_faults = Cell::new(false);
            let boards = other.batch(Some(size), &|_| {
                has_faults.set(true);
                Ok(Board::empty(size))
            })?;
            // Tokens in place of digits would all count as wrong. The reader refuses those.
            if let (BoardValue::Numbers(array), true) = (&other, has_faults.get()) {
                read_all(py, reader_of(array)?, size, 0)?;
            }
            Ok(boards)
        }
    }
}

fn answer(value: &Bound<'_, PyAny>, size: Size) -> Board {
    let lone_message = || BoardValue::Items(vec![value.clone()]);
    let value = BoardValue::new(value).unwrap_or_else(|_| lone_message());
    let found = match (&value, messages(&value)) {
        (BoardValue::Text(reply), _) => Board::in_reply(reply, size),
        (_, Some(chat)) => Board::in_chat(chat.iter().map(|(role, text)| (&**role, &**text)), size),
        _ => value.board(Some(size)).ok(),
    };
    found.unwrap_or_else(|| Board::empty(size))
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

/// The array of numbers that a value is, if it is one with a row for each of several boards.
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

/// All answers that a reader has. Past the first `count`, empty lines at the end are none.
fn read_all(py: Python<'_>, reader: Reader, size: Size, count: usize) -> PyResult<Vec<Board>> {
    Threads::new(None)?.run(py, |workers| {
        let mut answers = reader.size(size).answers()?;
        let unreadable = || Board::empty(size);
        let mut all = vec![];
        for answer in std::iter::from_fn(|| answers.next_board()).take(count) {
            if workers.is_cancelled() {
                return Err(Error::Cancelled);
            }
            all.push(answer?.unwrap_or_else(unreadable));
        }
        all.resize_with(all.len() + answers.count_rest()? as usize, unreadable);
        Ok(all)
    })
}
