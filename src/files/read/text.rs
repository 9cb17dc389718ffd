//! A text file of 9 x 9 puzzles: each line goes to JSON, to the table that it is under, or to loose text.

use fearless_simd::Level;

use super::cells::{LONGEST_ID, is_digit_or_dot, looks_like_board};
use super::csv::Csv;
use super::error::{ParseError, Parsed, fail};
use super::find::value_of;
use super::json::{self, Document};
use super::lines::{Line, Lines, Stream};
use super::loose::{Kind, Label, Parser, classify, fast};
use super::normalise::normalise;
use super::options::{Options, Role};
use super::quoted::QuotedRow;
use super::record::{Record, Records};
use super::row::pick;
use super::source::Source;
use super::unused::Unused;
use super::value::Value;
use super::words::words;
use crate::board::{Board, Size};

/// Under a header, a shorter rule could be a row of dashes for missing values.
const SHORTEST_RULE: usize = 7;

pub struct Text {
    lines: Lines,
    options: Options,
    parser: Parser,
    table: Option<Csv>,
    /// The JSON value that is being read.
    document: Option<Document>,
    has_documents: bool,
    unused: Unused,
    size: Option<u64>,
}

impl Text {
    pub fn new(stream: Stream, size: Option<u64>, options: Options) -> Self {
        let mut parser = Parser::default();
        parser.pairs.is_eager = options.ignores_solutions;
        let lines = Lines::new(stream);
        Self {
            lines,
            options,
            parser,
            table: None,
            document: None,
            has_documents: false,
            unused: Unused::default(),
            size,
        }
    }

    fn step(&mut self, out: &mut Vec<Record>, wanted: usize) -> Result<bool, ParseError> {
        if let Some(document) = &mut self.document {
            document.read(&mut self.lines, &self.options)?;
            for row in document.ready.by_ref().take(wanted) {
                let row = row?;
                let label = Label::named(row.fields[0].role);
                let record = row.into_record(&self.options).map_err(ParseError::of_row)?;
                self.parser.record(record.into_classic(), label, out)?;
            }
            if document.is_read && document.ready.is_empty() {
                self.parser.notes.passed_over += document.passed_over;
                self.document = None;
                json::check_rest_of_line(&mut self.lines)?;
            }
            return Ok(true);
        }
        if let Some(form) = self.parser.steady_form().filter(|_| self.table.is_none()) {
            let start = out.len();
            fast::read(Level::new(), &mut self.lines, form, out, wanted);
            if out.len() > start {
                return self.parser.pairs.push_run(out, start).map(|()| true);
            }
        }
        if self.table.is_none() && !self.parser.blocks.is_inside() {
            json::try_line(&mut self.lines, self.has_documents, &self.options)?;
            if json::is_next(&mut self.lines, &self.options)? {
                self.document = Some(Document::default());
                self.has_documents = true;
                return Ok(true);
            }
            if self.take_quoted_row(out)? {
                return Ok(true);
            }
        }
        let Some(line) = self.lines.read()? else { return self.parser.end(out).map(|()| false) };
        let (number, is_ended) = (line.number, line.is_ended);
        let raw = line.text.to_vec();
        let text = normalise(&raw);
        let taken = self.take_line(&text, number, is_ended, out);
        taken
            .map(|()| true)
            .map_err(|error| error.after_line(number, &raw, self.stands_alone(&text)))
    }

    /// Whether the line that has just been taken was meant as one whole record.
    fn stands_alone(&self, text: &[u8]) -> bool {
        match &self.table {
            Some(table) => !table.splitter.is_open,
            None => self.parser.is_among_lines(text),
        }
    }

    fn take_line(
        &mut self,
        text: &[u8],
        line: u64,
        is_ended: bool,
        out: &mut Vec<Record>,
    ) -> Parsed {
        if text.contains(&0) {
            return fail(line, "binary data in the text");
        }
        if self.take_table_line(text, line, out)? {
            return Ok(());
        }
        let kind = self.parser.classify(text);
        match &kind {
            _ if self.options.on_other_column.is_none() => {}
            Ok(Kind::Record(record)) => {
                self.unused.in_loose_line(text, &record.map(Board::from), &self.options)
            }
            Ok(Kind::Note(_)) if self.parser.records() == 0 => self.unused.name_by_title(text),
            _ => {}
        }
        let may_be_header =
            matches!(kind, Err(_) | Ok(Kind::Note(_))) || self.options.has_chosen_names();
        match may_be_header.then(|| self.table_under(text)).flatten() {
            Some(table) => self.start_table(table, text, line, out),
            None => {
                if let (Ok(Kind::Note(remains)), true) = (&kind, self.options.keeps_going)
                    && self.parser.is_among_lines(text)
                {
                    self.parser.notes.refuse_stray(text, *remains, line)?;
                }
                self.parser.line(kind, &Line { text, number: line, is_ended }, out)
            }
        }
    }

    /// The table that these lines start, if they name a board or its cells.
    fn table_under(&self, text: &[u8]) -> Option<Csv> {
        if !self.options.has_chosen_names() && words(text).any(|word| word.len() > LONGEST_ID) {
            return None;
        }
        Csv::under(text, false, &self.options)
    }

    fn start_table(&mut self, table: Csv, text: &[u8], line: u64, out: &mut Vec<Record>) -> Parsed {
        self.table = Some(table);
        self.parser.end_blocks(text, line, out).map(|()| self.parser.notes.header())
    }

    /// Returns false if the line is under no table.
    fn take_table_line(
        &mut self,
        text: &[u8],
        line: u64,
        out: &mut Vec<Record>,
    ) -> Result<bool, ParseError> {
        let Some(table) = &mut self.table else { return Ok(false) };
        let error = match table.take_record(text, line, &mut self.lines, &self.options) {
            Ok(None) => return Ok(true),
            Ok(Some(record)) => {
                let label = Label::named(Role::Puzzle);
                return self.parser.record(record.into_classic(), label, out).map(|()| true);
            }
            Err(error) => error,
        };
        let has_rows = table.has_rows;
        if let Some(next) = self.table_under(text).filter(|_| !words(text).any(looks_like_board)) {
            self.table = Some(next);
            return Ok(true);
        }
        match classify(text, false) {
            Ok(Kind::Gap) if words(text).next().is_none() => Ok(true),
            Ok(Kind::Rule) if text.len() >= SHORTEST_RULE => Ok(true),
            // The header was only a title, such as "Puzzle, easy".
            Ok(Kind::Row(_) | Kind::RuleOrRow(_)) if !has_rows && self.lines.number() == line => {
                self.table = None;
                self.parser.notes.passed_over += 1;
                Ok(false)
            }
            _ => Err(error),
        }
    }

    /// Takes a header or a row that goes on inside quotes.
    fn take_quoted_row(&mut self, out: &mut Vec<Record>) -> Result<bool, ParseError> {
        let Some(QuotedRow { text, line, count, splitter }) =
            QuotedRow::peek(&mut self.lines, &self.options)?
        else {
            return Ok(false);
        };
        let values = splitter.fields().into_iter().map(quoted_value);
        let record = pick(None, None, values, Size::CLASSIC)
            .map_err(|cause| ParseError::at(line, cause).quoting(&text))?;
        if let Some(record) = record {
            self.unused.in_fields(&splitter.fields(), &record, &self.options);
            self.parser.record(Record { line, ..record.into_classic() }, Label::default(), out)?;
        } else if let Some(table) = self.table_under(&text) {
            self.start_table(table, &text, line, out)?;
        } else {
            return Ok(false);
        }
        self.lines.skip_lines(count)?;
        Ok(true)
    }
}

fn quoted_value(field: &[u8]) -> Value {
    const EIGHT_ROWS: usize = 72;
    match value_of(field, Role::Unnamed, false) {
        Value::Other if field.iter().filter(|byte| is_digit_or_dot(byte)).count() >= EIGHT_ROWS => {
            Value::Damaged("a quoted field holds cells, but not one board".into())
        }
        value => value,
    }
}

impl Source for Text {
    fn read(&mut self, records: &mut Records, wanted: usize) -> Result<bool, ParseError> {
        let out = &mut records.classic;
        self.step(out, wanted).inspect_err(|_| {
            self.parser.pairs.release(usize::MAX, out);
            self.parser.notes.lost += 1;
        })
    }

    fn expected(&self) -> Option<u64> {
        self.lines.extrapolate(self.parser.records(), self.size?)
    }

    fn passed_over(&self) -> u64 {
        self.parser.notes.passed_over
    }

    fn may_wait(&mut self) -> bool {
        self.document.is_none() && !self.lines.has_line()
    }

    fn has_columns(&self) -> bool {
        self.has_documents || self.table.is_some()
    }
}
