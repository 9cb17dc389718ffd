//! All boards in free text.
//!
//! Words of prose cut a line into *runs* of cells, and markup in a run is skipped. A run of 9 cells
//! is a row, and one of 81 a board. Marks such as `.` and `*` may be blanks or punctuation, so one
//! counts as a blank only if that gives the right number of cells.

use super::stack::RowStack;
use crate::board::{Cells, cell_of};
use crate::files::read::cells::{is_cell, is_missing, spelled_cell};
use crate::files::read::loose::{Blanks, BlockRow};
use crate::files::read::words::{is_among, number_of};

/// The marks that may be a run's blanks, in the order of trying.
const BLANKS: [&[u8]; 8] = [b"", b".", b"_", b"xX", b"*", b"-", b"?", b"._xX*-"];

/// LaTeX commands whose first argument is no part of the text.
const SETTINGS: &str = "begin end color textcolor cellcolor cline hspace vspace";

/// An HTML tag or such an argument is no longer than this.
const LONGEST_MARKUP: usize = 80;

pub fn boards(text: &[u8]) -> impl Iterator<Item = Cells> + use<> {
    let mut scan = Scan::default();
    for line in text.split(|&byte| byte == b'\n') {
        match line.trim_ascii() {
            [] | [b'`', b'`', b'`'] => scan.stack.gap(),
            line => scan.line(line),
        }
    }
    scan.stack.end();
    scan.stack.boards.into_iter().flatten()
}

#[derive(Default)]
struct Scan<'a> {
    stack: RowStack,
    /// The digits and marks since the last prose, and how many of them the first word has.
    run: Vec<u8>,
    first_word: usize,
    /// The first word of prose since the start of the line or its last row, and a number after it.
    lead: Option<&'a [u8]>,
    number: Option<u64>,
    line_has_rows: bool,
    /// The cells of lines that have one each, as indented JSON does.
    singles: Vec<u8>,
}

impl<'a> Scan<'a> {
    fn line(&mut self, mut rest: &'a [u8]) {
        while let [first, after @ ..] = rest {
            let letters = rest.iter().take_while(|byte| is_letter(byte)).count();
            let is_prose = rest[..letters].iter().any(|&letter| !is_cell(letter));
            let mut length = 1;
            match first {
                _ if is_prose => {
                    length = letters;
                    self.prose(&rest[..length]);
                }
                _ if is_cell(*first) && *first != b'$' => {
                    length = rest.iter().take_while(|&&byte| is_cell(byte) && byte != b'$').count();
                    self.word(&rest[..length]);
                }
                b':' | b')'
                    if self.run.len() < 9
                        && let Some(number) = self.label(self.run.len()) =>
                {
                    self.number = Some(number);
                    self.run.clear();
                }
                b'=' | b':' => self.end_run(),
                b'<' if after.first().is_some_and(|next| is_letter(next) || *next == b'/') => {
                    length += closed_by(after, b'>');
                }
                b'\\' => length += command_length(after),
                _ => {}
            }
            rest = &rest[length..];
        }
        let digits = self.run.iter().filter(|byte| byte.is_ascii_digit()).count();
        if self.lead.is_none() && self.run.len() == 1 && digits == 1 {
            self.singles.append(&mut self.run);
            if self.singles.len() == 9 {
                self.stack.row(BlockRow::of(&std::mem::take(&mut self.singles), 0));
            }
            return;
        }
        self.end_run();
        // A line without words or digits is a rule.
        if !self.line_has_rows && (self.lead.is_some() || digits > 0) {
            self.stack.end();
            self.singles.clear();
        }
        (self.lead, self.number, self.line_has_rows) = (None, None, false);
    }

    fn prose(&mut self, word: &'a [u8]) {
        if is_missing(word) && (self.lead.is_none() || !self.run.is_empty()) {
            return self.word(b".");
        }
        self.end_run();
        self.lead.get_or_insert(word);
    }

    fn word(&mut self, word: &[u8]) {
        if let Some(cells) = fitted(word, 81) {
            self.run.clear();
            return self.board(&cells);
        }
        let is_first = self.run.iter().all(|byte| !byte.is_ascii_digit());
        match spelled_cell(word) {
            Some(character) => self.run.push(character),
            None => self.run.extend(word),
        }
        if is_first {
            self.first_word = self.run.len();
        }
    }

    /// The number that the start of the run spells, whatever marks stand around it.
    fn label(&self, length: usize) -> Option<u64> {
        let digits = self.run.get(..length)?.iter().filter(|byte| byte.is_ascii_digit());
        number_of(&Vec::from_iter(digits.copied())).filter(|&number| number < 100)
    }

    fn end_run(&mut self) {
        if self.run.len() >= 9 {
            let whole = || fitted(&self.run, 81).or_else(|| fitted(&self.run, 162));
            if let Some(cells) = fitted(&self.run, 9) {
                self.row(&cells, self.number);
            } else if let Some(number) = self.label(self.first_word)
                && let Some(cells) = fitted(&self.run[self.first_word..], 9)
            {
                self.row(&cells, Some(number));
            } else if let Some(cells) = whole() {
                cells.chunks(81).for_each(|cells| self.board(cells));
            }
        }
        self.run.clear();
    }

    /// After other words than a row's label, it starts a block. So a list of columns makes none.
    fn row(&mut self, cells: &[u8], number: Option<u64>) {
        let is_label = match &*self.lead.take().unwrap_or(b"row").to_ascii_lowercase() {
            b"row" | b"r" | b"line" => true,
            word => word.len() == 1 && number.is_none(),
        };
        if !is_label {
            self.stack.end();
        }
        let row =
            BlockRow { number: number.filter(|_| is_label), ..BlockRow::blank(Blanks::Other, 0) };
        self.stack.row(cells.try_into().ok().map(|cells| BlockRow { cells, ..row }));
        (self.number, self.line_has_rows) = (None, true);
    }

    fn board(&mut self, cells: &[u8]) {
        self.stack.end();
        self.stack.boards.push(cells.try_into().ok());
    }
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

/// Exactly `count` cells, if some choice of blanks gives that many. A full stop may follow them.
fn fitted(run: &[u8], count: usize) -> Option<Vec<u8>> {
    let digits =
        run.get(count - 1).map(|_| run.iter().filter(|byte| byte.is_ascii_digit()).count())?;
    // A line of dashes or stars is a rule.
    let choices =
        BLANKS.iter().take(if digits == 0 { 4 } else { BLANKS.len() }).filter(|_| digits <= count);
    [run, run.strip_suffix(b".").unwrap_or(run)].into_iter().find_map(|run| {
        let cells = |blanks: &'static [u8]| {
            run.iter().filter(move |byte| byte.is_ascii_digit() || blanks.contains(byte))
        };
        let blanks = choices.clone().find(|blanks| cells(blanks).count() == count)?;
        Some(cells(blanks).map(|&character| cell_of(character).unwrap_or(0)).collect())
    })
}

/// The length of markup up to and with its `end`, or 0 if that does not come soon.
fn closed_by(text: &[u8], end: u8) -> usize {
    text.iter().take(LONGEST_MARKUP).position(|&byte| byte == end).map_or(0, |at| at + 1)
}

/// How much of what follows a backslash is a LaTeX command, or an escape such as `\n`.
fn command_length(text: &[u8]) -> usize {
    let letters = text.iter().take_while(|byte| byte.is_ascii_alphabetic()).count();
    let (name, rest) = text.split_at(letters);
    match (str::from_utf8(name).unwrap_or_default(), rest) {
        ("", [b'\\', b'[', ..]) => closed_by(rest, b']').max(1),
        ("", [b'\\', ..]) => 1,
        (name, [b'{', ..]) if is_among(name, SETTINGS) => letters + closed_by(rest, b'}'),
        _ => letters,
    }
}
