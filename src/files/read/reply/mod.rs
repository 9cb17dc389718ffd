//! The final board of a model's reply, in time linear in its length.
//!
//! Thoughts never count. What stands in answer tags or in `\boxed{}` outranks the rest. Of the
//! boards that remain, the answer is the last of the fullest.

mod scan;
mod stack;

pub use stack::RowStack;

use std::ops::Range;

use memchr::memmem;

use super::normalise::normalise;
use super::spelling::Spelling;
use super::strict;
use crate::board::Board;

const THOUGHT_TAGS: [&str; 2] = ["think", "thinking"];
const ANSWER_TAGS: [&str; 3] = ["answer", "final_answer", "solution"];
const BOXED: &[u8] = b"boxed{";

/// Tags with fewer digits than a puzzle has hold a remark or one cell, and not the answer. At
/// other sizes, that is as many cells as a row has.
const FEWEST_DIGITS: usize = 17;

/// Whether the `role` of a chat message is the model's, if it is a role at all.
pub fn is_models_role(role: &[u8]) -> Option<bool> {
    match role {
        b"assistant" | b"model" => Some(true),
        b"system" | b"developer" | b"user" | b"human" | b"tool" => Some(false),
        _ => None,
    }
}

/// `spelling` is `None` for 9 x 9 with its usual digits.
pub fn final_board(reply: &[u8], spelling: Option<&Spelling>) -> Option<Board> {
    let mut parts = vec![];
    let mut start = 0;
    for thought in inside(reply, &THOUGHT_TAGS) {
        parts.push(&reply[start..thought.start]);
        start = thought.end;
    }
    parts.push(&reply[start..]);
    let parts = Vec::from_iter(parts.into_iter().map(normalise));
    let mut chosen = Vec::from_iter(parts.iter().flat_map(|part| marked_answers(part, spelling)));
    if chosen.is_empty() {
        chosen.extend(parts.iter().map(|part| &**part));
    }
    let parts = chosen.into_iter();
    match spelling {
        None => parts.flat_map(scan::boards).map(Board::of_classic).max_by_key(Board::clues),
        Some(spelling) => {
            parts.flat_map(|part| strict::boards(part, spelling)).max_by_key(Board::clues)
        }
    }
}

pub fn has_tags(text: &[u8], spelling: Option<&Spelling>) -> bool {
    !inside(text, &THOUGHT_TAGS).is_empty() || marked_answers(text, spelling).next().is_some()
}

fn marked_answers<'a>(
    text: &'a [u8],
    spelling: Option<&Spelling>,
) -> impl Iterator<Item = &'a [u8]> {
    let mut ranges = inside(text, &ANSWER_TAGS);
    let mut end = 0;
    while let Some(found) = memmem::find(&text[end..], BOXED) {
        let start = end + found + BOXED.len();
        let mut depth = 1;
        let length = text[start..].iter().position(|&byte| {
            depth += i64::from(byte == b'{') - i64::from(byte == b'}');
            depth == 0
        });
        end = length.map_or(text.len(), |length| start + length);
        ranges.push(start..end);
    }
    ranges.sort_by_key(|range| range.end);
    let fewest = spelling.map_or(FEWEST_DIGITS, |spelling| spelling.size.side());
    let is_digit = move |&&byte: &&u8| match spelling {
        Some(spelling) => spelling.character(byte).is_some() && !spelling.is_like_prose(byte),
        None => byte.is_ascii_digit(),
    };
    let has_digits = move |part: &&[u8]| part.iter().filter(is_digit).nth(fewest - 1).is_some();
    ranges.into_iter().map(|range| &text[range]).filter(has_digits)
}

/// What stands between tags of these names. The first may have been opened by the prompt, and the
/// last may be cut off.
fn inside(text: &[u8], names: &[&str]) -> Vec<Range<usize>> {
    let mut ranges = vec![];
    let mut start = None;
    for at in memchr::memchr_iter(b'<', text) {
        let is_closing = text.get(at + 1) == Some(&b'/');
        let rest = &text[at + 1 + usize::from(is_closing)..];
        let is_named = |name: &&str| {
            rest.get(name.len()) == Some(&b'>')
                && rest[..name.len()].eq_ignore_ascii_case(name.as_bytes())
        };
        if !names.iter().any(is_named) {
            continue;
        } else if is_closing {
            let opened = start.take().or(ranges.is_empty().then_some(0));
            ranges.extend(opened.map(|start| start..at));
        } else {
            start.get_or_insert(at);
        }
    }
    ranges.extend(start.map(|start| start..text.len()));
    ranges
}
