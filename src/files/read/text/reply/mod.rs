//! The boards in a prompt or in a model's reply, found in time linear in its length.
//!
//! In a reply, thoughts never count, and the last answer tag or `\boxed{}` decides. Of the boards
//! that remain, the answer is the one with the most digits. If several tie, it is the last.

mod scan;

pub use scan::boards;

use std::borrow::Cow;
use std::ops::Range;

use memchr::memmem;

use super::normalise::normalise;
use super::words::count_digits;
use crate::board::{Board, character_of};
use crate::files::read::spelling::Spelling;

const THOUGHT_TAGS: [&str; 2] = ["think", "thinking"];
const ANSWER_TAGS: [&str; 3] = ["answer", "final_answer", "solution"];
const BOXED: &[u8] = b"boxed{";

/// Whether the `role` of a chat message is the model's.
pub fn is_models_role(role: &[u8]) -> bool {
    matches!(role, b"assistant" | b"model")
}

pub fn final_board(reply: &[u8], spelling: &Spelling) -> Option<Board> {
    let offered = || offered_boards(reply, spelling).into_iter().max_by_key(Board::clues);
    spelling.plain_board(reply).or_else(offered)
}

/// The board of a reply that has exactly one answer tag outside its thoughts, with nothing else in that tag.
pub fn strict_board(reply: &[u8], spelling: &Spelling) -> Option<Board> {
    let text = outside_thoughts(reply).join(&b' ');
    let tags_in = |text: &[u8]| {
        let spelled =
            ANSWER_TAGS.iter().flat_map(|name| [format!("<{name}>"), format!("</{name}>")]);
        spelled.map(|tag| memmem::find_iter(text, &tag).count()).sum::<usize>()
    };
    let (_, rest) = str::from_utf8(&text).ok()?.split_once("<answer>")?;
    let (content, _) =
        rest.split_once("</answer>").filter(|_| tags_in(&text.to_ascii_lowercase()) == 2)?;
    let board = final_board(content.as_bytes(), spelling)?;
    // Apart from zeros for blanks, its letters and numbers must be just the digits of the board.
    let words = Vec::from_iter(
        content.split(|it: char| !it.is_alphanumeric()).filter(|it| !["", "0"].contains(it)),
    );
    let digits = board.cells().iter().filter(|&&cell| cell != 0);
    let characters = digits.clone().map(|&digit| character_of(digit));
    let is_bare =
        words.concat().to_ascii_uppercase().bytes().filter(|&byte| byte != b'0').eq(characters)
            || words.iter().map(|word| word.parse().ok()).eq(digits.map(|&digit| Some(digit)));
    is_bare.then_some(board)
}

fn outside_thoughts(reply: &[u8]) -> Vec<Cow<'_, [u8]>> {
    let mut parts = vec![];
    let mut start = 0;
    for thought in inside(reply, &THOUGHT_TAGS, false) {
        parts.push(normalise(&reply[start..thought.start]));
        start = thought.end;
    }
    parts.push(normalise(&reply[start..]));
    parts
}

/// The boards that could be a reply's answer.
pub fn offered_boards(reply: &[u8], spelling: &Spelling) -> Vec<Board> {
    let parts = outside_thoughts(reply);
    let chosen = match parts.iter().rev().find_map(|part| last_answer(part, spelling)) {
        Some(answer) => vec![answer],
        None => parts.iter().map(|part| &**part).collect(),
    };
    let blocks = chosen.into_iter().flat_map(|part| boards(part, spelling));
    blocks.map(|spelled| spelling.board_as_it_is(&spelled)).collect()
}

/// What the last answer tag or box holds. A box with a few cells is a step on the way, and does not count.
fn last_answer<'a>(text: &'a [u8], spelling: &Spelling) -> Option<&'a [u8]> {
    let mut ranges = inside(text, &ANSWER_TAGS, true);
    let mut end = 0;
    while let Some(found) = memmem::find(&text[end..], BOXED) {
        let start = end + found + BOXED.len();
        let mut depth = 1;
        let length = text[start..].iter().position(|&byte| {
            depth += i64::from(byte == b'{') - i64::from(byte == b'}');
            depth == 0
        });
        end = length.map_or(text.len(), |length| start + length);
        let digits = count_digits(&text[start..end]);
        if digits == 0 || digits > spelling.size.side() {
            ranges.push(start..end);
        }
    }
    ranges.into_iter().max_by_key(|range| range.end).map(|range| &text[range])
}

/// What stands between tags of these names. The first may have been opened by the prompt, and the
/// last may be cut off. If a tag opens twice and `may_be_mentioned`, the second opening counts.
fn inside(text: &[u8], names: &[&str], may_be_mentioned: bool) -> Vec<Range<usize>> {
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
        } else if start.is_none() || may_be_mentioned {
            start = Some(at);
        }
    }
    ranges.extend(start.map(|start| start..text.len()));
    ranges
}
