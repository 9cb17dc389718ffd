//! A model's answers: boards, replies, chats or a file of them. One that cannot be read is a board
//! of blanks.

use std::path::Path;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use sudoku_gen::{Error, Puzzle, Reader};

use crate::arguments::wrong_type;
use crate::boards::{BoardValue, Boards, blame};
use crate::calls::{Threads, map_each};
use crate::files::check_exists;

/// A reward for each completion: 1.0 if it solves its puzzle, and otherwise 0.0.
///
/// A completion is read as `score` reads an answer. `puzzle` has one for each, or one for all. With
/// `partial` the reward is the share of blanks that are right, or 0.0 if a clue was changed or left
/// out. Other keywords are ignored, so TRL can call this as it is.
///
/// >>> x, y = sg.Puzzles(seed=1)[0]
/// >>> chat = [{"role": "assistant", "content": f"<answer>{y}</answer>"}]
/// >>> sg.reward([chat, "I give up."], puzzle=[x, x], prompts=None)
/// [1.0, 0.0]
#[pyfunction]
#[pyo3(signature = (completions, puzzle, *, partial = false, **ignored))]
pub fn reward(
    completions: &Bound<'_, PyAny>,
    puzzle: &Bound<'_, PyAny>,
    partial: bool,
    ignored: Option<&Bound<'_, PyDict>>,
) -> PyResult<Vec<f64>> {
    let _ = ignored;
    let py = puzzle.py();
    let puzzles = Boards::new(puzzle).map_err(|error| blame(py, "puzzle", error))?;
    let answers = match BoardValue::new(completions) {
        Ok(BoardValue::Text(_)) | Err(_) => Err(wrong_type(completions, "completions", "a list")),
        Ok(list) => batch(py, list),
    }?;
    let answers =
        if puzzles.is_single { answers } else { puzzles.as_many(answers, "completions")? };
    let pairs = puzzles.all.iter().cycle().zip(answers);
    map_each(py, pairs, |_, (puzzle, answer)| Ok(puzzle.reward(&answer, partial)))
}

/// An answer for each puzzle. `column` is theirs in a file.
pub fn answers(
    puzzles: &Boards,
    value: &Bound<'_, PyAny>,
    column: Option<String>,
) -> PyResult<Vec<Puzzle>> {
    let py = value.py();
    // For one puzzle, a string is the reply itself.
    let is_path = value.hasattr("__fspath__")? || column.is_some() || !puzzles.is_single;
    let answers = match (value.extract::<std::path::PathBuf>(), BoardValue::new(value)) {
        (Ok(path), _) if is_path => in_file(py, &path, column, puzzles.all.len())?,
        _ if column.is_some() => {
            return Err(wrong_type(value, "with answer_column, answers", "a path"));
        }
        (_, list) if !puzzles.is_single => batch(py, list?)?,
        (_, Ok(list)) if list.is_batch() && messages(&list).is_none() => batch(py, list)?,
        _ => vec![answer(value)],
    };
    puzzles.as_many(answers, "answers")
}

fn batch(py: Python<'_>, list: BoardValue<'_>) -> PyResult<Vec<Puzzle>> {
    match list {
        BoardValue::Items(items) => map_each(py, &items, |_, item| Ok(answer(item))),
        array => array.batch(&|_| Ok(Puzzle::default())),
    }
}

fn answer(value: &Bound<'_, PyAny>) -> Puzzle {
    let lone_message = || BoardValue::Items(vec![value.clone()]);
    let value = BoardValue::new(value).unwrap_or_else(|_| lone_message());
    let found = match (&value, messages(&value)) {
        (BoardValue::Text(reply), _) => Puzzle::in_reply(reply),
        (_, Some(chat)) => Puzzle::in_chat(chat.iter().map(|(role, text)| (&**role, &**text))),
        _ => value.board().ok(),
    };
    found.unwrap_or_default()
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

fn in_file(
    py: Python<'_>,
    path: &Path,
    column: Option<String>,
    expected: usize,
) -> PyResult<Vec<Puzzle>> {
    check_exists(py, path)?;
    Threads::new(None)?.run(py, |workers| {
        let reader = column.into_iter().fold(Reader::open(path)?, Reader::answer_column);
        let mut answers = reader.answers()?;
        let mut all = vec![];
        for answer in answers.by_ref().take(expected) {
            if workers.is_cancelled() {
                return Err(Error::Cancelled);
            }
            all.push(answer?.unwrap_or_default());
        }
        all.resize(all.len() + answers.count_rest()? as usize, Puzzle::default());
        Ok(all)
    })
}
