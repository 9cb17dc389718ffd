//! Putting rows together into nine-line blocks.

use super::rows::{Blanks, BlockRow};
use super::sheet;
use crate::board::{Cells, Size, first_clash};
use crate::files::read::error::{ParseError, Parsed, fail};
use crate::files::read::record::Record;

/// The breaks that a block may have without comment: none, between bands, or between all
/// rows. Bit `k` is a break after `k` rows.
const USUAL_BREAKS: [u16; 3] = [0, 1 << 3 | 1 << 6, BETWEEN_ROWS];
const BETWEEN_ROWS: u16 = 0b1_1111_1110;

#[derive(Default)]
struct Block {
    /// Each with its line.
    rows: Vec<(BlockRow, u64)>,
    gaps: u16,
    rules: u16,
    follows_break: bool,
}

impl Block {
    fn cells(&self) -> Cells {
        std::array::from_fn(|cell| self.rows[cell / 9].0.cells[cell % 9])
    }

    /// The number of rows before the first break that a whole block would not have.
    fn odd_break(&self) -> Option<usize> {
        let mut kinds = [self.gaps, self.rules].into_iter().map(|breaks| breaks & BETWEEN_ROWS);
        let breaks = kinds.find(|breaks| !USUAL_BREAKS.contains(breaks))?;
        let odd = Some(breaks & !USUAL_BREAKS[1]).filter(|&odd| odd != 0).unwrap_or(breaks);
        Some(odd.trailing_zeros() as usize)
    }

    /// The line of a row whose number is a tenth cell, since not all rows are numbered in order.
    fn odd_number(&self) -> Option<u64> {
        let first = self.rows[0].0.number.filter(|number| number % 9 <= 1);
        let is_numbered = (0..).zip(&self.rows).all(|(at, row)| {
            first.is_some() && row.0.number.and_then(|number| number.checked_sub(at)) == first
        });
        self.rows.iter().find(|row| row.0.number.is_some() && !is_numbered).map(|row| row.1)
    }

    /// Whether nine rows look more like the numbers of the columns and eight rows.
    fn seems_headed(&self) -> bool {
        let first = &self.rows[0].0;
        let is_odd =
            || self.odd_break().is_some() || (self.rows[1].0.is_labelled && !first.is_labelled);
        let is_empty_header = first.blanks == Blanks::Spaces && first.cells == [0; 9] && is_odd();
        is_empty_header
            || (first.may_be_header()
                && (first.cells[0] == 0
                    || is_odd()
                    || first_clash(Size::CLASSIC, &self.cells()).is_some()))
    }

    fn drop_header(&mut self) {
        self.rows.remove(0);
        (self.gaps, self.rules) = (self.gaps >> 1, self.rules >> 1);
    }

    fn too_short(&self, rows: usize) -> ParseError {
        let noun = if rows == 1 { "row" } else { "rows" };
        ParseError::at(self.rows[0].1, format!("this block has {rows} {noun} instead of 9"))
    }

    fn record(&self) -> Result<Record, ParseError> {
        let [(first, _), (second, _), ..] = &self.rows[..] else { return Err(self.too_short(1)) };
        let is_from_zero =
            || first.cells[0] == 0 && first_clash(Size::CLASSIC, &self.cells()).is_some();
        if first.may_be_header() && (second.is_labelled && !first.is_labelled || is_from_zero()) {
            return Err(self.too_short(8));
        }
        match self.odd_number() {
            Some(line) => {
                fail(line, "this row has more than 9 cells, or not all rows are numbered in order")
            }
            None => Ok(Record::new(self.cells(), None, self.rows[0].1)),
        }
    }
}

#[derive(Default)]
pub struct Blocks {
    /// The blocks that are whole, and have not been taken.
    pub finished: Vec<Record>,
    /// An unfinished block, or an odd one that only a gap after it can confirm.
    open: Option<Block>,
    follows_row: bool,
    /// The last finished block had labelled rows.
    had_labels: bool,
    /// How the latest row with blanks showed them.
    blanks: Blanks,
    width: usize,
    /// Lines that may be rules or rows of blanks, which wait for a row that shows its blanks.
    doubtful: Vec<(BlockRow, u64)>,
    /// The rows of a sheet, which wait until its empty rows are understood.
    sheet: sheet::Pending,
}

impl Blocks {
    pub fn is_inside(&self) -> bool {
        self.open.as_ref().is_some_and(|block| block.rows.len() < 9 || block.seems_headed())
    }

    /// True if the fast path may bypass this parser.
    pub fn is_idle(&self) -> bool {
        self.open.is_none()
            && !self.follows_row
            && self.doubtful.is_empty()
            && self.sheet.is_empty()
            && matches!(self.blanks, Blanks::Unknown | Blanks::Other)
    }

    pub fn row(&mut self, row: BlockRow, line: u64) -> Parsed {
        self.width = row.width;
        if row.blanks != Blanks::Unknown {
            self.blanks = row.blanks;
        }
        self.settle_doubtful()?;
        if self.sheet.is_empty() { self.add(row, line) } else { self.defer(Some(row), line) }
    }

    pub fn rule_or_row(&mut self, row: BlockRow, line: u64) -> Parsed {
        self.settle_sheet(true)?;
        self.doubtful.push((row, line));
        if self.doubtful.len() == 9 { self.settle_doubtful() } else { Ok(()) }
    }

    pub fn empty_fields(&mut self, line: u64) -> Parsed {
        self.settle_doubtful()?;
        if !matches!(self.blanks, Blanks::Unknown | Blanks::EmptyFields) {
            self.gap()
        } else if self.is_inside() && self.blanks == Blanks::EmptyFields {
            self.add(sheet::BLANK_ROW, line)
        } else if self.is_inside() {
            self.gap()
        } else {
            if self.sheet.is_empty() {
                self.sheet.follows_block = self.follows_row;
                self.note_break(true)?;
            }
            self.defer(None, line)
        }
    }

    pub fn rule(&mut self) -> Parsed {
        self.settle().and_then(|()| self.note_break(false))
    }

    pub fn gap(&mut self) -> Parsed {
        self.settle().and_then(|()| self.note_break(true))
    }

    /// At a line that no block can hold, or at the end of the file.
    pub fn end(&mut self) -> Parsed {
        self.gap()?;
        // Labelled rows may have the numbers of their columns below them.
        self.open.take_if(|block| {
            self.had_labels && matches!(block.rows[..], [(row, _)] if row.may_be_header())
        });
        self.open.as_ref().map_or(Ok(()), |block| Err(block.too_short(block.rows.len())))
    }

    fn note_break(&mut self, is_gap: bool) -> Parsed {
        self.follows_row = false;
        match &mut self.open {
            Some(block) if !is_gap => block.rules |= 1 << block.rows.len(),
            Some(block) if block.rows.len() < 9 => block.gaps |= 1 << block.rows.len(),
            _ => self.close()?,
        }
        Ok(())
    }

    fn close(&mut self) -> Parsed {
        self.open.iter().for_each(|block| self.had_labels = block.rows[8].0.is_labelled);
        self.finished.extend(self.open.take().as_ref().map(Block::record).transpose()?);
        Ok(())
    }

    fn add(&mut self, row: BlockRow, line: u64) -> Parsed {
        let follows_break = !std::mem::replace(&mut self.follows_row, true);
        let block = self.open.get_or_insert_with(|| Block { follows_break, ..Block::default() });
        if block.rows.len() == 9 {
            if !block.seems_headed() {
                return Err(block.too_short(block.odd_break().unwrap_or(9)));
            }
            block.drop_header();
        }
        if block.rows.iter().any(|(earlier, _)| earlier.blanks.clashes_with(row.blanks)) {
            return fail(line, "this block shows blanks in two ways, so a cell may be missing");
        }
        block.rows.push((row, line));
        if block.rows.len() < 9 || block.seems_headed() {
            return Ok(());
        }
        match block.odd_break() {
            None => self.close(),
            Some(rows) if !block.follows_break => Err(block.too_short(rows)),
            Some(_) => Ok(()),
        }
    }

    fn settle(&mut self) -> Parsed {
        self.settle_doubtful()?;
        self.settle_sheet(true)
    }

    /// A doubtful line is a row if the rows around have its width and show blanks as it does.
    /// If no row has shown a blank yet, it is a rule only where a rule can be.
    fn settle_doubtful(&mut self) -> Parsed {
        let count = self.doubtful.len();
        for (row, line) in std::mem::take(&mut self.doubtful) {
            let is_dashes = row.blanks == Blanks::Dashes;
            let fits = !is_dashes || self.width == 0 || self.width == row.width;
            let is_in_band = self.open.as_ref().is_some_and(|block| block.rows.len() % 3 != 0);
            let is_row = match self.blanks {
                Blanks::Unknown => count > 2 || (is_in_band && is_dashes),
                blanks => blanks == row.blanks,
            };
            if is_row && fits { self.add(row, line)? } else { self.note_break(false)? }
        }
        Ok(())
    }

    fn defer(&mut self, row: Option<BlockRow>, line: u64) -> Parsed {
        self.sheet.push(row, line);
        if self.sheet.is_full() { self.settle_sheet(false) } else { Ok(()) }
    }

    fn settle_sheet(&mut self, is_ended: bool) -> Parsed {
        for (row, line) in self.sheet.settle(is_ended)? {
            match row {
                Some(row) => self.add(row, line)?,
                None => self.note_break(true)?,
            }
        }
        Ok(())
    }
}
