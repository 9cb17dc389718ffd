//! Dealing the records of a conversion among splits, by their solutions. The draws are frozen.

use crate::base::error::Result;
use crate::base::random::Key;
use crate::board::{Board, Purpose, Size};
use crate::general::class::class_mark;
use crate::tasks::facts::{Dedupe, Facts};

/// Up to this side there are at most 49 classes of grids, too few to share out.
const LARGEST_WITH_FEW_CLASSES: usize = 6;

/// Whether records are dealt by their exact solution. Equivalent solutions may then lie in different splits.
pub fn has_few_classes(size: Size) -> bool {
    size.side() <= LARGEST_WITH_FEW_CLASSES
}

#[derive(Clone, Debug)]
pub struct Deal {
    key: Key,
    /// The least draw of each split after the first.
    starts: Vec<u64>,
}

impl Deal {
    pub fn new(shares: &[f64], seed: u64) -> Self {
        let sum_of = |count| shares[..count].iter().sum::<f64>();
        let start = |split| (sum_of(split) / sum_of(shares.len()) * u64::MAX as f64) as u64;
        Self { key: Purpose::Splits.key(seed), starts: (1..shares.len()).map(start).collect() }
    }

    /// A record goes with its family, or else with all records whose solutions are equivalent to its own.
    pub fn split_of(&self, facts: &mut Facts<'_, '_>) -> Result<usize> {
        let draw = if let Some(family) = facts.family() {
            self.key.child_named(b"family").child(family.into())
        } else if let Some(form) = facts.compared_or_puzzle(Dedupe::Class)? {
            self.key.child_named(form.cells())
        } else {
            match facts.known_solution()? {
                Some(grid) if !has_few_classes(grid.size()) => self.key.child(class_mark(&grid)),
                Some(grid) => self.key.child_named(grid.cells()),
                None => self.key.child_named(&facts.record.puzzle.identity()),
            }
        };
        Ok(self.split_at(draw))
    }

    /// With few classes, a copy may have a solution that belongs to another split. This returns the first
    /// seed, from `seed` itself on, whose copy stays in the original's split. `board` is the known solution,
    /// or else the puzzle.
    pub fn seed_of_copy(&self, board: &Board, mut seed: u64, index: u64, copy: u64) -> Result<u64> {
        let split_of = |board: &Board| self.split_at(self.key.child_named(board.cells()));
        let split = split_of(board);
        // The board is a copy of itself, so this ends.
        while split_of(&board.equivalent(seed, index, copy)?) != split {
            seed = Purpose::Equivalents.key(seed).word();
        }
        Ok(seed)
    }

    fn split_at(&self, draw: Key) -> usize {
        self.starts.partition_point(|&start| start <= draw.word())
    }
}
