//! Putting rows together into boards. A bad block spoils only itself.
//!
//! Empty lines cut the rows into *paragraphs*. A block is one paragraph or several equal ones, such
//! as its bands. A longer paragraph is several blocks.

use std::collections::VecDeque;

use crate::board::{BoardRef, LONGEST_SIDE, Size, first_clash};
use crate::files::read::error::{Parsed, fail};
use crate::files::read::spelling::is_blank;

#[derive(Clone, Copy)]
pub struct BlockRow {
    /// The row's spelled cells. They are all 0 if the row is damaged.
    cells: [u8; LONGEST_SIDE],
    side: u8,
    pub line: u64,
    /// Whether something is written before its cells.
    pub is_labelled: bool,
    /// The label's value, if the label could also be a spare cell.
    pub number: Option<u64>,
}

impl BlockRow {
    #[inline]
    pub fn new(spelled: &[u8]) -> Self {
        let mut cells = [0; LONGEST_SIDE];
        cells[..spelled.len()].copy_from_slice(spelled);
        Self { cells, side: spelled.len() as u8, line: 0, is_labelled: false, number: None }
    }

    #[must_use]
    pub fn at(self, line: u64) -> Self {
        Self { line, ..self }
    }

    #[must_use]
    pub fn labelled(self, number: Option<u64>) -> Self {
        Self { is_labelled: true, number, ..self }
    }

    #[inline]
    pub fn cells(&self) -> &[u8] {
        &self.cells[..self.side.into()]
    }

    /// The kind of its first blank.
    #[inline]
    pub fn blank(&self) -> Option<u8> {
        self.cells().iter().copied().find(|&cell| is_blank(cell))
    }

    /// Whether it could be the numbers of the columns, from 0 or from 1.
    #[inline]
    fn may_be_header(&self) -> bool {
        let digits = self.cells().strip_prefix(b"0").unwrap_or(self.cells());
        !self.is_labelled && (1..).zip(digits).all(|(place, &digit)| digit == place)
    }
}

pub struct Block {
    pub spelled: Vec<u8>,
    pub line: u64,
}

pub struct Blocks {
    size: Size,
    /// The blocks that are finished, and have not been taken.
    pub finished: VecDeque<Parsed<Block>>,
    rows: Vec<BlockRow>,
    /// How many of `rows` are from earlier paragraphs, and how many each of those had.
    carried: usize,
    step: usize,
    /// Whether the latest block had labelled rows, and so may have column numbers below it.
    had_labels: bool,
    /// Whether no block has been finished since the last empty line or title.
    pub is_first: bool,
}

impl Blocks {
    pub fn new(size: Size) -> Self {
        let finished = VecDeque::new();
        Self {
            size,
            finished,
            rows: vec![],
            carried: 0,
            step: 0,
            had_labels: false,
            is_first: true,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// How many rows the unfinished block still needs. It is 0 between blocks.
    pub fn missing(&self) -> usize {
        self.rows.len().next_multiple_of(self.size.side()) - self.rows.len()
    }

    #[inline]
    pub fn row(&mut self, row: BlockRow) {
        if row.is_labelled && matches!(&self.rows[..], [first] if first.may_be_header()) {
            (self.rows, self.carried) = (vec![], 0);
        }
        self.rows.push(row);
        // A paragraph this long must be several blocks with nothing between them, so its first block can be
        // handed on.
        if self.rows.len() > self.carried + 3 * self.size.side() {
            let first = self.size.side() + usize::from(self.has_header(0, self.rows.len()));
            self.finish(if self.carried > 0 { self.carried } else { first });
        }
    }

    /// Puts rows above those of the unfinished block.
    pub fn prepend(&mut self, rows: &[BlockRow]) {
        self.rows.splice(..0, rows.iter().copied());
    }

    /// Finishes a block at its last row, so that a program that has sent it gets an answer.
    #[inline]
    pub fn finish_if_whole(&mut self) {
        let count = self.rows.len();
        let is_regular = self.carried == 0 || count - self.carried == self.step;
        if count == self.size.side() && is_regular && !self.rows[0].may_be_header() {
            self.finish(count);
            self.is_first = false;
        }
    }

    /// At an empty line.
    pub fn gap(&mut self) {
        let side = self.size.side();
        let mut new = self.rows.len() - self.carried;
        if new == 0 {
            self.is_first = true;
            return;
        }
        if new == self.size.box_rows() + 1 && self.rows[self.carried].may_be_header() {
            self.rows.remove(self.carried);
            new -= 1;
        }
        if new != self.step {
            self.finish(self.carried);
        }
        if side.is_multiple_of(new) && self.rows.len() < side {
            (self.carried, self.step) = (self.rows.len(), new);
        } else {
            self.finish(self.rows.len());
        }
    }

    /// At a line that no block can hold.
    pub fn end(&mut self) {
        self.gap();
        self.finish(self.rows.len());
    }

    /// Takes this many rows as whole blocks, or else as one bad block.
    fn finish(&mut self, count: usize) {
        let (side, before) = (self.size.side(), self.finished.len());
        let mut start = 0;
        while start < count {
            if count - start == 1 && self.had_labels && self.rows[start].may_be_header() {
                break;
            }
            let first = start + usize::from(self.has_header(start, count));
            let Some(rows) = self.rows[..count].get(first..first + side) else {
                let noun = if count == 1 { "row" } else { "rows" };
                let cause = format!("this block has {count} {noun} instead of {side}");
                self.finished.truncate(before);
                self.finished.push_back(fail(self.rows[0].line, cause));
                break;
            };
            self.had_labels = rows[side - 1].is_labelled;
            self.finished.push_back(block_of(rows));
            start = first + side;
        }
        self.rows.drain(..count);
        self.carried = 0;
    }

    /// Whether the rows from `start` to `end` begin with the numbers of the columns.
    fn has_header(&self, start: usize, end: usize) -> bool {
        const SHORTEST_SURE_HEADER: usize = 8;
        let (rows, side) = (&self.rows[start..end], self.size.side());
        let has_clash = || {
            let cells = rows[..side].iter().flat_map(BlockRow::cells);
            let digits = Vec::from_iter(cells.map(|&cell| if is_blank(cell) { 0 } else { cell }));
            first_clash(BoardRef::plain(self.size, &digits)).is_some()
        };
        let counts_from_zero = rows[0].cells[0] == b'0';
        let has_other_blanks =
            || rows.iter().filter_map(BlockRow::blank).any(|blank| blank != b'0');
        let is_sure = || counts_from_zero && side >= SHORTEST_SURE_HEADER || has_clash();
        rows[0].may_be_header()
            && (rows.len() == side + 1
                || rows.len() > side && is_sure()
                || counts_from_zero && has_other_blanks())
    }
}

/// A number before a row is a spare cell, unless all rows are numbered in order.
fn block_of(rows: &[BlockRow]) -> Parsed<Block> {
    let side = rows.len();
    let first = rows[0].number.filter(|number| number % side as u64 <= 1);
    let mut spelled = Vec::with_capacity(side * side);
    for (at, row) in (0..).zip(rows) {
        if row.cells[0] == 0 {
            return fail(row.line, "this row is damaged");
        }
        if row.number != first.map(|first| first.wrapping_add(at)) {
            let cause = format!(
                "this row does not have {side} cells, or the rows' numbers are not in order"
            );
            return fail(row.line, cause);
        }
        spelled.extend(row.cells());
    }
    Ok(Block { spelled, line: rows[0].line })
}
