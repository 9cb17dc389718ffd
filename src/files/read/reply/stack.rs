//! Rows into boards, where a bad block spoils only itself.

use crate::board::Cells;
use crate::files::read::loose::BlockRow;

/// A paragraph this long is blocks with nothing between them, so its first need not wait.
const MOST_ROWS: usize = 27;

#[derive(Default)]
pub struct RowStack {
    /// The finished blocks. One that is not nine whole rows is `None`.
    pub boards: Vec<Option<Cells>>,
    /// A damaged one is `None`.
    rows: Vec<Option<BlockRow>>,
    /// How many of them are from earlier paragraphs, and how many each of those had.
    carried: usize,
    step: usize,
}

impl RowStack {
    pub fn row(&mut self, row: Option<BlockRow>) {
        self.rows.push(row);
        if self.rows.len() > self.carried + MOST_ROWS {
            self.finish(if self.carried > 0 { self.carried } else { 9 });
        }
    }

    /// At an empty line, which may stand between all bands or between all rows of a block.
    pub fn gap(&mut self) {
        let mut new = self.rows.len() - self.carried;
        if new == 0 {
            return;
        }
        // The numbers of the columns may stand above or below.
        let is_header = |&at: &usize| self.rows[at].is_some_and(|row| row.may_be_header());
        let ends = [self.carried, self.rows.len() - 1];
        if let Some(at) = ends.into_iter().filter(|_| new > 1 && new % 3 == 1).find(is_header) {
            self.rows.remove(at);
            new -= 1;
        }
        if new != self.step {
            self.finish(self.carried);
        }
        if matches!(new, 1 | 3) && self.rows.len() < 9 {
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

    /// Takes this many rows as whole blocks, or else as one bad one.
    fn finish(&mut self, count: usize) {
        match self.rows[..count].as_chunks() {
            (blocks, []) => self.boards.extend(blocks.iter().map(board_of)),
            _ => self.boards.push(None),
        }
        self.rows.drain(..count);
        self.carried = 0;
    }
}

/// A number before a row is a tenth cell, unless all rows are numbered in order.
fn board_of(rows: &[Option<BlockRow>; 9]) -> Option<Cells> {
    let mut cells = [[0; 9]; 9];
    let first = rows[0]?.number;
    for (at, (cells, row)) in (0..).zip(cells.iter_mut().zip(rows)) {
        *cells = row.filter(|row| row.number == first.map(|first| first.wrapping_add(at)))?.cells;
    }
    cells.as_flattened().try_into().ok()
}
