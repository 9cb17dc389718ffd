//! All boards in free text.
//!
//! Words of prose cut a line into *runs* of cells, and markup in a run is skipped. A run of 9 cells
//! is a row, and one of 81 a board. Marks such as `.` and `*` may be blanks or punctuation, so one
//! counts as a blank only if that gives the right number of cells.

use std::array::from_fn;

use super::stack::RowStack;
use crate::board::{Cells, cell_of};
use crate::files::read::cells::{is_missing, spelled_cell};
use crate::files::read::loose::{Blanks, BlockRow};
use crate::files::read::words::is_among;

/// The marks that may be a run's blanks, in the order of trying. Without a digit, a run of those
/// from [`FIRST_OF_RULES`] on is a rule.
const BLANKS: [&[u8]; 8] = [b"", b".", b"_", b"xX", b"*", b"-", b"?", b"._xX*-"];
const FIRST_OF_RULES: usize = 4;

const ROW_LABELS: [&[u8]; 3] = [b"row", b"r", b"line"];

/// LaTeX commands whose first argument is no part of the text.
const SETTINGS: &str = "begin end color textcolor cellcolor cline hspace vspace";

/// The most bytes of an HTML tag, or of such an argument.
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
    /// The digits and marks since the last prose, and how many of them end with its first number.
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
            let length = match first {
                b' ' => 1,
                b'0'..=b'9' | b'.' => self.word(rest),
                _ if is_letter(first) => self.letters(rest),
                _ if is_in_word(first) => self.word(rest),
                b'<' if after.first().is_some_and(|next| is_letter(next) || *next == b'/') => {
                    1 + closed_by(after, b'>')
                }
                b'\\' => 1 + command_length(after),
                _ => {
                    self.punctuation(*first);
                    1
                }
            };
            rest = &rest[length..];
        }
        let digits = self.run.iter().filter(|byte| byte.is_ascii_digit()).count();
        if self.lead.is_none() && self.run.len() == 1 && digits == 1 {
            self.singles.push(self.run[0]);
            self.clear_run();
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
        self.lead = None;
        self.number = None;
        self.line_has_rows = false;
    }

    /// Takes the letters that `text` starts with, and returns how many bytes it took.
    fn letters(&mut self, text: &'a [u8]) -> usize {
        let word = &text[..text.iter().take_while(|byte| is_letter(byte)).count()];
        if word.iter().all(is_in_word) {
            return self.word(text);
        }
        if (self.lead.is_none() || !self.run.is_empty()) && is_missing(word) {
            self.word(b".");
        } else {
            self.end_run();
            self.lead.get_or_insert(word);
        }
        word.len()
    }

    /// Likewise for digits and the marks that may be blanks.
    fn word(&mut self, text: &[u8]) -> usize {
        let word = &text[..text.iter().take_while(|byte| is_in_word(byte)).count()];
        if let [character] = word {
            self.run.push(*character);
        } else if let Some(cells) = fitted(word) {
            self.clear_run();
            self.board(cells);
        } else {
            match spelled_cell(word) {
                Some(character) => self.run.push(character),
                None => self.run.extend(word),
            }
        }
        if self.first_word == 0 && word.iter().any(u8::is_ascii_digit) {
            self.first_word = self.run.len();
        }
        word.len()
    }

    fn punctuation(&mut self, mark: u8) {
        if matches!(mark, b':' | b')')
            && self.run.len() < 9
            && let Some(number) = self.label(self.run.len())
        {
            self.number = Some(number);
            self.clear_run();
        } else if matches!(mark, b'=' | b':') {
            self.end_run();
        }
    }

    /// The number that the start of the run spells, whatever marks stand around it.
    fn label(&self, length: usize) -> Option<u64> {
        let mut digits = self.run.get(..length)?.iter().filter(|byte| byte.is_ascii_digit());
        match [(); 3].map(|()| digits.next().map(|digit| u64::from(digit - b'0'))) {
            [ones, None, _] => ones,
            [Some(tens), Some(ones), None] => Some(10 * tens + ones),
            _ => None,
        }
    }

    fn end_run(&mut self) {
        if self.run.len() < 9 {
            // Most runs are a number or two in prose.
        } else if let Some(cells) = fitted(&self.run) {
            self.row(cells, self.number);
        } else if let Some(number) = self.label(self.first_word)
            && let Some(cells) = fitted(&self.run[self.first_word..])
        {
            self.row(cells, Some(number));
        } else if let Some(band) = fitted::<27>(&self.run) {
            band.as_chunks().0.iter().for_each(|&cells| self.row(cells, None));
        } else if let Some(cells) = fitted(&self.run) {
            self.board(cells);
        } else if let Some(cells) = fitted::<162>(&self.run) {
            cells.as_chunks().0.iter().for_each(|&cells| self.board(cells));
        }
        self.clear_run();
    }

    fn clear_run(&mut self) {
        self.run.clear();
        self.first_word = 0;
    }

    /// After other words than a row's label, it starts a block. So a list of columns makes none.
    fn row(&mut self, cells: [u8; 9], number: Option<u64>) {
        let is_label = self.lead.take().is_none_or(|word| {
            let is_named = ROW_LABELS.iter().any(|label| word.eq_ignore_ascii_case(label));
            is_named || (word.len() == 1 && number.is_none())
        });
        if !is_label {
            self.stack.end();
        }
        let number = number.filter(|_| is_label);
        self.stack.row(Some(BlockRow { cells, number, ..BlockRow::blank(Blanks::Other, 0) }));
        self.number = None;
        self.line_has_rows = true;
    }

    fn board(&mut self, cells: Cells) {
        self.stack.end();
        self.stack.boards.push(Some(cells));
    }
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

fn is_in_word(byte: &u8) -> bool {
    matches!(byte, b'0'..=b'9' | b'.' | b'_' | b'x' | b'X' | b'*' | b'-' | b'?')
}

/// Exactly `COUNT` cells, if some choice of blanks gives that many. A full stop may follow them.
fn fitted<const COUNT: usize>(run: &[u8]) -> Option<[u8; COUNT]> {
    run.get(COUNT - 1)?;
    let missing = COUNT.checked_sub(run.iter().filter(|byte| byte.is_ascii_digit()).count())?;
    let choices = if missing == COUNT { &BLANKS[..FIRST_OF_RULES] } else { &BLANKS };
    [run, run.strip_suffix(b".").unwrap_or(run)].into_iter().find_map(|run| {
        let fits =
            |blanks: &&&[u8]| run.iter().filter(|byte| blanks.contains(byte)).count() == missing;
        let blanks = choices.iter().find(fits)?;
        let mut cells = run.iter().filter(|byte| byte.is_ascii_digit() || blanks.contains(byte));
        Some(from_fn(|_| cells.next().and_then(|&character| cell_of(character)).unwrap_or(0)))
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
