//! What a title, or the start of a line, says of the next board.

use super::words::number_of;
use crate::files::read::names::Role;

/// More words than this are prose.
const LONGEST_LABEL: usize = 4;

/// A word this long is part of a board.
const LONG_WORD: usize = 16;

#[derive(Clone, Copy, Default)]
pub struct Label {
    pub role: Option<Role>,
    pub number: Option<u64>,
    /// True if the label's only word is the name of a role. Such a label counts whatever the board looks
    /// like.
    pub is_bare: bool,
}

impl Label {
    /// The label of a title, or of the part of a line that comes before its cells.
    pub fn of(line: &[u8]) -> Self {
        let Some(start) = line.iter().take(LONG_WORD).position(u8::is_ascii_alphabetic) else {
            return Self::default();
        };
        let length = line[start..].iter().take_while(|byte| !b":=[".contains(byte)).count();
        let text = line[..start + length].to_ascii_lowercase();
        let runs = text
            .split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'.')
            .take_while(|word| word.len() < LONG_WORD);
        let mut parts = runs.flat_map(|run| {
            run.chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic())
        });
        let words = Vec::from_iter(parts.clone().filter(|part| part[0].is_ascii_alphabetic()));
        let has = |known: &[&str]| known.iter().any(|word| words.contains(&word.as_bytes()));
        let role = if words.len() > LONGEST_LABEL || has(&["no", "not"]) {
            None
        } else if has(&["solution", "answer", "solved"]) {
            Some(Role::Solution)
        } else {
            has(&["puzzle", "quiz", "question", "problem", "unsolved"]).then_some(Role::Puzzle)
        };
        let is_name = |role: Role| role.rank_of(&String::from_utf8_lossy(words[0])).is_some();
        let is_bare = words.len() == 1 && role.is_some_and(is_name);
        Self { role, number: parts.find_map(number_of), is_bare }
    }
}
