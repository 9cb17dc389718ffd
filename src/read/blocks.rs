//! Putting rows together into nine-line blocks.

use super::classify::{Blanks, BlockRow};
use super::{Damage, Record, Step, sheet};
use crate::board::Cells;

/// The breaks that a block may have without comment: none, between bands, or between all
/// rows. Bit `k` is a break after `k` rows.
const USUAL_BREAKS: [u16; 3] = [0, 1 << 3 | 1 << 6, 0x1fe];

struct Block {
    cells: Cells,
    rows: usize,
    line: u64,
    gaps: u16,
    rules: u16,
    follows_break: bool,
    blanks: Blanks,
}

impl Block {
    /// The number of rows before the first break that a whole block would not have.
    fn odd_break(&self) -> Option<usize> {
        let breaks =
            [self.gaps, self.rules].into_iter().find(|breaks| !USUAL_BREAKS.contains(breaks))?;
        let odd = Some(breaks & !USUAL_BREAKS[1]).filter(|&odd| odd != 0).unwrap_or(breaks);
        Some(odd.trailing_zeros() as usize)
    }

    fn too_short(&self, rows: usize) -> Damage {
        let noun = if rows == 1 { "row" } else { "rows" };
        Damage::at(self.line, format!("this block has {rows} {noun} instead of 9"))
    }

    fn record(&self) -> Record {
        Record::new(self.cells, None, self.line)
    }
}

#[derive(Default)]
pub struct Blocks {
    /// An unfinished block, or one with odd breaks that only a gap after it can confirm.
    open: Option<Block>,
    follows_row: bool,
    /// How the latest row with blanks showed them.
    blanks: Blanks,
    width: usize,
    /// Lines of nine dashes, which wait for a row that shows whether dashes are blanks.
    dashes: Vec<(BlockRow, u64)>,
    /// The rows of a sheet, which wait until its empty rows are understood.
    sheet: sheet::Pending,
}

impl Blocks {
    pub fn is_inside(&self) -> bool {
        self.open.as_ref().is_some_and(|block| block.rows < 9)
    }

    /// Whether a whole block in a usual form could be taken without telling this state.
    pub fn is_idle(&self) -> bool {
        self.open.is_none()
            && !self.follows_row
            && self.dashes.is_empty()
            && self.sheet.is_empty()
            && matches!(self.blanks, Blanks::Unknown | Blanks::Other)
    }

    pub fn row(&mut self, row: BlockRow, line: u64, out: &mut Vec<Record>) -> Step {
        self.width = row.width;
        if row.blanks != Blanks::Unknown {
            self.blanks = row.blanks;
        }
        self.settle_dashes(out)?;
        if self.sheet.is_empty() {
            self.add(row, line, out)
        } else {
            self.defer(Some(row), line, out)
        }
    }

    pub fn nine_dashes(&mut self, row: BlockRow, line: u64, out: &mut Vec<Record>) -> Step {
        self.settle_sheet(true, out)?;
        self.dashes.push((row, line));
        if self.dashes.len() == 9 { self.settle_dashes(out) } else { Ok(()) }
    }

    pub fn empty_fields(&mut self, line: u64, out: &mut Vec<Record>) -> Step {
        self.settle_dashes(out)?;
        if matches!(self.blanks, Blanks::Dashes | Blanks::Other) {
            self.gap(out)
        } else if self.is_inside() && self.blanks == Blanks::EmptyFields {
            self.add(sheet::BLANK_ROW, line, out)
        } else if self.is_inside() {
            self.gap(out)
        } else {
            if self.sheet.is_empty() {
                self.sheet.follows_block = self.follows_row;
                self.note_break(true, out);
            }
            self.defer(None, line, out)
        }
    }

    pub fn rule(&mut self, out: &mut Vec<Record>) -> Step {
        self.settle(out).map(|()| self.note_break(false, out))
    }

    pub fn gap(&mut self, out: &mut Vec<Record>) -> Step {
        self.settle(out).map(|()| self.note_break(true, out))
    }

    /// At a line that no block can hold, or at the end of the file.
    pub fn end(&mut self, out: &mut Vec<Record>) -> Step {
        self.gap(out)?;
        self.open.as_ref().map_or(Ok(()), |block| Err(block.too_short(block.rows)))
    }

    fn note_break(&mut self, is_gap: bool, out: &mut Vec<Record>) {
        self.follows_row = false;
        match &mut self.open {
            Some(block) if block.rows < 9 && is_gap => block.gaps |= 1 << block.rows,
            Some(block) if block.rows < 9 => block.rules |= 1 << block.rows,
            Some(_) if is_gap => out.extend(self.open.take().as_ref().map(Block::record)),
            _ => {}
        }
    }

    fn add(&mut self, row: BlockRow, line: u64, out: &mut Vec<Record>) -> Step {
        let follows_break = !std::mem::replace(&mut self.follows_row, true);
        let fresh = Block {
            cells: [0; 81],
            rows: 0,
            line,
            gaps: 0,
            rules: 0,
            follows_break,
            blanks: row.blanks,
        };
        let block = self.open.get_or_insert(fresh);
        if block.rows == 9 {
            return Err(block.too_short(block.odd_break().unwrap_or(9)));
        }
        match (block.blanks, row.blanks) {
            (Blanks::Unknown, _) => block.blanks = row.blanks,
            (_, Blanks::Unknown) => {}
            (a, b) if (a == Blanks::EmptyFields) != (b == Blanks::EmptyFields) => {
                return Err(Damage::at(
                    line,
                    "this block has both empty fields and written blanks; a cell may be missing",
                ));
            }
            _ => {}
        }
        block.cells[9 * block.rows..][..9].copy_from_slice(&row.cells);
        block.rows += 1;
        match (block.rows, block.odd_break()) {
            (9, None) => out.extend(self.open.take().as_ref().map(Block::record)),
            (9, Some(rows)) if !block.follows_break => return Err(block.too_short(rows)),
            _ => {}
        }
        Ok(())
    }

    fn settle(&mut self, out: &mut Vec<Record>) -> Step {
        self.settle_dashes(out)?;
        self.settle_sheet(true, out)
    }

    /// Nine dashes are a row if the rows around have their width and show blanks as dashes.
    /// If no row has shown a blank yet, they are a rule only where a rule can be.
    fn settle_dashes(&mut self, out: &mut Vec<Record>) -> Step {
        let count = self.dashes.len();
        for (row, line) in std::mem::take(&mut self.dashes) {
            let fits = self.width == 0 || self.width == row.width;
            let is_row = match self.blanks {
                Blanks::Dashes => fits,
                Blanks::Unknown => {
                    fits && (count > 2 || self.open.as_ref().is_some_and(|it| it.rows % 3 != 0))
                }
                Blanks::Other | Blanks::EmptyFields => false,
            };
            if is_row { self.add(row, line, out)? } else { self.note_break(false, out) }
        }
        Ok(())
    }

    fn defer(&mut self, row: Option<BlockRow>, line: u64, out: &mut Vec<Record>) -> Step {
        self.sheet.push(row, line);
        if self.sheet.is_full() { self.settle_sheet(false, out) } else { Ok(()) }
    }

    fn settle_sheet(&mut self, is_ended: bool, out: &mut Vec<Record>) -> Step {
        for (row, line) in self.sheet.settle(is_ended)? {
            match row {
                Some(row) => self.add(row, line, out)?,
                None => self.note_break(true, out),
            }
        }
        Ok(())
    }
}
