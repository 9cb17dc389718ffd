//! A text file at a known size: each line goes to JSON, to the table that it is under, or to
//! [`strict`](super::strict).

use std::sync::{Arc, Mutex, PoisonError};

use super::csv::Csv;
use super::error::{ParseError, Parsed, fail};
use super::find::value_in;
use super::json::{self, Document};
use super::lines::{Lines, Stream};
use super::normalise::normalise;
use super::options::{BOX_COLUMN, Options, Role};
use super::quoted::QuotedRow;
use super::record::{Record, Records};
use super::row::pick;
use super::source::Source;
use super::spelling::Spelling;
use super::strict::{StrictLine, StrictParser, classify};
use super::unused::Unused;
use crate::board::{Board, Size};

pub struct StrictText {
    lines: Lines,
    options: Options,
    parser: StrictParser,
    table: Option<Csv>,
    /// The JSON value that is being read.
    document: Option<Document>,
    has_documents: bool,
    /// The latest box that a column has given.
    listed_box: Arc<Mutex<Option<Size>>>,
    /// The size of the records so far, with the box that the file gives.
    size: Option<Size>,
    bytes: Option<u64>,
}

impl StrictText {
    pub fn new(
        stream: Stream,
        bytes: Option<u64>,
        mut options: Options,
        spelling: Arc<Spelling>,
    ) -> Self {
        let listed_box = Arc::<Mutex<Option<Size>>>::default();
        let (latest, watch) = (listed_box.clone(), options.on_other_column.take());
        options.on_other_column = Some(Arc::new(move |name, text| {
            if name == BOX_COLUMN {
                let size = text.and_then(|text| Size::parse_box(str::from_utf8(text).ok()?).ok());
                *latest.lock().unwrap_or_else(PoisonError::into_inner) = size;
            }
            watch.iter().for_each(|watch| watch(name, text));
        }));
        let mut parser = StrictParser::new(spelling);
        parser.is_eager = options.ignores_solutions;
        Self {
            lines: Lines::new(stream),
            options,
            parser,
            table: None,
            document: None,
            has_documents: false,
            listed_box,
            size: None,
            bytes,
        }
    }

    /// Reads a little further. Returns false at the end of the file.
    fn step(&mut self) -> Result<bool, ParseError> {
        if let Some(document) = &mut self.document {
            document.read(&mut self.lines, &self.options)?;
            if let Some(row) = document.ready.next().transpose()? {
                self.parser.add(row.into_record(&self.options).map_err(ParseError::of_row)?);
                self.parser.release();
            } else {
                self.parser.passed_over += document.passed_over;
                self.document = None;
                json::check_rest_of_line(&mut self.lines)?;
            }
            return Ok(true);
        }
        let is_between_records = self.table.is_none() && !self.parser.is_inside_block();
        if is_between_records {
            json::try_line(&mut self.lines, self.has_documents, &self.options)?;
        }
        if is_between_records && json::is_next(&mut self.lines, &self.options)? {
            self.document = Some(Document::default());
            self.has_documents = true;
            return Ok(true);
        }
        if is_between_records && self.take_quoted_row()? {
            return Ok(true);
        }
        let Some(line) = self.lines.read()? else { return self.parser.end().map(|()| false) };
        let (number, raw) = (line.number, line.text.to_vec());
        let text = normalise(&raw);
        let taken = self.take_line(&text, number);
        taken
            .map(|()| true)
            .map_err(|error| error.after_line(number, &raw, self.stands_alone(&text)))
    }

    fn take_quoted_row(&mut self) -> Result<bool, ParseError> {
        let Some(row) = QuotedRow::peek(&mut self.lines, &self.options)? else { return Ok(false) };
        let fields = row.splitter.fields();
        let values = fields.iter().map(|field| value_in(field, Role::Unnamed, &self.options));
        let record = pick(None, None, values, self.options.size())
            .map_err(|cause| ParseError::at(row.line, cause).quoting(&row.text))?;
        let Some(record) = record else { return Ok(false) };
        Unused::default().in_fields(&fields, &record, &self.options);
        self.parser.add(Record { line: row.line, ..record });
        self.parser.release();
        self.lines.skip_lines(row.count)?;
        Ok(true)
    }

    /// Whether the line that has just been taken was meant as one whole record.
    fn stands_alone(&self, text: &[u8]) -> bool {
        match &self.table {
            Some(table) => !table.splitter.is_open,
            None => self.parser.is_among_lines(text),
        }
    }

    fn take_line(&mut self, text: &[u8], line: u64) -> Parsed {
        if text.contains(&0) {
            return fail(line, "binary data in the text");
        }
        if self.take_table_line(text, line)? {
            return Ok(());
        }
        let kind = classify(text, &self.parser.spelling);
        if matches!(kind, Err(_) | Ok(StrictLine::Title | StrictLine::Numbers(_)))
            && let Some(table) = self.table_under(text)
        {
            self.table = Some(table);
            return self.parser.check_no_block();
        }
        self.parser.line(kind.map_err(|cause| ParseError::at(line, cause))?, text, line)
    }

    /// One name alone is a header only as we write it. Elsewhere it is a label.
    fn table_under(&self, text: &[u8]) -> Option<Csv> {
        let is_at_start = self.parser.boards == 0 && self.parser.passed_over == 0;
        let is_like_ours =
            (is_at_start || self.table.is_some()) && !text.iter().any(u8::is_ascii_uppercase);
        Csv::under(text, is_like_ours, &self.options)
    }

    /// Returns false if the line is under no table.
    fn take_table_line(&mut self, text: &[u8], line: u64) -> Result<bool, ParseError> {
        let Some(table) = &mut self.table else { return Ok(false) };
        let error = match table.take_record(text, line, &mut self.lines, &self.options) {
            Ok(record) => {
                record.into_iter().for_each(|record| self.parser.add(record));
                self.parser.release();
                return Ok(true);
            }
            Err(error) => error,
        };
        let has_rows = table.has_rows;
        match (self.table_under(text), classify(text, &self.parser.spelling)) {
            (Some(next), _) => self.table = Some(next),
            (_, Ok(StrictLine::Rule(_))) => {}
            // The header was only a title, such as "Puzzle, easy".
            (_, Ok(StrictLine::Row(_))) if !has_rows && self.lines.number() == line => {
                self.table = None;
                self.parser.passed_over += 1;
                return Ok(false);
            }
            _ => return Err(error),
        }
        Ok(true)
    }

    /// Hands over the finished records, with the box that the file gives for them.
    fn hand_over(&mut self, out: &mut Records) -> Parsed {
        let Some(first) = self.parser.ready.first() else { return Ok(()) };
        let listed = *self.listed_box.lock().unwrap_or_else(PoisonError::into_inner);
        let given = first.puzzle.size();
        let stated = listed.or(self.parser.drawn).filter(|stated| stated.side() == given.side());
        let size = stated.map_or(Ok(given), |stated| self.options.agree_with(stated))?;
        if *self.size.get_or_insert(size) != size {
            return fail(first.line, format!("this record is {size}, unlike those before it"));
        }
        for record in self.parser.ready.drain(..) {
            out.push(match size == given {
                true => record,
                false => record.map(|board| Board::of(size, board.cells())),
            });
        }
        Ok(())
    }
}

impl Source for StrictText {
    fn read(&mut self, out: &mut Records, _: usize) -> Result<bool, ParseError> {
        let outcome = self.step().inspect_err(|_| self.parser.release());
        self.hand_over(out).and(outcome)
    }

    fn expected(&self) -> Option<u64> {
        self.lines.extrapolate(self.parser.boards, self.bytes?)
    }

    fn passed_over(&self) -> u64 {
        self.parser.passed_over
    }

    fn may_wait(&mut self) -> bool {
        self.document.is_none() && !self.lines.has_line()
    }

    fn has_columns(&self) -> bool {
        self.has_documents || self.table.is_some()
    }
}
