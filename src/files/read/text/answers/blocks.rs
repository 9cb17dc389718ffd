//! Answers of nine lines each. A line of other text is one too, unless it is a title.

use super::board_in_line;
use crate::files::read::Record;
use crate::files::read::fields::Role;
use crate::files::read::text::classify::{Kind, classify};
use crate::files::read::text::notes::Remains;
use crate::files::read::text::pairs::Label;
use crate::files::read::text::rows::number_of;
use crate::files::read::text::words;

#[derive(Default)]
pub struct AnswerBlocks {
    /// The rows of the unfinished answer. A damaged one is `None`.
    rows: Vec<Option<[u8; 9]>>,
    /// How many of them came before the last empty line.
    before_gap: usize,
    /// The line of the first.
    line: u64,
}

impl AnswerBlocks {
    pub fn line(&mut self, text: &[u8], line: u64, out: &mut Vec<Record>) {
        match classify(text, false) {
            Ok(Kind::Row(row)) => self.row(Some(row.cells), line, out),
            Ok(Kind::Gap | Kind::EmptyFields) => {
                // An empty line may part the bands, if it parts them all.
                if matches!(self.rows.len() - self.before_gap, 0 | 3) {
                    self.before_gap = self.rows.len();
                } else {
                    self.end(out);
                }
            }
            Ok(Kind::Rule | Kind::RuleOrRow(_) | Kind::AllDashes) => {}
            Ok(Kind::Note(Remains::None)) if is_title(text) => self.end(out),
            Ok(Kind::Note(Remains::Row | Remains::Cells(_))) => self.row(None, line, out),
            Err(_) if !self.rows.is_empty() || words(text).flatten().count() < 18 => {
                self.row(None, line, out);
            }
            _ => {
                self.end(out);
                out.push(Record::new(board_in_line(text).unwrap_or([0; 81]), None, line));
            }
        }
    }

    /// Ends an unfinished answer, which is then short.
    pub fn end(&mut self, out: &mut Vec<Record>) {
        if !self.rows.is_empty() {
            out.push(Record::unreadable(self.line));
        }
        *self = Self::default();
    }

    fn row(&mut self, row: Option<[u8; 9]>, line: u64, out: &mut Vec<Record>) {
        if self.before_gap > 0 && self.rows.len() == self.before_gap + 3 {
            // The empty line was not between bands, so what came before it was a short answer.
            out.push(Record::unreadable(self.line));
            self.rows.drain(..std::mem::take(&mut self.before_gap));
        }
        if self.rows.is_empty() {
            self.line = line;
        }
        self.rows.push(row);
        if self.rows.len() == 9 {
            let rows: Option<Vec<_>> = self.rows.iter().copied().collect();
            let cells = rows.and_then(|rows| rows.as_flattened().try_into().ok());
            out.push(Record::new(cells.unwrap_or([0; 81]), None, self.line));
            *self = Self::default();
        }
    }
}

/// Such as `Solution:` or `Grid 7`.
fn is_title(text: &[u8]) -> bool {
    let is_numbered =
        words(text).count() <= 2 && words(text).next_back().and_then(number_of).is_some();
    let label = Label::of(text);
    is_numbered
        || text.trim_ascii_end().ends_with(b":")
        || (label.is_bare && label.role != Role::Unnamed)
}
