//! What a line of loose text means, given the lines before it.

use super::assembler::Assembler;
use super::classify::LineKind;
use super::label::Label;
use super::notes::{Notes, Shape};
use super::pairs::Pairs;
use super::words::words;
use crate::board::{Board, Size};
use crate::files::read::error::{Parsed, ReadError, fail};
use crate::files::read::options::Options;
use crate::files::read::record::{Record, Records};

pub struct Parser {
    pub options: Options,
    pub assembler: Assembler,
    pub notes: Notes,
    pub pairs: Pairs,
    /// The size of the records so far, with the box that the text draws.
    pub size: Option<Size>,
    /// What has been said of the next board.
    label: Label,
    /// Whether the latest one-line record had dashes, so that a line of them is a puzzle and no rule.
    had_dashes: bool,
}

impl Parser {
    pub fn new(options: Options) -> Self {
        let assembler = Assembler::new(options.spelling());
        let (pairs, notes) = (Pairs::new(options.ignores_solutions), Notes::default());
        Self {
            options,
            assembler,
            notes,
            pairs,
            size: None,
            label: Label::default(),
            had_dashes: false,
        }
    }

    /// Takes a normalised line. Returns the board that ends with it, if there is one.
    #[inline]
    pub fn line(&mut self, text: &[u8], line: u64, out: &mut Records) -> Parsed<Option<Board>> {
        let size = self.assembler.spelling.size;
        match self.assembler.take(text, line)? {
            LineKind::InputRow(row) => {
                if row.is_labelled {
                    self.take_label(text);
                }
                self.assembler.blocks.finish_if_whole();
                self.take_blocks(out)
            }
            LineKind::Record(record) => self.one_line(Record { line, ..record }, text, out),
            LineKind::Rule(_) if self.had_dashes && text == b"-".repeat(size.cells()) => {
                self.one_line(Record { line, ..Board::empty(size).into() }, text, out)
            }
            LineKind::Note { is_like_row } => {
                self.end_blocks(text, line, out)?;
                self.take_label(text);
                self.notes.note(text, line, self.options.keeps_going)?;
                self.notes.check_for_block(is_like_row.then_some(line), size).map(|()| None)
            }
            _ => self.take_blocks(out),
        }
    }

    /// At the end of the text, of which `lost` lines have been set aside.
    pub fn end(&mut self, lost: u64, out: &mut Records) -> Parsed {
        self.assembler.end()?;
        self.take_blocks(out)?;
        self.pairs.end(out)?;
        let boards = self.pairs.boards + lost;
        self.notes.end(self.assembler.spelling.size, [boards - self.pairs.joined, boards])
    }

    /// Whether the file has a whole record on each line, as far as is known at this line.
    pub fn is_among_lines(&self, text: &[u8]) -> bool {
        let is_long = |word: &[u8]| 2 * word.len() > self.assembler.spelling.size.cells();
        let has_lines = self.notes.shape.map_or(words(text).any(is_long), |it| it == Shape::Line);
        has_lines && self.assembler.is_idle() && self.pairs.joined == 0
    }

    /// If the line has a label, keeps it for the next board.
    fn take_label(&mut self, text: &[u8]) {
        self.label = Some(Label::of(text)).filter(|own| own.role.is_some()).unwrap_or(self.label);
    }

    fn one_line(
        &mut self,
        record: Record<Board>,
        text: &[u8],
        out: &mut Records,
    ) -> Parsed<Option<Board>> {
        self.end_blocks(text, record.line, out)?;
        self.had_dashes =
            text.trim_ascii().len() == record.puzzle.cells().len() && text.contains(&b'-');
        if record.has_no_solution_field() {
            self.take_label(text);
        }
        if !self.pairs.is_solution(&record, self.label) {
            self.notes.record(Shape::Line)?;
        }
        // The other words are columns, named by their places. A label such as `puzzle:` is no loss.
        for (place, word) in (1..).zip(words(text)).filter(|_| self.options.other_columns.is_some())
        {
            let spelling = &self.assembler.spelling;
            let is_in_board = match words(text).count() < spelling.size.side() {
                true => word.len() >= spelling.size.cells(),
                false => spelling.word(word).is_some() || spelling.characters(word).is_ok(),
            };
            if !is_in_board && !Label::of(word).is_bare {
                self.options.pass_over(itoa::Buffer::new().format::<usize>(place));
            }
        }
        self.add(record, out).map(Some)
    }

    /// At a line that no block can hold.
    fn end_blocks(&mut self, text: &[u8], line: u64, out: &mut Records) -> Parsed {
        self.assembler.end()?;
        let blame = |error: ReadError| error.and(format_args!("line {line} is not a row"));
        self.take_blocks(out).map(drop).map_err(|error| blame(error).quoting(text))
    }

    /// Returns the last board, if any block was finished.
    #[inline]
    fn take_blocks(&mut self, out: &mut Records) -> Parsed<Option<Board>> {
        let mut last = None;
        while let Some(block) = self.assembler.blocks.finished.pop_front().transpose()? {
            let board = self.assembler.spelling.board(&block.spelled);
            let board = board.map_err(|cause| ReadError::at(block.line, cause))?;
            self.notes.record(Shape::Block)?;
            last = Some(self.add(Record { line: block.line, ..board.into() }, out)?);
        }
        Ok(last)
    }

    /// Adds a record with the box that the text draws, and returns its board as it was read.
    fn add(&mut self, mut record: Record<Board>, out: &mut Records) -> Parsed<Board> {
        let board = record.puzzle.clone();
        let drawn = self.assembler.drawn.filter(|_| !board.size().is_classic());
        let size = drawn.map_or(Ok(board.size()), |drawn| self.options.agree_with(drawn))?;
        if *self.size.get_or_insert(size) != size {
            return fail(record.line, format!("this record is {size}, unlike those before it"));
        }
        if size != board.size() {
            record = record.map(|board| Board::of(size, board.cells()));
        }
        self.pairs.push(record, std::mem::take(&mut self.label), out).map(|()| board)
    }
}
