//! Answers in a text. Its first lines tell the form, and from then on nothing in it is an error.

mod blocks;
mod json;

use super::classify::{Kind, classify, is_gap};
use super::csv::{DELIMITERS, split};
use super::{normalise, words};
use crate::board::{Cells, count_clues};
use crate::files::read::answers::column_of_answers;
use crate::files::read::fields::cell_columns;
use crate::files::read::lines::{LONGEST_LINE, Lines};
use crate::files::read::unwrap::Stream;
use crate::files::read::value::Value;
use crate::files::read::{ParseError, Record, Source};
use blocks::AnswerBlocks;

/// How much of the text tells its form.
const SAMPLE: usize = 64 << 10;

pub struct AnswerText {
    lines: Lines,
    form: AnswerForm,
}

enum AnswerForm {
    Lines,
    Table { delimiter: u8, column: Option<usize> },
    AnswerBlocks(AnswerBlocks),
    Json(json::Items),
}

impl AnswerText {
    pub fn new(stream: Stream) -> Result<Self, ParseError> {
        let mut lines = Lines::new(stream);
        let form = AnswerForm::of(lines.peek(|text| text.len() >= SAMPLE)?);
        let mut text = Self { lines, form };
        if let AnswerForm::Table { delimiter, .. } = text.form {
            text.table_row(delimiter)?;
        }
        Ok(text)
    }

    /// The next row that is not a comment, and its line. It may go on inside quotes.
    fn table_row(&mut self, delimiter: u8) -> Result<Option<(Vec<u8>, u64)>, ParseError> {
        let (mut row, start) = loop {
            match self.lines.read()? {
                Some(line) if is_comment(line.text) => {}
                Some(line) => break (normalise(line.text).into_owned(), line.number),
                None => return Ok(None),
            }
        };
        let mut is_open = split(&row, delimiter).1;
        while is_open {
            let Some(line) = self.lines.read()?.filter(|_| row.len() < LONGEST_LINE) else {
                return Err(ParseError::at(start, "a quote opens in this row and does not close"));
            };
            is_open = split(&[b"\"", line.text].concat(), delimiter).1;
            row.push(b'\n');
            row.extend(line.text);
        }
        Ok(Some((row, start)))
    }
}

impl AnswerForm {
    fn of(sample: &[u8]) -> Self {
        if let Some(items) = json::Items::starting(sample) {
            return Self::Json(items);
        }
        let lines = sample.split(|byte| b"\r\n".contains(byte)).filter(|line| !is_gap(line));
        let lines = Vec::from_iter(lines.map(normalise));
        let is_row = |line: &[u8]| matches!(classify(line, false), Ok(Kind::Row(_)));
        let rows = lines.iter().filter(|line| is_row(line)).count();
        let whole = Vec::from_iter(lines.iter().filter(|line| board_in_line(line).is_some()));
        let header = lines.first().filter(|&line| whole.first() != Some(&line));
        match header.and_then(|header| Self::under(header, whole.first().map(|row| &***row))) {
            // Rows of a board may also stand inside the quotes of a table with several columns.
            Some(table) if header.is_some_and(|line| words(line).count() > 1) && rows == 0 => table,
            Some(table @ Self::Table { column: Some(_), .. })
                if rows < 9 || sample.contains(&b'"') =>
            {
                table
            }
            _ if rows >= 9 && rows > whole.len() => Self::AnswerBlocks(AnswerBlocks::default()),
            _ => Self::Lines,
        }
    }

    /// A header names the answers or the cells, or has words for all the fields of a whole row.
    fn under(header: &[u8], whole: Option<&[u8]>) -> Option<Self> {
        let delimiter =
            DELIMITERS.into_iter().find(|delimiter| header.contains(delimiter)).unwrap_or(b',');
        let names = split(header, delimiter).0;
        let column = column_of_answers(names.iter().copied());
        let is_like_row = whole.is_some_and(|row| split(row, delimiter).0.len() == names.len());
        let has_words = names.len() > 1 && !header.iter().any(u8::is_ascii_digit);
        let is_header =
            column.is_some() || cell_columns(&names).is_some() || (is_like_row && has_words);
        (is_header && !header.starts_with(b"{")).then_some(Self::Table { delimiter, column })
    }
}

impl Source for AnswerText {
    fn read(&mut self, out: &mut Vec<Record>, _: usize) -> Result<bool, ParseError> {
        match &mut self.form {
            AnswerForm::Json(items) => return items.read(&mut self.lines, out),
            &mut AnswerForm::Table { delimiter, column } => {
                let Some((row, line)) = self.table_row(delimiter)? else { return Ok(false) };
                let field = |at: usize| {
                    split(&row, delimiter).0.get(at).and_then(|field| board_in_text(field))
                };
                out.push(answer(&row, column.map_or_else(|| board_in_line(&row), field), line));
            }
            AnswerForm::AnswerBlocks(blocks) => match self.lines.read()? {
                Some(line) => blocks.line(&normalise(line.text), line.number, out),
                None => {
                    blocks.end(out);
                    return Ok(false);
                }
            },
            AnswerForm::Lines => match self.lines.read()? {
                Some(line) if is_comment(line.text) => {}
                Some(line) => {
                    let board = board_in_line(&normalise(line.text));
                    out.push(answer(line.text, board, line.number));
                }
                None => return Ok(false),
            },
        }
        Ok(true)
    }
}

fn is_comment(line: &[u8]) -> bool {
    !line.trim_ascii().is_empty() && is_gap(line)
}

fn answer(text: &[u8], board: Option<Cells>, line: u64) -> Record {
    match board {
        Some(cells) => Record::new(cells, None, line),
        None if text.trim_ascii().is_empty() => Record::empty_line(line),
        None => Record::unreadable(line),
    }
}

/// Of several boards the fullest is the answer, since its puzzle may stand beside it. Of equally
/// full ones, it is the last.
fn fullest(boards: impl Iterator<Item = Cells>) -> Option<Cells> {
    boards.max_by_key(count_clues)
}

fn board_in_line(line: &[u8]) -> Option<Cells> {
    if let Some(board) = json::board_in_line(line) {
        return board;
    }
    let board =
        |word| if let Value::Board(cells) = Value::of_word(word) { Some(cells) } else { None };
    fullest(words(line).filter_map(board)).or_else(|| match classify(line, false) {
        Ok(Kind::Record(record)) => Some(record.solution.unwrap_or(record.puzzle).0),
        _ => None,
    })
}

/// The board in a field or a string, which may have several lines.
fn board_in_text(text: &[u8]) -> Option<Cells> {
    match Value::of_text(text) {
        Value::Board(cells) => Some(cells),
        _ => fullest(text.split(|&byte| byte == b'\n').filter_map(board_in_line)),
    }
}
