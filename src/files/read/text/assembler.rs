//! Feeding the rows among some lines to their blocks.
//!
//! A *hollow* row is all dashes, all empty fields, or bars with nothing between. It is a row of blanks
//! if the rows around it show their blanks in the same way, and otherwise a rule or a gap.

use super::blocks::{BlockRow, Blocks};
use super::classify::{LineKind, classify};
use crate::board::{LONGEST_SIDE, Size};
use crate::files::read::error::{Parsed, ReadError, fail};
use crate::files::read::spelling::{EMPTY_FIELD, SPACE, Spelling};

const CANNOT_TELL: &str =
    "cannot tell whether the empty rows here are gaps or rows of blanks; write each blank as 0";

pub struct Assembler {
    pub spelling: Spelling,
    pub blocks: Blocks,
    /// The boxes that the latest rule has shown.
    pub drawn: Option<Size>,
    /// The latest kind of blank in a row, and the width of the latest row.
    pub blank: Option<u8>,
    width: usize,
    /// The hollow rows that wait for the next row, each with its width.
    hollows: Vec<(BlockRow, usize)>,
    /// The rows of empty fields that were taken as the gap above the open block.
    above: Vec<BlockRow>,
    has_labels: bool,
}

impl Assembler {
    pub fn new(spelling: Spelling) -> Self {
        let (blocks, hollows, above) = (Blocks::new(spelling.size), vec![], vec![]);
        Self {
            spelling,
            blocks,
            drawn: None,
            blank: None,
            width: 0,
            hollows,
            above,
            has_labels: false,
        }
    }

    /// Whether no row waits for later lines.
    pub fn is_idle(&self) -> bool {
        self.blocks.is_empty() && self.hollows.is_empty()
    }

    /// Classifies a normalised line, and keeps it if it is part of a block. After a record or a
    /// note, the caller should [end](Self::end) the open block.
    #[inline]
    pub fn take(&mut self, text: &[u8], line: u64) -> Parsed<LineKind> {
        let kind = classify(text, &self.spelling, self.has_labels);
        let kind = kind.map_err(|cause| ReadError::at(line, cause))?;
        match kind {
            LineKind::Gap => self.settle_at_break().map(|()| self.blocks.gap())?,
            LineKind::Rule(drawn) => self.drawn = drawn.or(self.drawn),
            LineKind::Header => self.has_labels = true,
            LineKind::InputRow(row) => self.row(row.at(line), text.trim_ascii().len())?,
            LineKind::Record(_) | LineKind::Note { .. } => {}
        }
        Ok(kind)
    }

    /// Keeps the place of a row that cannot be read.
    pub fn damaged_row(&mut self) {
        self.blocks.row(BlockRow::new(&[0; LONGEST_SIDE][..self.spelling.size.side()]));
    }

    /// At a line that no block can hold, or at the end of the text.
    pub fn end(&mut self) -> Parsed {
        self.settle_at_break().map(|()| self.blocks.end())
    }

    #[inline]
    fn row(&mut self, row: BlockRow, width: usize) -> Parsed {
        let is_all = |kind| row.cells().iter().all(|&cell| cell == kind);
        if !row.is_labelled && [b'-', EMPTY_FIELD, SPACE].into_iter().any(is_all) {
            self.hollows.extend((self.hollows.len() <= LONGEST_SIDE).then_some((row, width)));
            let is_clear = self.blocks.missing() > 0 && self.blank == row.blank();
            return if is_clear { self.settle() } else { Ok(()) };
        }
        self.blank = row.blank().or(self.blank);
        self.width = if row.is_labelled { 0 } else { width };
        if self.blocks.is_empty() {
            self.above.clear();
        }
        self.settle().map(|()| self.blocks.row(row))
    }

    /// A sheet's first block may be short because its first rows are blank.
    fn settle_at_break(&mut self) -> Parsed {
        self.settle()?;
        let (above, missing) = (std::mem::take(&mut self.above), self.blocks.missing());
        if self.blank == Some(EMPTY_FIELD) && self.blocks.is_first && missing <= above.len() {
            self.blocks.prepend(&above[above.len() - missing..]);
        }
        Ok(())
    }

    #[inline]
    fn settle(&mut self) -> Parsed {
        let count = self.hollows.len();
        for (row, width) in self.hollows.drain(..) {
            let is_empty = row.blank() == Some(EMPTY_FIELD);
            let is_alike =
                self.blank.map_or(is_empty || count > 2, |blank| row.blank() == Some(blank));
            let is_rule = row.blank() == Some(b'-') && self.width != 0 && width != self.width;
            match self.blocks.missing() {
                _ if is_empty && !is_alike => self.blocks.gap(),
                0 if is_empty => self.above.push(row),
                // With an empty row both above it and at its end, a block could lie a row higher.
                1 if is_empty && !self.above.is_empty() => {
                    return fail(self.above[0].line, CANNOT_TELL);
                }
                _ if is_alike && !is_rule => self.blocks.row(row),
                _ => {}
            }
        }
        Ok(())
    }
}
