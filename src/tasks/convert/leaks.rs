//! The last check before a folder is written: nothing may lie in two of its splits.

use std::hash::{DefaultHasher, Hash, Hasher};

use bytemuck::{Pod, Zeroable};

use super::Dedupe;
use super::jobs::KeptRecords;
use super::spool::FileNames;
use crate::base::error::{Error, Result};
use crate::base::pipeline::Cancel;
use crate::base::sort::Sorter;
use crate::board::{Size, is_complete};
use crate::general::class::puzzle_mark;
use crate::tasks::facts::Facts;

/// A record's [marks](super::jobs::Keys::marks). Canonical forms make equivalent records equal, so with
/// those the solution's class counts.
pub fn marks_of(facts: &mut Facts<'_, '_>, is_canonical: bool) -> Result<[u64; 2]> {
    let solution = match is_canonical {
        true => facts.entry_or_puzzle(Dedupe::Class, 0)?.map(|class| hash(&class.0)),
        false => facts.known_solution()?.map(|grid| hash(grid.cells())),
    };
    let puzzle = facts.record.puzzle;
    Ok([
        solution.unwrap_or(0),
        if is_complete(puzzle) && solution.is_some() { 0 } else { hash(puzzle) },
    ])
}

fn hash(cells: &[u8]) -> u64 {
    let mut hasher = DefaultHasher::new();
    cells.hash(&mut hasher);
    hasher.finish()
}

/// Sorts the marks of all records, so that equal ones meet.
pub struct LeakCheck {
    sorter: Sorter,
    files: FileNames,
    pub knows_all_solutions: bool,
}

/// The record that has a mark.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Owner {
    line: u64,
    file: u32,
    split: u16,
    /// Which of its marks this is.
    mark: u16,
}

impl LeakCheck {
    pub fn new(memory: u64) -> Self {
        let sorter = Sorter::new(size_of::<Owner>(), memory);
        Self { sorter, files: FileNames::default(), knows_all_solutions: true }
    }

    pub fn add(&mut self, group: &KeptRecords) -> Result<()> {
        for (at, (record, keys)) in group.records.iter().zip(&group.keys).enumerate() {
            let file = self.files.number_of(group.file_of(at));
            self.knows_all_solutions &= keys.marks[0] != 0;
            for (mark, key) in (0..).zip(keys.marks).filter(|&(_, key)| key != 0) {
                let owner = Owner { line: record.line, file, split: keys.split() as u16, mark };
                self.sorter.add(key, bytemuck::bytes_of(&owner))?;
            }
        }
        Ok(())
    }

    /// Fails with the first two records that share something across splits. These have `names`.
    pub fn finish(mut self, names: &[String], cancel: &Cancel) -> Result<()> {
        let mut last: Option<(u64, Owner)> = None;
        while let Some((key, row)) = self.sorter.take(cancel)? {
            let owner: Owner = bytemuck::pod_read_unaligned(row);
            if let Some((last_key, other)) = last.replace((key, owner))
                && last_key == key
                && other.split != owner.split
            {
                let [first, second] = [other, owner].map(|Owner { line, file, split, .. }| {
                    format!("{}:{line} in {}", self.files.name_of(file), names[usize::from(split)])
                });
                let (what, kind) =
                    [("solution", "solution"), ("puzzle", "exact")][usize::from(owner.mark)];
                return Err(Error::Impossible(format!(
                    "{first} and {second} have the same {what}, which would leak between the splits; \
                    add --dedupe {kind}, or make the inputs with different seeds"
                )));
            }
        }
        Ok(())
    }
}

/// Notices inputs that have been augmented, at the sizes where a deal would part their copies.
///
/// Equivalent puzzles also turn up by chance at these sizes, and at 4 x 4 all the time. So an input counts as
/// augmented if more than a third of its puzzles are equivalent to a recent one. Two copies of each give half.
pub struct CopyCheck {
    size: Size,
    /// The latest mark with each remainder.
    recent: Vec<u64>,
    /// The input that is being read, its puzzles so far, and how many of them are copies.
    input: (String, u64, u64),
}

impl CopyCheck {
    pub fn new(size: Size) -> Self {
        // There are only 36 essentially different minimal puzzles of 4 x 4, so only neighbours tell anything.
        let remembered = if size.side() == 4 { 1 } else { 1 << 15 };
        Self { size, recent: vec![0; remembered], input: Default::default() }
    }

    pub fn add(&mut self, group: &KeptRecords) -> Result<()> {
        for (at, record) in
            group.records.iter().enumerate().filter(|(_, it)| !is_complete(it.puzzle))
        {
            if self.input.0 != **group.file_of(at) {
                self.end_input()?;
                self.input = (group.file_of(at).to_string(), 0, 0);
            }
            let mark = puzzle_mark(self.size, record.puzzle);
            let slot = (mark % self.recent.len() as u64) as usize;
            self.input.1 += 1;
            self.input.2 += u64::from(std::mem::replace(&mut self.recent[slot], mark) == mark);
        }
        Ok(())
    }

    pub fn end_input(&self) -> Result<()> {
        let (file, puzzles, copies) = &self.input;
        if 3 * copies <= *puzzles {
            return Ok(());
        }
        Err(Error::Impossible(format!(
            "{file} holds equivalent copies of its puzzles, which splits of {} cannot keep together; \
            convert the originals with --splits and --augment in one command",
            self.size
        )))
    }
}
