//! A text file of answers, as rows. Its first lines tell the form, and from then on each line, row,
//! item or block is one answer, whatever it holds, so that none loses its place.

use std::collections::VecDeque;

use super::csv::{Csv, Splitter};
use super::error::{ParseError, Parsed};
use super::find::value_in;
use super::json::{self, Document};
use super::lines::{LONGEST_LINE, Lines, Stream, lines_of};
use super::loose::{Kind, Label, Remains, classify, is_gap};
use super::normalise::normalise;
use super::options::{Options, Role};
use super::reply::{RowStack, has_tags};
use super::row::InputRow;
use super::spelling::cell_of_spelled;
use super::strict::{self, StrictLine};
use super::value::Value;
use super::words::{number_of, words};
use crate::board::{Board, is_complete};

/// How much of the text tells its form, and how many of its first rows may be titles.
const SAMPLE: usize = 64 << 10;
const MOST_TITLES: usize = 20;

/// Among blocks, a damaged line with fewer characters than two rows have is a row.
const SHORTEST_REPLY: usize = 18;

pub struct AnswerText {
    lines: Lines,
    options: Options,
    form: AnswerForm,
    ready: VecDeque<InputRow>,
}

enum AnswerForm {
    /// A reply or a JSON value on each line.
    Lines,
    Table(Csv),
    Blocks(RowStack),
    /// The rows of the open block at another size. A damaged one is empty.
    StrictBlocks(Vec<Vec<u8>>),
    Json(Document),
}

impl AnswerText {
    pub fn new(stream: Stream, options: Options) -> Result<Self, ParseError> {
        let mut lines = Lines::new(stream);
        skip_comments(&mut lines)?;
        let is_json = json::is_next(&mut lines, &options)?;
        let has_line =
            |text: &[u8]| text.len() > LONGEST_LINE || text[..text.len() - 1].contains(&b'\n');
        let sample = lines.peek(|text| text.len() >= SAMPLE && has_line(text))?;
        let (form, header_lines) = AnswerForm::of(sample, is_json, &options);
        lines.skip_lines(header_lines)?;
        Ok(Self { lines, options, form, ready: VecDeque::new() })
    }

    /// Reads a little further. Returns false at the end of the file.
    fn step(&mut self) -> Result<bool, ParseError> {
        let Self { lines, options, form, ready } = self;
        if let AnswerForm::Json(document) = form {
            if document.is_read && document.ready.is_empty() {
                while lines.skip_over(b", \t\r\n")? && skip_comments(lines)? {}
                if lines.buffered().is_empty() {
                    return Ok(false);
                }
                *document = Document::default();
            }
            document.read(lines, options)?;
            ready.extend(document.ready.next().transpose()?);
            return Ok(true);
        }
        let line = lines.read()?.map(|line| line.text.to_vec());
        let (text, number) = (line.as_deref().unwrap_or_default(), lines.number());
        let empty = InputRow { line: number, fields: vec![], family: None };
        match form {
            AnswerForm::Blocks(stack) => {
                if line.is_some() {
                    take_block_line(&normalise(text), stack, options)
                } else {
                    stack.end()
                }
                let values = stack
                    .boards
                    .drain(..)
                    .map(|board| board.map(Board::of_classic).map_or(Value::Other, Value::Board));
                ready.extend(values.map(|value| InputRow::of(value, number)));
            }
            AnswerForm::StrictBlocks(rows) => {
                let values =
                    take_strict_line(line.as_deref().map(normalise).as_deref(), rows, options);
                ready.extend(values.into_iter().map(|value| InputRow::of(value, number)));
            }
            _ if line.is_none() => {}
            // A missing answer in a wider table would have its delimiters.
            AnswerForm::Table(table)
                if table.is_comment(text) && (table.width > 1 || is_comment(text)) => {}
            AnswerForm::Table(table) => {
                table.take_row(&normalise(text), lines, options)?;
                let fields = table.splitter.fields();
                match fields.iter().filter(|field| !field.is_empty()).count() {
                    // So would it have its other values, if the rows before it had.
                    0 if table.has_rows => {}
                    0 if text.trim_ascii().is_empty() || table.width > 1 => ready.push_back(empty),
                    filled => {
                        ready.push_back(table.row(&fields, number, options));
                        table.has_rows |= filled > 1;
                    }
                }
            }
            _ if text.trim_ascii().is_empty() => ready.push_back(empty),
            _ if is_comment(text) => {}
            _ => take_line(text.trim_ascii(), number, options, ready)?,
        }
        Ok(line.is_some())
    }
}

impl Iterator for AnswerText {
    type Item = Result<InputRow, ParseError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.ready.is_empty() {
            match self.step() {
                Ok(true) => {}
                Ok(false) => break,
                Err(error) => return Some(Err(error)),
            }
        }
        self.ready.pop_front().map(Ok)
    }
}

impl AnswerForm {
    /// The form, and how many lines come before the first answer.
    fn of(sample: &[u8], is_json: bool, options: &Options) -> (Self, usize) {
        let lines = Vec::from_iter(lines_of(sample).filter(|line| !is_gap(line)).map(normalise));
        let is_json = is_json
            || matches!(&lines[..], [first, ..] if first.trim_ascii() == b"[")
            || matches!(&lines[..], [only] if only.starts_with(b"["));
        let is_whole = |line: &[u8]| json_row(&mut Lines::of(line, 0), options).is_some();
        let is_each_line = |first: &[u8], second: &[u8]| {
            is_whole(first) || (first.starts_with(b"{") && second.starts_with(b"{"))
        };
        match &lines[..] {
            [first, second, ..] if is_json && is_each_line(first, second) => {
                return (Self::Lines, 0);
            }
            [only] if !is_whole(only) && only.len() < SAMPLE => {}
            _ if is_json => return (Self::Json(Document::default()), 0),
            _ => {}
        }
        let is_row = |line: &[u8]| match &options.spelling {
            Some(spelling) => matches!(strict::classify(line, spelling), Ok(StrictLine::Row(_))),
            None => matches!(classify(line, false), Ok(Kind::Row(_))),
        };
        let rows = lines.iter().filter(|line| is_row(line)).count();
        let has_blocks = rows >= options.size().side()
            && rows > lines.iter().filter(|line| has_board(line, options)).count();
        // Rows of a board may also stand inside the quotes of a table.
        let may_be_table = !has_blocks || sample.contains(&b'"');
        let splitters = Splitter::each_for(sample).filter(|_| may_be_table);
        let tables = splitters.filter_map(|splitter| table_in(sample, splitter, options));
        match tables.max_by_key(|(table, _)| table.width) {
            Some((table, header_lines)) => (Self::Table(table), header_lines),
            None if has_blocks && options.spelling.is_some() => (Self::StrictBlocks(vec![]), 0),
            None if has_blocks => (Self::Blocks(RowStack::default()), 0),
            None => (Self::Lines, 0),
        }
    }
}

/// The table whose header comes before the first board, and the lines up to the header's end.
fn table_in(sample: &[u8], mut splitter: Splitter, options: &Options) -> Option<(Csv, usize)> {
    let mut lines = lines_of(sample);
    let mut taken = 0;
    let mut headers = vec![];
    // Of the rows that have a board: their widths, and whether any needs columns.
    let mut widths = vec![];
    let mut needs_columns = false;
    while let Some(count) = splitter.take(&mut lines) {
        let fields = splitter.fields();
        taken += count;
        if fields.iter().any(|field| has_board(field, options)) {
            widths.push(fields.len());
            let has_tags = |field: &&[u8]| has_tags(field, options.spelling.as_deref());
            needs_columns |= count >= options.size().side()
                || (count > 1 && fields.iter().any(has_tags))
                || is_no_reply(&fields, options);
        } else if widths.is_empty() && headers.len() < MOST_TITLES && !is_comment(fields[0]) {
            headers.push((Csv::new(&fields, &splitter, options), taken));
        }
    }
    let width = widths.first().copied();
    needs_columns &= widths.iter().all(|&other| Some(other) == width);
    // `max_by_key` takes the last of equals, and the first should count.
    let ranked = headers
        .into_iter()
        .rev()
        .filter_map(|(table, taken)| Some((header_rank(&table, width, options)?, (table, taken))));
    ranked.max_by_key(|(rank, _)| *rank).map(|(_, header)| header).or_else(|| {
        let numbers = Vec::from_iter((1..=width?).map(|number| number.to_string()));
        let names = Vec::from_iter(numbers.iter().map(String::as_bytes));
        needs_columns.then(|| (Csv::new(&names, &splitter, options), 0))
    })
}

/// Whether a row would be misread as one reply: a list of cells would run into the numbers beside
/// it, and of two grids, one may be the key.
fn is_no_reply(fields: &[&[u8]], options: &Options) -> bool {
    let as_key = Options { holds_answers: false, ..options.clone() };
    let is_grid = |field: &&&[u8]| {
        value_in(field, Role::Unnamed, &as_key)
            .board()
            .is_some_and(|board| is_complete(board.cells()))
    };
    let grids = Vec::from_iter(fields.iter().filter(is_grid));
    match fields.len() {
        1 => false,
        width => grids.iter().any(|grid| grid.starts_with(b"[")) || (width > 2 && grids.len() > 1),
    }
}

/// How well a row does as the header of rows that have `width` fields, if it can be that. It must
/// have a name that we know, or else a word for each field.
fn header_rank(table: &Csv, width: Option<usize>, options: &Options) -> Option<[bool; 4]> {
    let names = || table.header.0.iter().map(|heading| &*heading.name);
    // A line such as "Model output" or "No answer." is a title or a reply.
    let is_prose =
        |name: &str| name.contains([':', '.', '!']) || (table.width == 1 && name.contains(' '));
    let names_answers =
        |name| options.chooses(name) || (options.suggests_answers(name) && !is_prose(name));
    let names_boards = table.header.names_boards();
    let is_known = names_boards || names().any(names_answers);
    let is_word = |name: &str| !name.starts_with(|first: char| first.is_ascii_digit());
    let has_words = table.width > 1
        && width == Some(table.width)
        && names().skip(1).all(is_word)
        && names().skip(1).any(|name| !name.is_empty());
    let fits = width.is_none_or(|width| width == table.width);
    let has_no_spaces = names().all(|name| !name.contains(' '));
    (is_known || has_words).then_some([fits, names_boards, is_known, has_no_spaces])
}

fn has_board(text: &[u8], options: &Options) -> bool {
    value_in(text, Role::Unnamed, options).board().is_some()
}

/// Or a fence of Markdown, if no reply stands in its line.
fn is_comment(line: &[u8]) -> bool {
    match line.trim_ascii() {
        [] => false,
        [b'`', b'`', b'`', language @ ..] => language.iter().all(u8::is_ascii_alphabetic),
        _ => is_gap(line),
    }
}

/// Returns whether there were any.
fn skip_comments(lines: &mut Lines) -> Result<bool, ParseError> {
    let start = lines.number();
    while is_comment(lines.peek_line()?) {
        lines.read()?;
    }
    Ok(lines.number() > start)
}

fn json_row(lines: &mut Lines, options: &Options) -> Option<InputRow> {
    let mut document = Document::of_row();
    document.read(lines, options).ok()?;
    document.ready.last()?.ok()
}

/// A line has one answer, unless `cat` has joined the objects of two lines.
fn take_line(text: &[u8], line: u64, options: &Options, ready: &mut VecDeque<InputRow>) -> Parsed {
    let mut rest = Lines::of(text, line - 1);
    if !matches!(text, [b'{', b'"' | b' ', ..] | [b'[', b'{', ..]) {
        let list = text.starts_with(b"[").then(|| json_row(&mut rest, options)).flatten();
        let as_reply = || InputRow::of(value_in(text, Role::Unnamed, options), line);
        ready.push_back(list.filter(|_| rest.buffered().is_empty()).unwrap_or_else(as_reply));
        return Ok(());
    }
    while let Some(row) = json_row(&mut rest, options) {
        ready.push_back(row);
        rest.skip_over(b", \t")?;
        if !rest.buffered().starts_with(b"{") {
            return json::check_rest_of_line(&mut rest);
        }
    }
    // A broken object holds nothing, since a board in it could be any of its columns.
    ready.push_back(InputRow::of(Value::Other, line));
    Ok(())
}

fn is_title(text: &[u8]) -> bool {
    let is_numbered =
        words(text).count() <= 2 && words(text).next_back().and_then(number_of).is_some();
    is_numbered || text.trim_ascii_end().ends_with(b":") || Label::of(text).is_bare
}

/// Among blocks, a line of other text is an answer too, unless it is a title.
fn take_block_line(text: &[u8], stack: &mut RowStack, options: &Options) {
    match classify(text, false) {
        Ok(Kind::Row(row)) => stack.row(Some(row)),
        Ok(Kind::Gap | Kind::EmptyFields) => stack.gap(),
        Ok(Kind::Rule | Kind::RuleOrRow(_) | Kind::AllDashes) => {}
        Ok(Kind::Note(Remains::None)) if is_title(text) => stack.end(),
        Ok(Kind::Note(Remains::Row | Remains::Cells(_))) => stack.row(None),
        Err(_) if words(text).flatten().count() < SHORTEST_REPLY => stack.row(None),
        _ => {
            stack.end();
            stack.boards.push(
                value_in(text, Role::Unnamed, options).board().and_then(Board::classic).copied(),
            );
        }
    }
}

/// The same at another size, where `None` is the end of the file. Returns the answers that end here.
fn take_strict_line(text: Option<&[u8]>, rows: &mut Vec<Vec<u8>>, options: &Options) -> Vec<Value> {
    let size = options.size();
    let line = text.zip(options.spelling.as_deref());
    let mut reply = None;
    let ends_block = match line.map(|(text, spelling)| (text, strict::classify(text, spelling))) {
        Some((_, Ok(StrictLine::Row(row)))) => {
            rows.push(row);
            false
        }
        Some((text, Err(_)))
            if words(text).flatten().count() < 3 * size.side()
                && text.iter().any(u8::is_ascii_digit) =>
        {
            rows.push(vec![]);
            false
        }
        Some((_, Ok(StrictLine::Rule(_)))) => false,
        // A gap may stand between bands.
        Some((_, Ok(StrictLine::Gap))) => !rows.len().is_multiple_of(size.box_rows()),
        Some((text, _)) if !is_title(text) => {
            reply = Some(value_in(text, Role::Unnamed, options));
            true
        }
        _ => true,
    };
    let is_over = rows.len() == size.side() || (ends_block && !rows.is_empty());
    let block = is_over.then(|| {
        let cells = Vec::from_iter(rows.drain(..).flatten().map(cell_of_spelled));
        Board::new(size, &cells).map_or(Value::Other, Value::Board)
    });
    block.into_iter().chain(reply).collect()
}
