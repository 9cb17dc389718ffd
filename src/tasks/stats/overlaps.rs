//! Counting the boards that each two inputs have in common, in bounded memory.
//!
//! A record has an entry for each way of comparing it. Sorted by hash, the entries of one board come together,
//! and show which inputs have it.

use std::collections::BTreeMap;
use std::io;

use super::{InputStats, Overlap};
use crate::base::error::Result;
use crate::base::pipeline::Cancel;
use crate::base::sort::Sorter;
use crate::tasks::facts::{Dedupe, Facts};
use crate::tasks::repeats::{ENTRY_SIZE, Entry};

/// In the order of an [`Overlap`]'s counts.
const KINDS: [Dedupe; 4] = [Dedupe::Exact, Dedupe::Symmetry, Dedupe::Solution, Dedupe::Class];

/// Adds the entries of a record. Their place is the number of its input.
pub fn add_entries(
    facts: &mut Facts<'_, '_>,
    input: usize,
    entries: &mut Vec<Entry>,
) -> Result<()> {
    for (sort, kind) in (0..).zip(KINDS) {
        entries.extend(
            facts.compared(kind)?.map(|board| Entry::of(board.view(), input as u64).of_sort(sort)),
        );
    }
    Ok(())
}

pub struct Overlaps(Sorter);

impl Overlaps {
    pub fn new(memory: u64) -> Self {
        Self(Sorter::new(ENTRY_SIZE, memory))
    }

    pub fn add(&mut self, entries: &[Entry]) -> io::Result<()> {
        entries.iter().try_for_each(|entry| self.0.add(entry.hash(Entry::seed(1)), &entry.0))
    }

    pub fn finish(mut self, inputs: &[InputStats], cancel: &Cancel) -> Result<Vec<Overlap>> {
        let mut counts = BTreeMap::<[usize; 2], [u64; KINDS.len()]>::new();
        // The distinct entries that have the latest hash.
        let (mut latest, mut seen) = (0, Vec::<Entry>::new());
        while let Some((hash, row)) = self.0.take(cancel)? {
            if std::mem::replace(&mut latest, hash) != hash {
                seen.clear();
            }
            let entry = Entry(row.as_chunks().0[0]);
            if seen.iter().rev().all(|other| other.0 != entry.0) {
                for other in seen.iter().filter(|other| other.repeats(&entry)) {
                    let pair = [other, &entry].map(|entry| entry.place() as usize);
                    counts.entry(pair).or_default()[usize::from(entry.sort())] += 1;
                }
                seen.push(entry);
            }
        }

        let overlap = |pair: [usize; 2]| {
            let [same_puzzles, puzzles, shared_solutions, solutions] =
                counts.get(&pair).copied().unwrap_or_default();
            let have_forms = pair.iter().all(|&input| !inputs[input].lacks_forms);
            Overlap {
                paths: pair.map(|input| inputs[input].path.clone()),
                same_puzzles,
                equivalent_puzzles: have_forms.then_some(puzzles),
                shared_solutions,
                equivalent_solutions: have_forms.then_some(solutions),
            }
        };
        let pairs = (0..inputs.len())
            .flat_map(|one| (one + 1..inputs.len()).map(move |other| [one, other]));
        Ok(pairs.map(overlap).collect())
    }
}
