//! The empty rows of a sheet whose blanks are empty fields.
//!
//! Such a row may be a gap between puzzles or a puzzle's row of blanks. Only the rows after it
//! can tell, so they wait here until one regular layout explains them all.

use std::cmp::Reverse;

use super::rows::{Blanks, BlockRow};
use crate::files::read::error::{ParseError, fail};

pub const BLANK_ROW: BlockRow = BlockRow::blank(Blanks::EmptyFields, 0);

/// How far to look ahead.
const MOST_ROWS: usize = 30_000;
const WIDEST_GAP: usize = 3;

/// A row and its line. `None` is an empty row, or once settled, a gap.
type SheetLine = (Option<BlockRow>, u64);

#[derive(Default)]
pub struct Pending {
    entries: Vec<SheetLine>,
    /// The first entry comes right after a block, so it starts one of the regular gaps.
    pub follows_block: bool,
}

impl Pending {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.entries.len() >= MOST_ROWS
    }

    pub fn push(&mut self, row: Option<BlockRow>, line: u64) {
        self.entries.push((row, line));
    }

    /// Takes the entries that are now understood: all of them if the sheet has ended.
    pub fn settle(&mut self, is_ended: bool) -> Result<Vec<SheetLine>, ParseError> {
        let has_empty_fields =
            |entry: &SheetLine| entry.0.is_some_and(|row| row.blanks == Blanks::EmptyFields);
        let mut end = self.entries.len();
        if self.entries.iter().any(has_empty_fields) {
            for start in self.block_starts(is_ended)? {
                for (row, _) in &mut self.entries[start..start + 9] {
                    row.get_or_insert(BLANK_ROW);
                }
                end = if is_ended { end } else { start + 9 };
            }
        }
        self.follows_block = true;
        Ok(self.entries.drain(..end).collect())
    }

    /// The layout with the most gaps between blocks, since each one is evidence for it.
    fn block_starts(&self, is_ended: bool) -> Result<Vec<usize>, ParseError> {
        let leading = self.entries.iter().take_while(|entry| entry.0.is_none()).count();
        let mut layouts: Vec<_> = (leading.saturating_sub(8)..=leading)
            .flat_map(|lead| (0..=WIDEST_GAP).map(move |gap| (lead, gap)))
            .filter(|&(lead, gap)| !self.follows_block || lead == gap)
            .filter_map(|(lead, gap)| Some((self.fit(lead, gap, is_ended)?, gap)))
            .map(|(starts, gap)| {
                let gaps = (starts.len() + usize::from(self.follows_block)).saturating_sub(1) * gap;
                let has_spare_rows = 9 * starts.len() + gaps != self.entries.len();
                ((Reverse(gaps.min(2)), has_spare_rows), starts)
            })
            .collect();
        layouts.sort_unstable();
        layouts.dedup_by(|a, b| a.1 == b.1);
        let cause = match &layouts[..] {
            [] => "the rows from here on do not form blocks of 9",
            [best, next, ..] if best.0 == next.0 => {
                "cannot tell if this empty row is a gap or a row of blanks; write the blanks as 0"
            }
            [(_, starts), ..] => return Ok(starts.clone()),
        };
        fail(self.entries[0].1, cause)
    }

    /// Where the blocks start if `lead` empty rows come first and `gap` stand between blocks.
    fn fit(&self, lead: usize, gap: usize, is_ended: bool) -> Option<Vec<usize>> {
        let used = self.entries.iter().rposition(|entry| entry.0.is_some())? + 1;
        let mut starts = vec![];
        for start in (lead..used + gap).step_by(9 + gap) {
            let before = if start == lead { 0 } else { start - gap };
            if self.entries[before..start.min(used)].iter().any(|entry| entry.0.is_some()) {
                return None;
            }
            if start + 9 > self.entries.len() && start < used {
                return (!is_ended).then_some(starts);
            }
            starts.extend((start < used).then_some(start));
        }
        Some(starts)
    }
}
