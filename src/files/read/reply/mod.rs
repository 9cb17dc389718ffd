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
use crate::board::{Cells, count_clues};

const THOUGHT_TAGS: [&str; 2] = ["think", "thinking"];
const ANSWER_TAGS: [&str; 3] = ["answer", "final_answer", "solution"];
const BOXED: &[u8] = b"boxed{";

/// Tags with fewer digits than a puzzle has hold a remark or one cell, and not the answer.
const FEWEST_DIGITS: usize = 17;

/// Whether the `role` of a chat message is the model's, if it is a role at all.
pub fn is_models_role(role: &[u8]) -> Option<bool> {
    match role {
        b"assistant" | b"model" => Some(true),
        b"system" | b"developer" | b"user" | b"human" | b"tool" => Some(false),
        _ => None,
    }
}

pub fn final_board(reply: &[u8]) -> Option<Cells> {
    let mut parts = vec![];
    let mut start = 0;
    for thought in inside(reply, &THOUGHT_TAGS) {
        parts.push(&reply[start..thought.start]);
        start = thought.end;
    }
    parts.push(&reply[start..]);
    let parts = Vec::from_iter(parts.into_iter().map(normalise));
    let mut chosen = Vec::from_iter(parts.iter().flat_map(|part| marked_answers(part)));
    if chosen.is_empty() {
        chosen.extend(parts.iter().map(|part| &**part));
    }
    chosen.into_iter().flat_map(scan::boards).max_by_key(count_clues)
}

pub fn has_tags(text: &[u8]) -> bool {
    !inside(text, &THOUGHT_TAGS).is_empty() || marked_answers(text).next().is_some()
}

fn marked_answers(text: &[u8]) -> impl Iterator<Item = &[u8]> {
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
    let has_digits = |part: &&[u8]| {
        part.iter().filter(|byte| byte.is_ascii_digit()).nth(FEWEST_DIGITS - 1).is_some()
    };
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
