//! The rows of a CSV table, for puzzles and for answers alike.

use csv_core::{ReadRecordResult, ReaderBuilder};

use super::cells::{is_digit_or_dot, looks_like_board};
use super::error::{ParseError, fail};
use super::find::value_in;
use super::header::{Header, Heading};
use super::lines::{LONGEST_LINE, Lines, lines_of};
use super::loose::{is_gap, is_mangled};
use super::normalise::normalise;
use super::options::{FAMILY_COLUMN, Options, Role, family_in};
use super::record::Record;
use super::row::InputRow;
use super::unused::Unused;
use super::value::Value;
use super::words::{DELIMITERS, bare, split};
use crate::board::Board;

/// Splits rows into fields. A row goes on over lines while a quote is open.
pub struct Splitter {
    delimiter: u8,
    /// Made at the first quote, since that takes a while.
    parser: Option<Box<csv_core::Reader>>,
    /// A quote is open, so the end of the row is not known.
    pub is_open: bool,
    /// The fields, one after another, and where each ends.
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Splitter {
    fn new(delimiter: u8) -> Self {
        Self { delimiter, parser: None, is_open: false, bytes: vec![], ends: vec![] }
    }

    /// One for each delimiter that a text has, and always one for commas.
    pub fn each_for(text: &[u8]) -> impl Iterator<Item = Self> {
        let is_possible = |delimiter: &u8| *delimiter == b',' || text.contains(delimiter);
        DELIMITERS.into_iter().filter(is_possible).map(Self::new)
    }

    /// Takes a line, and returns whether it ends the row.
    pub fn push(&mut self, line: &[u8]) -> bool {
        if !self.is_open {
            self.bytes.clear();
            self.ends.clear();
            if memchr::memchr(b'"', line).is_none() {
                for field in split(line, self.delimiter) {
                    self.bytes.extend(field);
                    self.ends.push(self.bytes.len());
                }
                return true;
            }
        }
        // People put spaces before a quote, which the parser would then take for text.
        let mut text = Vec::with_capacity(line.len() + 1);
        for piece in line.split_inclusive(|&byte| byte == self.delimiter) {
            let is_quoted = piece.trim_ascii_start().starts_with(b"\"");
            text.extend(if is_quoted { piece.trim_ascii_start() } else { piece });
        }
        text.push(b'\n');
        let build = || Box::new(ReaderBuilder::new().delimiter(self.delimiter).build());
        let (filled, fields) = (self.bytes.len(), self.ends.len());
        self.bytes.resize(filled + text.len(), 0);
        self.ends.resize(fields + memchr::memchr_iter(self.delimiter, &text).count() + 1, 0);
        let parser = self.parser.get_or_insert_with(build);
        let (result, _, written, ended) =
            parser.read_record(&text, &mut self.bytes[filled..], &mut self.ends[fields..]);
        self.bytes.truncate(filled + written);
        self.ends.truncate(fields + ended);
        self.is_open = result != ReadRecordResult::Record;
        !self.is_open
    }

    /// Takes the lines of the next row, and returns how many they are.
    pub fn take<'a>(&mut self, lines: &mut impl Iterator<Item = &'a [u8]>) -> Option<usize> {
        lines.position(|line| self.push(&normalise(line))).map(|last| last + 1)
    }

    pub fn fields(&self) -> Vec<&[u8]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| bare(&self.bytes[start..end])).collect()
    }
}

pub struct Csv {
    pub splitter: Splitter,
    pub header: Header,
    pub width: usize,
    /// For each column, whether every record takes it.
    taken: Vec<bool>,
    unused: Unused,
    family_column: Option<usize>,
    pub has_rows: bool,
}

impl Csv {
    /// A table with these columns, which is cut as `like` cuts.
    pub fn new(names: &[&[u8]], like: &Splitter, options: &Options) -> Self {
        let splitter = Splitter::new(like.delimiter);
        let header = Header::new(names, options);
        let taken = (0..names.len()).map(|column| header.surely_takes(column)).collect();
        Self {
            splitter,
            header,
            width: names.len(),
            taken,
            unused: Unused::named(names),
            family_column: names.iter().position(|&name| name == FAMILY_COLUMN.as_bytes()),
            has_rows: false,
        }
    }

    /// The table that these lines start, if they name a board or its cells. One name alone counts
    /// only if the user chose it, or if it `may_be_narrow`.
    pub fn under(text: &[u8], may_be_narrow: bool, options: &Options) -> Option<Self> {
        Splitter::each_for(text).find_map(|mut splitter| {
            splitter.take(&mut lines_of(text))?;
            let table = Self::new(&splitter.fields(), &splitter, options);
            let is_wide = table.width > 1 || may_be_narrow || options.has_chosen_names();
            (is_wide && table.header.names_boards()).then_some(table)
        })
    }

    /// Takes the row that starts with this normalised line. A comment or an empty row has no record.
    #[inline]
    pub fn take_record(
        &mut self,
        first: &[u8],
        line: u64,
        lines: &mut Lines,
        options: &Options,
    ) -> Result<Option<Record<Board>>, ParseError> {
        if self.is_comment(first) {
            return Ok(None);
        }
        self.take_row(first, lines, options)?;
        let fields = self.splitter.fields();
        if fields.iter().all(|field| field.is_empty()) {
            return Ok(None);
        }
        let mut record = self.record(&fields, line, options)?;
        record.family =
            self.family_column.and_then(|at| family_in(str::from_utf8(fields.get(at)?).ok()?));
        self.has_rows = true;
        let is_taken = |column| self.taken.get(column) == Some(&true);
        self.unused.in_row(&fields, is_taken, &record, options);
        Ok(Some(record))
    }

    /// Takes the row that starts with this normalised line into the splitter.
    pub fn take_row(
        &mut self,
        first: &[u8],
        lines: &mut Lines,
        options: &Options,
    ) -> Result<(), ParseError> {
        let start = lines.number();
        let mut is_ended = self.splitter.push(first);
        // If two lines are each a whole row, the quote between them is a mistake.
        let could_have_ended = !is_ended && !options.holds_answers && self.is_row(first, options);
        while !is_ended {
            let line = lines.read()?.map(|line| normalise(line.text));
            let is_within = |line: &[u8]| {
                let is_wide = split(line, self.splitter.delimiter).count() == self.width;
                self.splitter.bytes.len() <= LONGEST_LINE
                    && !(could_have_ended && is_wide && self.is_row(line, options))
            };
            let Some(line) = line.filter(|line| is_within(line)) else {
                return fail(start, "a quote opens in this row and does not close");
            };
            is_ended = self.splitter.push(&line);
        }
        Ok(())
    }

    /// Under a header, a `#` may start an id. It starts a comment only if no board follows in
    /// a later field, or a whole one follows at once.
    pub fn is_comment(&self, text: &[u8]) -> bool {
        is_gap(text) && {
            let mut fields = split(text, self.splitter.delimiter);
            let first = fields.next().unwrap_or_default();
            let after_mark =
                &first[first.iter().take_while(|byte| b"#/ ".contains(byte)).count()..];
            Value::of_word(after_mark).board().is_some()
                || !fields.any(|field| looks_like_board(field) || is_mangled(field))
        }
    }

    fn is_row(&self, text: &[u8], options: &Options) -> bool {
        let fields = Vec::from_iter(split(text, self.splitter.delimiter));
        text.len() >= options.size().cells() && self.record(&fields, 0, options).is_ok()
    }

    pub fn row(&self, fields: &[&[u8]], line: u64, options: &Options) -> InputRow {
        self.header.row(line, options.size(), |column, role| match fields.get(column) {
            Some(field) => value_in(field, role, options),
            None => Value::Other,
        })
    }

    /// The record of a row, whose fields must fit the header.
    fn record(
        &self,
        fields: &[&[u8]],
        line: u64,
        options: &Options,
    ) -> Result<Record<Board>, ParseError> {
        let mut named = self.header.0.iter().filter(|heading| heading.role != Role::Unnamed);
        if let Some(Heading { role, .. }) = named.find(|heading| heading.columns[0] >= fields.len())
        {
            return fail(line, format!("the row ends before its {role:?}").to_lowercase());
        }
        let row = self.row(fields, line, options);
        if fields.iter().skip(self.width).any(|field| !field.is_empty()) {
            if self.header.has_cells() {
                return fail(line, format!("{} fields do not fit the header", fields.len()));
            }
            // `cat` joins the last row of a file that has no last line end to the next file's first.
            if fields[self.width - 1..].iter().any(|field| hides_board(field, &row, options)) {
                return fail(
                    line,
                    "this row is longer than the header, and seems to hold two records",
                );
            }
        }
        row.into_record(options)
    }
}

/// Whether a field has the cells of a board that the row does not use.
fn hides_board(field: &[u8], row: &InputRow, options: &Options) -> bool {
    let value = value_in(field, Role::Unnamed, options);
    let is_used = row.boards().any(|own| Some(own) == value.board());
    let is_cell = |byte: &&u8| match &options.spelling {
        Some(spelling) => spelling.character(**byte).is_some(),
        None => is_digit_or_dot(byte),
    };
    !is_used && field.iter().filter(is_cell).count() >= options.size().cells()
}
