//! The last check before a folder is written: nothing may lie in two of its splits.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::deal::has_few_classes;
use super::group::{InputNames, RecordGroup};
use crate::base::error::{Error, Result};
use crate::base::option_names::{option, option_with};
use crate::base::pipeline::Cancel;
use crate::base::sort::Sorter;
use crate::board::{BoardRef, Size, is_complete};
use crate::general::class::puzzle_mark;
use crate::tasks::facts::{Dedupe, Facts};

/// A record's [marks](super::group::RecordKeys::marks). Writing canonical forms would make equivalent records
/// equal, so then the class of the solution is marked.
pub fn marks_of(facts: &mut Facts<'_, '_>, is_canonical: bool) -> Result<[u64; 2]> {
    let solution = match is_canonical {
        true => facts.compared_or_puzzle(Dedupe::Class)?,
        false => facts.known_solution()?,
    };
    let solution = solution.map(|board| hash(board.view()));
    let puzzle = facts.record.puzzle;
    Ok([
        solution.unwrap_or(0),
        if is_complete(puzzle.cells) && solution.is_some() { 0 } else { hash(puzzle) },
    ])
}

fn hash(board: BoardRef<'_>) -> u64 {
    let mut hasher = DefaultHasher::new();
    board.identity().hash(&mut hasher);
    hasher.finish()
}

/// Sorts the marks of all records, so that equal ones meet.
pub struct LeakCheck<'a> {
    sorter: Sorter,
    inputs: &'a InputNames,
    is_dealt: bool,
    copies: Option<CopyCheck>,
    knows_all_solutions: bool,
}

/// The record that has a mark.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
struct Owner {
    line: u64,
    index: u64,
    split: u16,
    /// Which of the record's two marks this is.
    mark: u16,
}

impl<'a> LeakCheck<'a> {
    /// `is_dealt` says that the records are shared out anew, and do not keep their splits.
    pub fn new(memory: u64, is_dealt: bool, inputs: &'a InputNames) -> Self {
        let sorter = Sorter::new(size_of::<Owner>(), memory);
        Self { sorter, inputs, is_dealt, copies: None, knows_all_solutions: true }
    }

    pub fn add(&mut self, group: &RecordGroup) -> Result<()> {
        if let Some(size) =
            group.records.size().filter(|&size| self.is_dealt && has_few_classes(size))
        {
            self.copies
                .get_or_insert_with(|| CopyCheck::new(size))
                .add(group, self.inputs.name_at(group.indices[0]))?;
        }
        for ((record, keys), &index) in group.records.iter().zip(&group.keys).zip(&group.indices) {
            self.knows_all_solutions &= keys.marks[0] != 0;
            for (mark, key) in (0..).zip(keys.marks).filter(|&(_, key)| key != 0) {
                let owner = Owner { line: record.line, index, split: keys.split() as u16, mark };
                self.sorter.add(key, bytemuck::bytes_of(&owner))?;
            }
        }
        Ok(())
    }

    /// Fails with the first two records that share something across splits. The splits have these `names`.
    /// Returns whether the solution of every record was known.
    pub fn finish(mut self, names: &[String], cancel: &Cancel) -> Result<bool> {
        self.copies.iter().try_for_each(CopyCheck::end_input)?;
        let mut last: Option<(u64, Owner)> = None;
        while let Some((key, row)) = self.sorter.take(cancel)? {
            let owner: Owner = bytemuck::pod_read_unaligned(row);
            if let Some((last_key, other)) = last.replace((key, owner))
                && last_key == key
                && other.split != owner.split
            {
                let [first, second] = [other, owner].map(|Owner { line, index, split, .. }| {
                    format!(
                        "{}:{line} in {}",
                        self.inputs.name_at(index),
                        names[usize::from(split)]
                    )
                });
                let (what, kind) =
                    [("solution", "solution"), ("puzzle", "exact")][usize::from(owner.mark)];
                return Err(Error::Impossible(format!(
                    "{first} and {second} have the same {what}, which would leak between the splits; \
                    add {}, or make the inputs with different seeds",
                    option_with("dedupe", kind)
                )));
            }
        }
        Ok(self.knows_all_solutions)
    }
}

/// Notices inputs that have been augmented, at the sizes where a deal would part their copies.
///
/// Equivalent puzzles also turn up by chance at these sizes, and at 4 x 4 all the time. So an input counts as
/// augmented if more than a third of its puzzles are equivalent to a recent one. Two copies of each give half.
struct CopyCheck {
    size: Size,
    /// The mark and the hash of the latest puzzle whose mark has each remainder.
    recent: Vec<(u64, u64)>,
    /// The input that is being read, its puzzles so far, and how many of them are copies.
    file: Arc<str>,
    puzzles: u64,
    copies: u64,
}

impl CopyCheck {
    fn new(size: Size) -> Self {
        // There are only 36 essentially different minimal puzzles of 4 x 4, so only neighbours tell anything.
        let remembered = if size.side() == 4 { 1 } else { 1 << 15 };
        Self { size, recent: vec![(0, 0); remembered], file: "".into(), puzzles: 0, copies: 0 }
    }

    fn add(&mut self, group: &RecordGroup, file: Arc<str>) -> Result<()> {
        if self.file != file {
            self.end_input()?;
            (self.file, self.puzzles, self.copies) = (file, 0, 0);
        }
        let puzzles = group.records.iter().map(|record| record.puzzle);
        for puzzle in puzzles.filter(|puzzle| !is_complete(puzzle.cells) && puzzle.rules.is_none())
        {
            let (mark, hash) = (puzzle_mark(self.size, puzzle.cells), hash(puzzle));
            let slot = (mark % self.recent.len() as u64) as usize;
            let (last_mark, last_hash) = std::mem::replace(&mut self.recent[slot], (mark, hash));
            self.puzzles += 1;
            // A plain repeat has the same solution, and so stays with its original.
            self.copies += u64::from(last_mark == mark && last_hash != hash);
        }
        Ok(())
    }

    fn end_input(&self) -> Result<()> {
        if 3 * self.copies <= self.puzzles {
            return Ok(());
        }
        Err(Error::Impossible(format!(
            "{} holds equivalent copies of its puzzles, which splits of {} cannot keep together; \
            convert the originals with {} and {} in one step",
            self.file,
            self.size,
            option("splits"),
            option("augment")
        )))
    }
}
