//! Text files: each line goes to the part that knows its kind.
//!
//! ```text
//! line --> JSON?  ------------------------------+
//!      --> normalise --> under a header? csv ---+--> pairs --> records
//!                    --> classify: a record ----+
//!                                  a row --> blocks
//!                                  a note --> notes: passed over, or an error
//! ```

mod blocks;
mod classify;
mod csv;
mod fast;
mod normalise;
mod notes;
mod pairs;
mod rows;
mod sheet;

pub use classify::is_gap;
pub use normalise::normalise;

use fearless_simd::Level;

use super::cells::length_of;
use super::fields::Role;
use super::json::{self, Document};
use super::lines::Lines;
use super::unwrap::Stream;
use super::value::Value;
use super::{Damage, Options, Record, Source, Step};
use blocks::Blocks;
use classify::{Kind, classify, wrong_length};
use csv::{Csv, Verdict};
use notes::{Form, Notes, Remains};
use pairs::{Label, Pairs};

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
        let mut parser = Parser { takes_tables: true, ..Parser::default() };
        parser.pairs.is_eager = options.ignores_solutions;
        Self { lines: Lines::new(stream), parser, document: None, size }
    }

    fn step(&mut self, out: &mut Vec<Record>, wanted: usize) -> Result<bool, Damage> {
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
    fn read(&mut self, out: &mut Vec<Record>, wanted: usize) -> Result<bool, Damage> {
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

#[derive(Default)]
struct Parser {
    takes_tables: bool,
    table: Option<Csv>,
    blocks: Blocks,
    notes: Notes,
    pairs: Pairs,
    /// What has been said of the next board.
    label: Label,
    /// The first column of a sheet holds the labels of its rows.
    has_labels: bool,
    /// What the last one-line record showed.
    had_solution: bool,
    had_dashes: bool,
}

impl Parser {
    fn records(&self) -> u64 {
        self.pairs.boards - self.pairs.joined
    }

    /// The form of which further records would change nothing but the pairs.
    fn steady_form(&self) -> Option<Form> {
        self.notes.steady_form().filter(|_| self.table.is_none() && self.blocks.is_idle())
    }

    fn line(&mut self, text: &[u8], line: u64, is_ended: bool, out: &mut Vec<Record>) -> Step {
        let taken = self.take_line(&normalise(text), line, is_ended, out);
        // Blocks that were finished before any damage still count.
        let taken = self.pair_blocks(out).and(taken);
        taken
            .map_err(|damage| if damage.line == Some(line) { damage.quoting(text) } else { damage })
    }

    fn take_line(&mut self, text: &[u8], line: u64, is_ended: bool, out: &mut Vec<Record>) -> Step {
        if text.contains(&0) {
            return Err(Damage::at(line, "binary data in the text"));
        }
        match self.table.as_mut().map(|table| table.line(text, line)).transpose()? {
            Some(Verdict::Row(record)) => {
                return self.record(record, Label::named(Role::Puzzle), out);
            }
            Some(Verdict::Nothing) => return Ok(()),
            Some(Verdict::NoTable) => {
                (self.table, self.notes.passed_over) = (None, self.notes.passed_over + 1)
            }
            None => {}
        }
        self.has_labels |= !self.blocks.is_inside() && rows::heads_labels(text);
        let kind = classify(text, self.has_labels);
        if matches!(kind, Err(_) | Ok(Kind::Note(_)))
            && self.takes_tables
            && !words(text).any(|word| word.len() > 64)
            && let Some(table) = Csv::under(text, line)
        {
            self.end_blocks(text, line, out)?;
            self.notes.header();
            self.table = Some(table);
            return Ok(());
        }
        match kind.map_err(|cause| Damage::at(line, cause))? {
            Kind::Gap => self.blocks.gap(),
            Kind::AllDashes if self.had_dashes => {
                self.record(Record::new([0; 81], None, line), self.label, out)
            }
            Kind::Rule | Kind::AllDashes => self.blocks.rule(),
            Kind::RuleOrRow(row) => self.blocks.rule_or_row(row, line),
            Kind::EmptyFields => self.blocks.empty_fields(line),
            Kind::Row(row) => {
                self.notes.record(Form::Block)?;
                self.take_label(text);
                self.blocks.row(row, line)
            }
            Kind::Record(record) => self.one_line(Record { line, ..record }, text, is_ended, out),
            Kind::Note(remains) => {
                if let Remains::Cells(cells) = remains {
                    self.blocks.gap()?;
                    if self.blocks.is_inside() {
                        return Err(Damage::at(line, wrong_length(cells)));
                    }
                }
                self.end_blocks(text, line, out)?;
                let label = self.take_label(text);
                self.notes.note(text, remains, label, line)
            }
        }
    }

    /// Keeps the label of a line for the next board, if it has one.
    fn take_label(&mut self, text: &[u8]) -> Label {
        let label = Label::of(text);
        if label.role != Role::Unnamed {
            self.label = label;
        }
        label
    }

    fn one_line(
        &mut self,
        record: Record,
        text: &[u8],
        is_ended: bool,
        out: &mut Vec<Record>,
    ) -> Step {
        let is_stump =
            |word: &[u8]| word.len() < 81 && word.iter().all(|byte| matches!(byte, b'1'..=b'9'));
        if !is_ended
            && self.had_solution
            && record.solution.is_none()
            && words(text).next_back().is_some_and(is_stump)
        {
            return Err(Damage::at(record.line, "the file ends in the middle of a solution"));
        }
        self.notes.check_against_first(text)?;
        self.had_solution = record.solution.is_some();
        self.had_dashes = text.contains(&b'-')
            && words(text).any(|word| word.len() == 81 && word.contains(&b'-'));
        self.blocks.end()?;
        self.pair_blocks(out)?;
        if record.is_alone() {
            self.take_label(text);
        }
        self.record(record, self.label, out)
    }

    fn record(&mut self, record: Record, label: Label, out: &mut Vec<Record>) -> Step {
        self.blocks.end()?;
        self.pair_blocks(out)?;
        self.label = Label::default();
        match self.pairs.puzzle_of(&record, label) {
            Some(_) => self.notes.solution(),
            None => self.notes.record(Form::Line)?,
        }
        self.pairs.push(record, label, out)
    }

    /// At a line that no block can hold.
    fn end_blocks(&mut self, text: &[u8], line: u64, out: &mut Vec<Record>) -> Step {
        self.blocks
            .end()
            .map_err(|damage| damage.and(format_args!("line {line} is not a row")).quoting(text))?;
        self.pair_blocks(out)
    }

    fn pair_blocks(&mut self, out: &mut Vec<Record>) -> Step {
        for block in self.blocks.finished.drain(..) {
            self.pairs.push(block, std::mem::take(&mut self.label), out)?;
        }
        Ok(())
    }

    fn end(&mut self, out: &mut Vec<Record>) -> Step {
        self.table.as_ref().map_or(Ok(()), Csv::end)?;
        let ended = self.blocks.end();
        self.pair_blocks(out).and(ended)?;
        if self.pairs.boards > 0 && !self.notes.has_records() {
            // The file has only blocks of blanks, which looked like rules.
            self.notes.record(Form::Block)?;
        }
        self.pairs.end(out)?;
        self.notes.end([self.records(), self.pairs.boards])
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
            record.is_alone()
                && !line.contains(&b'{')
                && words(line).filter(|it| it.len() > 64).count() < 2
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
    let (mut parser, mut records) = (Parser::default(), vec![]);
    let mut lines = (1..).zip(text.split(|&byte| byte == b'\n'));
    let read = lines.try_for_each(|(number, line)| {
        parser.line(line.trim_ascii_end(), number, true, &mut records)
    });
    let read =
        read.and_then(|()| parser.blocks.end()).and_then(|()| parser.pair_blocks(&mut records));
    parser.pairs.release(usize::MAX, &mut records);
    // Prose may quote parts of a board, so only a string of little but cells can be damaged.
    let all = text.split(|&byte| byte == b'\n').flat_map(words);
    let (singles, count) = (all.clone().filter(|word| length_of(word) == 1).count(), all.count());
    match (read, &records[..]) {
        (Ok(()), [record]) if record.is_alone() => Some(Value::Board(record.puzzle.0)),
        (Err(damage), _) if singles >= 60 && count <= 100 => {
            Some(Value::Damaged(damage.in_file("").cause))
        }
        _ => None,
    }
}
