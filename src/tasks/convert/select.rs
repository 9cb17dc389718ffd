//! Dropping duplicates and excluded records, in bounded memory and without changing the order.
//!
//! The first pass stores the records, and hands their keys to [`Duplicates`]. That yields the
//! indices to drop. The second pass reads the records back, and passes over those.

use std::io;
use std::sync::{Arc, Mutex, PoisonError};

use super::spool::{Group, Numbers, Records};
use super::{Converted, Dedupe};
use crate::base::error::Result;
use crate::base::pipeline::Workers;
use crate::board::solves;
use crate::classic::solve::{Search, Solved};
use crate::classic::symmetry::Minlex;
use crate::files::read::Record;
use crate::tasks::repeats::{Budget, Duplicates, Entry, Repeat};

/// The place of every record of an excluded input. The others are at their index plus one.
const EXCLUDED: u64 = 0;

/// What a worker makes of some records.
#[derive(Default)]
pub struct Keys {
    /// What must not repeat.
    own: Vec<Entry>,
    /// Minlex forms, to compare with the excluded ones.
    forms: Vec<Entry>,
}

impl Keys {
    pub fn of_excluded(records: &[Record]) -> Self {
        let mut minlex = Minlex::default();
        let forms = records.iter().map(|it| Entry::new(&minlex.form(&it.puzzle.0), EXCLUDED));
        Self { own: vec![], forms: forms.collect() }
    }

    pub fn new(first: u64, records: &[Record], dedupe: Option<Dedupe>, excludes: bool) -> Self {
        let (mut keys, mut minlex, mut search) = <(Self, Minlex, Search)>::default();
        for (place, Record { puzzle, solution, .. }) in (first + 1..).zip(records) {
            let needs_form = excludes || dedupe == Some(Dedupe::Symmetry);
            let form = needs_form.then(|| minlex.form(&puzzle.0));
            let own = match dedupe {
                None => None,
                Some(Dedupe::Exact) => Some(puzzle.0),
                Some(Dedupe::Symmetry) => form,
                Some(Dedupe::Solution) => {
                    let given = solution.map(|it| it.0).filter(|it| solves(it, &puzzle.0));
                    Some(given.unwrap_or_else(|| match search.solve(&puzzle.0) {
                        Solved::Unique(grid) => grid.0,
                        _ => puzzle.0,
                    }))
                }
            };
            keys.own.extend(own.map(|it| Entry::new(&it, place)));
            keys.forms.extend(form.filter(|_| excludes).map(|it| Entry::new(&it, place)));
        }
        keys
    }
}

/// The first pass. Excluded inputs must be added before the others.
pub struct Selection {
    own: Duplicates,
    forms: Duplicates,
    records: Records,
    count: u64,
    /// An eighth of the memory.
    eighth: u64,
}

impl Selection {
    pub fn new(budget: &Budget) -> Self {
        let eighth = budget.spare / 8;
        let finder = || Duplicates::new(3 * eighth, budget.workers.threads());
        Self { own: finder(), forms: finder(), records: Records::new(eighth), count: 0, eighth }
    }

    pub fn add(&mut self, keys: &Keys, file: &Arc<str>, records: &[Record]) -> io::Result<()> {
        self.count += records.len() as u64;
        self.own.extend(&keys.own)?;
        self.forms.extend(&keys.forms)?;
        self.records.extend(file, records)
    }

    /// The second pass: the records that stay. The others are counted in `done` as it goes.
    pub fn finish<'a>(
        self,
        size: usize,
        workers: &Workers,
        done: &'a mut Converted,
    ) -> Result<impl Iterator<Item = Result<Group>> + use<'a>> {
        let sieve = |finder: Duplicates, is_dropped: fn(&Repeat) -> bool| -> Result<_> {
            let (indices, cancel) =
                (Mutex::new(Numbers::new(self.eighth / 2)), workers.cancel_signal());
            let report = |repeats: &[Repeat]| {
                let mut indices = indices.lock().unwrap_or_else(PoisonError::into_inner);
                repeats
                    .iter()
                    .filter(|it| is_dropped(it))
                    .try_for_each(|it| indices.add(it.place - 1))
            };
            workers.pool()?.install(|| finder.finish(&cancel, &report))?;
            Ok(indices
                .into_inner()
                .unwrap_or_else(PoisonError::into_inner)
                .into_sieve(self.count)?)
        };
        let mut duplicates = sieve(self.own, |_| true)?;
        let mut excluded = sieve(self.forms, |it| it.original == EXCLUDED && it.place != EXCLUDED)?;
        Ok(self.records.into_groups(size)?.map(move |group| {
            let Group { file, records, indices } = group?;
            let mut kept = Group { file, ..Group::default() };
            for (index, record) in indices.into_iter().zip(records) {
                if excluded.contains(index)? {
                    done.excluded += 1;
                } else if duplicates.contains(index)? {
                    done.duplicates += 1;
                } else {
                    kept.records.push(record);
                    kept.indices.push(index);
                }
            }
            Ok(kept)
        }))
    }
}
