//! Reading what a solver or a model has answered.
//!
//! Here each line, row or item is an answer whatever it holds, so that none loses its place. One
//! that is not 81 cells is read as a board of blanks.

use super::{Reader, Record};
use crate::base::error::ReadError;
use crate::board::Puzzle;

/// Where a table has several of these, the earlier counts: the later may be the true solution.
const NAMES: [&str; 8] =
    ["prediction", "predicted", "pred", "output", "response", "completion", "answer", "solution"];

/// The column that holds the answers, by its name in the singular or the plural.
pub fn column_of_answers<'a>(names: impl Iterator<Item = &'a [u8]> + Clone) -> Option<usize> {
    // Such as `model_answer`. It beats a plain `answer`, which would then be the true one.
    let is_own = |name: &[u8], known: &str| {
        ["model", "predicted", "my"].iter().any(|owner| {
            let rest = name.strip_prefix(owner.as_bytes()).and_then(|rest| rest.get(1..));
            rest == Some(known.as_bytes())
        })
    };
    let singular = |name: &[u8]| name.strip_suffix(b"s").unwrap_or(name).to_ascii_lowercase();
    let find = |test: &dyn Fn(&[u8], &str) -> bool| {
        NAMES.iter().find_map(|known| names.clone().position(|name| test(&singular(name), known)))
    };
    find(&is_own).or_else(|| find(&|name, known| name == known.as_bytes()))
}

impl Record {
    pub(super) fn unreadable(line: u64) -> Self {
        Self::new([0; 81], None, line)
    }

    /// It is a missing answer, or only space at the end of the file.
    pub(super) fn empty_line(line: u64) -> Self {
        Self { lacks_solution: true, ..Self::unreadable(line) }
    }
}

pub struct Answers(Reader);

impl Answers {
    pub fn new(mut reader: Reader) -> Self {
        reader.options.holds_answers = true;
        Self(reader)
    }

    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// How many answers are left, but for empty lines at the end.
    pub fn count_rest(&mut self) -> Result<u64, ReadError> {
        (1..).zip(&mut self.0).try_fold(0, |count, (number, record)| {
            record.map(
                |record| if record == Record::empty_line(record.line) { count } else { number },
            )
        })
    }
}

impl Iterator for Answers {
    type Item = Result<Puzzle, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.0.next()?.map(|record| record.solution.unwrap_or(record.puzzle)))
    }
}
