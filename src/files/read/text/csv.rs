//! Rows under a header that names their columns.

use super::classify::{Kind, classify, is_gap, is_mangled};
use crate::files::read::cells::looks_like_board;
use crate::files::read::fields::{NO_BOARD, Named, cell_columns, join_cells, pick};
use crate::files::read::lines::LONGEST_LINE;
use crate::files::read::value::Value;
use crate::files::read::{ParseError, Parsed, Record};

pub const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// A shorter rule could be a row of dashes for missing values.
const SHORTEST_RULE: usize = 7;

pub struct Csv {
    delimiter: u8,
    named: Named,
    /// If each cell has a column of its own, those columns.
    cells: Option<Vec<usize>>,
    width: usize,
    has_rows: bool,
    unfinished: Option<Unfinished>,
}

/// A row that goes on inside quotes.
struct Unfinished {
    text: Vec<u8>,
    line: u64,
    /// Its first line would do as a header or a row by itself.
    could_have_ended: bool,
}

/// What a line under a header is.
pub enum TableLine {
    Row(Record),
    /// A gap, a rule, another header, or a part of a row.
    Nothing,
    /// The header was only a title, such as "Puzzle, easy", and this line is not under it.
    NoTable,
}

impl Csv {
    /// The table that a line starts, if it has several fields and names a board or its cells.
    pub fn under(header: &[u8], line: u64) -> Option<Self> {
        DELIMITERS.into_iter().filter(|delimiter| header.contains(delimiter)).find_map(
            |delimiter| {
                let (names, is_open) = split(header, delimiter);
                let named = Named::new(names.iter().copied());
                let cells = cell_columns(&names);
                let unfinished = is_open.then(|| Unfinished {
                    text: header.to_vec(),
                    line,
                    could_have_ended: true,
                });
                let is_header = names.len() > 1 && (named.count() > 0 || cells.is_some());
                is_header.then_some(Self {
                    delimiter,
                    named,
                    cells,
                    width: names.len(),
                    has_rows: false,
                    unfinished,
                })
            },
        )
    }

    pub fn line(&mut self, text: &[u8], line: u64) -> Result<TableLine, ParseError> {
        let Some(mut row) = self.unfinished.take() else {
            if self.is_comment(text) {
                return Ok(TableLine::Nothing);
            }
            if text.contains(&b'"') && split(text, self.delimiter).1 {
                let could_have_ended = self.is_row(text);
                self.unfinished = Some(Unfinished { text: text.to_vec(), line, could_have_ended });
                return Ok(TableLine::Nothing);
            }
            return self.whole_row(text, line);
        };
        if row.text.len() > LONGEST_LINE || (row.could_have_ended && self.is_row(text)) {
            return Err(row.error());
        }
        row.text.push(b'\n');
        row.text.extend(text);
        // Only the new line is split, so that a long field takes linear time.
        if !text.contains(&b'"') || split(&[b"\"", text].concat(), self.delimiter).1 {
            self.unfinished = Some(row);
            return Ok(TableLine::Nothing);
        }
        self.whole_row(&row.text, row.line).map_err(|error| error.quoting(&row.text))
    }

    pub fn end(&self) -> Parsed {
        self.unfinished.as_ref().map_or(Ok(()), |row| Err(row.error()))
    }

    /// Under a header, a `#` may start an id. It starts a comment only if no board follows in
    /// a later field, or a whole one follows at once.
    fn is_comment(&self, text: &[u8]) -> bool {
        if !is_gap(text) {
            return false;
        }
        let (fields, _) = split(text, self.delimiter);
        let after_mark = fields[0]
            .iter()
            .position(|byte| !b"#/ ".contains(byte))
            .map_or(&[][..], |at| &fields[0][at..]);
        let has_later_board =
            fields[1..].iter().any(|field| looks_like_board(field) || is_mangled(field));
        matches!(Value::of_word(after_mark), Value::Board(_)) || !has_later_board
    }

    fn is_row(&self, text: &[u8]) -> bool {
        text.len() >= 81 && matches!(self.parse(text), Ok(Some(_)))
    }

    fn whole_row(&mut self, text: &[u8], line: u64) -> Result<TableLine, ParseError> {
        let cause = match self.parse(text) {
            Ok(None) => return Ok(TableLine::Nothing),
            Ok(Some(record)) => {
                self.has_rows = true;
                return Ok(TableLine::Row(Record { line, ..record }));
            }
            Err(cause) => cause,
        };
        if let Some(next) =
            Self::under(text, line).filter(|_| !super::words(text).any(looks_like_board))
        {
            *self = next;
            return Ok(TableLine::Nothing);
        }
        match classify(text, false) {
            Ok(Kind::Gap) if super::words(text).next().is_none() => Ok(TableLine::Nothing),
            Ok(Kind::Rule) if text.len() >= SHORTEST_RULE => Ok(TableLine::Nothing),
            Ok(Kind::Row(_) | Kind::RuleOrRow(_)) if !self.has_rows => Ok(TableLine::NoTable),
            _ => Err(ParseError::at(line, cause)),
        }
    }

    /// The record of a row, or `None` if all its fields are empty.
    fn parse(&self, row: &[u8]) -> Result<Option<Record>, String> {
        let (fields, _) = split(row, self.delimiter);
        if fields.iter().all(|field| field.is_empty()) {
            return Ok(None);
        }
        if let Some(columns) = &self.cells {
            if columns.last() >= Some(&fields.len())
                || fields.iter().skip(self.width).any(|field| !field.is_empty())
            {
                return Err(format!("{} fields do not fit the header", fields.len()));
            }
            return join_cells(columns.iter().map(|&at| Value::of_text(fields[at]))).map(Some);
        }
        let named = |at: Option<usize>, role: &str| {
            let field = |at| {
                fields.get(at).copied().ok_or_else(|| format!("the row ends before its {role}"))
            };
            at.map(|at| field(at).map(Value::of_named_text)).transpose()
        };
        let others = (0..fields.len())
            .filter(|&at| !self.named.has(at))
            .map(|at| Value::of_text(fields[at]));
        let record = pick(
            named(self.named.puzzle, "puzzle")?,
            named(self.named.solution, "solution")?,
            others,
        )?;
        record.ok_or_else(|| NO_BOARD.into()).map(Some)
    }
}

impl Unfinished {
    fn error(&self) -> ParseError {
        ParseError::at(self.line, "a quote opens in this row and does not close")
            .quoting(&self.text)
    }
}

/// The fields of a row without their quotes, and whether it ends inside quotes. Doubled quotes
/// stay doubled, since no field that we use can hold one.
pub fn split(row: &[u8], delimiter: u8) -> (Vec<&[u8]>, bool) {
    let mut fields = Vec::with_capacity(10);
    let mut rest = row;
    loop {
        let is_quoted = rest.iter().find(|&&byte| byte != b' ') == Some(&b'"');
        let mut is_inside = false;
        let end = match is_quoted {
            false => memchr::memchr(delimiter, rest),
            true => rest.iter().position(|&byte| {
                is_inside ^= byte == b'"';
                byte == delimiter && !is_inside
            }),
        };
        fields.push(bare(&rest[..end.unwrap_or(rest.len())]));
        match end {
            Some(end) => rest = &rest[end + 1..],
            None => return (fields, is_inside),
        }
    }
}

/// Strips spaces and quotes, and the marks that keep digits as text in a spreadsheet.
fn bare(mut field: &[u8]) -> &[u8] {
    while let [b' ' | b'\t' | b'"' | b'\'' | b'=', rest @ ..]
    | [rest @ .., b' ' | b'\t' | b'"' | b'\''] = field
    {
        field = rest;
    }
    field
}
