//! The answers in one value, which may be a list of a model's samples.

use crate::board::Board;
use crate::files::read::error::{Parsed, ReadError};
use crate::files::read::names::{self, Role};
use crate::files::read::rows::{Fields, InputRow, Speaker, Value, board_in, is_list_of_cells};
use crate::files::read::spelling::Spelling;

/// Finds the samples in the values of one column.
pub struct Sampler<'a> {
    pub column: &'a str,
    /// If the samples are objects, the keys that lead to the reply in each. It is empty if those are not known.
    pub path: &'a str,
    pub spelling: &'a Spelling,
    pub line: u64,
}

impl Sampler<'_> {
    /// Appends the board of each sample, or `None` if it has none.
    pub fn add(&self, value: &Value<'_>, out: &mut Vec<Option<Board>>) -> Parsed {
        let listed = value.text().and_then(printed_list);
        match listed.as_ref().unwrap_or(value) {
            list @ Value::List(items)
                if !items.is_empty()
                    && list.chat().is_none()
                    && !is_list_of_cells(list, self.spelling) =>
            {
                items.iter().try_for_each(|item| self.add(item, out))?;
            }
            Value::Object(members) if value.chat().is_none() => {
                out.push(self.board_among(members.clone())?)
            }
            _ => out.push(self.board_of(value)),
        }
        Ok(())
    }

    /// The reply among the members of a sample, which may also have the key or the prompt.
    fn board_among(&self, members: Fields<'_>) -> Parsed<Option<Board>> {
        let mut left = InputRow::new(self.line, members).fields;
        left.retain(|(name, value)| match self.path {
            "" => {
                let is_asked = names::is_prompt(name) || Role::Puzzle.rank_of(name).is_some();
                let is_text = !matches!(value, Value::Number(_) | Value::Bool(_));
                is_text && !is_asked && !names::is_key(name) && !names::is_description(name)
            }
            path => names::is_chosen(name, path) || name.starts_with(&format!("{path}.")),
        });
        if left.iter().any(|(name, _)| names::is_reply(name)) {
            left.retain(|(name, _)| names::is_reply(name));
        }
        let found =
            Vec::from_iter(left.iter().filter_map(|(name, it)| Some((name, self.board_of(it)?))));
        match &found[..] {
            [] => Ok(None),
            [(name, board)] if left.len() == 1 || !names::may_be_key(name) => {
                Ok(Some(board.clone()))
            }
            _ => {
                let names =
                    Vec::from_iter(left.iter().map(|(name, _)| format!("{}.{name}", self.column)));
                let error =
                    ReadError::at(self.line, "several values of a sample could be its answer");
                Err(error.asking_for("answer", names.iter().map(String::as_str)))
            }
        }
    }

    /// A board of blanks is no answer.
    fn board_of(&self, value: &Value<'_>) -> Option<Board> {
        Some(board_in(value, self.spelling, Speaker::Solver)?.board)
            .filter(|board| board.clues() > 0)
    }
}

/// A list of strings as Python or JSON prints it, which is how pandas puts a list into CSV.
fn printed_list(text: &[u8]) -> Option<Value<'static>> {
    let (mut rest, mut items) = (text.strip_prefix(b"[")?.strip_suffix(b"]")?, vec![]);
    while let [quote @ (b'\'' | b'"'), tail @ ..] = rest {
        let (mut bytes, mut item) = (tail.iter(), vec![]);
        loop {
            item.push(match *bytes.next()? {
                byte if byte == *quote => break,
                b'\\' => match *bytes.next()? {
                    b'n' | b'r' => b'\n',
                    b't' => b'\t',
                    byte => byte,
                },
                byte => byte,
            });
        }
        items.push(Value::Text(item.into()));
        rest = bytes.as_slice().strip_prefix(b",").unwrap_or(bytes.as_slice()).trim_ascii_start();
    }
    rest.is_empty().then_some(Value::List(items))
}
