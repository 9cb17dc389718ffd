//! The search for the solutions of a variant. Its boards are small, so backtracking is quick if it guesses well.

use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::general::marks::SizedMarks;

pub struct Backtracker {
    /// The branches that are still to be searched, each with the cell that was decided last.
    pending: Vec<(SizedMarks, usize)>,
    /// For each cell, how often deciding it has led straight to a dead end. Such cells are guessed first, so that the
    /// search stays with the hard part of the board.
    dead_ends: Vec<u32>,
}

impl Backtracker {
    pub fn new(marks: SizedMarks) -> Self {
        Self { dead_ends: vec![1; marks.cells.len()], pending: vec![(marks, 0)] }
    }

    /// The cells of the next solution.
    pub fn next(&mut self, cancel: &Cancel) -> Result<Option<Vec<u8>>> {
        while let Some((mut marks, last)) = self.pending.pop() {
            cancel.check()?;
            marks.fill_singles_and_cages();
            if marks.has_contradiction {
                self.dead_ends[last] += 1;
                continue;
            }
            let Some(cell) = self.most_promising(&marks) else { return Ok(Some(marks.cells)) };
            let (digit, mut guessed) =
                (marks.digits(cell).trailing_zeros() as usize, marks.clone());
            guessed.place(cell, digit);
            marks.remove(cell, 1 << digit);
            self.pending.extend([(marks, cell), (guessed, cell)]);
        }
        Ok(None)
    }

    fn most_promising(&self, marks: &SizedMarks) -> Option<usize> {
        let open = (0..marks.cells.len()).filter(|&cell| marks.cells[cell] == 0);
        open.max_by_key(|&cell| {
            (u64::from(self.dead_ends[cell]) << 8) / u64::from(marks.digits(cell).count_ones())
        })
    }
}
