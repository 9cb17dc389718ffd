//! Counting the boards that each two inputs have in common, in bounded memory.
//!
//! A record has an entry for each way of comparing it. [`Duplicates`] finds for each repeated entry
//! its original. Sorted by that, the repeats of one board come together, and show which inputs have it.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::{Mutex, PoisonError};

use super::{InputStats, Overlap};
use crate::base::error::Result;
use crate::base::sort::Sorter;
use crate::board::Size;
use crate::tasks::convert::Dedupe;
use crate::tasks::facts::Facts;
use crate::tasks::repeats::{Budget, Duplicates, Entry};

/// In the order of an [`Overlap`]'s counts.
const KINDS: [Dedupe; 4] = [Dedupe::Exact, Dedupe::Symmetry, Dedupe::Solution, Dedupe::Class];

/// An entry's place is its record's number times this, plus its kind's.
const PLACES: u64 = KINDS.len() as u64;

/// Adds the entries of the record that has this number among those of all inputs.
pub fn entries_of(facts: &mut Facts<'_, '_>, number: u64, entries: &mut Vec<Entry>) -> Result<()> {
    for (sort, kind) in (0..).zip(KINDS) {
        let entry = facts.entry(kind, number * PLACES + u64::from(sort))?;
        entries.extend(entry.map(|entry| entry.of_sort(sort)));
    }
    Ok(())
}

pub struct Overlaps {
    duplicates: Duplicates,
    /// For each input, the number after that of its last record, and whether it is 9 x 9.
    inputs: Vec<(u64, bool)>,
}

impl Overlaps {
    pub fn new(budget: &Budget) -> Self {
        Self {
            duplicates: Duplicates::new(budget.spare / 2, budget.workers.threads()),
            inputs: vec![],
        }
    }

    /// That of the next input's first record.
    pub fn next_number(&self) -> u64 {
        self.inputs.last().map_or(0, |&(end, _)| end)
    }

    pub fn add(&mut self, entries: &[Entry]) -> io::Result<()> {
        self.duplicates.extend(entries)
    }

    pub fn end_input(&mut self, records: u64, size: Option<Size>) {
        self.inputs.push((self.next_number() + records, size.is_none_or(Size::is_classic)));
    }

    pub fn finish(self, stats: &[InputStats], budget: &Budget) -> Result<Vec<Overlap>> {
        let inputs = self.inputs;
        let input_of = |place: u64| inputs.partition_point(|&(end, _)| end <= place / PLACES);
        let sorter = Mutex::new(Sorter::new(size_of::<usize>(), budget.spare / 4));
        self.duplicates.find_all(&budget.workers, &|repeats| {
            let mut sorter = sorter.lock().unwrap_or_else(PoisonError::into_inner);
            let mut across =
                repeats.iter().filter(|repeat| input_of(repeat.place) != input_of(repeat.original));
            across.try_for_each(|repeat| {
                sorter.add(repeat.original, &input_of(repeat.place).to_le_bytes())
            })
        })?;

        let mut sorter = sorter.into_inner().unwrap_or_else(PoisonError::into_inner);
        let mut counts = BTreeMap::<[usize; 2], [u64; KINDS.len()]>::new();
        // The original whose repeats are being read, and the inputs that are known to have it.
        let mut board = None;
        let mut owners = BTreeSet::new();
        let cancel = budget.workers.cancel_signal();
        while let Some((original, row)) = sorter.take(&cancel)? {
            if board.replace(original) != Some(original) {
                owners = [input_of(original)].into();
            }
            let input = usize::from_le_bytes(row.as_chunks().0[0]);
            if owners.insert(input) {
                for &other in owners.iter().filter(|&&other| other != input) {
                    let pair = [other.min(input), other.max(input)];
                    counts.entry(pair).or_default()[(original % PLACES) as usize] += 1;
                }
            }
        }

        let pairs =
            (0..stats.len()).flat_map(|one| (one + 1..stats.len()).map(move |other| [one, other]));
        let overlap = |pair: [usize; 2]| {
            let [same_puzzles, puzzles, shared_solutions, solutions] =
                counts.get(&pair).copied().unwrap_or_default();
            let are_classic = pair.iter().all(|&input| inputs[input].1);
            Overlap {
                paths: pair.map(|input| stats[input].path.clone()),
                same_puzzles,
                equivalent_puzzles: are_classic.then_some(puzzles),
                shared_solutions,
                equivalent_solutions: are_classic.then_some(solutions),
            }
        };
        Ok(pairs.map(overlap).collect())
    }
}
