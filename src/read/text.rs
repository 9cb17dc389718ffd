//! Text files: each line goes to the part that knows its kind.

use fearless_simd::Level;

use super::blocks::Blocks;
use super::classify::{Kind, classify, is_gap, simplify, words, wrong_length};
use super::fields::Boards;
use super::lines::LONGEST_LINE;
use super::sniff::Stream;
use super::table::Header;
use super::titles::{Form, Titles};
use super::{Damage, Lines, Record, Source, Step, fast};

pub struct Text {
    lines: Lines,
    parser: Parser,
    records: u64,
    size: Option<u64>,
}

impl Text {
    pub fn new(stream: Stream, size: Option<u64>) -> Self {
        Self { lines: Lines::new(stream), parser: Parser::default(), records: 0, size }
    }
}

impl Source for Text {
    fn read(&mut self, out: &mut Vec<Record>, wanted: usize) -> Result<bool, Damage> {
        let before = out.len();
        if let Some(form) = self.parser.steady_form() {
            fast::read(Level::new(), &mut self.lines, form, out, wanted);
        }
        let mut has_more = true;
        if out.len() == before {
            match self.lines.read()? {
                Some(line) => {
                    self.parser.line(&simplify(line.text), line.number, line.is_ended, out)?
                }
                None => {
                    has_more = false;
                    self.parser.end(out)?;
                }
            }
        }
        self.records += (out.len() - before) as u64;
        if !has_more {
            self.parser.titles.end(self.records)?;
        }
        Ok(has_more)
    }

    fn expected(&self) -> Option<u64> {
        let scaled = u128::from(self.records) * u128::from(self.size?);
        scaled.checked_div(self.lines.offset().into())?.try_into().ok()
    }
}

#[derive(Default)]
struct Parser {
    blocks: Blocks,
    titles: Titles,
    table: Option<CsvState>,
    /// What the last one-line record showed.
    had_solution: bool,
    had_dashes: bool,
}

/// The state under a CSV header.
struct CsvState {
    header: Header,
    has_rows: bool,
    /// A row that goes on inside quotes: its text, its first line, and whether it is the header.
    unfinished: Option<(Vec<u8>, u64, bool)>,
}

impl Parser {
    /// The form of which further records would change nothing in this state.
    fn steady_form(&self) -> Option<Form> {
        self.titles.steady_form().filter(|_| self.table.is_none() && self.blocks.is_idle())
    }

    fn line(&mut self, text: &[u8], line: u64, is_ended: bool, out: &mut Vec<Record>) -> Step {
        if text.contains(&0) {
            return Err(Damage::at(line, "binary data in the text"));
        }
        if self.table_line(text, line, out)? {
            return Ok(());
        }
        match classify(text).map_err(|cause| Damage::at(line, cause))? {
            Kind::Gap => self.blocks.gap(out),
            Kind::AllDashes if self.had_dashes => self.record(([0; 81], None), line, out),
            Kind::Rule | Kind::AllDashes => self.blocks.rule(out),
            Kind::NineDashes(row) => self.blocks.nine_dashes(row, line, out),
            Kind::EmptyFields => self.blocks.empty_fields(line, out),
            Kind::Row(row) => {
                self.titles.record(Form::Block)?;
                self.blocks.row(row, line, out)
            }
            Kind::Record(boards) => {
                let is_stump = |word: &[u8]| {
                    word.len() < 81 && word.iter().all(|byte| matches!(byte, b'1'..=b'9'))
                };
                if !is_ended
                    && self.had_solution
                    && boards.1.is_none()
                    && words(text).next_back().is_some_and(is_stump)
                {
                    return Err(Damage::at(line, "the file ends in the middle of a solution"));
                }
                self.had_dashes = words(text).any(|word| word.len() == 81 && word.contains(&b'-'));
                self.record(boards, line, out)
            }
            Kind::Short { cells } => {
                self.blocks.gap(out)?;
                if self.blocks.is_inside() {
                    return Err(Damage::at(line, wrong_length(cells)));
                }
                self.titles.title(text, Some(cells), line)
            }
            Kind::Text => {
                self.blocks
                    .end(out)
                    .map_err(|damage| damage.and(format_args!("line {line} is not a row")))?;
                if self.start_table(text, line) {
                    Ok(())
                } else {
                    self.titles.title(text, None, line)
                }
            }
        }
    }

    fn record(&mut self, (cells, solution): Boards, line: u64, out: &mut Vec<Record>) -> Step {
        self.blocks.end(out)?;
        self.titles.record(Form::Line)?;
        self.had_solution = solution.is_some();
        out.push(Record::new(cells, solution, line));
        Ok(())
    }

    fn start_table(&mut self, text: &[u8], line: u64) -> bool {
        let Some(header) = Header::detect(text) else {
            return false;
        };
        let unfinished = header.continues(text).then(|| (text.to_vec(), line, true));
        self.table = Some(CsvState { header, has_rows: false, unfinished });
        self.titles.header();
        true
    }

    /// Returns whether a table took the line.
    fn table_line(
        &mut self,
        text: &[u8],
        line: u64,
        out: &mut Vec<Record>,
    ) -> Result<bool, Damage> {
        let Some(table) = &mut self.table else {
            return Ok(false);
        };
        let header = table.header;
        if let Some((mut row, start, is_header)) = table.unfinished.take() {
            let is_row = |text: &[u8]| matches!(header.parse(text), Ok(Some(_)));
            if row.len() > LONGEST_LINE || (is_row(text) && (is_header || is_row(&row))) {
                return Err(unclosed_quote(start));
            }
            row.push(b'\n');
            row.extend(text);
            if text.contains(&b'"') {
                return self.table_line(&row, start, out);
            }
            table.unfinished = Some((row, start, is_header));
            return Ok(true);
        }
        if is_gap(text) {
            return Ok(true);
        }
        if header.continues(text) {
            table.unfinished = Some((text.to_vec(), line, false));
            return Ok(true);
        }
        let cause = match header.parse(text) {
            Ok(None) => return Ok(true),
            Ok(Some(boards)) => {
                table.has_rows = true;
                return self.record(boards, line, out).map(|()| true);
            }
            Err(cause) => cause,
        };
        match classify(text) {
            Ok(Kind::Gap | Kind::Rule) => Ok(true),
            // So the header was only a title, such as "Puzzle, easy".
            Ok(Kind::Row(_) | Kind::NineDashes(_)) if !table.has_rows => {
                self.table = None;
                Ok(false)
            }
            Ok(Kind::Text) if self.start_table(text, line) => Ok(true),
            _ => Err(Damage::at(line, cause)),
        }
    }

    fn end(&mut self, out: &mut Vec<Record>) -> Step {
        match &self.table {
            Some(CsvState { unfinished: Some((_, start, _)), .. }) => Err(unclosed_quote(*start)),
            _ => self.blocks.end(out),
        }
    }
}

fn unclosed_quote(line: u64) -> Damage {
    Damage::at(line, "a quote opens in this row and does not close")
}
