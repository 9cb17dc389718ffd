//! What a title, a key or the start of a line says of the next board.

use crate::files::read::cells::LONG_RUN;
use crate::files::read::options::Role;
use crate::files::read::words::number_of;

/// More words than this are prose.
const LONGEST_LABEL: usize = 4;

#[derive(Clone, Copy, Default)]
pub struct Label {
    pub role: Role,
    pub number: Option<u64>,
    /// It is nothing but the name of a role, and so holds whatever the board looks like.
    pub is_bare: bool,
}

impl Label {
    pub fn named(role: Role) -> Self {
        Self { role, number: None, is_bare: role != Role::Unnamed }
    }

    /// The label of a title, or of the part of a line that comes before its cells.
    pub fn of(line: &[u8]) -> Self {
        if !line.iter().take(LONG_RUN).any(u8::is_ascii_alphabetic) {
            return Self::default();
        }
        let start = line.iter().position(u8::is_ascii_alphabetic).unwrap_or(0);
        let end = line[start..]
            .iter()
            .position(|byte| b":=[".contains(byte))
            .map_or(line.len(), |at| start + at);
        let text = line[..end].to_ascii_lowercase();
        let runs = text
            .split(|&byte| !byte.is_ascii_alphanumeric() && byte != b'.')
            .take_while(|word| word.len() < LONG_RUN);
        let parts = runs.flat_map(|run| {
            run.chunk_by(|a, b| a.is_ascii_alphabetic() == b.is_ascii_alphabetic())
        });
        let words: Vec<_> = parts.clone().filter(|part| part[0].is_ascii_alphabetic()).collect();
        let has = |known: &[&str]| known.iter().any(|word| words.contains(&word.as_bytes()));
        let role = if words.len() > LONGEST_LABEL || has(&["no", "not"]) {
            Role::Unnamed
        } else if has(&["solution", "answer", "solved"]) {
            Role::Solution
        } else if has(&["puzzle", "quiz", "question", "problem", "unsolved"]) {
            Role::Puzzle
        } else {
            Role::Unnamed
        };
        let number = parts.clone().find_map(number_of);
        Self {
            role,
            number,
            is_bare: matches!(words[..], [word] if role != Role::Unnamed && Role::of_name(word).0 == role),
        }
    }
}
