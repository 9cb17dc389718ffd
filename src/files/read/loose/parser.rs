//! What a line means, given the lines before it.

use super::blocks::Blocks;
use super::classify::{Classified, Kind, Remains, classify, wrong_length};
use super::label::Label;
use super::notes::{Form, Notes};
use super::pairs::Pairs;
use super::rows::heads_labels;
use crate::files::read::cells::looks_like_board;
use crate::files::read::error::{ParseError, Parsed, fail};
use crate::files::read::lines::Line;
use crate::files::read::options::Role;
use crate::files::read::record::Record;
use crate::files::read::words::words;

#[derive(Default)]
pub struct Parser {
    pub blocks: Blocks,
    pub notes: Notes,
    pub pairs: Pairs,
    /// What has been said of the next board.
    label: Label,
    /// The first column of a sheet holds the labels of its rows.
    has_labels: bool,
    /// What the last one-line record showed.
    had_solution: bool,
    had_dashes: bool,
}

impl Parser {
    pub fn records(&self) -> u64 {
        self.pairs.boards - self.pairs.joined
    }

    /// The form of record, if any, for which the fast path may bypass all but the pairing.
    pub fn steady_form(&self) -> Option<Form> {
        self.notes.steady_form().filter(|_| self.blocks.is_idle())
    }

    /// Whether each line is a whole record, as far as is known at this one.
    pub fn is_among_lines(&self, text: &[u8]) -> bool {
        let has_lines = match self.notes.last_form {
            Some(form) => form == Form::Line,
            None => words(text).any(looks_like_board),
        };
        has_lines && self.blocks.is_idle() && self.pairs.joined == 0
    }

    /// The records of a text, whatever notes stand among them.
    pub fn read_all<'a>(lines: impl Iterator<Item = &'a [u8]>) -> Result<Vec<Record>, ParseError> {
        let mut parser = Self::default();
        let mut records = vec![];
        for (number, text) in (1..).zip(lines.map(<[u8]>::trim_ascii_end)) {
            let kind = parser.classify(text);
            parser.line(kind, &Line { text, number, is_ended: true }, &mut records)?;
        }
        parser.blocks.end()?;
        parser.pair_blocks(&mut records)?;
        parser.pairs.release(usize::MAX, &mut records);
        Ok(records)
    }

    pub fn classify(&mut self, text: &[u8]) -> Classified {
        self.has_labels |= !self.blocks.is_inside() && heads_labels(text);
        classify(text, self.has_labels)
    }

    pub fn line(&mut self, kind: Classified, line: &Line<'_>, out: &mut Vec<Record>) -> Parsed {
        let taken = self.take_line(kind, line, out);
        // Blocks that were finished before any damage still count.
        self.pair_blocks(out).and(taken)
    }

    fn take_line(&mut self, kind: Classified, whole: &Line<'_>, out: &mut Vec<Record>) -> Parsed {
        let &Line { text, number: line, .. } = whole;
        match kind.map_err(|cause| ParseError::at(line, cause))? {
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
            Kind::Record(record) => self.one_line(Record { line, ..record }, whole, out),
            Kind::Note(remains) => {
                if let Remains::Cells(cells) = remains {
                    self.blocks.gap()?;
                    if self.blocks.is_inside() {
                        return fail(line, wrong_length(cells));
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

    fn one_line(&mut self, record: Record, line: &Line<'_>, out: &mut Vec<Record>) -> Parsed {
        let &Line { text, is_ended, .. } = line;
        let is_truncated =
            |word: &[u8]| word.len() < 81 && word.iter().all(|byte| matches!(byte, b'1'..=b'9'));
        if !is_ended
            && self.had_solution
            && record.solution.is_none()
            && words(text).next_back().is_some_and(is_truncated)
        {
            return fail(record.line, "the file ends in the middle of a solution");
        }
        self.notes.check_against_first(text)?;
        self.had_solution = record.solution.is_some();
        self.had_dashes = text.contains(&b'-')
            && words(text).any(|word| word.len() == 81 && word.contains(&b'-'));
        self.blocks.end()?;
        self.pair_blocks(out)?;
        if record.has_no_solution_field() {
            self.take_label(text);
        }
        self.record(record, self.label, out)
    }

    pub fn record(&mut self, record: Record, label: Label, out: &mut Vec<Record>) -> Parsed {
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
    pub fn end_blocks(&mut self, text: &[u8], line: u64, out: &mut Vec<Record>) -> Parsed {
        self.blocks
            .end()
            .map_err(|error| error.and(format_args!("line {line} is not a row")).quoting(text))?;
        self.pair_blocks(out)
    }

    fn pair_blocks(&mut self, out: &mut Vec<Record>) -> Parsed {
        for block in self.blocks.finished.drain(..) {
            self.pairs.push(block, std::mem::take(&mut self.label), out)?;
        }
        Ok(())
    }

    pub fn end(&mut self, out: &mut Vec<Record>) -> Parsed {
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
