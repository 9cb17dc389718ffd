//! Dropping duplicates and excluded records, in bounded memory and without changing the order.
//!
//! The first pass stores the records, and hands their keys to [`Duplicates`], which yields the
//! indices to drop. The second pass reads the records back, and skips those.

use std::io;
use std::sync::{Mutex, PoisonError};

use super::jobs::KeptRecords;
use super::spool::{Sieve, StoredNumbers, StoredRecords};
use super::{Converted, Dedupe};
use crate::base::error::Result;
use crate::base::pipeline::{Cancel, Workers};
use crate::board::{Board, Solved, solves};
use crate::classic::symmetry::Minlex;
use crate::files::read::Record;
use crate::tasks::engine::Engine;
use crate::tasks::inputs::InputJob;
use crate::tasks::repeats::{Budget, Duplicates, Entry, Repeat};

/// The place of every record of an excluded input. Any other record's place is its index plus one.
const EXCLUDED: u64 = 0;

/// The boards that the records of one job are compared by.
#[derive(Default)]
pub struct Keys {
    /// Compared with each other, to find duplicates.
    for_dedupe: Vec<Entry>,
    /// Minlex forms, compared with those of the excluded records.
    for_exclusion: Vec<Entry>,
}

impl Keys {
    pub fn of_excluded(job: &InputJob) -> Result<Self> {
        Ok(Self {
            for_dedupe: vec![],
            for_exclusion: forms(job, "excluding equivalents", |_| EXCLUDED)?,
        })
    }

    pub fn new(
        job: &InputJob,
        dedupe: Option<Dedupe>,
        has_exclusions: bool,
        cancel: &Cancel,
    ) -> Result<Self> {
        let place = |index| index + 1;
        let for_exclusion =
            if has_exclusions { forms(job, "excluding equivalents", place)? } else { vec![] };
        let mut engine = Engine::new(job.records.size().unwrap_or_default(), cancel);
        let for_dedupe = match dedupe {
            None => vec![],
            Some(Dedupe::Symmetry) if has_exclusions => for_exclusion.clone(),
            Some(Dedupe::Symmetry) => forms(job, "deduping by canonical form", place)?,
            Some(Dedupe::Exact) => job
                .indexed()
                .map(|(index, record)| Entry::of(record.puzzle, place(index)))
                .collect(),
            Some(Dedupe::Solution) => {
                let entry = |(index, record)| {
                    Ok(Entry::of(solution_or_puzzle(record, &mut engine)?.cells(), place(index)))
                };
                job.indexed().map(entry).collect::<Result<_>>()?
            }
        };
        Ok(Self { for_dedupe, for_exclusion })
    }
}

/// The minlex forms, each at the `place` of its index. `purpose` names them in an error.
fn forms(job: &InputJob, purpose: &str, place: fn(u64) -> u64) -> Result<Vec<Entry>> {
    job.records.size().unwrap_or_default().only_classic(purpose)?;
    let mut minlex = Minlex::default();
    let records = (job.first..).zip(&job.records.classic);
    Ok(records
        .map(|(index, record)| Entry::new(&minlex.form(&record.puzzle.0), place(index)))
        .collect())
}

/// The given solution if it is right, or else the only solution, or else the puzzle itself.
fn solution_or_puzzle(record: Record<&[u8]>, engine: &mut Engine<'_>) -> Result<Board> {
    let size = engine.size;
    Ok(match record.solution {
        Some(given) if solves(size, given, record.puzzle) => Board::of(size, given),
        _ => match engine.solve(record.puzzle)? {
            Solved::Unique(grid) => grid,
            _ => Board::of(size, record.puzzle),
        },
    })
}

/// The first pass. The keys of excluded inputs must be added before the others.
pub struct Selection {
    for_dedupe: Duplicates,
    for_exclusion: Duplicates,
    records: StoredRecords,
    count: u64,
    /// An eighth of the spare memory.
    eighth: u64,
}

impl Selection {
    /// Of the spare memory, each search for repeats gets three eighths, the records one, and the
    /// indices to drop one. The sieves come last, and take over what the searches leave.
    pub fn new(budget: &Budget) -> Self {
        let eighth = budget.spare / 8;
        let finder = || Duplicates::new(3 * eighth, budget.workers.threads());
        Self {
            for_dedupe: finder(),
            for_exclusion: finder(),
            records: StoredRecords::new(eighth),
            count: 0,
            eighth,
        }
    }

    pub fn add_keys(&mut self, keys: &Keys) -> io::Result<()> {
        self.for_dedupe.extend(&keys.for_dedupe)?;
        self.for_exclusion.extend(&keys.for_exclusion)
    }

    pub fn store(&mut self, job: &InputJob) -> io::Result<()> {
        self.count += job.records.len() as u64;
        self.records.extend(job)
    }

    /// The second pass: the records that stay, in groups of up to `size`. The others are counted
    /// in `dropped` as the groups are read.
    pub fn finish<'a>(
        self,
        size: usize,
        workers: &Workers,
        dropped: &'a mut Converted,
    ) -> Result<impl Iterator<Item = Result<KeptRecords>> + use<'a>> {
        let indices_of = |finder: Duplicates, is_dropped: fn(&Repeat) -> bool| -> Result<Sieve> {
            let indices = Mutex::new(StoredNumbers::new(self.eighth / 4));
            finder.find_all(workers, &|repeats| {
                let mut indices = indices.lock().unwrap_or_else(PoisonError::into_inner);
                let mut to_drop = repeats.iter().filter(|repeat| is_dropped(repeat));
                to_drop.try_for_each(|repeat| indices.add(repeat.place - 1))
            })?;
            let indices = indices.into_inner().unwrap_or_else(PoisonError::into_inner);
            Ok(indices.into_sieve(self.count, self.eighth)?)
        };
        let mut duplicates = indices_of(self.for_dedupe, |_| true)?;
        let mut excluded = indices_of(self.for_exclusion, |repeat| {
            repeat.original == EXCLUDED && repeat.place != EXCLUDED
        })?;
        Ok(self.records.into_jobs(size)?.map(move |job| {
            let InputJob { file, first, mut records } = job?;
            let mut indices = Vec::with_capacity(records.len());
            for index in (first..).take(records.len()) {
                if excluded.contains(index)? {
                    dropped.excluded += 1;
                } else if duplicates.contains(index)? {
                    dropped.duplicates += 1;
                } else {
                    indices.push(index);
                }
            }
            let mut kept = indices.iter().peekable();
            let mut all = first..;
            records.retain(|| all.next().is_some_and(|index| kept.next_if_eq(&&index).is_some()));
            Ok(KeptRecords { file, records, indices })
        }))
    }
}
