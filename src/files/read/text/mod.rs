//! Text files: each line goes to the part that knows its kind.
//!
//! ```text
//! line --> JSON?  ------------------------------+
//!      --> normalise --> under a header? csv ---+--> pairs --> records
//!                    --> classify: a record ----+
//!                                  a row --> blocks
//!                                  a note --> notes: passed over, or an error
//! ```

mod answers;
mod blocks;
mod classify;
mod csv;
mod fast;
mod normalise;
mod notes;
mod pairs;
mod parser;
mod rows;
mod sheet;

pub use answers::AnswerText;
pub use classify::is_gap;
pub use normalise::normalise;

use fearless_simd::Level;

use super::cells::length_of;
use super::json::{self, Document};
use super::lines::Lines;
use super::unwrap::Stream;
use super::value::Value;
use super::{Options, ParseError, Record, Source};
use classify::{Kind, classify};
use pairs::Label;
use parser::Parser;

/// A longer string is not searched for a board.
const LONGEST_STRING: usize = 16 << 10;

pub struct Text {
    lines: Lines,
    parser: Parser,
    /// The JSON value that is being read.
    document: Option<Document>,
    size: Option<u64>,
}

impl Text {
    pub fn new(stream: Stream, size: Option<u64>, options: Options) -> Self {
        let mut parser = Parser::default();
        parser.takes_tables = true;
        parser.pairs.is_eager = options.ignores_solutions;
        Self { lines: Lines::new(stream), parser, document: None, size }
    }

    fn step(&mut self, out: &mut Vec<Record>, wanted: usize) -> Result<bool, ParseError> {
        if let Some(document) = &mut self.document {
            document.read(&mut self.lines)?;
            for found in document.ready.by_ref().take(wanted) {
                let (record, role) = found?;
                self.parser.record(record, Label::named(role), out)?;
            }
            if document.is_read && document.ready.is_empty() {
                self.parser.notes.passed_over += document.passed_over;
                self.document = None;
            }
            return Ok(true);
        }
        if let Some(form) = self.parser.steady_form() {
            let start = out.len();
            fast::read(Level::new(), &mut self.lines, form, out, wanted);
            if out.len() > start {
                return self.parser.pairs.push_run(out, start).map(|()| true);
            }
        }
        if self.parser.table.is_none()
            && !self.parser.blocks.is_inside()
            && json::is_next(&mut self.lines)?
        {
            self.document = Some(Document::new());
            return Ok(true);
        }
        match self.lines.read()? {
            Some(line) => {
                self.parser.line(line.text, line.number, line.is_ended, out).map(|()| true)
            }
            None => self.parser.end(out).map(|()| false),
        }
    }
}

impl Source for Text {
    fn read(&mut self, out: &mut Vec<Record>, wanted: usize) -> Result<bool, ParseError> {
        self.step(out, wanted).inspect_err(|_| self.parser.pairs.release(usize::MAX, out))
    }

    fn expected(&self) -> Option<u64> {
        let scaled = u128::from(self.parser.records()) * u128::from(self.size?);
        scaled.checked_div(self.lines.offset().into())?.try_into().ok()
    }

    fn passed_over(&self) -> u64 {
        self.parser.notes.passed_over
    }

    fn may_wait(&mut self) -> bool {
        self.document.is_none() && !self.lines.has_line()
    }
}

fn words(text: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> + Clone {
    const IS_SEPARATOR: [bool; 256] = {
        let (separators, mut table, mut at) = (b" \t,;:|!/#=\"'[](){}", [false; 256], 0);
        while at < separators.len() {
            table[separators[at] as usize] = true;
            at += 1;
        }
        table
    };
    text.split(|&byte| IS_SEPARATOR[usize::from(byte)]).filter(|word| !word.is_empty())
}

/// Whether a line is one row, or one board without a solution.
pub fn holds_one_row_or_board(line: &[u8]) -> bool {
    match classify(line, false) {
        Ok(Kind::Record(record)) => {
            record.has_no_solution_field()
                && !line.contains(&b'{')
                && words(line).filter(|word| word.len() > 64).count() < 2
        }
        kind => matches!(kind, Ok(Kind::Row(_) | Kind::RuleOrRow(_) | Kind::EmptyFields)),
    }
}

/// The row or the board that a string holds, if it is read as a small file.
pub fn value_in(text: &[u8]) -> Option<Value> {
    if text.len() < 81 {
        return match (text.len() >= 9).then(|| classify(text, false))? {
            Ok(Kind::Row(row) | Kind::RuleOrRow(row)) if row.number.is_none() => {
                Some(Value::Row(row.cells))
            }
            _ => None,
        };
    }
    if text.len() > LONGEST_STRING {
        return None;
    }
    let mut parser = Parser::default();
    let mut records = vec![];
    let mut lines = (1..).zip(text.split(|&byte| byte == b'\n'));
    let read = lines.try_for_each(|(number, line)| {
        parser.line(line.trim_ascii_end(), number, true, &mut records)
    });
    let read =
        read.and_then(|()| parser.blocks.end()).and_then(|()| parser.pair_blocks(&mut records));
    parser.pairs.release(usize::MAX, &mut records);
    // Prose may quote parts of a board, so only a string of little but cells can be damaged.
    let all = text.split(|&byte| byte == b'\n').flat_map(words);
    let singles = all.clone().filter(|word| length_of(word) == 1).count();
    let count = all.count();
    match (read, &records[..]) {
        (Ok(()), [record]) if record.has_no_solution_field() => Some(Value::Board(record.puzzle.0)),
        (Err(error), _) if singles >= 60 && count <= 100 => {
            Some(Value::Damaged(error.in_file("").cause))
        }
        _ => None,
    }
}
