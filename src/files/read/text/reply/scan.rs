//! All boards in free text.
//!
//! Words of prose cut a line into *runs* of cells, and markup in a run is skipped. A run is a row, a
//! band or a board if it has just that many cells. *Marks* such as `.` and `*` may be blanks or
//! punctuation, so a mark counts as a blank only if that gives the right number of cells.

use crate::files::read::spelling::{Spelling, is_blank, is_missing};
use crate::files::read::text::blocks::{Block, BlockRow, Blocks};

/// The marks that may be a run's blanks, in the order of trying. Without a digit, a run of those
/// from [`FIRST_OF_RULES`] on is a rule.
const MARKS: [&[u8]; 9] = [b"", b".", b"_", b"xX", b"*", b"-", b"?", b"$", b"._xX*-"];
const FIRST_OF_RULES: usize = 4;

const ROW_LABELS: [&[u8]; 3] = [b"row", b"r", b"line"];

/// LaTeX commands whose first argument is no part of the text.
const SETTINGS: [&str; 8] =
    ["begin", "end", "color", "textcolor", "cellcolor", "cline", "hspace", "vspace"];

/// The most bytes of an HTML tag, or of such an argument.
const LONGEST_MARKUP: usize = 80;

/// The spelled cells of each board in a normalised text.
pub fn boards(text: &[u8], spelling: &Spelling) -> impl Iterator<Item = Vec<u8>> + use<> {
    let mut scan = Scan {
        spelling,
        blocks: Blocks::new(spelling.size),
        run: vec![],
        first_word: 0,
        lead: None,
        number: None,
        line_has_rows: false,
        singles: vec![],
    };
    for line in text.split(|&byte| byte == b'\n') {
        match line.trim_ascii() {
            [] | [b'`', b'`', b'`'] => scan.blocks.gap(),
            line => scan.line(line),
        }
    }
    scan.blocks.end();
    scan.blocks.finished.into_iter().flatten().map(|block| block.spelled)
}

struct Scan<'a> {
    spelling: &'a Spelling,
    blocks: Blocks,
    /// The spelled cells and the marks since the last prose, and how many of them end with its
    /// first number.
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
            let length = match *first {
                b' ' => 1,
                b'0'..=b'9' | b'.' => self.word(rest),
                _ if is_letter(first) => self.letters(rest),
                _ if self.is_in_word(first) => self.word(rest),
                b'<' if after.first().is_some_and(|next| is_letter(next) || *next == b'/') => {
                    1 + closed_by(after, b'>')
                }
                b'\\' => 1 + command_length(after),
                mark => {
                    self.punctuation(mark);
                    1
                }
            };
            rest = &rest[length..];
        }
        let digits = count_digits(&self.run);
        if self.lead.is_none() && self.run.len() == 1 && (digits == 1 || self.run[0] == b'.') {
            self.singles.push(self.run[0]);
            self.clear_run();
            if self.singles.len() == self.spelling.size.side() {
                self.blocks.row(BlockRow::new(&std::mem::take(&mut self.singles)));
            }
            return;
        }
        self.end_run();
        // A line without words or digits is a rule.
        if !self.line_has_rows && (self.lead.is_some() || digits > 0) {
            self.blocks.end();
            self.singles.clear();
        }
        (self.lead, self.number, self.line_has_rows) = (None, None, false);
    }

    /// Whether a byte belongs to a word. Digits that are too high for the size count too, so that they make
    /// the word invalid.
    fn is_in_word(&self, byte: &u8) -> bool {
        byte.is_ascii_digit() || self.spelling.is_sure(*byte)
    }

    /// Takes the letters that `text` starts with, and returns how many bytes it took.
    fn letters(&mut self, text: &'a [u8]) -> usize {
        let word = &text[..text.iter().take_while(|byte| is_letter(byte)).count()];
        if word.iter().all(|byte| self.is_in_word(byte)) {
            return self.word(text);
        }
        if (self.lead.is_none() || !self.run.is_empty()) && is_missing(word) {
            self.run.push(b'.');
        } else {
            self.end_run();
            self.lead.get_or_insert(word);
        }
        word.len()
    }

    /// Likewise for digits and marks.
    fn word(&mut self, text: &[u8]) -> usize {
        let word = match text.split_at(text.iter().take_while(|byte| self.is_in_word(byte)).count())
        {
            // NumPy saves a number as `7.000e+00`.
            (word @ [_, b'.', ..], [b'e', b'+', b'0', _, ..]) => &text[..word.len() + 4],
            (word, _) => word,
        };
        let (spelling, start) = (self.spelling, self.run.len());
        let size = spelling.size;
        // Up to 9 x 9, two digits are two cells. A number may be in bold, or end a sentence.
        let number = match word.len() {
            1 | 2 if size.side() <= 9 && word != b"-1" => None,
            _ if size.side() <= 9 => spelling.word(word),
            _ => spelling.word(word).or_else(|| spelling.word(without_stars(word))),
        };
        match number {
            Some(cell) => self.run.push(cell),
            None => self.run.extend(word.iter().map(|&it| spelling.character(it).unwrap_or(0))),
        }
        if let Some(board) = fitted(&self.run[start..], size.cells()) {
            self.clear_run();
            self.board(board);
        } else if self.first_word == 0 && count_digits(&self.run[start..]) > 0 {
            self.first_word = self.run.len();
        }
        word.len()
    }

    fn punctuation(&mut self, mark: u8) {
        if matches!(mark, b':' | b')')
            && self.run.len() < self.spelling.size.side()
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
        let mut digits = self.run.get(..length)?.iter().filter(|&&cell| is_digit(cell));
        let value = |&cell: &u8| if cell == b'0' { 0 } else { u64::from(cell) };
        digits.next().map(value).filter(|_| digits.next().is_none())
    }

    fn end_run(&mut self) {
        let size = self.spelling.size;
        let (side, cells) = (size.side(), size.cells());
        if self.run.len() < side {
            // Most runs are a number or two in prose.
        } else if let Some(row) = fitted(&self.run, side) {
            self.row(&row, self.number);
        } else if let Some(number) = self.label(self.first_word)
            && let Some(row) = fitted(&self.run[self.first_word..], side)
        {
            self.row(&row, Some(number));
        } else if let Some(band) = fitted(&self.run, side * size.box_rows()) {
            band.chunks(side).for_each(|row| self.row(row, None));
        } else if let Some(all) = fitted(&self.run, cells).or_else(|| fitted(&self.run, 2 * cells))
        {
            all.chunks(cells).for_each(|board| self.board(board.into()));
        }
        self.clear_run();
    }

    fn clear_run(&mut self) {
        self.run.clear();
        self.first_word = 0;
    }

    /// Adds a row. If it follows words that are not a row's label, it starts a new block. So a list of
    /// columns does not make a block.
    fn row(&mut self, spelled: &[u8], number: Option<u64>) {
        let lead = self.lead.take();
        let is_label = lead.is_none_or(|word| {
            let is_named = ROW_LABELS.iter().any(|label| word.eq_ignore_ascii_case(label));
            is_named || (word.len() == 1 && number.is_none())
        });
        if !is_label {
            self.blocks.end();
        }
        let row = BlockRow::new(spelled);
        let has_label = is_label && (lead.is_some() || number.is_some());
        self.blocks.row(if has_label { row.labelled(number) } else { row });
        (self.number, self.line_has_rows) = (None, true);
    }

    fn board(&mut self, spelled: Vec<u8>) {
        self.blocks.end();
        self.blocks.finished.push_back(Ok(Block { spelled, line: 0 }));
    }
}

fn is_letter(byte: &u8) -> bool {
    byte.is_ascii_alphabetic() || !byte.is_ascii()
}

/// A zero is always a cell, unlike the other blanks.
fn is_digit(cell: u8) -> bool {
    !is_blank(cell) || cell == b'0'
}

fn count_digits(run: &[u8]) -> usize {
    run.iter().filter(|&&cell| is_digit(cell)).count()
}

fn without_stars(mut word: &[u8]) -> &[u8] {
    while let [b'*' | b'$', inside @ .., b'*' | b'$'] = word {
        word = inside;
    }
    word
}

/// The run as exactly `count` cells, if some choice of blanks gives that many. A full stop may follow the
/// cells.
fn fitted(run: &[u8], count: usize) -> Option<Vec<u8>> {
    if run.len() < count || run.contains(&0) {
        return None;
    }
    let missing = count.checked_sub(count_digits(run))?;
    let choices = if missing == count { &MARKS[..FIRST_OF_RULES] } else { &MARKS };
    [run, run.strip_suffix(b".").unwrap_or(run)].into_iter().find_map(|run| {
        let fits = |marks: &&&[u8]| run.iter().filter(|it| marks.contains(it)).count() == missing;
        let marks = choices.iter().find(fits)?;
        Some(run.iter().copied().filter(|&cell| is_digit(cell) || marks.contains(&cell)).collect())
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
        (name, [b'{', ..]) if SETTINGS.contains(&name) => letters + closed_by(rest, b'}'),
        _ => letters,
    }
}
